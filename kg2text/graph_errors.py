"""`graphs` knows nothing of this package, so its errors are renamed here."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphs.io.errors import InputError
from kg2text.errors import UserError, import_extra

# The optional modules that `graphs` imports when a file or a keyword turns out to need them.
EXTRAS = {"pyoxigraph": "rdf", "rapidfuzz": "linking", "gensim": "linking", "ot": "linking"}


@contextmanager
def as_user_error() -> Iterator[None]:
    """Wraps a block, or decorates a function that is no generator, that calls `graphs.io` or `linking`."""
    try:
        yield
    except InputError as error:
        raise UserError(str(error)) from None
    except ModuleNotFoundError as error:
        if (module := (error.name or "").partition(".")[0]) in EXTRAS:
            import_extra(module, EXTRAS[module])
        raise
