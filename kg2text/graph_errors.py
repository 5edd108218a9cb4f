"""`graphs` knows nothing of this package, so its error for bad input is renamed here."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphs.io.errors import InputError
from kg2text.errors import UserError


@contextmanager
def as_user_error() -> Iterator[None]:
    """Wraps a block, or decorates a function that is no generator, that calls `graphs.io` or `linking`."""
    try:
        yield
    except InputError as error:
        raise UserError(str(error)) from None
