"""What a file cannot say for itself."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Options(NamedTuple):
    """`read_examples` describes the fields."""

    encoding: str | None = None
    skip_invalid: bool = False
    text_column: str | None = None
    keyword_columns: Sequence[str] = ()
    keyword_separator: str | None = None
    id_column: str | None = None
    sheets: Sequence[str] = ()
    language: str | None = None
    to_train: bool = False
    texts_alone: bool = False


class CorpusPath(type(Path())):  # type: ignore[misc]  # Path itself takes subclasses from Python 3.12.
    """A path that takes the command line's options along, through any function, to `read_examples`."""

    options = Options()
