"""What a row or a line in the files of a graph can state."""

from typing import NamedTuple, TypeAlias


class Label(NamedTuple):
    """The name of an entity whose key is an identifier, such as an IRI. Two entities may share one."""

    key: str
    name: str


Statement: TypeAlias = tuple[str, str, str] | tuple[str] | Label
"""A triple, an entity by itself, or an entity with its name."""
