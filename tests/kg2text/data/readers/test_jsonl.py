import logging
import re

import pytest

from kg2text import UserError, read_examples

GOOD = '{"keywords": ["a"]}'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "corpus.jsonl"


def test_numbers_stay_as_written(path):
    path.write_text('{"id": 7, "keywords": [1.10, 1e3, 12345678901234567890.0], "group": NaN}')
    [example] = read_examples(path)
    assert example.to_dict() == {"id": "7", "keywords": ["1.10", "1e3", "12345678901234567890.0"]}


def test_lines_end_at_newlines_only(path):
    path.write_bytes('\ufeff{"keywords": ["a\u2028b\x85c"]}\r\n\r\n\ufeff{"keywords": ["d"]}'.encode())
    assert [(e.id, e.keywords) for e in read_examples(path)] == [("1", ("a\u2028b\x85c",)), ("2", ("d",))]


@pytest.mark.parametrize("encoding", ["gb18030", "big5"])
def test_other_encodings_must_be_named(path, encoding):
    path.write_text('{"keywords": ["疼痛"]}\n', encoding=encoding)
    with pytest.raises(UserError, match="--encoding"):
        read_examples(path)
    assert read_examples(path, encoding)[0].keywords == ("疼痛",)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{\n "keywords": ["a"],\n "text": "b"\n}\n{"keywords":\n["c"]}'),
        ("a.json", '{"version": 2,\n"data": [{"keywords": ["a"], "text": "b"}, {"keywords": ["c"]}]}'),
        ("a.jsonl", '{"Keywords": ["a"], " TEXT": "b", "label": 1}\n{"keywords": ["c"]}'),
        ("a.txt", '{"keywords": ["a"], "abstract": "b"}\n{"keywords": ["c"]}'),
    ],
)
def test_other_shapes_of_json(save, name, text):
    assert [(e.keywords, e.text) for e in read_examples(save(name, text))] == [(("a",), ("b",)), (("c",), ())]


def test_unknown_encoding(path):
    path.write_text(GOOD)
    with pytest.raises(UserError, match="unknown text encoding 'utf-9'"):
        read_examples(path, "utf-9")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"keywords": "pain"}', ", field 'keywords': expected a list, got 'pain'"),
        (r'{"keywords": ["\ud83d"]}', r", field 'keywords': '\ud83d' holds a lone surrogate"),
        ('{"tripels": []}', ": unknown key 'tripels': did you mean 'triples'?"),
        ('{"keywords": ["a"], "keywords": ["b"]}', ": the key 'keywords' is given twice"),
        ('{"keywords": ["a"], "labels": {"a": "b", "a": "c"}}', ": the key 'a' is given twice"),
        ('{"keywords": ["a"], "Keywords": ["b"]}', ": the key 'keywords' is given twice"),
        ('{"keywords": ', ": not valid JSON"),
        ("[1]", ": expected an object"),
        ("{}", ": no input"),
    ],
)
def test_errors_name_file_and_line(path, line, message):
    path.write_text(f"{GOOD}\n\n{line}\n")
    with pytest.raises(UserError, match=re.escape(f"{path}, line 3{message}")):
        read_examples(path)


def test_what_is_left_out_is_noted_once(path, caplog):
    path.write_text(
        '{"keywords": ["a"], "url": 1, "text": ["", "b", " "]}\n{"keywords": ["a"], "url": 2, "text": ""}'
    )
    with caplog.at_level(logging.INFO, "kg2text"):
        assert [example.text for example in read_examples(path)] == [("b",), ()]
    assert caplog.messages == [f"{path}: ignored keys: url", f"{path}: empty references dropped: 3"]


def test_examples_with_another_key_for_triples_are_not_merged_into_one_graph(path):
    path.write_text('{"sentence": "x", "facts": [{"head": "a", "relation": "r", "tail": "b"}]}\n' * 2)
    with pytest.raises(UserError, match="line 1: no input: give 'triples'"):
        read_examples(path)
