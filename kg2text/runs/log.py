"""The run's log: a line of JSON per event, and the same numbers for TensorBoard."""

import json
from pathlib import Path
from typing import Any

from kg2text.errors import UserError
from kg2text.runs.folder import RunFolder


def read_log(run: str | Path) -> list[dict[str, Any]]:
    """A run's events in order, each with its `event`, its `step` and the numbers that were logged."""
    path = RunFolder(run).log
    if not path.is_file():
        raise UserError(f"{run} is not a run that kg2text trained: it has no {path.name}")
    *whole_lines, _still_being_written = path.read_bytes().split(b"\n")
    events = []
    for number, line in enumerate(whole_lines, 1):
        try:
            fields = json.loads(line)
            events.append(fields | {"event": str(fields["event"]), "step": int(fields["step"])})
        except (ValueError, KeyError, TypeError, OverflowError):
            raise UserError(f"{path}, line {number} is damaged: expected an event and a step") from None
    return events


class TrainingLog:
    """Appends to the log, after dropping what was written past the checkpoint, at `size` bytes."""

    def __init__(self, path: Path, size: int, tensorboard: bool) -> None:
        self.path, self.board = path, None
        with path.open("ab") as file:
            file.truncate(min(size, file.tell()))
        if tensorboard:
            from torch.utils.tensorboard import SummaryWriter

            self.board = SummaryWriter(path.parent / "tensorboard")

    def write(self, event: str, step: int, **values: Any) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": event, "step": step, **values}) + "\n")
        for name, value in values.items():
            if self.board is not None and isinstance(value, float):
                self.board.add_scalar(f"{event}/{name}", value, step)

    def size(self) -> int:
        return self.path.stat().st_size

    def close(self) -> None:
        if self.board is not None:
            self.board.close()
