"""Reading a file a little at a time, gzipped or not."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias, cast

from kg2text.errors import UserError
from kg2text.io.limits import LONGEST_RECORD, too_long

Block: TypeAlias = list[tuple[int, str]]
"""The lines of one record that are not blank, with their numbers."""

PIECE = 1 << 16  # How much is read at once, in characters or bytes.
ENCODING_ADVICE = "save it as UTF-8, or name its encoding with --encoding (such as cp1252 or gb18030)"


def format_suffix(path: Path) -> str:
    """Returns the suffix that tells a file's format: `.xml` for both `a.XML` and `a.xml.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    try:
        opened = gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # noqa: SIM115
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    try:
        with opened as file:
            yield cast(io.BufferedReader, file)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path}: not a whole gzip file: {error}") from None


def codec_of(file: io.BufferedReader, encoding: str | None) -> str:
    """A byte order mark settles the encoding. Otherwise it is the one named, or else a form of Unicode."""
    found = json.detect_encoding(file.peek(4))  # Despite its name, it only tells UTF-8, -16 and -32 apart.
    return found if not encoding or found in ("utf-8-sig", "utf-16", "utf-32") else encoding


def decoded(file: io.BufferedReader, codec: str, path: Path, advice: str = ENCODING_ADVICE) -> Iterator[str]:
    """Yields the text, cut after each newline and within long lines, as a JSON array may be one huge line.

    CR and CRLF become LF. No other character ends a line, since a text may hold U+2028 and its like.
    """
    try:
        text = io.TextIOWrapper(file, codec)
    except LookupError:
        raise UserError(f"--encoding: unknown text encoding {codec!r}") from None
    name = codec.upper().removesuffix("-SIG")
    line = 1
    try:
        while piece := text.readline(PIECE):
            if "\0" in piece:
                raise UserError(
                    f"{path}, line {line}: holds a NUL character, so it is damaged or not {name} text; "
                    f"{advice}"
                )
            line += piece.endswith("\n")
            yield piece
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # The decoder runs a block ahead of the lines.
            line += error.object.count(b"\n", 0, error.start)
        raise UserError(f"{path}, line {line}: not {name} text; {advice}") from None


def stream_pieces(path: Path, encoding: str | None) -> Generator[str, None, None]:
    with open_bytes(path) as file:
        yield from decoded(file, codec_of(file, encoding), path)


def join_lines(pieces: Iterable[str], path: Path) -> Iterator[str]:
    """Joins pieces into whole lines without their newline, empty lines included."""
    parts: list[str] = []
    number = 1
    for piece in pieces:
        parts.append(piece)
        if len(parts) > 1 and sum(map(len, parts)) > LONGEST_RECORD:
            raise too_long(f"{path}, line {number}")
        if piece.endswith("\n"):
            # Files joined with `cat` keep a byte order mark at each join.
            yield "".join(parts)[:-1].removeprefix("\ufeff")
            parts.clear()
            number += 1
    if parts:
        yield "".join(parts).removeprefix("\ufeff")


def stream_lines(path: Path, encoding: str | None) -> Iterator[str]:
    return join_lines(stream_pieces(path, encoding), path)


def line_blocks(path: Path, encoding: str | None, opens: Callable[[str], bool]) -> Iterator[Block]:
    """Reads a file in which a record is a run of lines, cutting it before each line that `opens` one."""
    block: Block = []
    size = 0
    for number, line in enumerate(stream_lines(path, encoding), 1):
        if not line.strip():
            continue
        if block and opens(line):
            yield block
            block, size = [], 0
        block.append((number, line))
        size += len(line) + 1
        if size > LONGEST_RECORD:
            raise too_long(f"{path}, line {block[0][0]}")
    if block:
        yield block
