"""JSON Lines, or one JSON array. Either is read a record at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from kg2text.data.readers.record import Options, Record
from kg2text.data.readers.streams import PIECE, join_lines, stream_lines, stream_pieces
from kg2text.errors import UserError

_BLANK = re.compile(r"[\s\ufeff]*")
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def read_jsonl(path: Path, options: Options) -> Iterator[Record]:
    # The start is kept and not read again, because the path may be a pipe.
    pieces = stream_pieces(path, options.encoding)
    start = []
    for piece in pieces:
        start.append(piece)
        if not _BLANK.fullmatch(piece):
            break
    if "".join(start).lstrip("\ufeff \t\n").startswith("["):
        return _Array(chain(start, pieces), path).records()
    return parse_lines(join_lines(chain(start, pieces)), path)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """The lines of a text file, empty ones included. The final newline is optional."""
    return list(stream_lines(path, encoding))


def parse_lines(lines: Iterable[str], path: Path) -> Iterator[Record]:
    """A record for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            yield Record(place, _DECODER.decode(line))
        except json.JSONDecodeError as error:
            raise UserError(
                f"{place}: not valid JSON ({error.msg}: column {error.colno}); "
                "JSON Lines has one whole object on each line"
            ) from None
        except (ValueError, RecursionError) as error:
            raise UserError(f"{place}: {error}") from None


class _Array:
    """Moves a window over an array, and lets the standard decoder read each item in it."""

    def __init__(self, pieces: Iterator[str], path: Path) -> None:
        self._pieces, self._path = pieces, path
        self._window, self._at, self._line = "", 0, 1

    def records(self) -> Iterator[Record]:
        self._take("[")
        number = 0
        while not self._take("]"):
            if number and not self._take(","):
                raise UserError(f"{self._place()}: not valid JSON (expected ',' or ']' after item {number})")
            number += 1
            self._next_character()
            yield Record(f"{self._place()}, item {number}", self._item())
        if self._next_character():
            raise UserError(f"{self._place()}: not valid JSON (more follows the end of the array)")

    def _item(self) -> Any:
        while True:
            try:
                item, end = _DECODER.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                near_end = len(self._window) - error.pos <= _LONGEST_TOKEN
                if (near_end or error.msg.startswith("Unterminated string")) and self._widen():
                    continue
                self._move_to(error.pos)
                raise UserError(
                    f"{self._place()}: not valid JSON ({error.msg.removesuffix(' at')})"
                ) from None
            except (ValueError, RecursionError) as error:
                raise UserError(f"{self._place()}: {error}") from None
            self._move_to(end)
            return item

    def _take(self, character: str) -> bool:
        if found := self._next_character() == character:
            self._at += 1
        return found

    def _next_character(self) -> str:
        """Moves past white space. Returns the empty string at the end of the file."""
        while True:
            if blank := _BLANK.match(self._window, self._at):
                self._move_to(blank.end())
            if self._at < len(self._window) or not self._widen():
                return self._window[self._at : self._at + 1]

    def _widen(self) -> bool:
        """Forgets what is read and at least doubles the rest, so that a long item takes linear time."""
        more, wanted = [], max(PIECE, len(self._window) - self._at)
        while wanted > 0 and (piece := next(self._pieces, "")):
            more.append(piece)
            wanted -= len(piece)
        if more:
            self._window, self._at = self._window[self._at :] + "".join(more), 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self._line += self._window.count("\n", self._at, position)
        self._at = position

    def _place(self) -> str:
        return f"{self._path}, line {self._line}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {key!r} is given twice")
    return fields


# Numbers stay as written: a dose of 1.10 is not 1.1. NaN is how Python writes a table's missing value.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_without_repeats,
)
