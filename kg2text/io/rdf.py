"""N-Triples, Turtle and RDF/XML, parsed by pyoxigraph. Nothing that a file names is fetched."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from kg2text.errors import UserError, import_extra
from kg2text.io.bad_records import BadRecords
from kg2text.io.limits import DEEPEST, LONGEST_RECORD, too_deep, too_long
from kg2text.io.rdf_xml import plain_xml
from kg2text.io.statements import Label, Statement
from kg2text.io.streams import format_suffix, stream_pieces
from kg2text.text.wording import readable_relation, spaced

logger = logging.getLogger(__name__)

FORMATS = {".nt": "N_TRIPLES", ".ttl": "TURTLE", ".rdf": "RDF_XML", ".owl": "RDF_XML", ".xml": "RDF_XML"}
SUFFIXES = tuple(suffix for suffix in FORMATS if suffix != ".xml")  # In a folder, .xml may be anything.
# The first is preferred.
LABELS = ("http://www.w3.org/2000/01/rdf-schema#label", "http://www.w3.org/2004/02/skos/core#prefLabel")
UNNAMED = "unnamed"


class _RankedLabel(NamedTuple):
    rank: tuple[int, int]  # By language, then by the place of its predicate in LABELS. Lower is better.
    text: str


def rdf_statements(
    paths: Sequence[Path], encoding: str | None, language: str, bad: BadRecords
) -> Iterator[Statement]:
    """Yields the triples of all the files, and then a label for each entity.

    An entity's key is its IRI, and its name is a label or else the IRI's last part. A literal is its text.
    """
    import_extra("pyoxigraph", "rdf")
    from pyoxigraph import BlankNode, Literal, Triple

    triples = []
    resources: dict[str, None] = {}
    labels: dict[str, _RankedLabel] = {}
    left_out: Counter[str] = Counter()
    blanks: dict[tuple[Path, str], str] = {}

    def key(term: Any, path: Path) -> str:
        if isinstance(term, BlankNode):  # Its own id holds within one file, and may be random.
            return blanks.setdefault((path, term.value), f"_:{len(blanks) + 1}")
        return sys.intern(term.value)

    for path in paths:
        for subject, predicate, object_ in _parsed_triples(path, encoding, bad):
            if isinstance(object_, Triple):
                left_out["statements about a triple"] += 1
            elif not isinstance(object_, Literal):
                source, target = key(subject, path), key(object_, path)
                triples.append((source, key(predicate, path), target))
                resources[source] = resources[target] = None
            elif not (text := object_.value.strip()):
                left_out["statements with an empty literal"] += 1
            elif predicate.value in LABELS:
                entity = key(subject, path)
                rank = _distance(object_.language, language), LABELS.index(predicate.value)
                best = labels.setdefault(entity, _RankedLabel(rank, text))
                if best.text != text:
                    left_out["further labels of one entity (--language chooses)"] += 1
                if rank < best.rank:
                    labels[entity] = _RankedLabel(rank, text)
            else:
                source = key(subject, path)
                triples.append((source, key(predicate, path), text))
                resources[source] = None
    for what, count in left_out.items():
        logger.info("%s: %s left out: %s", paths[0] if len(paths) == 1 else "RDF", what, f"{count:,}")

    relations = {
        iri: labels[iri].text if iri in labels else readable_relation(_local_name(iri)) or iri
        for iri in {predicate for _, predicate, _ in triples}
    }
    for subject, predicate, object_ in triples:
        yield subject, relations[predicate], object_
    for iri in resources | dict.fromkeys(iri for iri in labels if iri not in relations):
        yield Label(iri, labels[iri].text if iri in labels else spaced(_local_name(iri)) or iri)


def _distance(tag: str | None, language: str) -> int:
    """Ranks a language tag: the one asked for is 0, then its regional forms, none, English, and any other."""
    tag, language = tag or "", language.lower()
    main = tag.partition("-")[0]
    return [tag == language, main == language.partition("-")[0], not tag, main == "en", True].index(True)


def _local_name(iri: str) -> str:
    if iri.startswith("_:"):
        return UNNAMED
    iri = iri.rstrip("/#")
    # A colon parts only an IRI that has no path, such as urn:drug:aspirin.
    return unquote(re.split("[/#]" if "/" in iri or "#" in iri else ":", iri)[-1])


def _parsed_triples(path: Path, encoding: str | None, bad: BadRecords) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    syntax = getattr(RdfFormat, FORMATS[format_suffix(path)])
    feed = _Feed((plain_xml if syntax == RdfFormat.RDF_XML else stream_pieces)(path, encoding), path)
    # Relative IRIs need a base. This one keeps the folder's name out of the keys.
    parser = parse(feed, syntax, base_iri=f"file:///{quote(path.name, errors='replace')}")  # type: ignore
    failed_line = None
    while True:
        try:
            if (quad := next(parser, None)) is None:
                return
        except SyntaxError as error:
            place = f"{path}, line {error.lineno}" if error.lineno else str(path)
            reason = re.sub(r"^Parser error .*?\d: ", "", error.msg)[:200]
            message = f"{place}: not valid {syntax.name}: {reason}"
            if syntax != RdfFormat.N_TRIPLES:  # Only there does a fault end with its line.
                raise UserError(message) from None
            if error.lineno != failed_line:
                bad.add(message)
            failed_line = error.lineno
        except MemoryError:  # The parser's buffer holds 16 MiB.
            raise too_long(str(path)) from None
        else:
            yield quad.subject, quad.predicate, quad.object
        feed.start_statement()


class _Feed:
    """Hands text to the parser, and stops it if one statement grows past the limits.

    The parser overflows its stack, and so ends the process, on triple terms that are nested very deeply.
    """

    STEP = 1000  # So little that what the parser has read ahead hardly counts.

    def __init__(self, pieces: Iterator[str], path: Path) -> None:
        self._steps = (p[at : at + self.STEP] for p in pieces for at in range(0, len(p), self.STEP))
        self._path, self._size, self._opened, self._rest = path, 0, 0, b""

    def start_statement(self) -> None:
        self._size = self._opened = 0

    def read(self, size: int) -> bytes:
        if not self._rest:
            text = next(self._steps, "")
            self._size += len(text)
            self._opened += text.count("<<")
            if self._size > LONGEST_RECORD:
                raise too_long(str(self._path))
            if self._opened > DEEPEST:
                raise too_deep(str(self._path))
            self._rest = text.encode(errors="replace")
        data, self._rest = self._rest[:size], self._rest[size:]
        return data
