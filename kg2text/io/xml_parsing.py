"""The one way to parse XML: a block at a time, within the limits, and with nothing fetched."""

from collections.abc import Container, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, cast
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from kg2text.errors import UserError
from kg2text.io.limits import DEEPEST, LONGEST_RECORD, too_deep, too_long
from kg2text.io.streams import ENCODING_ADVICE, PIECE, codec_of, decoded, open_bytes

_ADVICE = {
    errors.XML_ERROR_INVALID_TOKEN: f"; write & as &amp; and < as &lt;, or {ENCODING_ADVICE}",
    errors.XML_ERROR_INCORRECT_ENCODING: f"; {ENCODING_ADVICE}",
    errors.XML_ERROR_UNKNOWN_ENCODING: f"; {ENCODING_ADVICE}",
    errors.XML_ERROR_MISPLACED_XML_PI: "; nothing may stand before <?xml, not even an empty line",
}


class XmlReader:
    """A streaming parser. Subclasses fill in `opened`, `closed` and `data`; tags are `{namespace}name`.

    No DTD is read, and a document that declares entities is refused.
    """

    def __init__(self, origin: str) -> None:
        self.origin, self.depth, self._pending = origin, 0, 0
        self._parser = DefusedXMLParser(target=self)
        self.expat = self._parser.parser
        self.expat.specified_attributes = True  # A DTD's long default would be copied into every element.

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def closed(self, tag: str) -> bool:
        """Returns whether this ends a record, which is what the limit on length applies to."""
        raise NotImplementedError

    def data(self, text: str) -> None:
        raise NotImplementedError

    @property
    def place(self) -> str:
        return f"{self.origin}, line {self.expat.CurrentLineNumber}"

    def feed(self, blocks: Iterable[bytes | str]) -> Iterator[None]:
        """Pauses after each block and at the end, for the caller to take what is finished."""
        for block in blocks:
            self._pending += len(block)
            if self._pending > LONGEST_RECORD:
                raise too_long(self.place)
            self._parse(block)
            yield
        self._parse(None)
        yield

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise too_deep(self.place)
        self.opened(tag, attributes)

    def end(self, tag: str) -> None:
        self.depth -= 1
        if self.closed(tag):
            self._pending = 0

    def _parse(self, block: bytes | str | None) -> None:
        try:
            if block is None:
                self._parser.close()
            else:
                self._parser.feed(block)
        except UserError:
            raise
        except ParseError as error:
            advice = _ADVICE.get(errors.messages.get(error.code, ""), "")
            raise UserError(f"{self.origin}: not valid XML: {error}{advice}") from None
        except DefusedXmlException:
            raise UserError(
                f"{self.origin}: XML that declares entities is not read; remove its <!DOCTYPE>"
            ) from None
        except (ValueError, LookupError) as error:
            raise UserError(
                f"{self.origin}: cannot read the encoding that it declares ({error}); {ENCODING_ADVICE}"
            ) from None


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, PIECE), b"")


def xml_blocks(path: Path, encoding: str | None) -> Iterator[bytes | str]:
    """Yields text if a byte order mark or `encoding` settles it, and else bytes for the parser to decode."""
    with open_bytes(path) as file:
        codec = codec_of(file, encoding)
        yield from decoded(file, codec, path) if encoding or codec != "utf-8" else blocks_of(file)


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
    """Yields the elements with a wanted tag, and last the root without them. Tags lose their namespace."""
    builder = _Builder(wanted, origin)
    for _ in builder.feed(blocks):
        yield from builder.finished
        builder.finished.clear()


def stream_elements(file: IO[bytes], wanted: Container[str], origin: str) -> Iterator[Element]:
    """Yields the wanted elements of an open file or an HTTP reply, as `elements_in` does."""
    return elements_in(blocks_of(file), wanted, origin)


def place_of(element: Element, origin: str) -> str:
    """Names the file and line at which an element from `elements_in` starts."""
    return f"{origin}, line {cast(_Located, element).line}"
