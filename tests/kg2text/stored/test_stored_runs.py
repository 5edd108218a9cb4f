"""Each folder here is a run that an earlier version wrote. Never regenerate one: migrate it on loading."""

import json
import shutil
from pathlib import Path

import pytest

import kg2text
from kg2text.runs.folder import FORMAT, RunFolder

HERE = Path(__file__).parent
STORED = sorted(path.name for path in HERE.glob("format-*"))


def test_every_format_has_a_stored_run():
    assert {f"format-{version}" for version in range(1, FORMAT + 1)} <= set(STORED)


@pytest.mark.parametrize("name", STORED)
def test_a_stored_run_gives_the_same_texts_is_fine_tuned_and_resumes(tmp_path, name):
    stored = shutil.copytree(HERE / name, tmp_path / "stored")
    run, data = stored / "run", stored / "train.jsonl"
    expected = json.loads((stored / "texts.json").read_bytes())
    inputs = [case["input"] for case in expected]
    generator = kg2text.load(run)
    # The runs on toy backbones write nonsense, which grounding is free to change.
    for grounding in (False, True) if generator.model.kind == "scratch" else (False,):
        predictions = generator.generate(inputs, grounding=grounding)
        assert [prediction.text for prediction in predictions] == [case["text"] for case in expected]
        assert [p.score for p in predictions] == pytest.approx([case["score"] for case in expected], abs=1e-4)

    assert (
        kg2text.train(data, tmp_path / "tuned", init_from=run, steps=1).config.model == generator.config.model
    )
    steps = generator.config.training.steps + 1
    resumed = kg2text.train(data, run, steps=steps, resume=True)
    assert RunFolder(run).read_checkpoint()[1]["step"] == steps
    assert RunFolder(run).read_manifest()["format"] == FORMAT
    assert kg2text.load(run).generate(inputs) == resumed.generate(inputs)


def test_the_command_that_began_a_run_of_format_1_resumes_it_again_and_again(tmp_path):
    stored = shutil.copytree(HERE / "format-1", tmp_path / "stored")
    recipe = shutil.copy(stored / "run" / "config.yaml", tmp_path / "recipe.yaml")
    for steps in (221, 222):
        resumed = kg2text.train(
            stored / "train.jsonl", stored / "run", recipe=recipe, steps=steps, resume=True
        )
        assert not resumed.config.model.track_facts


def test_a_comparison_of_format_1_takes_more_rows_of_the_same_model(tmp_path):
    out = shutil.copytree(HERE / "comparison-format-1", tmp_path / "grid")
    data = kg2text.read_examples(HERE / "format-1" / "train.jsonl")[:8]
    old = json.loads((out / "none" / "seed-0" / "result.json").read_bytes())
    summary = kg2text.compare(
        data, data, out, layers=["none", "gcn"], seeds=1, steps=2, settings={"model.channels": 8}
    )
    assert summary["rows"][0]["parameters"] == old["parameters"]
    assert not (out / "none" / "seed-0" / "run").exists()
    assert not kg2text.load(out / "gcn" / "seed-0" / "run").config.model.track_facts
