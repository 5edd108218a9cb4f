import json
import re

import pytest

from kg2text.errors import UserError
from kg2text.keywords.corpus import add_keywords
from kg2text.keywords.spans import TaggedSpan


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_lines(stdout):
    return [json.loads(line) for line in stdout.splitlines()]


class EveryWord:
    def find(self, texts):
        return [[TaggedSpan(*word.span(), "word") for word in re.finditer(r"\S+", text)] for text in texts]


def test_texts_are_cleaned_and_what_is_dropped_is_counted(cli, tmp_path, word_list):
    records = [
        {"entities": ["a"], "text": "<b>Omeprazole</b> healed gastric ulcers 😀", "group": "g"},
        {"keywords": ["own"], "text": ["10<sup>5</sup> µg", "<br>"]},
        {"keywords": ["copy"], "text": "Omeprazole healed\ngastric ulcers"},
        {"keywords": ["empty"], "text": "<p>😀</p>"},
        {"entities": ["a"], "text": "12%"},
    ]
    code, stdout, stderr = cli("keywords", write_lines(tmp_path / "in.jsonl", records))
    assert code == 0
    assert read_lines(stdout) == [
        {
            "id": "1",
            "keywords": ["Omeprazole", "gastric ulcers"],
            "entities": ["a"],
            "text": ["Omeprazole healed gastric ulcers"],
            "group": "g",
        },
        {"id": "2", "keywords": ["own"], "text": ["10^5 µg"]},
        {"id": "5", "entities": ["a"], "text": ["12%"]},
    ]
    assert stderr == (
        "kept 3 of 5 examples: 1 got keywords, 1 had their own; "
        "dropped 1 with a repeated text, 1 without text\n"
    )


@pytest.mark.parametrize(("most", "expected"), [(None, "a B c d"), (3, "a B d"), (1, "d")])
def test_keywords_are_distinct_and_in_the_order_of_the_texts(most, expected):
    [example] = add_keywords(
        [{"entities": ["x"], "text": ["a B - c", "b d d D"]}], EveryWord(), max_keywords=most
    )
    assert " ".join(example.keywords) == expected


def test_each_of_many_examples_gets_its_own_keywords():
    examples = add_keywords([{"entities": ["x"], "text": f"w{n}"} for n in range(150)], EveryWord())
    assert [example.keywords for example in examples] == [(f"w{n}",) for n in range(150)]


def test_nothing_left_is_an_error():
    with pytest.raises(UserError, match="no example is left; dropped 1 without text"):
        add_keywords([{"keywords": ["x"]}])


def test_fine_tuning_then_tagging(cli, tmp_path, bert, mention_files):
    (train, test), folder = mention_files, tmp_path / "new" / "tagger"
    training = ["--fine-tune", train, "--model", bert, "--epochs", 12, "--learning-rate", 0.01]
    code, stdout, stderr = cli("keywords", *training, "--valid", test, "--out", folder)
    assert code == 0
    assert "types: Chemical, Disease" in stderr
    assert json.loads(stdout)["all"]["f1"] > 95

    data = write_lines(
        tmp_path / "in.jsonl", [{"entities": ["x"], "text": "We gave <i>Morphine</i> for pain."}]
    )
    assert cli("keywords", data, "--model", folder, "--out", tmp_path / "out.jsonl").code == 0
    assert json.loads((tmp_path / "out.jsonl").read_text())["keywords"] == ["Morphine", "pain"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "give either DATA, or --fine-tune"),
        ("--fine-tune {train}", "give either DATA, or --fine-tune"),
        ("{data} --fine-tune {train} --out new", "give either DATA, or --fine-tune"),
        ("{data}", "python -m nltk.downloader"),
        ("{data} --seed 0", "--seed needs --fine-tune"),
        ("{data} --device cpu", "--device needs --model"),
        ("{data} --out {data}", "would overwrite the input"),
        ("{data} --model {bert} --out {bert}/config.json", "inside the input folder"),
        ("{data} --model {bert}", "has not been trained to tag"),
        ("--fine-tune {train} --model {bert} --out {bert}", "not an empty folder"),
        ("--fine-tune {train} --model {bert} --out new --max-keywords 3", "does not go with --fine-tune"),
        ("--fine-tune {train} --model {bert} --out new --epochs 0", "must be positive"),
        ("--fine-tune {train} --model {bert} --out new --learning-rate nan", "must be positive"),
        ("--fine-tune {train} --model {bert} --out new --valid absent.txt", "No such file"),
        ("--fine-tune {data} --model {bert} --out new", "line 1: expected a mention"),
    ],
)
def test_mistakes(cli, tmp_path, monkeypatch, nltk_data, bert, mention_files, line, message):
    monkeypatch.chdir(tmp_path)
    data = write_lines(tmp_path / "in.jsonl", [{"entities": ["x"], "text": "No pain."}])
    words = (word.format(data=data, train=mention_files[0], bert=bert) for word in line.split())
    code, stdout, stderr = cli("keywords", *words)
    assert (code, stdout) == (2, "")
    assert message in stderr
    assert not (tmp_path / "new").exists()
