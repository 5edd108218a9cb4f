"""RDF/XML, written again as plain XML for pyoxigraph.

Its own parser expands entities without bound, reads only UTF-8, and takes a file that is cut off for whole.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from kg2text.errors import UserError
from kg2text.io.limits import LONGEST_RECORD, too_long
from kg2text.io.xml_parsing import XmlReader, xml_blocks

LONGEST_ENTITY = 1000
_XML = "http://www.w3.org/XML/1998/namespace"


def plain_xml(path: Path, encoding: str | None) -> Iterator[str]:
    rewriter = _Rewriter(str(path))
    for _ in rewriter.feed(xml_blocks(path, encoding)):
        yield rewriter.take()


class _Rewriter(XmlReader):
    def __init__(self, origin: str) -> None:
        super().__init__(origin)
        self.expat.EntityDeclHandler = self._check_entity
        self._parts: list[str] = []
        self._size = 0

    def take(self) -> str:
        text, self._parts, self._size = "".join(self._parts), [], 0
        return text

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        name, declared = _prefixed(tag, "n")
        if not declared:
            raise UserError(f"{self.place}: not RDF/XML, as <{name}> has no namespace")
        self._write(f"<{name}{declared}")
        for number, (key, value) in enumerate(attributes.items()):
            name, declared = _prefixed(key, f"a{number}")
            self._write(f"{declared} {name}={quoteattr(value)}")
        self._write(">")

    def closed(self, tag: str) -> bool:
        self._write(f"</{_prefixed(tag, 'n')[0]}>")
        return True

    def data(self, text: str) -> None:
        self._write(escape(text))

    def _write(self, text: str) -> None:
        self._size += len(text)
        if self._size > LONGEST_RECORD:  # Entities and namespaces are spelt out, so a block can grow.
            raise too_long(self.place)
        self._parts.append(text)

    def _check_entity(self, name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        """Ontology editors shorten namespaces with entities, so plain short ones are let through."""
        if is_parameter or value is None or len(value) > LONGEST_ENTITY or "&" in value or "<" in value:
            raise UserError(
                f"{self.place}: the entity {name!r} is not read; one may stand only for plain text of up to "
                f"{LONGEST_ENTITY:,} characters, and not for a file, an address or other entities"
            )


def _prefixed(name: str, prefix: str) -> tuple[str, str]:
    """Turns `{namespace}local` into `prefix:local`, and returns it with the declaration of that prefix."""
    namespace, _, local = name.removeprefix("{").rpartition("}")
    if namespace in ("", _XML):
        return f"xml:{local}" if namespace else local, ""
    return f"{prefix}:{local}", f" xmlns:{prefix}={quoteattr(namespace)}"
