import hashlib
import json
import shutil
import subprocess
import sys

import pytest
import torch

import kg2text
from kg2text import UserError
from kg2text.runs import folder as folder_module
from kg2text.runs.folder import RunFolder


@pytest.fixture
def copied(run, tmp_path):
    return RunFolder(shutil.copytree(run, tmp_path / "run"))


def test_a_run_records_its_versions_and_the_checksum_of_its_weights(run):
    manifest = json.loads((run / "run.json").read_bytes())
    assert manifest["weights_sha256"] == hashlib.sha256((run / "model.safetensors").read_bytes()).hexdigest()
    assert manifest["versions"]["torch"] == torch.__version__
    assert manifest["versions"].keys() >= {"kg2text", "python", "torch-geometric"}


def test_one_flipped_bit_in_the_weights_is_refused(copied):
    content = bytearray(copied.weights.read_bytes())
    content[-5] ^= 1
    copied.weights.write_bytes(content)
    with pytest.raises(UserError, match=r"model.safetensors is damaged.*checksum"):
        kg2text.load(copied.path)


@pytest.mark.parametrize("manifests_written", [0, 1])
def test_a_crash_while_weights_are_replaced_leaves_a_run_that_loads(copied, monkeypatch, manifests_written):
    write, calls = folder_module.write_text, iter(range(9))

    def write_or_crash(path, text):
        if next(calls) == manifests_written:
            raise KeyboardInterrupt
        write(path, text)

    old = copied.read_weights()
    new = {name: tensor + 1 for name, tensor in old.items()}
    monkeypatch.setattr(folder_module, "write_text", write_or_crash)
    with pytest.raises(KeyboardInterrupt):
        copied.write_weights(new)
    torch.testing.assert_close(copied.read_weights(), new if manifests_written else old)


def test_a_runs_settings_are_those_that_it_reads_and_work_as_a_recipe(run, task, tmp_path):
    assert "backbone" not in (run / "config.yaml").read_text()
    assert kg2text.create(task(5, seed=0), recipe=run / "config.yaml").config == kg2text.load(run).config


def test_the_folder_is_read_without_torch(run):
    code = (
        f"import sys, kg2text.runs.log as log; log.RunFolder({str(run)!r}).read_setup(); print(*sys.modules)"
    )
    assert "torch" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_saving_overwrites_nothing_and_a_saved_run_is_fine_tuned_not_resumed(run, task, tmp_path):
    generator = kg2text.load(run)
    with pytest.raises(UserError, match="not an empty folder"):
        generator.save(run)
    generator.save(tmp_path)
    with pytest.raises(UserError, match="--init-from"):
        kg2text.train(task(5, seed=0), tmp_path, resume=True)


def test_a_model_that_would_not_load_is_not_saved(run, tmp_path):
    generator = kg2text.load(run)
    generator.model.head.gate = torch.nn.Sequential(generator.model.head.gate)
    with pytest.raises(UserError, match="would not load"):
        generator.save(tmp_path / "saved")
    assert not any(tmp_path.iterdir())


def test_resuming_replaces_lost_weights_by_the_checkpoints(copied, task):
    copied.weights.unlink()
    kg2text.train(task(100, seed=0), copied.path, resume=True)
    latest, progress = copied.read_checkpoint()
    assert progress["step"] == 40
    assert all(torch.equal(latest[f"model/{name}"], weight) for name, weight in copied.read_weights().items())
