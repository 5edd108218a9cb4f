"""Holding back Ctrl-C and SIGTERM until the run is saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

STOPPING = (signal.SIGINT, signal.SIGTERM)


@dataclass
class StopRequest:
    """`number` is the signal's, or 0."""

    number: int = 0


@contextmanager
def deferred_signals() -> Iterator[StopRequest]:
    """Notes a signal, and lets it take its usual course after the block. A second Ctrl-C does not wait."""
    request = StopRequest()
    # Only the main thread may set handlers. None is one that Python did not set, and cannot put back.
    in_main = threading.current_thread() is threading.main_thread()
    usual = {number: signal.getsignal(number) for number in STOPPING if in_main}
    usual = {number: handler for number, handler in usual.items() if handler not in (None, signal.SIG_IGN)}

    def note(number: int, _frame: object) -> None:
        request.number = number
        if number == signal.SIGINT:
            signal.signal(number, usual[signal.SIGINT])

    for number in usual:
        signal.signal(number, note)
    try:
        yield request
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if request.number:
        signal.raise_signal(request.number)
        raise SystemExit(128 + request.number)  # The caller's own handler has returned, but training is over.
