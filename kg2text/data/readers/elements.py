"""XML, one element at a time. No DTD is fetched and no declared entity is expanded."""

from collections.abc import Container, Iterator
from typing import IO, cast
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from kg2text.data.readers.streams import PIECE
from kg2text.errors import UserError


class _Located(Element):
    __slots__ = ("line",)
    line: int


class _Builder(TreeBuilder):
    """Sets each wanted element aside as it ends, so that the tree never holds more than one."""

    def __init__(self, wanted: Container[str]) -> None:
        super().__init__(element_factory=_Located)
        self.parser = DefusedXMLParser(target=self)
        self.finished: list[Element] = []
        self._wanted = wanted
        self._open: list[Element] = []

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        element = cast(_Located, super().start(tag.rpartition("}")[2], attributes))
        element.line = self.parser.parser.CurrentLineNumber
        self._open.append(element)
        return element

    def end(self, tag: str, /) -> Element:
        element = super().end(self._open.pop().tag)
        if not self._open:
            self.finished.append(element)
        elif element.tag in self._wanted:
            del self._open[-1][-1]
            self.finished.append(element)
        return element


def stream_elements(file: IO[bytes], wanted: Container[str], origin: str) -> Iterator[Element]:
    """The elements with a wanted tag, and last the root without them. Tags lose their namespace."""
    builder = _Builder(wanted)
    while True:
        block = file.read(PIECE)
        try:
            if block:
                builder.parser.feed(block)
            else:
                builder.parser.close()
        except ParseError as error:
            raise UserError(
                f"{origin}: not valid XML, or not in the encoding that it declares (UTF-8 if none): {error}"
            ) from None
        except DefusedXmlException:
            raise UserError(
                f"{origin}: XML that declares entities is not read; remove its <!DOCTYPE>"
            ) from None
        except (ValueError, LookupError) as error:
            raise UserError(
                f"{origin}: cannot read the encoding it declares ({error}); save it as UTF-8"
            ) from None
        yield from builder.finished
        builder.finished.clear()
        if not block:
            return


def place_of(element: Element, origin: str) -> str:
    """Where an element from `stream_elements` starts."""
    return f"{origin}, line {cast(_Located, element).line}"
