from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import pytest
import torch
from torch_geometric.nn import GATConv

import kg2text
from graphs import KnowledgeGraph, LeviTransform
from graphs.nn import GraphEncoder
from kg2text.config import Config, updated
from kg2text.data.example import Example
from kg2text.errors import UserError
from kg2text.generation.generator import Generator
from kg2text.models.plugins import Plugins
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.visual.drawing.attention import label_attention
from kg2text.visual.drawing.diagram import graph_diagram, labelled_edges
from kg2text.visual.drawing.layout import lay_out

font_manager = pytest.importorskip("matplotlib.font_manager")

TRIPLES = [("a b", "r", "c"), ("a b", "s", "c"), ("c", "is", "c"), ("c", "t", "d e f"), ("d e f", "u", "a b")]
EXAMPLE = Example(triples=TRIPLES, entities=["lone"], keywords=["key"])


@pytest.fixture
def untrained(run, tiny):
    tokenizer = kg2text.load(run).model.featurizer.tokenizer

    def build(settings, layer=None):
        config = updated(Config(), tiny | settings)
        return Generator(CopyModel(config, tokenizer, Plugins(layer or config.model.layer, None)), config)

    return build


@pytest.mark.parametrize("layer", ["attention", "edge-attention", "gat", "gatv2", "transformer", GATConv])
@pytest.mark.parametrize("nodes", ["token", "entity"])
@pytest.mark.parametrize("levi", [True, False])
def test_weights_lie_on_the_graphs_edges_and_sum_to_one(untrained, layer, nodes, levi):
    data, weights = label_attention(untrained({"graph.nodes": nodes, "graph.levi": levi}, layer), EXAMPLE, 1)
    edges = set(labelled_edges(data))
    assert set(weights) <= edges
    assert all(layer is GATConv and edge.source == edge.target for edge in edges - set(weights))
    totals = Counter()
    for edge, weight in weights.items():
        totals[edge.target] += weight
    assert totals == pytest.approx(dict.fromkeys(range(data.num_nodes), 1.0), abs=1e-5)


@pytest.mark.parametrize("block", [0, 1, -1])
def test_attention_is_that_of_the_forward_pass(block):
    data = LeviTransform()(KnowledgeGraph(TRIPLES).to_data())
    encoder, x, calls = GraphEncoder(8, 2, global_heads=2), torch.randn(data.num_nodes, 8), []
    conv = encoder.blocks[block].layer.conv
    with conv.register_forward_pre_hook(lambda _, arguments: calls.append(arguments)):
        encoder(x, data)
    attention = encoder.edge_attention(x, data, block)
    assert attention.weights.equal(conv(*calls[0], return_attention_weights=True)[1][1])
    assert data.edge_index[:, attention.edge_ids].equal(attention.edge_index)


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"model.layer": "gcn"}, "gcn has no attention"), ({"model.encoder": "sequence"}, "no graph encoder")],
)
def test_runs_without_attention_are_refused(untrained, settings, message):
    with pytest.raises(UserError, match=message):
        label_attention(untrained(settings), EXAMPLE, 1)


def test_boxes_do_not_overlap():
    diagram = graph_diagram(LeviTransform()(KnowledgeGraph(TRIPLES, ["lone"]).to_data()), "")
    layout = lay_out(diagram, [(30 + 7 * n, 20 + 30 * (n % 3)) for n in range(len(diagram.nodes))])
    assert layout.routes.keys() == diagram.arrows.keys()
    for a, b in combinations(layout.boxes, 2):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2


def test_svg_repeats_and_keeps_text_as_text(cli, tmp_path):
    for name in ("a.svg", "b.svg"):
        assert cli("draw", "--triple", "$x^$ | <b>&amp; | a\x01", "--out", tmp_path / name).code == 0
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert {"$x^$", "<b>&amp;", "a\\x01"} <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_without_a_font_png_is_refused_and_svg_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    code, _, stderr = cli("draw", "--keyword", "头痛", "--out", tmp_path / "a.png")
    assert (code, "fonts-noto-cjk" in stderr, list(tmp_path.iterdir())) == (2, True, [])
    assert cli("draw", "--keyword", "头痛", "--out", tmp_path / "a.svg").code == 0
    assert "头痛" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("given", [("--triple", "a | r | a"), ("--keyword", "k")])
def test_a_run_is_drawn(cli, run, tmp_path, given):
    assert cli("draw", *given, "--run", run, "--out", tmp_path / "a.png").code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_mistakes_write_nothing(cli, run, tmp_path):
    data, out = tmp_path / "data.svg", tmp_path / "a.png"
    data.symlink_to(source := tmp_path / "data.jsonl")
    source.write_text('{"keywords": ["k"]}\n')
    for arguments, message in [
        ((source, "--out", data), "would overwrite the input"),
        ((source, "--out", tmp_path / "a.pdf"), "must end in .png or .svg"),
        ((source, "--id", "9", "--out", out), "no example has the id '9'"),
        ((source, "--block", "1", "--out", out), "need --run"),
        ((source, "--run", run, "--block", "0", "--out", out), "from 1 to 1"),
        ((*(f"--triple=a|r|{n}" for n in range(31)), "--out", out), "31 triples (the limit is 30)"),
    ]:
        code, _, stderr = cli("draw", *arguments)
        assert code == 2
        assert message in stderr
    assert set(tmp_path.iterdir()) == {data, source}
