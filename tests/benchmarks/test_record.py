import json
import subprocess

import pytest
import typer

from benchmarks import record


@pytest.fixture
def folders(tmp_path, monkeypatch):
    trials, results = tmp_path / "trials", tmp_path / "results"
    results.mkdir()
    (results / "speed.json").write_text("recorded")
    monkeypatch.setattr(record, "TRIALS", trials)
    monkeypatch.setattr(record, "RESULTS", results)
    monkeypatch.setattr(record, "CODE_VERSION", {"commit": "abc1234", "dirty": True})
    return trials, results


def test_a_trial_replaces_a_recorded_result_only_when_it_is_kept(folders):
    _, results = folders
    record.record("speed", {"seconds": 2})
    assert (results / "speed.json").read_text() == "recorded"

    record.keep("speed")
    kept = json.loads((results / "speed.json").read_text())
    assert (kept["seconds"], kept["commit"], kept["dirty"]) == (2, "abc1234", True)


def test_keeping_an_unknown_trial_lists_those_there_are(folders):
    record.record("speed", {})
    with pytest.raises(typer.BadParameter, match=r"no trial 'layers'.* has: speed"):
        record.keep("layers")


def test_the_code_version_tells_changed_code_from_new_results(tmp_path):
    def git(*arguments):
        settings = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *settings, *arguments], cwd=tmp_path, text=True).strip()

    assert record.code_version(tmp_path) == {"commit": None, "dirty": None}
    git("init")
    git("commit", "--allow-empty", "--message", "Start")
    (tmp_path / "benchmarks/results").mkdir(parents=True)
    (tmp_path / "benchmarks/results/speed.json").touch()
    assert record.code_version(tmp_path) == {"commit": git("rev-parse", "--short", "HEAD"), "dirty": False}
    (tmp_path / "model.py").touch()
    assert record.code_version(tmp_path)["dirty"] is True


def test_every_recorded_result_names_its_commit():
    commits = {path.name: json.loads(path.read_bytes())["commit"] for path in record.RESULTS.glob("*.json")}
    assert commits
    assert [name for name, commit in commits.items() if not commit] == []
