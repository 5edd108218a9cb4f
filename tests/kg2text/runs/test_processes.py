"""Two real processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import kg2text

SCRIPT = """
import json, os, time
from pathlib import Path
import kg2text
from kg2text.training import trainer

arguments, inputs = json.loads(Path("arguments.json").read_text())
rank = os.environ["RANK"]
os.mkdir(rank)
os.chdir(rank)  # No common disk, as on two machines.
kg2text.train(out="unbroken", **arguments)

step = trainer.Trainer._train_step
def step_or_stop(self, *args):
    if self.progress.step == 5:
        raise KeyboardInterrupt
    return step(self, *args)
trainer.Trainer._train_step = step_or_stop
try:
    kg2text.train(out="broken", **arguments)
except KeyboardInterrupt:
    trainer.Trainer._train_step = step
    kg2text.train(out="broken", resume=True, **arguments)

started = time.monotonic() - 99 * int(rank)
kg2text.train(out="timed", **arguments | {"steps": None, "minutes": 0.06}, started=started)
generator, complaints = kg2text.load("unbroken", "cpu", distributed=True), []
texts = [[p.to_dict() for p in generator.generate(part, max_length=6)] for part in (inputs, inputs[:1])]
for mistake in (
    lambda: kg2text.train(out="unbroken", **arguments),
    lambda: kg2text.train(out="other", **arguments | {"seed": int(rank)}),
    lambda: generator.generate(inputs[int(rank) :]),
):
    try:
        mistake()
    except kg2text.UserError as error:
        complaints.append(str(error))
Path("said.json").write_text(json.dumps([texts, complaints]))
"""


def torchrun(*arguments, cwd, succeeds=True):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
    ]
    loopback = {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}
    done = subprocess.run(
        [*launcher, f"--master-port={port}", *map(str, arguments)],
        cwd=cwd,
        env=os.environ
        | loopback
        | {"OMP_NUM_THREADS": "1", "PYTHONPATH": str(Path(kg2text.__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode == 0) == succeeds, done.stderr
    return done


@pytest.fixture(scope="module")
def folder(tmp_path_factory, task, tiny):
    folder = tmp_path_factory.mktemp("processes")
    settings = tiny | {"training": {"optimizer": "sgd", "learning_rate": 0.3, "checkpoint_seconds": 0}}
    # Each epoch and each validation has a batch of one example, which leaves a process without work.
    data = {"data": task(33, seed=0), "valid": task(17, seed=2)}
    arguments = data | {"settings": settings | {"training.batch_tokens": None}, "steps": 8, "device": "cpu"}
    (folder / "arguments.json").write_text(json.dumps([arguments, task(7, seed=1)]))
    (folder / "script.py").write_text(SCRIPT)
    torchrun("script.py", cwd=folder)
    kg2text.train(out=folder / "alone", **arguments)
    return folder


def validations(run):
    lines = map(json.loads, (run / "log.jsonl").read_text().splitlines())
    return [line["loss"] for line in lines if line["event"] == "valid"]


def test_two_processes_train_as_one(folder):
    together, alone = folder / "0/unbroken", folder / "alone"
    torch.testing.assert_close(
        *(load_file(r / "model.safetensors") for r in (together, alone)), atol=1e-4, rtol=1e-3
    )
    assert validations(together) == pytest.approx(validations(alone), rel=1e-4)
    assert [path.name for path in (folder / "1").iterdir()] == ["said.json"]


def test_they_resume_to_the_same_weights(folder):
    runs = (folder / "0" / name / "checkpoint.safetensors" for name in ("broken", "unbroken"))
    torch.testing.assert_close(*map(load_file, runs), atol=0, rtol=0)


def test_they_agree_on_when_time_is_up(folder):
    assert validations(folder / "0/timed")  # By its own clock, the second would have left after one step.


@pytest.mark.parametrize("rank", "01")
def test_each_gets_every_text_in_order_and_every_complaint(folder, task, rank):
    (texts, single), complaints = json.loads((folder / rank / "said.json").read_text())
    alone = kg2text.load(folder / "0/unbroken", "cpu").generate(task(7, seed=1), max_length=6)
    assert [(p["id"], p["text"]) for p in texts + single] == [(p.id, p.text) for p in alone + alone[:1]]
    causes = ["already holds a run", "different data or settings", "different inputs"]
    assert all(cause in complaint for cause, complaint in zip(causes, complaints, strict=True))


def test_the_command_prints_each_text_once(run, task, tmp_path, cli):
    (tmp_path / "inputs.jsonl").write_text("".join(json.dumps(example) + "\n" for example in task(5, seed=1)))
    command = ("generate", run, tmp_path / "inputs.jsonl", "--device", "cpu")
    outputs = torchrun("-m", "kg2text", *command, cwd=tmp_path).stdout, cli(*command).stdout
    together, alone = ([(p["id"], p["text"]) for p in map(json.loads, out.splitlines())] for out in outputs)
    assert together == alone
    assert len(alone) == 5


def test_one_failing_process_ends_the_job(run, tmp_path):
    (tmp_path / "script.py").write_text(
        "import os, sys, torch, kg2text.cli, kg2text.models\n"
        "if os.environ['RANK'] == '0':\n"
        "    from kg2text.models.base import TextModel; TextModel.collate = lambda *_: torch.empty(1 << 58)\n"
        "kg2text.cli.main(sys.argv[1:])\n"
    )
    command = ("generate", run, "--keyword", "bada", "--device", "cpu")
    assert "ran out of memory" in torchrun("script.py", *command, cwd=tmp_path, succeeds=False).stderr


def test_a_stray_world_size_is_named(tmp_path, task, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(kg2text.UserError, match="WORLD_SIZE is set"):
        kg2text.train(task(5, seed=0), tmp_path)


def test_a_comparison_is_not_shared_in_this_way(tmp_path, task, monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "2")
    with pytest.raises(kg2text.UserError, match="--shard"):
        kg2text.compare(task(5, seed=0), task(5, seed=1), tmp_path)
