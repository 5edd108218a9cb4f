"""XML, one element at a time."""

from collections.abc import Container, Iterable, Iterator
from typing import IO, cast
from xml.etree.ElementTree import Element, TreeBuilder

from kg2text.io.markup import XmlReader, blocks_of


class _Located(Element):
    __slots__ = ("line",)
    line: int


class _Builder(XmlReader):
    """Sets each wanted element aside as it ends, so that the tree never holds more than one."""

    def __init__(self, wanted: Container[str], origin: str) -> None:
        self.finished: list[Element] = []
        self._tree = TreeBuilder(element_factory=_Located)
        self._wanted = wanted
        self._open: list[Element] = []
        super().__init__(origin)

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        element = cast(_Located, self._tree.start(tag.rpartition("}")[2], attributes))
        element.line = self.expat.CurrentLineNumber
        self._open.append(element)

    def data(self, text: str) -> None:
        self._tree.data(text)

    def closed(self, tag: str) -> bool:
        element = self._tree.end(self._open.pop().tag)
        if self._open and element.tag not in self._wanted:
            return False
        if self._open:
            del self._open[-1][-1]
        self.finished.append(element)
        return True


def elements_in(blocks: Iterable[bytes | str], wanted: Container[str], origin: str) -> Iterator[Element]:
    """The elements with a wanted tag, and last the root without them. Tags lose their namespace."""
    builder = _Builder(wanted, origin)
    for _ in builder.feed(blocks):
        yield from builder.finished
        builder.finished.clear()


def stream_elements(file: IO[bytes], wanted: Container[str], origin: str) -> Iterator[Element]:
    """As `elements_in`, for an open file or a reply."""
    return elements_in(blocks_of(file), wanted, origin)


def place_of(element: Element, origin: str) -> str:
    """Where an element from `elements_in` starts."""
    return f"{origin}, line {cast(_Located, element).line}"
