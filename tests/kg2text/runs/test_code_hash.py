from functools import partial

import pytest
import torch
from torch_geometric.nn import GraphConv, SAGEConv
from torch_geometric.transforms import Compose

import kg2text
from graphs.transforms import ShuffleEdges
from kg2text import UserError
from kg2text.runs.code_hash import code_hash, difference

SOURCE = """
from torch_geometric.nn import MessagePassing

class Mine(MessagePassing):
    def __init__(self, channels):
        super().__init__()

    def forward(self, x, edge_index):
        return self.propagate(edge_index, x=x) + x
"""


FACTORY = SOURCE.replace("Mine", "Conv") + "Mine = lambda channels: Conv(channels)"


def with_options(**options):
    return lambda channels: GraphConv(channels, channels, **options)


def defined(source):
    names = {"__name__": __name__}
    exec(source, names)
    return names["Mine"]


def capturing(aggr):
    return lambda channels: GraphConv(channels, channels, aggr)


@pytest.mark.parametrize(
    ("first", "second", "differs"),
    [
        (GraphConv, partial(GraphConv, aggr="max"), "arguments"),
        (partial(GraphConv, aggr="max"), partial(GraphConv, aggr="max"), None),
        (lambda c: GraphConv(c, c), lambda width: GraphConv(width, width), None),
        (lambda c: GraphConv(c, c), lambda c: SAGEConv(c, c), "code"),
        (lambda c: GraphConv(c, c, "max"), lambda c: GraphConv(c, c, "mean"), "code"),
        (with_options(aggr="max"), with_options(aggr="add"), "arguments"),
        (partial(GraphConv, act=torch.relu), partial(GraphConv, act=torch.tanh), "arguments"),
        (defined("A = 1\nMine = lambda c: c + A"), defined("A = 2\nMine = lambda c: c + A"), "arguments"),
        (defined(FACTORY), defined(FACTORY.replace("+ x", "* x")), "code"),
        (capturing("max"), capturing("mean"), "arguments"),
        (Compose([ShuffleEdges(1)]), Compose([ShuffleEdges(2)]), "arguments"),
        (defined(SOURCE), defined(SOURCE.replace("+ x", "* x")), "code"),
        (
            defined(SOURCE),
            defined(SOURCE.replace("        return", "        'Why.'\n\n        return")),
            None,
        ),
    ],
)
def test_other_code_or_arguments_change_the_hash_and_layout_does_not(first, second, differs):
    assert difference(code_hash(first), code_hash(second)) == differs


@pytest.mark.parametrize(
    ("trained", "other"),
    [
        (GraphConv, partial(GraphConv, aggr="max")),
        (lambda c: GraphConv(c, c), lambda c: GraphConv(c, c, aggr="max")),
    ],
)
def test_a_run_refuses_other_code_that_would_take_its_weights(tmp_path, task, tiny, trained, other):
    data, run = task(5, seed=0), tmp_path / "run"
    kg2text.train(data, run, settings=tiny, layer=trained, steps=1)
    kg2text.load(run, layer=trained)
    for attempt in (
        partial(kg2text.load, run),
        partial(kg2text.train, data, run, steps=2, resume=True),
        partial(kg2text.train, data, tmp_path / "tuned", init_from=run),
    ):
        with pytest.raises(UserError, match="trained with a layer of other"):
            attempt(layer=other)


class Counting:
    def __init__(self, seen=0):
        self.seen = seen

    def __call__(self, data):
        self.seen += 1
        return data


def test_a_transform_that_changes_its_own_state_is_the_same_transform(tmp_path, task, tiny):
    trained = kg2text.train(task(5, seed=0), tmp_path, settings=tiny, transform=Counting, steps=1)
    assert kg2text.load(tmp_path, transform=Counting).config == trained.config
