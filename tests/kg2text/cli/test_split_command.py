import importlib
import json

import pytest

from kg2text import read_examples


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "train.jsonl"
    path.write_text("".join(json.dumps({"keywords": [n], "text": n}) + "\n" for n in range(20)))
    return path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_the_parts_make_up_the_corpus(cli, data, tmp_path):
    out = tmp_path / "new" / "parts"
    assert cli("split", data, "--out", out, "--test", 5) == (
        0,
        "",
        f"{out}: 13 in train.jsonl, 2 in valid.jsonl, 5 in test.jsonl\n",
    )
    assert sorted(read_examples(out), key=lambda example: int(example.id)) == read_examples(data)


def test_the_input_is_never_overwritten(cli, data, tmp_path):
    before = contents(tmp_path)
    assert "would overwrite the input" in cli("split", data, "--out", tmp_path).stderr
    assert "inside the input folder" in cli("split", tmp_path, "--out", tmp_path / "parts").stderr
    assert contents(tmp_path) == before


def test_parts_of_two_splits_never_mix(cli, data, tmp_path, monkeypatch):
    out = tmp_path / "parts"
    cli("split", data, "--out", out)
    before = contents(out)
    assert "is from another split" in cli("split", data, "--out", out, "--seed=1", "--valid=0").stderr

    command = importlib.import_module("kg2text.cli.split")
    write = command.write_records

    def fill_the_disk(records, path):
        if "test" in path.name:
            raise OSError(28, "No space left on device")
        write(records, path)

    monkeypatch.setattr(command, "write_records", fill_the_disk)
    assert cli("split", data, "--out", out, "--seed=1").code == 2
    assert contents(out) == before
