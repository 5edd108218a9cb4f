import pytest
import torch
from safetensors.torch import load_file

import kg2text
from kg2text import UserError
from kg2text.models.scratch.copy_model import CopyModel
from kg2text.runs.folder import RunFolder

# Adam and Muon would blow rounding errors in a gradient near zero up to a whole step.
SGD = {"training.optimizer": "sgd", "training.learning_rate": 0.3}
every_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])


def weights(run):
    return load_file(run / "model.safetensors")


@pytest.mark.parametrize("passes", [3, 50])
def test_accumulation_equals_one_large_batch(tmp_path, task, tiny, monkeypatch, passes):
    kg2text.train(task(40, seed=0), tmp_path / "whole", settings=tiny | SGD, steps=4)
    sizes, collate = [], CopyModel.collate
    monkeypatch.setattr(
        CopyModel, "collate", lambda self, part: sizes.append(len(part)) or collate(self, part)
    )
    settings = tiny | SGD | {"training.micro_batches": passes}
    kg2text.train(task(40, seed=0), tmp_path / "split", settings=settings, steps=4)
    torch.testing.assert_close(weights(tmp_path / "split"), weights(tmp_path / "whole"), atol=1e-4, rtol=1e-3)
    assert max(sizes[1:]) == -(-16 // passes)  # The first is the trial batch.


@every_device
@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_mixed_precision_learns_as_single_does(tmp_path, task, tiny, device, precision):
    losses = []
    for name in ("fp32", precision):
        settings = tiny | {"training.precision": name}
        kg2text.train(task(60, seed=0), tmp_path / name, settings=settings, steps=25, device=device)
        losses.append(RunFolder(tmp_path / name).read_checkpoint()[1]["best_loss"])
    assert losses[1] == pytest.approx(losses[0], rel=0.15)
    exact, mixed = (weights(tmp_path / name)["head.gate.weight"] for name in ("fp32", precision))
    assert mixed.dtype == torch.float32
    assert not mixed.equal(exact)


def test_fp16_skips_an_overflowing_step_and_resumes_with_its_lower_scale(tmp_path, task, tiny):
    settings = tiny | {"training.precision": "fp16"}
    kg2text.train(task(30, seed=0), tmp_path, settings=settings, steps=1)
    folder = RunFolder(tmp_path)
    before, progress = folder.read_checkpoint()
    progress["loss_scale"]["scale"] = 2.0**40
    folder.write_checkpoint(before, progress)
    kg2text.train(task(30, seed=0), tmp_path, steps=3, resume=True)
    after, progress = folder.read_checkpoint()
    assert progress["loss_scale"]["scale"] == 2.0**38
    torch.testing.assert_close(after, before, atol=0, rtol=0)


def test_the_launchers_precision_is_used(tmp_path, task, tiny, monkeypatch):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", "bf16")
    assert (
        kg2text.train(task(5, seed=0), tmp_path, settings=tiny, steps=1).config.training.precision == "bf16"
    )


@every_device
@pytest.mark.parametrize("recipe", ["default", "medwriter-small"])
def test_deterministic_mode_repeats_exactly_and_is_put_back(
    tmp_path, task, tiny_for, monkeypatch, device, recipe
):
    modes, forward = [], CopyModel.forward
    monkeypatch.setattr(
        CopyModel,
        "forward",
        lambda *args: modes.append(torch.are_deterministic_algorithms_enabled()) or forward(*args),
    )
    settings = tiny_for(recipe) | {"training.deterministic": True, "model.dropout": 0.1}
    texts = [
        kg2text.train(
            task(40, seed=0), tmp_path / name, recipe=recipe, settings=settings, steps=4, device=device
        ).generate(task(3, seed=1), max_length=5)
        for name in "ab"
    ]
    torch.testing.assert_close(weights(tmp_path / "a"), weights(tmp_path / "b"), atol=0, rtol=0)
    assert texts[0] == texts[1]
    assert modes[-1]
    assert not torch.are_deterministic_algorithms_enabled()


@every_device
def test_running_out_of_memory_names_the_setting_that_cures_it(tmp_path, task, tiny, monkeypatch, device):
    collate = CopyModel.collate

    def greedy(self, part):
        torch.empty(1 << 58 if len(part) > 8 else 0, device=device)
        return collate(self, part)

    monkeypatch.setattr(CopyModel, "collate", greedy)
    arguments = {"data": task(40, seed=0), "out": tmp_path, "steps": 3, "device": device}
    with pytest.raises(UserError, match=r"out of memory.*batch_tokens.*micro_batches"):
        kg2text.train(**arguments, settings=tiny)
    generator = kg2text.train(**arguments, settings={"training.micro_batches": 2}, resume=True)
    with pytest.raises(UserError, match=r"out of memory.*--batch-size"):
        generator.generate(task(9, seed=1))
