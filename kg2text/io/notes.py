"""Telling the user what a reader left out."""

import logging
from collections.abc import Callable
from typing import TypeAlias

from kg2text.errors import UserError

Note: TypeAlias = Callable[[str], None]
"""Is told, a line at a time, what was left out."""

log_note: Note = logging.getLogger("kg2text").info

SHOWN = 10


class BadRecords:
    """Stops at the first bad record or, with `skip`, counts them and names the first few."""

    def __init__(self, skip: bool = False, note: Note = log_note) -> None:
        self.skip, self.count, self._note = skip, 0, note

    def add(self, message: str) -> None:
        if not self.skip:
            raise UserError(message)
        self.count += 1
        if self.count <= SHOWN:
            self._note(f"skipped {message}")
