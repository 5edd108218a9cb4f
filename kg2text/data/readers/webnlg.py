"""WebNLG's XML (Gardent et al., "Creating Training Corpora for NLG Micro-Planners")."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import regex

from kg2text.data.readers.elements import place_of
from kg2text.data.readers.record import Record
from kg2text.errors import UserError

_LITERAL = regex.compile(r'"(?P<value>.*)"\s*(?P<unit>\([^()]*\))?')
# The last branch ends an acronym (UTC|Offset), but not before its plural (URLs).
_CAMEL_JOINT = regex.compile(
    r"(?<=\p{Ll})(?=\p{Lu})|(?<=\d)(?=\p{Lu}\p{Ll})|(?<=\p{Lu})(?=\p{Lu}(?!s\b)\p{Ll})"
)
# A capital alone is a name (vitamin C), unless it is the article.
_CAPITALISED_WORD = regex.compile(r"\b\p{Lu}[\p{Ll}\p{M}]+|\bA(?= )")


def from_entry(entry: Element, origin: str) -> Iterator[Record]:
    place = place_of(entry, origin)
    triples = entry.findall("modifiedtripleset/mtriple")
    if not triples:
        raise UserError(f"{place}: the entry has no <modifiedtripleset> with an <mtriple>")
    fields = {
        "triples": [_triple(_text(triple), place_of(triple, origin)) for triple in triples],
        # The enriched release puts the sentence in <text>, beside its annotations.
        "text": [_text(next(lex.iterfind("text"), lex)) for lex in entry.iterfind("lex")],
        "group": entry.get("category"),
    }
    yield Record(place, fields)


def readable_entity(name: str) -> str:
    """`Aarhus_Airport` becomes `Aarhus Airport`, and `"100305.0"(minutes)` becomes `100305.0 (minutes)`."""
    if literal := _LITERAL.fullmatch(name):
        name = f"{literal['value']} {literal['unit'] or ''}"
    return " ".join(name.replace("_", " ").split())


def readable_relation(name: str) -> str:
    """`cityServed` becomes `city served`; acronyms keep their capitals."""
    words = " ".join(_CAMEL_JOINT.sub(" ", name.replace("_", " ")).split())
    return _CAPITALISED_WORD.sub(lambda word: word[0].lower(), words)


def _triple(text: str, place: str) -> tuple[str, str, str]:
    parts = text.split(" | " if " | " in text else "|")
    if len(parts) != 3:
        raise UserError(f"{place}, field 'mtriple': expected subject | relation | object, got {text!r}")
    subject, relation, object_ = (part.strip() for part in parts)
    return readable_entity(subject), readable_relation(relation), readable_entity(object_)


def _text(element: Element) -> str:
    # Line breaks and indentation inside an element are layout.
    return regex.sub(r"\s*\n\s*", " ", "".join(element.itertext())).strip()
