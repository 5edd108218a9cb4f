import json
import sys

import pytest

import kg2text
from kg2text.cli.inputs import read_inputs
from kg2text.data.limits import LONGEST_TEXT

TEXT = "阿司匹林可缓解疼痛。"


@pytest.fixture
def untidy(tmp_path):
    """A corpus in cp1252 whose eleventh line is bad."""
    path = tmp_path / "a.csv"
    path.write_text("keywords,text\n" + "".join(f"é{n},{n}\n" for n in range(9)) + "a,b,c\n", "cp1252")
    return path


@pytest.fixture
def chinese(tmp_path):
    path = tmp_path / "zh.csv"
    path.write_text(f"subject,relation,object,text\n阿司匹林,治疗,疼痛,{TEXT}\n", "gb18030")
    return path


@pytest.mark.parametrize(
    "command",
    [
        "convert DATA",
        "stats DATA",
        "split DATA --out OUT",
        "keywords DATA",
        "link DATA --graph OUT",
        "train DATA --out OUT --recipe absent",
        "train GOOD --valid DATA --out OUT --recipe absent",
        "compare DATA --test GOOD --out OUT --seeds 0",
        "compare GOOD --test DATA --out OUT --seeds 0",
        "compare GOOD --test GOOD --valid DATA --out OUT --seeds 0",
        "generate OUT DATA",
        "draw DATA --out OUT",
        "check GOOD --inputs DATA",
        "evaluate GOOD --references DATA",
        "report GOOD --inputs DATA",
    ],
)
def test_every_corpus_of_a_command_is_read_with_its_options(cli, untidy, tmp_path, command):
    good = tmp_path / "good.jsonl"
    good.write_text('{"keywords": ["a"], "text": "b"}')
    paths = {"DATA": untidy, "GOOD": good, "OUT": tmp_path / "out"}
    words = [paths.get(word, word) for word in command.split()]
    assert "a.csv, line 2: not UTF-8" in cli(*words).stderr
    assert "a.csv, line 11: 3 cells" in cli(*words, "--encoding", "cp1252").stderr
    assert "kept 9 of 10 records" in cli(*words, "--encoding", "cp1252", "--skip-invalid").stderr


def test_a_text_too_long_to_train_on_is_named_and_can_be_skipped(cli, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(f"keywords,text\na,short\nb,{'x' * (LONGEST_TEXT + 1)}\n")
    command = ("train", path, "--out", tmp_path / "run", "--recipe", "absent")
    assert "a.csv, line 3: example 2 has 20,001 characters" in cli(*command).stderr
    assert "kept 1 of 2 records" in cli(*command, "--skip-invalid").stderr


def test_train_refuses_a_taken_folder_before_it_reads(cli, untidy, tmp_path):
    assert "is not an empty folder" in cli("train", untidy, "--out", tmp_path).stderr


@pytest.mark.parametrize(
    ("content", "encoding"), [(TEXT, "gb18030"), (json.dumps({"text": TEXT}, ensure_ascii=False), "utf-8")]
)
def test_plain_predictions_follow_the_encoding_and_generated_ones_stay_utf8(
    cli, chinese, tmp_path, content, encoding
):
    texts = tmp_path / "texts.txt"
    texts.write_text(content + "\n", encoding)
    option = ("--encoding", "gb18030")
    assert "0 of 1 texts have findings" in cli("check", texts, "--inputs", chinese, *option).stdout
    result = json.loads(cli("evaluate", texts, "--references", chinese, "--json", *option).stdout)
    assert result["scores"]["all"]["bleu"] == 100
    assert "可缓解" in cli("report", texts, "--inputs", chinese, *option).stdout

    assert kg2text.check(texts, chinese, encoding="gb18030")[0]["missing_entities"] == []
    assert kg2text.evaluate(texts, chinese, encoding="gb18030") == result
    assert '"missing":true' not in kg2text.html_report(texts, chinese, encoding="gb18030")


def test_json_predictions_in_another_encoding_get_advice_that_works(cli, chinese, tmp_path):
    texts = tmp_path / "texts.jsonl"
    texts.write_text(f'{{"text": "{TEXT}"}}\n', "gb18030")
    code, _, stderr = cli("check", texts, "--inputs", chinese, "--encoding", "gb18030")
    assert code == 2
    assert stderr.endswith("line 1: not UTF-8 text; save predictions in JSON Lines as UTF-8\n")


@pytest.mark.parametrize(
    ("typed", "triple"),
    [("c|SUB|G | causes | A|B", ("c|SUB|G", "causes", "A|B")), ("a|treats|b", ("a", "treats", "b"))],
)
def test_a_typed_triple_is_read_as_in_a_file(typed, triple):
    [example] = read_inputs(None, [typed], None, None, False)
    assert example.triples == (triple,)


def test_rdf_without_its_extra_gives_the_install_command(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyoxigraph", None)
    (tmp_path / "a.ttl").write_text("<a> <b> <c> .")
    assert 'pip install ".[rdf]"' in cli("convert", tmp_path / "a.ttl").stderr
