"""One system with one seed: its folder, and the work that fills it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch

from kg2text.comparison import structure
from kg2text.comparison.grid import System
from kg2text.config import Config, changes_between, flatten
from kg2text.data.example import Example
from kg2text.data.prediction import Prediction
from kg2text.errors import UserError
from kg2text.evaluation import evaluate
from kg2text.io.atomic import write_text
from kg2text.models.kinds import settings_read
from kg2text.recipes import apply_settings
from kg2text.runs.folder import RunFolder
from kg2text.runs.migrations import FORMAT_1_SETTINGS
from kg2text.training import train


class Task(NamedTuple):
    """What all cells share. `identity` tells whether stored results are for the same data and protocol."""

    train: list[Example]
    valid: list[Example] | None
    test: list[Example]
    protocol: str | None
    identity: dict[str, Any]
    benchmark: str | None = None

    def score(self, predictions: Sequence[Prediction]) -> dict[str, Any]:
        if self.benchmark is None:
            return evaluate(predictions, self.test, self.protocol)
        return {"scores": structure.score([prediction.text for prediction in predictions], self.test)}


class Cell:
    def __init__(self, path: Path, system: System, seed: int, task: Task, steps: int | None) -> None:
        self.path, self.system, self.seed, self.task = path, system, seed, task
        # Early stopping would undo the equal steps.
        self.changes: dict[str, Any] = {"training.seed": seed, "training.patience": None}
        if steps:
            self.changes |= {"training.steps": steps, "training.minutes": None, "training.epochs": None}
        settings = settings_read(system.kind, apply_settings(system.config, self.changes), system.plugins)
        self.predictions = path / "predictions.jsonl"
        self._plan, self._result = path / "plan.json", path / "result.json"
        self._wanted = task.identity | settings | {"code": system.plugins.code_hashes}
        planned = json.loads(self._plan.read_bytes()) if self._plan.exists() else self._wanted
        if _is_format_1(planned):
            planned = _from_format_1(planned, self._wanted)
        if changes := changes_between(planned, self._wanted):
            raise UserError(f"{path} differs, so delete it or choose another --out: {'; '.join(changes)}")

    @property
    def done(self) -> bool:
        return self._result.exists()

    def result(self) -> dict[str, Any]:
        return json.loads(self._result.read_bytes())

    def run(self, device: torch.device) -> None:
        task, folder = self.task, RunFolder(self.path / "run")
        self.path.mkdir(parents=True, exist_ok=True)
        if not self._plan.exists():
            write_text(self._plan, json.dumps(self._wanted, indent=2) + "\n")
        request = self.system.request
        generator = train(
            task.train,
            folder.path,
            valid=task.valid,
            recipe=request.recipe,
            settings={**request.changes, **self.changes},
            **request.parts,
            device=device,
            resume=True,
        )
        predictions = generator.generate(task.test)
        lines = (json.dumps(prediction.to_dict(), ensure_ascii=False) + "\n" for prediction in predictions)
        write_text(self.predictions, "".join(lines))

        _, progress = folder.read_checkpoint()
        result = {
            "parameters": folder.read_manifest()["parameters"],
            "steps": progress["step"],
            "seconds": round(progress["seconds"] - progress["setup_seconds"], 3),
            **task.score(predictions),
        }
        write_text(self._result, json.dumps(result, indent=2) + "\n")


def holds_format_1(folder: Path) -> bool:
    """Whether a comparison's folder has a cell that was planned in format 1."""
    plans = (*folder.glob("*/plan.json"), *folder.glob("*/*/plan.json"))
    return any(_is_format_1(json.loads(plan.read_bytes())) for plan in plans)


def _is_format_1(plan: dict[str, Any]) -> bool:
    return "training" in plan


def _from_format_1(plan: dict[str, Any], wanted: dict[str, Any]) -> dict[str, Any]:
    """Such a plan listed all settings in sections, and its hashes of the user's code no longer compare."""
    known = dict(flatten(Config().model_dump(mode="json"))) | FORMAT_1_SETTINGS | dict(flatten(plan))
    settings = {key: known.get(key) for key in wanted if "." in key}
    return wanted | {"data": plan["data"], "protocol": plan["protocol"]} | settings
