import json

import pytest

from kg2text import evaluate


@pytest.fixture
def files(tmp_path):
    predictions, references = tmp_path / "p.txt", tmp_path / "r.jsonl"
    predictions.write_text("Aspirin treats mild pain.\n")
    references.write_text(
        json.dumps({"keywords": ["aspirin"], "text": "Aspirin treats mild pain.", "group": "[/b]\x1b[2J"})
    )
    return predictions, references


def test_json_is_what_python_returns(cli, files):
    code, stdout, stderr = cli(
        "evaluate", files[0], "--references", files[1], "--json", "--ter", "--protocol", "webnlg2017"
    )
    assert (code, json.loads(stdout), stderr) == (0, evaluate(*files, "webnlg2017", ter=True), "")


def test_the_table_shows_a_group_as_it_is_written(cli, files):
    header, total, group, _, faults, rates, _, _, signature = cli(
        "evaluate", files[0], "--references", files[1]
    ).stdout.splitlines()
    assert " ".join(header.split()) == "group bleu bleu1 bleu2 bleu3 chrf rouge1 rouge2 rouge3 rougeL parent"
    assert total.split() == ["all", *["100.00"] * 10]
    assert dict(zip(faults.split(), rates.split(), strict=True))["missing_keywords"] == "0.00"
    assert group.split()[0] == "[/b]\\x1b[2J"
    assert signature == evaluate(*files)["signature"]
