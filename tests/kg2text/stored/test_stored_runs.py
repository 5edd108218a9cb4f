"""Each folder here is a run that an earlier version wrote. Never regenerate one: migrate it on loading."""

import json
import shutil
from pathlib import Path

import pytest

import kg2text
from kg2text.runs.folder import FORMAT, RunFolder

HERE = Path(__file__).parent


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_run_gives_the_same_texts_and_resumes(tmp_path, version):
    stored = shutil.copytree(HERE / f"format-{version}", tmp_path / "stored")
    expected = json.loads((stored / "texts.json").read_bytes())
    generator = kg2text.load(stored / "run")
    for grounding in (False, True):
        predictions = generator.generate([case["input"] for case in expected], grounding=grounding)
        assert [prediction.text for prediction in predictions] == [case["text"] for case in expected]
        assert [p.score for p in predictions] == pytest.approx([case["score"] for case in expected], abs=1e-4)

    steps = generator.config.training.steps + 1
    kg2text.train(stored / "train.jsonl", stored / "run", steps=steps, resume=True)
    assert RunFolder(stored / "run").read_checkpoint()[1]["step"] == steps
