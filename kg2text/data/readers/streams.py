"""Reading a file a little at a time, gzipped or not."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from kg2text.errors import UserError

PIECE = 1 << 16
_ENCODING_ADVICE = "save it as UTF-8 (for a corpus, `kg2text convert --encoding NAME` does that)"


def format_suffix(path: Path) -> str:
    """`.xml` for both `a.XML` and `a.xml.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise UserError(f"{path}: not a whole gzip file: {error}") from None


def stream_pieces(path: Path, encoding: str | None) -> Iterator[str]:
    """The text, cut after each newline and within long lines: a JSON array may be one huge line.

    CR and CRLF become LF. No other character ends a line, since a text may hold U+2028 and its like.
    """
    name = encoding or "UTF-8"
    line = 1
    with open_bytes(path) as file:
        try:
            text = io.TextIOWrapper(file, encoding or "utf-8-sig")
        except LookupError:
            raise UserError(f"--encoding: unknown text encoding {encoding!r}") from None
        try:
            while piece := text.readline(PIECE):
                if "\0" in piece:  # UTF-16 without a byte order mark decodes as UTF-8, with NULs.
                    raise UserError(f"{path}: holds NUL bytes, so it is not {name} text; {_ENCODING_ADVICE}")
                line += piece.endswith("\n")
                yield piece
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # The decoder runs a block ahead of the lines.
                line += error.object.count(b"\n", 0, error.start)
            raise UserError(f"{path}, line {line}: not {name} text; {_ENCODING_ADVICE}") from None


def join_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Whole lines without their newline, empty ones included. The final newline is optional."""
    parts: list[str] = []
    for piece in pieces:
        parts.append(piece)
        if piece.endswith("\n"):
            # Files joined with `cat` keep a byte order mark at each join.
            yield "".join(parts)[:-1].removeprefix("\ufeff")
            parts.clear()
    if parts:
        yield "".join(parts).removeprefix("\ufeff")


def stream_lines(path: Path, encoding: str | None) -> Iterator[str]:
    return join_lines(stream_pieces(path, encoding))
