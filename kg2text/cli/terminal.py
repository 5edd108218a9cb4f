"""Showing text that may come from users' files."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kg2text.runs.processes import launched

# Control characters other than the newline, overrides of the writing direction, and lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out the characters that a terminal would obey instead of showing."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    """Prints a message on standard error."""
    print(printable(message), file=sys.stderr)


class _NoteHandler(logging.Handler):
    # StreamHandler would hold on to one sys.stderr, which a progress bar replaces while it shows.
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage())


@contextmanager
def notes_on_stderr() -> Iterator[None]:
    """Shows the package's log, from INFO up, for the length of the block."""
    logger = logging.getLogger("kg2text")
    handler, level, propagate = _NoteHandler(), logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if launched().is_main else logging.ERROR)  # One process speaks for all.
    logger.propagate = False  # Some libraries add a root handler, which would print each note again.
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


def print_lines(lines: Iterable[str]) -> None:
    """Prints results that hold users' text, each on one line whatever is in it."""
    print(*(printable(line).replace("\n", "\\n") for line in lines), sep="\n", flush=True)
