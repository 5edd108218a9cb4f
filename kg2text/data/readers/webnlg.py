"""WebNLG (Gardent et al., "Creating Training Corpora for NLG Micro-Planners"), and DART in its XML."""

import re
import reprlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from kg2text.data.example import split_triple
from kg2text.data.readers.base import BenchmarkEntry, CountedMessage, ReaderOutput, Record, typed_field
from kg2text.errors import UserError
from kg2text.io.xml_parsing import place_of
from kg2text.text.wording import readable_relation, spaced

_LITERAL = re.compile(r'"(?P<value>.*)"\s*+(?P<unit>\([^()]*+\))?')
_DART_CATEGORY = "MISC"  # Every entry of DART has this category.
ORIGINAL = "en"


class Multilingual(BenchmarkEntry):
    """An entry whose `text` holds pairs of a language, if one is given, and a reference."""


def from_entry(entry: Element, origin: str) -> Iterator[Record]:
    place, category = place_of(entry, origin), entry.get("category")
    triples = entry.findall("modifiedtripleset/mtriple")
    if not triples:
        raise UserError(f"{place}: the entry has no <modifiedtripleset> with an <mtriple>")
    is_dart = category == _DART_CATEGORY
    fields = {
        "triples": [_triple(_text(t), f"{place_of(t, origin)}, field 'mtriple'", is_dart) for t in triples],
        # The enriched release puts the sentence in <text>, beside its annotations.
        "text": [(lex.get("lang"), _text(next(lex.iterfind("text"), lex))) for lex in entry.iterfind("lex")],
        "group": None if is_dart else category,
    }
    yield Multilingual(place, fields)


def is_hub_entry(fields: Mapping[str, Any]) -> bool:
    return "modified_triple_sets" in fields


def from_hub_entry(record: Record) -> Iterator[Record]:
    """Reads a row of Hugging Face's `web_nlg`."""
    sets, lex = (
        Record(f"{record.place}, in {key!r}", typed_field(record, key, dict))
        for key in ("modified_triple_sets", "lex")
    )
    triples = [triple for triples in typed_field(sets, "mtriple_set", list, list) for triple in triples]
    texts = typed_field(lex, "text", list)
    languages = typed_field(lex, "lang", list, str) if lex.fields.get("lang") else [""] * len(texts)
    if len(languages) != len(texts):
        raise UserError(f"{lex.place}, field 'lang': expected one for each text")
    fields = {
        "triples": [_triple(str(triple), f"{sets.place}, field 'mtriple_set'") for triple in triples],
        "text": list(zip(languages, texts, strict=True)),
        "group": record.fields.get("category"),
    }
    yield Multilingual(record.place, fields)


def is_gem_entry(fields: Mapping[str, Any]) -> bool:
    return "webnlg_id" in fields and "input" in fields


def from_gem_entry(record: Record) -> Iterator[Record]:
    """Reads a row of `GEM/web_nlg`."""
    place = f"{record.place}, field 'input'"
    fields = {
        "id": record.fields.get("gem_id"),
        "triples": [_triple(triple, place) for triple in typed_field(record, "input", list, str)],
        "text": gem_texts(record),
        "group": record.fields.get("category"),
    }
    yield BenchmarkEntry(record.place, fields)


def gem_texts(record: Record) -> Any:
    """GEM gives a row one target to train on, or references to score with."""
    return record.fields.get("references") or record.fields.get("target")


def readable_triple(parts: Sequence[str], is_dart: bool = False) -> tuple[str, str, str]:
    subject, relation, object_ = (part.strip() for part in parts)
    # DART writes most relations in capitals, which therefore mark no acronym.
    relation = spaced(relation.lower()) if is_dart and relation.isupper() else readable_relation(relation)
    return readable_entity(subject), relation, readable_entity(object_)


def readable_entity(name: str) -> str:
    """`Aarhus_Airport` becomes `Aarhus Airport`, and `"100305.0"(minutes)` becomes `100305.0 (minutes)`."""
    if literal := _LITERAL.fullmatch(name):
        name = f"{literal['value']} {literal['unit'] or ''}"
    return spaced(name)


def _triple(text: str, place: str, is_dart: bool = False) -> tuple[str, str, str]:
    if len(parts := split_triple(text)) != 3:
        raise UserError(f"{place}: expected subject | relation | object, got {reprlib.repr(text)}")
    return readable_triple(parts, is_dart)


def _text(element: Element) -> str:
    # Line breaks and indentation inside an element are layout.
    return " ".join(filter(None, map(str.strip, "".join(element.itertext()).split("\n"))))


def in_one_language(
    items: Iterator[ReaderOutput], origin: str, language: str | None
) -> Iterator[ReaderOutput]:
    """Keeps each entry's references in one language, as the Russian WebNLG has them in two.

    By default that is the one language beside English, since the corpus was made for that translation.
    """
    for item in items:
        if isinstance(item, Multilingual):  # The choice is one for the whole file.
            yield from _chosen([item, *items], origin, language)
        else:
            yield item


def _chosen(items: list[ReaderOutput], origin: str, language: str | None) -> Iterator[ReaderOutput]:
    entries = [item for item in items if isinstance(item, Multilingual)]
    found = Counter(_code(tag) for entry in entries for tag, _ in entry.fields["text"])
    others = [code for code in found if code != ORIGINAL]
    chosen = _code(language or next(iter(others), ORIGINAL))
    if found and (chosen not in found or (len(others) > 1 and not language)):
        raise UserError(
            f"{origin}: has references in {', '.join(sorted(found))}; "
            "choose one of these with `kg2text convert --language`"
        )
    left_out = CountedMessage(f"references not in {chosen} left out (`kg2text convert --language` chooses)")
    for item in items:
        if isinstance(item, Multilingual):
            texts = [text for tag, text in item.fields["text"] if _code(tag) == chosen]
            yield from [left_out] * (len(item.fields["text"]) - len(texts))
            item = Multilingual(item.place, item.fields | {"text": texts})
        yield item


def _code(tag: str | None) -> str:
    return (tag or "").strip().lower() or ORIGINAL
