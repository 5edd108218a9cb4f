"""JSON Lines: one object on each line."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kg2text.data.readers.record import Record
from kg2text.errors import UserError

# Not str.splitlines, which also cuts at U+2028 and other characters that a text may hold.
_NEWLINE = re.compile(r"\r\n|\r|\n")
_ENCODING_ADVICE = "save it as UTF-8 (for a corpus, `kg2text convert --encoding NAME` does that)"


def read_jsonl(path: Path, encoding: str | None) -> Iterator[Record]:
    return parse_lines(read_lines(path, encoding), path)


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """The lines of a text file, empty ones included. The final newline is optional."""
    try:
        text = path.read_bytes().decode(encoding or "utf-8-sig")
    except LookupError:
        raise UserError(f"--encoding: unknown text encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not {encoding or 'UTF-8'} text; {_ENCODING_ADVICE}") from None
    if "\0" in text:  # UTF-16 without a byte order mark decodes as UTF-8, with a NUL after each letter.
        raise UserError(
            f"{path}: holds NUL bytes, so it is not {encoding or 'UTF-8'} text; {_ENCODING_ADVICE}"
        )
    lines = _NEWLINE.split(text)
    return lines if lines[-1] else lines[:-1]


def parse_lines(lines: Iterable[str], path: Path) -> Iterator[Record]:
    """A record for each line that is not blank."""
    for number, line in enumerate(lines, 1):
        # Files joined with `cat` keep a byte order mark at each join.
        if not (line := line.removeprefix("\ufeff")).strip():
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
