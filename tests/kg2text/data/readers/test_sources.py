import json
import re

import pytest

from kg2text import Example, UserError, read_examples


def write(path, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"keywords": [path.stem], **fields}))


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ["c.jsonl", "a/b.JSONL", ".hidden.jsonl", ".cache/d.jsonl", "README.md"]:
        write(tmp_path / name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [(e.id, e.keywords) for e in read_examples(tmp_path)] == [("1", ("b",)), ("2", ("c",))]


def test_a_repeated_id_names_both_places(tmp_path):
    write(tmp_path / "a.jsonl", id="x")
    write(tmp_path / "b.jsonl", id="x")
    message = f"'x' is used twice: {tmp_path / 'a.jsonl'}, line 1 and {tmp_path / 'b.jsonl'}, line 1"
    with pytest.raises(UserError, match=re.escape(message)):
        read_examples(tmp_path)


def test_records_in_memory():
    records = iter([{"keywords": ["a"]}, Example(keywords=["b"]), Example(id="x", keywords=["c"])])
    assert [example.id for example in read_examples(records)] == ["1", "2", "x"]
    assert read_examples([]) == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"keywords": ["a"]}, "a list of examples, got one dict"),
        ([{"keywords": ["a"]}, {"keywords": "b"}], "example 2, field 'keywords'"),
        ([{"id": 2, "keywords": ["a"]}, {"keywords": ["b"]}], "takes its position"),
        ("no-such-corpus.jsonl", "no such file or folder"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(UserError, match=message):
        read_examples(source)


def test_nothing_to_read(tmp_path):
    write(tmp_path / "table.pdf")
    with pytest.raises(UserError, match="holds no examples"):
        read_examples(tmp_path)
    with pytest.raises(UserError, match=r"unknown format '\.pdf'"):
        read_examples(tmp_path / "table.pdf")
