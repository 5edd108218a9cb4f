import pytest

from kg2text import Prediction, UserError, read_examples
from kg2text.data.readers.predictions import aligned_texts

EXAMPLES = read_examples([{"keywords": ["k"]}] * 2)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("p.txt", "a\nb", ["a", "b"]),
        ("p.txt", "\ufeffa\r\nb\r\n", ["a", "b"]),
        ("p.txt", "a\n\n", ["a", ""]),
        ("p.txt", "\n\n", ["", ""]),
        ("p.txt", "{a}\nb\u2028c\n", ["{a}", "b\u2028c"]),
        ("p.txt", '{"id": 2, "text": "b"}\n{"id": "1", "text": ""}\n\n', ["", "b"]),
        ("p.jsonl", '"a"\n{"text": "b", "score": -1.5}\n', ["a", "b"]),
    ],
)
def test_files(tmp_path, name, content, texts):
    (tmp_path / name).write_bytes(content.encode())
    assert aligned_texts(tmp_path / name, EXAMPLES) == texts


def test_a_table_is_not_scored_as_text(tmp_path):
    (tmp_path / "p.tsv").write_text("1\ta\n2\tb\n")
    with pytest.raises(UserError, match="columns"):
        aligned_texts(tmp_path / "p.tsv", EXAMPLES)


def test_objects_match_by_id():
    assert aligned_texts([Prediction("2", "b", 0.0, False), {"id": 1, "text": "a"}], EXAMPLES) == ["a", "b"]


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (["a"], "predictions: 1, examples: 2"),
        ([{"id": 1, "text": "a"}, "b"], "prediction 2: no 'id'"),
        ([{"id": 1, "text": "a"}] * 2, "'1' is used twice: prediction 1 and prediction 2"),
        ([{"id": 0, "text": "a"}, {"id": 1, "text": "b"}], "prediction 1: no example has the id '0'"),
        ([["a"], ["b"]], "prediction 1: expected a text"),
        (["a", {"output": "b"}], "prediction 2: expected a text"),
        (["a", {"text": ["b"]}], "prediction 2, field 'text': expected text"),
        (["a", {"text": None}], "got null"),
        ({"1": "a", "2": "b"}, "got one dict"),
        ("no-such-predictions.txt", "no such file"),
    ],
)
def test_bad_predictions(predictions, message):
    with pytest.raises(UserError, match=message):
        aligned_texts(predictions, EXAMPLES)
