import csv
import json
from functools import partial

import pytest
from torch_geometric.nn import SAGEConv

import kg2text
from kg2text import UserError
from kg2text.comparison import structure, tables
from kg2text.comparison.grid import build_systems
from kg2text.comparison.plot import save_plot
from kg2text.data.structure import tasks as structure_tasks


@pytest.fixture
def compare(tmp_path, task, tiny):
    def run(**changes):
        arguments = {
            "data": task(30, seed=0),
            "test": task(6, seed=1),
            "out": tmp_path,
            "seeds": 2,
            "steps": 3,
        }
        return kg2text.compare(**arguments | {"settings": tiny | {"search.max_length": 12}} | changes)

    return run


def written(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/*/result.json")}


def test_rows_are_the_combinations_then_the_extras(task):
    examples = kg2text.read_examples(task(2, seed=0))
    vary, also = {"model.heads": [2, 8]}, [{"graph": {"levi": False}}]
    systems = build_systems(["default"], ["gcn", "torch_geometric.nn:GATConv"], vary, also, {}, {}, examples)
    assert [system.name for system in systems] == [
        "gcn model.heads=2",
        "gcn model.heads=8",
        "GATConv model.heads=2",
        "GATConv model.heads=8",
        "gcn model.heads=2 graph.levi=False",
    ]
    last = systems[-1].config
    assert (last.model.layer, last.model.heads, last.graph.levi) == ("gcn", 2, False)


def test_shards_share_the_grid_and_nothing_is_done_twice(compare, tmp_path, task):
    grid = {"layers": ["gcn"], "also": [{"training.checkpoint_seconds": 99}], "steps": 25}
    assert compare(**grid, shard=(2, 2)) is None
    half = written(tmp_path)
    summary = compare(**grid, shard=(1, 2))
    whole = written(tmp_path)
    assert (len(half), len(whole)) == (2, 4)
    assert half.items() <= whole.items()
    assert compare(**grid) == summary == json.loads((tmp_path / "results.json").read_text())
    assert written(tmp_path) == whole

    baseline, twin = (row["groups"]["all"] for row in summary["rows"])
    assert baseline["bleu_by_seed"] == twin["bleu_by_seed"]
    assert baseline["bleu_spread"] > 0
    assert (baseline["p_value"], twin["p_value"]) == (None, 1)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(UserError, match=r"training\.steps was 25 and is now 4"):
        compare(**grid | {"steps": 4})
    with pytest.raises(UserError, match=r"data\.test"):
        compare(**grid, test=[example | {"group": "moved"} for example in task(6, seed=1)])


def test_every_run_gets_the_pilots_steps_and_the_same_schedule(compare, tmp_path):
    vary = {"training.batch_size": [10, 3], "training.checkpoint_seconds": [60, 99]}
    compare(vary=vary, seeds=1, steps=None, epochs=1)
    assert [json.loads(path.read_text())["steps"] for path in written(tmp_path)] == [3] * 4
    assert len({path.read_bytes() for path in tmp_path.glob("*/*/run/model.safetensors")}) == 2


def test_results_of_other_code_are_not_reused(compare):
    assert compare(layers={"mine": partial(SAGEConv, aggr="max")}, seeds=1)["rows"][0]["system"] == "mine"
    with pytest.raises(UserError, match=r"code\.layer\.\w+ was"):
        compare(layers={"mine": partial(SAGEConv, aggr="sum")}, seeds=1)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"layers": ["gcn", "gnc"]}, "unknown layer"),
        ({"layers": ["gcn", "gcn"]}, "two rows"),
        ({"layers": ["gcn", "torch_geometric.nn:GINConv"]}, "trial batch"),
        ({"vary": {"model.chanels": [8]}}, "did you mean"),
        ({"vary": {"training.steps": [8, 9]}}, "cannot be varied"),
        ({"test": [{"keywords": ["a"]}]}, "no reference"),
        ({"protocol": "webnlg1999"}, "webnlg2017"),
        ({"shard": (0, 2)}, "1 <= I <= N"),
        ({"shard": (1, 2), "epochs": 1}, "--steps alone"),
    ],
)
def test_mistakes_are_found_before_any_training(compare, tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        compare(**changes)
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error:Glyph")
def test_control_characters_and_hidden_formulas_stay_text(tmp_path):
    scores = {"bleu": 1, "bleu_by_seed": [1], "bleu_spread": None, "p_value": None}
    groups = {"all": scores, "a;=1\r\x1b[2J\u202e": scores}
    row = {"system": " @b\x00", "parameters": 1, "steps_per_second": 1, "groups": groups}
    summary = {"decoding": "greedily", "steps": 5, "seeds": [0], "rows": [row]}
    for write in (tables.markdown, tables.latex, tables.comma_separated):
        assert write(summary).replace("\n", "").isprintable()
    assert r"'@b\x00,a;'=1 \x1b[2J\u202e," in tables.comma_separated(summary)
    save_plot(summary, tmp_path / "plot.png")


def test_names_stay_text(tmp_path):
    scores = {"bleu": 1.25, "bleu_by_seed": [1, 1.5], "bleu_spread": 0.35, "p_value": 0.0001}
    groups = {"all": scores, "=1+1": scores}
    row = {"system": r"a_b|$\x$<i>", "parameters": 1234, "steps_per_second": 2.0, "groups": groups}
    summary = {"decoding": "greedily", "steps": 5, "seeds": [0, 1], "rows": [row]}
    assert r"| a\_b\|\$\\x\$\<i\> | 1.2 ± 0.3 | 1.2 ± 0.3 | \<0.001 | 1,234 | 2.0 |" in tables.markdown(
        summary
    )
    assert r"a\_b\textbar{}\$\textbackslash{}x\$\textless{}i\textgreater{} & 1.2 $\pm$ 0.3" in tables.latex(
        summary
    )
    assert [line["group"] for line in csv.DictReader(tables.comma_separated(summary).splitlines())] == [
        "all",
        "'=1+1",
    ]
    save_plot(summary, tmp_path / "plot.png")  # As mathematics, the name would not parse.
    assert (tmp_path / "plot.png").exists()


def test_the_structure_benchmark_runs_by_name_with_a_table_for_each_task(cli, tmp_path, monkeypatch):
    few = [
        e
        for name, task in structure_tasks.TASKS.items()
        for e in structure_tasks.examples_of(task, 3, name, name)
    ]
    corpus = few, few, few
    monkeypatch.setattr("kg2text.comparison.runner.structure_corpus", lambda: corpus)
    small = ["--steps=2", "--seeds=2", "--set=model.encoder_layers=1", "--set=search.max_length=4"]
    table = cli("compare", "--benchmark=structure", "--layers=gin,none", "--out", tmp_path, *small).stdout
    for name in structure_tasks.TASKS:
        assert f"| {name} | facts | texts |\n| --- | ---: | ---: |\n| gin | 0.0 ± 0.0 | 0.0 ± 0.0 |" in table
    assert table.count("| chance |") == len(structure_tasks.TASKS)
    assert "without grounding" in table
    assert not kg2text.load(tmp_path / "gin" / "seed-0" / "run").config.model.track_facts


def test_chance_and_intervals_are_those_of_the_textbook():
    direction = structure_tasks.examples_of(structure_tasks.TASKS["direction"], 100, "seed", "direction")
    assert structure.chance(direction)["direction"]["facts"] == pytest.approx(50, abs=3)
    assert structure.over_seeds([{"facts": value} for value in (1, 2, 3)])["facts_interval"] == 2.48
