import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import kg2text
from kg2text import UserError
from kg2text.runs.log import read_log


def reworded(examples):
    return [example | {"text": example["text"].replace("cures", "héals")} for example in examples]


def test_a_few_steps_from_a_run_beat_as_many_from_scratch(run, task, tiny, tmp_path, cli):
    data = tmp_path / "data.jsonl"
    data.write_text("".join(json.dumps(example) + "\n" for example in reworded(task(60, seed=5))))
    before = {path.name: path.read_bytes() for path in run.iterdir()}
    assert cli("train", data, "--init-from", run, "--steps=10", "--out", tmp_path / "tuned").code == 0
    kg2text.train(data, tmp_path / "scratch", settings=tiny, steps=10)
    assert read_log(tmp_path / "tuned")[-1]["loss"] < 0.9 * read_log(tmp_path / "scratch")[-1]["loss"]
    assert {path.name: path.read_bytes() for path in run.iterdir()} == before
    assert str(run) not in (tmp_path / "tuned" / "run.json").read_text()


def test_the_same_command_resumes_it_to_the_same_weights(run, task, tmp_path):
    recipe = tmp_path / "gentle.yaml"
    recipe.write_text("training: {schedule: constant, warmup: 0, validations: 1}")
    arguments = {"data": reworded(task(60, seed=5)), "init_from": run, "recipe": recipe, "resume": True}
    for name, steps in (("unbroken", 4), ("resumed", 2), ("resumed", 4)):
        kg2text.train(out=tmp_path / name, steps=steps, device="cpu", **arguments)
    first, second = (
        load_file(tmp_path / name / "checkpoint.safetensors") for name in ("unbroken", "resumed")
    )
    torch.testing.assert_close(first, second, atol=0, rtol=0)
    with pytest.raises(UserError, match="did not start from"):
        kg2text.train(out=tmp_path / "resumed", **arguments | {"init_from": tmp_path / "unbroken"})


def test_data_of_another_shape_does_not_change_the_architecture(run, tmp_path):
    data = [{"keywords": ["bado"], "text": "Bado " * 60}]
    tuned, parent = kg2text.train(data, tmp_path, init_from=run, steps=1), kg2text.load(run)
    assert tuned.config.model == parent.config.model
    assert tuned.config.search.max_length > max(60, parent.config.search.max_length)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"settings": {"model.channels": 64}}, "keeps the architecture.*model.channels was 32 and is now 64"),
        ({"layer": "gcn"}, "keeps the architecture.*model.layer"),
        ({"recipe": "medwriter-small"}, "keeps the architecture"),
        ({"recipe": "default"}, "keeps the architecture.*model.channels was 32 and is now 128"),
        ({"init_from": "no/such/run"}, "is not a run"),
    ],
)
def test_a_mistake_leaves_no_folder(run, task, tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        kg2text.train(task(5, seed=0), tmp_path / "tuned", **{"init_from": run} | changes)
    assert not (tmp_path / "tuned").exists()


def test_a_run_is_not_fine_tuned_into_itself(run, task):
    with pytest.raises(UserError, match="another folder"):
        kg2text.train(task(5, seed=0), run, init_from=run, resume=True)


def test_a_recipe_file_turns_on_what_a_run_of_format_1_lacked(task, tmp_path):
    (tmp_path / "tune.yaml").write_text("training: {joining: 0.3}")
    parent = Path(__file__).parents[1] / "stored" / "format-1" / "run"
    config = kg2text.create(task(5, seed=0), init_from=parent, recipe=tmp_path / "tune.yaml").config
    assert (config.training.joining, config.training.late_dropout, config.model.track_facts) == (
        0.3,
        0,
        False,
    )
