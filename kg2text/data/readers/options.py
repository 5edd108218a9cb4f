"""What a file cannot say for itself."""

from collections.abc import Sequence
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
