import errno
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import kg2text
from kg2text import UserError
from kg2text.runs.folder import RunFolder
from kg2text.training.trainer import Trainer

SIGNALLED = """
import json, os, pathlib, signal, sys
import kg2text
from kg2text.training.trainer import Trainer

step, write = Trainer._train_step, pathlib.Path.write_bytes
def die_half_way(path, data):
    write(path, data[: len(data) // 2])
    os.kill(os.getpid(), signal.SIGKILL)
def disturbed(self, *args):
    if self.progress.step == 4 and sys.argv[2] == "SIGKILL":
        pathlib.Path.write_bytes = die_half_way
    elif self.progress.step == 4:
        os.kill(os.getpid(), signal.SIGTERM)
    return step(self, *args)
Trainer._train_step = disturbed
kg2text.train(**json.loads(sys.argv[1]))
"""


@pytest.fixture(scope="module")
def arguments(task, tiny):
    return {"data": task(40, seed=0), "settings": tiny, "steps": 8, "device": "cpu"}


@pytest.fixture(scope="module")
def resumes(arguments, tmp_path_factory):
    """Checks that a run stands at a step, and goes on to the weights of an unbroken one."""
    unbroken = tmp_path_factory.mktemp("unbroken")
    kg2text.train(out=unbroken, **arguments)

    def check(run, step):
        assert RunFolder(run).read_checkpoint()[1]["step"] == step
        kg2text.train(out=run, resume=True, **arguments)
        for name in ("model.safetensors", "checkpoint.safetensors"):
            torch.testing.assert_close(load_file(run / name), load_file(unbroken / name), atol=0, rtol=0)
        assert not list(run.glob("*.partial"))

    return check


def before_step(monkeypatch, number, act):
    step = Trainer._train_step

    def disturbed(self, *args):
        if self.progress.step == number:
            act(self)
        return step(self, *args)

    monkeypatch.setattr(Trainer, "_train_step", disturbed)


@pytest.mark.parametrize(("name", "saved"), [("SIGTERM", 5), ("SIGKILL", 4)])
def test_sigterm_saves_and_a_kill_during_a_save_leaves_the_last_one(
    arguments, resumes, tmp_path, name, saved
):
    ended = subprocess.run(
        [sys.executable, "-c", SIGNALLED, json.dumps(arguments | {"out": str(tmp_path)}), name]
    )
    assert ended.returncode == -getattr(signal, name)
    resumes(tmp_path, saved)


@pytest.mark.parametrize(("presses", "saved"), [(1, 3), (2, 0)])
def test_ctrl_c_saves_and_a_second_does_not_wait(arguments, resumes, tmp_path, monkeypatch, presses, saved):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    before_step(monkeypatch, 2, lambda _: [signal.raise_signal(signal.SIGINT) for _ in range(presses)])
    with pytest.raises(KeyboardInterrupt):
        kg2text.train(out=tmp_path, **arguments)
    assert signal.signal(signal.SIGINT, usual) is signal.default_int_handler
    monkeypatch.undo()
    resumes(tmp_path, saved)


def test_a_full_disk_leaves_the_last_checkpoint(arguments, resumes, tmp_path, monkeypatch):
    write = Path.write_bytes

    def fill_up(path, data):
        write(path, data[:100])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before_step(monkeypatch, 4, lambda _: monkeypatch.setattr(Path, "write_bytes", fill_up))
    with pytest.raises(OSError, match=r"No space left on device: .*model\.safetensors"):
        kg2text.train(out=tmp_path, **arguments)
    monkeypatch.undo()
    resumes(tmp_path, 4)


def test_weights_that_overflow_under_a_finite_loss_are_not_saved(arguments, tmp_path, monkeypatch):
    def overflow(trainer):
        weight = trainer.model.head.gate.weight
        trainer.stepper.optimizer.register_step_post_hook(lambda *_: weight.data.fill_(torch.inf))

    before_step(monkeypatch, 2, overflow)
    settings = arguments["settings"] | {"training.checkpoint_seconds": 0}
    with pytest.raises(UserError, match="diverged"):
        kg2text.train(out=tmp_path, **arguments | {"settings": settings})
    assert RunFolder(tmp_path).read_checkpoint()[1]["step"] == 2


def test_a_damaged_checkpoint_is_named(arguments, tmp_path):
    kg2text.train(out=tmp_path, **arguments)
    checkpoint = tmp_path / "checkpoint.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    with pytest.raises(UserError, match=r"checkpoint\.safetensors is missing or damaged"):
        kg2text.train(out=tmp_path, resume=True, **arguments)
