"""That the benchmark compares like with like. Nothing is timed here."""

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

import kg2text
from benchmarks.speed import medwriter
from benchmarks.speed.levi import networkx_levi, random_triples
from benchmarks.speed.measure import Row, alternate, peak_megabytes
from graphs import LeviTransform
from kg2text.config import updated


def test_networkx_builds_the_same_levi_graph():
    data = random_triples(50)
    triples = zip(
        data.edge_index[0].tolist(), data.edge_type.tolist(), data.edge_index[1].tolist(), strict=True
    )
    ours, peer = LeviTransform()(data), networkx_levi(list(triples), data.num_nodes)
    assert sorted(peer.edges(data="edge_type")) == sorted(
        zip(*ours.edge_index.tolist(), ours.edge_type.tolist(), strict=True)
    )
    assert [kind for _, kind in sorted(peer.nodes(data="node_type"))] == ours.node_type.tolist()


def test_the_counted_flops_are_those_that_torch_counts(monkeypatch):
    config = updated(medwriter.load_recipe("medwriter"), {"model": {"channels": 128, "hidden_channels": 64}})
    monkeypatch.setattr(medwriter, "load_recipe", lambda _: config)
    monkeypatch.setattr(medwriter, "WORDS", 300)
    examples = kg2text.read_examples(
        [{"keywords": ["a b c"], "triples": [["d e", "f", "g"]], "text": "a g " * 20}]
    )
    model, _ = medwriter.paper_model(examples, torch.device("cpu"))
    encoded = model.encode(examples[0])
    with FlopCounterMode(display=False) as counter:
        model(model.collate([encoded]))["nll"].backward()
    # torch leaves out the sparse products.
    assert medwriter._step_flops(encoded, config.model) == pytest.approx(counter.get_total_flops(), rel=0.02)


def test_peak_memory_counts_what_is_held_at_once():
    def work():
        for _ in range(3):
            torch.empty(250_000) + torch.empty(250_000)

    assert peak_megabytes(work, torch.device("cpu")) == pytest.approx(3)


def test_a_ratio_is_the_median_over_rounds():
    row = Row.of("work", "peer", [1, 2, 10], [4, 4, 30])
    assert (row.ours, row.theirs, row.ratio) == (2, 4, 3)


def test_time_and_memory_are_those_of_the_device_that_was_asked_for(monkeypatch):
    second, asked = torch.device("cuda:1"), []

    def spy(device=None):
        asked.append(device)
        return 0

    monkeypatch.setattr(torch.accelerator, "synchronize", spy)
    for name in ("reset_peak_memory_stats", "memory_allocated", "max_memory_allocated"):
        monkeypatch.setattr(torch.cuda, name, spy)
    alternate({"work": lambda _: None}, 1, second)
    peak_megabytes(lambda: None, second)
    assert asked == [second] * 7  # Before and after each of two rounds, and three times for memory.
