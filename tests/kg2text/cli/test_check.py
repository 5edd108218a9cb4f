import json

import pytest


@pytest.fixture
def files(tmp_path):
    predictions, inputs = tmp_path / "p.txt", tmp_path / "inputs.jsonl"
    predictions.write_text("Aspirin \x1b[2J and Bird's heparin: 500 mg.\nWarfarin treats clots and stroke.\n")
    records = [
        {"id": "a", "triples": [["aspirin", "dose", "50 mg"]]},
        {"id": "b", "triples": [["warfarin", "treats", "clots"], ["warfarin", "treats", "stroke"]]},
    ]
    inputs.write_text("\n".join(map(json.dumps, records)))
    return predictions, "--inputs", inputs


def test_json_has_a_line_for_every_text(cli, files):
    code, stdout, _ = cli("check", *files, "--json")
    first, second = map(json.loads, stdout.splitlines())
    nothing = {"unsupported_names": [], "missing_keywords": [], "repetition": []}
    assert code == 0
    assert first == {"id": "a", "unsupported_numbers": ["500 mg"], "missing_entities": ["50 mg"], **nothing}
    assert second == {"id": "b", "unsupported_numbers": [], "missing_entities": [], **nothing}


def test_the_listing_shows_faulty_texts_and_a_summary(cli, files):
    lines = cli("check", *files).stdout.splitlines()
    assert lines[:5] == [
        "a: Aspirin \\x1b[2J and Bird's heparin: 500 mg.",
        "  unsupported numbers: 500 mg",
        "  missing entities: 50 mg",
        "",
        "1 of 2 texts have findings",
    ]
    assert lines[-1] == "entities missing, by the number of triples: 1: 50.0%, 2: 0.0%"


def test_a_graph_gives_the_known_names(cli, files, tmp_path):
    graph = tmp_path / "graph.tsv"
    graph.write_text("subject\tpredicate\tobject\nheparin\ttested in\tBird\n")
    first = cli("check", *files, "--graph", graph, "--json").stdout.splitlines()[0]
    assert json.loads(first)["unsupported_names"] == ["heparin"]


@pytest.mark.parametrize("command", ["check", "evaluate", "report"])
def test_the_reading_options_hold_for_the_graph_too(cli, tmp_path, command):
    predictions, inputs, clean, saved = (tmp_path / name for name in ("p.txt", "in.jsonl", "a.csv", "b.csv"))
    predictions.write_text("Aspirin treats pain and Meniere disease.\n")
    inputs.write_text(json.dumps({"triples": [["aspirin", "treats", "pain"]], "text": "It treats pain."}))
    table = "subject,predicate,object\nbetahistine,treats,Ménière disease\n"
    clean.write_text(table, encoding="utf-8")
    saved.write_text(table + "betahistine,,\n", encoding="cp1252")
    start = [command, predictions, "--references" if command == "evaluate" else "--inputs", inputs]
    expected = cli(*start, "--graph", clean).stdout
    assert expected != cli(*start).stdout
    assert cli(*start, "--graph", saved, "--encoding", "cp1252").code == 2
    assert cli(*start, "--graph", saved, "--encoding", "cp1252", "--skip-invalid").stdout == expected


def test_bad_input(cli, files):
    assert "--mapping tells how to read --graph" in cli("check", *files, "--mapping", "cmekg").stderr
    files[0].write_text("one text\n")
    code, stdout, stderr = cli("check", *files)
    assert (code, stdout) == (2, "")
    assert "predictions: 1, examples: 2" in stderr
