"""Showing text that may come from users' files."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from kg2text.runs.processes import launched
from kg2text.text.printing import printable


def say(message: str) -> None:
    """Prints a message on standard error."""
    print(printable(message), file=sys.stderr)


class _StderrHandler(logging.Handler):
    # StreamHandler would hold on to one sys.stderr, which a progress bar replaces while it shows.
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        say(prefix + record.getMessage())


@contextmanager
def log_to_stderr() -> Iterator[None]:
    """Shows the package's log, from INFO up, for the length of the block."""
    logger = logging.getLogger("kg2text")
    handler, level, propagate = _StderrHandler(), logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if launched().is_main else logging.ERROR)  # One process speaks for all.
    logger.propagate = False  # Some libraries add a root handler, which would print each message again.
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate


def print_lines(lines: Iterable[str]) -> None:
    """Prints results on standard output. A newline within one is escaped, so that each takes one line."""
    print(*(printable(line).replace("\n", "\\n") for line in lines), sep="\n", flush=True)
