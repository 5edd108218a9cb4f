"""JSON Lines, one JSON array, or indented objects. Each is read a record at a time."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from kg2text.data.readers.base import Invalid, ReaderOutput, ReadOptions, Record
from kg2text.errors import UserError
from kg2text.io.limits import DEEPEST, LONGEST_RECORD, too_deep, too_long
from kg2text.io.streams import PIECE, format_suffix, join_lines, stream_pieces

_BLANK = re.compile(r"[\s\ufeff]*")
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def is_json(first_line: str) -> bool:
    return re.match(r'[\s\[]*+\{\s*+(?:"|$)|\s*+\[\s*+$', first_line) is not None


def read_jsonl(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    # The start is kept and not read again, because the path may be a pipe.
    pieces = stream_pieces(path, options.encoding)
    first, breaks = "", 0
    for first in pieces:
        if not _BLANK.fullmatch(first):
            break
        breaks += first.endswith("\n")
    else:
        return iter(())
    text = chain(repeat("\n", breaks), [first], pieces)
    line = first.strip("\ufeff \t\n")
    if line.startswith("["):
        return _Window(text, path).array()
    if line == "{" or (format_suffix(path) == ".json" and first.endswith("\n") and not line.endswith("}")):
        return _Window(text, path).objects()
    return _lines(join_lines(text, path), path)


def parse_lines(lines: Iterable[str], path: Path) -> Iterator[Record]:
    """Yields a record for each line that is not blank. A bad line is an error."""
    for item in _lines(lines, path):
        if isinstance(item, Invalid):
            raise UserError(item.message)
        yield item


def _lines(lines: Iterable[str], path: Path) -> Iterator[Record | Invalid]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            yield _record(place, _DECODER.decode(line), line)
        except json.JSONDecodeError as error:
            yield Invalid(
                f"{place}: not valid JSON ({error.msg}: column {error.colno}); "
                "JSON Lines has one whole object on each line"
            )
        except RecursionError:
            yield Invalid(str(too_deep(place)))


def _record(place: str, value: Any, source: str) -> Record | Invalid:
    """Makes a record of a decoded value, unless it repeats a key or is nested too deeply."""
    if isinstance(value, _Repeats):
        return Invalid(f"{place}: the key {value.key!r} is given twice")
    if source.count("{") > 1 or source.count("[") >= DEEPEST:  # Most lines are too flat to need the walk.
        level = [value]
        for _ in range(DEEPEST + 1):
            level = [item for item in level if isinstance(item, list | dict)]
            if not level:
                break
            if repeats := next((item for item in level if isinstance(item, _Repeats)), None):
                return _record(place, repeats, "")
            level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
        else:
            return Invalid(str(too_deep(place)))
    return Record(place, value)


class _Window:
    """Moves over a file whose values span lines, and lets the standard decoder read each of them."""

    def __init__(self, pieces: Iterator[str], path: Path) -> None:
        self._pieces, self._path = pieces, path
        self._window, self._at, self._line = "", 0, 1

    def array(self) -> Iterator[ReaderOutput]:
        self._take("[")
        number = 0
        while not self._take("]"):
            if number and not self._take(","):
                raise UserError(f"{self._place()}: not valid JSON (expected ',' or ']' after item {number})")
            number += 1
            self._next_character()
            yield self._item(f"{self._place()}, item {number}")
        if self._next_character():
            raise UserError(f"{self._place()}: not valid JSON (more follows the end of the array)")

    def objects(self) -> Iterator[ReaderOutput]:
        while self._next_character():
            yield self._item(self._place())

    def _item(self, place: str) -> ReaderOutput:
        while True:
            try:
                item, end = _DECODER.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                near_end = len(self._window) - error.pos <= _LONGEST_TOKEN
                if near_end or error.msg.startswith("Unterminated string"):
                    if len(self._window) - self._at > LONGEST_RECORD:
                        raise too_long(place, "many examples go in one array, or one on each line") from None
                    if self._widen():
                        continue
                self._move_to(error.pos)
                raise UserError(
                    f"{self._place()}: not valid JSON ({error.msg.removesuffix(' at')})"
                ) from None
            except RecursionError:
                raise too_deep(place) from None
            source = self._window[self._at : end]
            self._move_to(end)
            return _record(place, item, source)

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
        """Forgets what is read and doubles the rest, so that a long item takes linear time."""
        rest = len(self._window) - self._at
        more, wanted = [], max(PIECE, min(rest, LONGEST_RECORD - rest))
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


class _Repeats(dict[str, Any]):
    """An object that gives a key twice. The decoder would keep the last value and say nothing."""

    key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields = _Repeats(fields)
        [(fields.key, _)] = Counter(key for key, _ in pairs).most_common(1)
    return fields


# Numbers stay as written: a dose of 1.10 is not 1.1. NaN is how Python writes a table's missing value.
_DECODER = json.JSONDecoder(
    parse_int=str,
    parse_float=str,
    parse_constant=lambda name: None if name == "NaN" else name,
    object_pairs_hook=_object,
)
