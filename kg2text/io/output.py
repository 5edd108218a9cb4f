"""Where a command's results go."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from kg2text.errors import UserError
from kg2text.io.atomic import replacing

_STDOUT_NAMES = (Path("-"), Path("/dev/stdout"))
# JSON allows these bare, but a terminal obeys the first kind and some readers end a line at the second.
_TO_ESCAPE = re.compile(r"[\x7f-\x9f\u2028\u2029]")


def check_output(out: Path | None, inputs: Iterable[Path], option: str = "--out") -> None:
    """Refuses, before any work is done, an output that would spoil an input or cannot be written."""
    if out is None or out in _STDOUT_NAMES:
        return
    if out.is_dir():
        raise UserError(f"{option} {out} is a folder; name a file")
    if _is_stream(out):
        return
    target = out.resolve()
    for path in inputs:
        if path.is_dir() and target.is_relative_to(path.resolve()):
            raise UserError(f"{option} {out} lies inside the input folder {path}; write it elsewhere")
        if path.exists() and out.exists() and out.samefile(path):
            raise UserError(f"{option} {out} would overwrite the input {path}")
    parent = next(parent for parent in target.parents if parent.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise UserError(f"{option} {out}: {parent} is not a folder that can be written to")


def write_records(records: Iterable[dict[str, Any]], out: Path | None) -> None:
    """Writes JSON Lines to a file, or to standard output if `out` is None."""
    with opened(out) as file:
        for record in records:
            line = json.dumps(record, ensure_ascii=False)
            file.write(_TO_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")


@contextmanager
def opened(out: Path | None) -> Iterator[TextIO]:
    """Opens standard output, a stream, or a file that appears only once it is whole."""
    if out is None or out in _STDOUT_NAMES:
        yield sys.stdout
        sys.stdout.flush()  # A closed pipe or a full disk shows here, not while Python exits.
    elif _is_stream(out):
        with out.open("a", encoding="utf-8", newline="\n") as stream:
            yield stream
    else:
        target = out.resolve()  # A link stays a link.
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
            yield file


def is_file(out: Path) -> bool:
    """Whether `out` names a place on a disk, and not a stream."""
    return out not in _STDOUT_NAMES and not _is_stream(out)


def _is_stream(path: Path) -> bool:
    """Whether this is a device, a pipe or an open descriptor, which can be written to but not replaced."""
    return path.exists() and (not path.is_file() or path.parent in (Path("/dev"), Path("/dev/fd")))
