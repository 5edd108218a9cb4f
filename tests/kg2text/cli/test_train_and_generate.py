import json
import subprocess
import sys

import pytest

from kg2text.cli import demo


@pytest.fixture
def data(tmp_path, task):
    path = tmp_path / "data.jsonl"
    path.write_text("".join(json.dumps(example) + "\n" for example in task(30, seed=0)))
    return path


def test_train_generate_evaluate(cli, data, tiny, tmp_path):
    run, texts = tmp_path / "run", tmp_path / "texts.jsonl"
    settings = [f"--set={key}={value}" for key, value in tiny.items()]
    code, stdout, stderr = cli("train", data, "--out", run, "--steps", 2, "--layer", "rgcn", *settings)
    assert (code, stdout) == (0, "")
    assert "the layer rgcn uses edge_index, edge_type" in stderr
    assert cli("generate", run, data, "--out", texts, "--beam-size", 2)[:2] == (0, "")
    assert [json.loads(line)["id"] for line in texts.read_text().splitlines()] == [
        str(n) for n in range(1, 31)
    ]
    assert (
        "bleu" in json.loads(cli("evaluate", texts, "--references", data, "--json").stdout)["scores"]["all"]
    )


def test_one_input_from_options_equals_the_same_in_a_file(cli, run, tmp_path):
    path = tmp_path / "one.jsonl"
    path.write_text('{"triples": [["bado", "treats", "kilu"]], "keywords": ["mosa"]}')
    typed = cli("generate", run, "--triple", "bado | treats | kilu", "--keyword", "mosa")
    assert json.loads(typed.stdout)["text"]
    assert typed == cli("generate", run, path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate RUN", "either DATA"),
        ("generate RUN DATA --keyword a", "either DATA"),
        ("generate RUN --triple a|b", "subject | relation | object"),
        ("generate RUN DATA --out DATA", "overwrite"),
        ("generate RUN DATA --out RUN/model.safetensors", "overwrite"),
        ("generate RUN DATA --n-best 9", "beam_size"),
        ("generate RUN DATA --beam-size 2 --top-k 2", "choose one"),
        ("generate RUN DATA --layer gcn", "trained with the layer"),
        ("generate DATA DATA", "is not a run"),
        ("train DATA --out RUN", "already holds a run"),
        ("train DATA --out NEW --set model.chanels=8", "did you mean 'model.channels'"),
        ("train DATA --out NEW --set channels", "KEY=VALUE"),
        ("train DATA --out NEW --recipe medwritter", "medwriter-small"),
        ("train DATA --out NEW --minutes 0", "training.minutes"),
    ],
)
def test_a_mistake_gives_one_message(cli, run, data, tmp_path, arguments, message):
    for name, path in (("RUN", run), ("DATA", data), ("NEW", tmp_path / "new")):
        arguments = arguments.replace(name, str(path))
    code, stdout, stderr = cli(*arguments.split())
    assert (code, stdout, stderr.count("\n")) == (2, "", 1)
    assert message in stderr


def test_the_demo_runs_again_into_the_same_folder(cli, tmp_path, tiny, monkeypatch):
    monkeypatch.setattr(demo, "SETTINGS", tiny | {"training.steps": 3, "search.max_length": 5})
    first, second = cli("demo", "--out", tmp_path), cli("demo", "--out", tmp_path)
    assert first[:2] == second[:2]
    assert (first.code, first.stdout.count("  -> ")) == (0, demo.SHOWN)


def test_help_imports_no_torch():
    code = "import sys, kg2text.cli; sys.exit(bool({'torch', 'numpy', 'sacrebleu'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
