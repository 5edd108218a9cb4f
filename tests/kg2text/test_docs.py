import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import kg2text
from benchmarks import layers
from kg2text.cli.options import parse_settings
from kg2text.config import Config, flatten
from kg2text.runs.log import read_log

DOCS = Path(__file__).parents[2] / "docs"


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def test_every_setting_is_documented_with_its_default():
    documented = {}
    for page in DOCS.glob("*.md"):
        for keys, default in re.findall(r"^\| (`\w+\.\w+`.*?) \| `(.*?)` \|", page.read_text("utf-8"), re.M):
            documented |= dict.fromkeys(re.findall(r"`(.*?)`", keys), yaml.safe_load(default))
    # The transform is given by an option of its own.
    assert documented | {"graph.transform": None} == dict(flatten(Config().model_dump()))


def test_the_graph_example_runs():
    (code,) = code_blocks("graphs.md", "python")
    names = {}
    exec(code, names)
    assert names["states"].shape == (12, 256)


def test_the_tutorial_takes_its_layer_to_a_table(cli, tmp_path, task, tiny, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "gated", raising=False)
    (layer,) = code_blocks("tutorial.md", "python")
    Path("gated.py").write_text(layer)
    for seed, name in enumerate(["train/a.xml", "dev/a.xml", "test/testdata_with_lex.xml"]):
        entries = "".join(
            f"<entry category='Airport'><modifiedtripleset><mtriple>{' | '.join(example['triples'][0])}"
            f"</mtriple></modifiedtripleset><lex>{example['text']}</lex></entry>"
            for example in task(4, seed)
        )
        path = Path("webnlg", name)
        path.parent.mkdir(parents=True)
        path.write_text(f"<benchmark><entries>{entries}</entries></benchmark>")

    # The commands as printed; later options win, and shrink the work.
    small = [f"--set={key}={value}" for key, value in (tiny | {"search.max_length": 4}).items()] + [
        "--steps=2"
    ]
    script = "".join(code_blocks("tutorial.md", "sh")).replace("\\\n", "")
    train, generate, compare = (shlex.split(line)[1:] for line in script.splitlines())
    assert "the layer gated:GatedConv uses edge_index, edge_type\n" in cli(*train, *small).stderr
    assert '"text": ' in cli(*generate).stdout
    changes = [compare[place + 1] for place, word in enumerate(compare) if word == "--set"]
    assert parse_settings(changes) == layers.SETTINGS
    assert f"--steps {layers.STEPS} " in script
    table = cli(*compare, *small).stdout
    assert re.search(r"^\| GatedConv \| \d+\.\d ± \d+\.\d \|", table, re.M)
    assert table.count("\n") == 2 + 6 + 2


@pytest.mark.parametrize(
    ("language", "fact"),
    [(0, ["naproxen", "treats", "rheumatoid arthritis"]), (1, ["萘普生", "治疗", "类风湿关节炎"])],
)
def test_the_medical_tutorial_goes_from_two_tables_to_text(cli, tmp_path, tiny, monkeypatch, language, fact):
    monkeypatch.chdir(tmp_path)
    for name, table in re.findall(
        r"```csv (.*?)\n(.*?)```", (DOCS / "medical.md").read_text("utf-8"), re.DOTALL
    ):
        Path(name).write_text(table, encoding="utf-8")
    script = code_blocks("medical.md", "sh")[language]
    link, split, train, generate, evaluate, write = (shlex.split(line)[1:] for line in script.splitlines())
    small = [f"--set={key}={value}" for key, value in tiny.items()] + ["--steps=40"]
    outcomes = [cli(*command) for command in (link, split, train + small, generate, evaluate, write)]
    assert [outcome.code for outcome in outcomes] == [0] * 6

    linked = [json.loads(line) for line in Path(link[-1]).read_text("utf-8").splitlines()]
    assert len(linked) == 5
    assert fact in linked[1]["triples"]
    assert all(len(example["keywords"]) == 2 for example in linked)
    assert ("tok:zh" in outcomes[4].stdout) == bool(language)
    assert f"{fact[0]} | {fact[1]} | {write[-3]}" in outcomes[5].stderr
    assert json.loads(outcomes[5].stdout)["text"]


@pytest.fixture
def in_folder_with_data(tmp_path, task, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.jsonl").write_text("".join(json.dumps(example) + "\n" for example in task(200, seed=0)))


@pytest.mark.usefixtures("in_folder_with_data")
def test_the_own_decoder_and_encoder_train_and_write(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "parts", raising=False)
    Path("parts.py").write_text(code_blocks("extending.md", "python")[0])
    train, generate = (shlex.split(line)[1:] for line in code_blocks("extending.md", "sh")[0].splitlines())
    assert cli(*train, "--steps=60", "--set=model.channels=32", "--set=training.validations=3").code == 0
    losses = [event["loss"] for event in read_log("runs/lstm") if event["event"] == "valid"]
    assert losses[-1] < 0.8 * losses[0]
    assert json.loads(cli(*generate).stdout)["text"]


@pytest.mark.usefixtures("in_folder_with_data")
def test_the_own_loop_learns_with_spawned_workers_and_saves_a_run():
    loop = code_blocks("extending.md", "python")[1]
    # Spawned workers get everything by pickle, as on macOS and Windows. They stay, to save start-up time.
    spawning = "multiprocessing_context='spawn', persistent_workers=True, num_workers=1"
    Path("loop.py").write_text(loop.replace("num_workers=2", spawning))
    subprocess.run([sys.executable, "loop.py"], check=True)
    examples = kg2text.read_examples("train.jsonl")
    untrained, trained = (
        model.loss(model.collate([model.encode(example) for example in examples]))
        for model in (kg2text.create(examples).model, kg2text.load("runs/own-loop").model)
    )
    assert trained < 0.5 * untrained
    assert kg2text.load("runs/own-loop").config.model.channels == 64
