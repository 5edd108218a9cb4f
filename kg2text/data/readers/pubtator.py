"""PubTator: abstracts with their mentions and relations, as in BioCreative V CDR (Li et al., 2016)."""

import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kg2text.data.readers.base import ReaderOutput, ReadOptions, document, or_invalid
from kg2text.errors import UserError
from kg2text.io.streams import Block, line_blocks

_PASSAGE = re.compile(r"\s*+(?P<pmid>[^|\t]++)\|(?P<part>[ta])\|(?P<text>.*)")
_NO_ID = {"", "-", "-1"}
_WORDING = {"CID": "induces"}  # Chemical-induced disease.


class ConceptMention(NamedTuple):
    """A place in `Document.text` that names a concept.

    Attributes:
        type: The kind of concept, such as `Chemical` or `Disease`.
        ids: Its concepts, such as MeSH ids: none if it is not linked, several if it is composite.
        parts: For a composite mention ("ocular and auditory toxicity"), the name of each concept, if given.
    """

    start: int
    end: int
    text: str
    type: str
    ids: tuple[str, ...]
    parts: tuple[str, ...] = ()


class Relation(NamedTuple):
    """A link between two concepts, by their ids."""

    type: str
    subject: str
    object: str
    line: int


@dataclass
class Document:
    """One abstract with its annotations. `line` is where it starts in its file."""

    pmid: str
    line: int
    title: str
    abstract: str = ""
    mentions: list[ConceptMention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The title and the abstract, joined as the offsets of the mentions expect."""
        return f"{self.title} {self.abstract}"

    def names(self) -> dict[str, str]:
        """A name for each concept: its first mention, and a composite one only if there is no other."""
        names: dict[str, str] = {}
        for mention in sorted(self.mentions, key=lambda m: (len(m.ids) > 1, not m.parts and len(m.ids) > 1)):
            for concept, name in zip(
                mention.ids, mention.parts or [mention.text] * len(mention.ids), strict=True
            ):
                names.setdefault(concept, name)
        return names


def is_pubtator(first_line: str) -> bool:
    return _PASSAGE.match(first_line) is not None


def read_pubtator(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    for lines in line_blocks(path, options.encoding, _is_title):
        yield from or_invalid(_example(lines, path))


def parse_pubtator(path: str | Path, encoding: str | None = None) -> Iterator[Document]:
    """The documents of a file, one at a time, with all their annotations."""
    for lines in line_blocks(Path(path), encoding, _is_title):
        yield _document(lines, Path(path))


def _is_title(line: str) -> bool:
    passage = _PASSAGE.match(line)
    return passage is not None and passage["part"] == "t"


def _example(lines: Block, path: Path) -> Iterator[ReaderOutput]:
    """The mentions are the keywords, and name the ends of each relation. The text includes the title."""
    paper = _document(lines, path)
    names = paper.names()
    triples = []
    for kind, subject, object_, line in paper.relations:
        for concept in (subject, object_):
            if concept not in names:
                raise UserError(f"{path}, line {line}: no mention in {paper.pmid} has the id {concept!r}")
        triples.append((names[subject], _WORDING.get(kind, kind.replace("_", " ").lower()), names[object_]))
    keywords = [mention.text for mention in paper.mentions]
    text = " ".join(paper.text.split())
    yield document(f"{path}, line {paper.line}", keywords, text, paper.pmid, triples=triples)


def _document(lines: Block, path: Path) -> Document:
    paper = Document("", 0, "")
    for number, line in lines:
        passage = _PASSAGE.match(line)
        if passage and passage["part"] == "t":
            paper = Document(passage["pmid"].strip(), number, passage["text"].rstrip("\t"))
            continue
        place = f"{path}, line {number}"
        pmid, *cells = [passage["pmid"].strip()] if passage else [cell.strip() for cell in line.split("\t")]
        if not passage and len(cells) < 3:
            raise _bad_line(place, line)
        if not paper.line or pmid != paper.pmid:
            raise UserError(f"{place}, field 'PMID': no title line {pmid}|t|... opens this document")
        if passage:
            if paper.abstract:
                raise UserError(f"{place}: a second abstract for {pmid}")
            paper.abstract = passage["text"].rstrip("\t")
        elif cells[0][:1].isalpha():
            paper.relations.append(Relation(cells[0], cells[1], cells[2], number))
        else:
            paper.mentions.append(_mention(cells, place, line))
    return paper


def _mention(cells: list[str], place: str, line: str) -> ConceptMention:
    if len(cells) < 4:
        raise _bad_line(place, line)
    start, end, text, kind, concepts, composite = [*cells, "", ""][:6]
    for name, offset in (("start", start), ("end", end)):
        if not re.fullmatch(r"\d{1,9}", offset):
            raise UserError(f"{place}, field {name!r}: expected an offset, got {reprlib.repr(offset)}")
    # The id of a sequence variant, such as c|SUB|G|20|A, has bars of its own.
    ids = [concepts] if re.match(r"[a-z]?\|[A-Za-z]+\|", concepts) else re.split(r"[|,;]", concepts)
    parts = composite.split("|")
    if len(ids) == 1 or len(parts) != len(ids):
        parts = []
    linked = [index for index, concept in enumerate(ids) if concept not in _NO_ID]
    return ConceptMention(
        int(start),
        int(end),
        text,
        kind,
        tuple(ids[i] for i in linked),
        tuple(parts[i] for i in linked if parts),
    )


def _bad_line(place: str, line: str) -> UserError:
    return UserError(
        f"{place}: expected a mention (PMID, start, end, text, type, id) or a relation (PMID, type, id, id), "
        f"parted by tabs, got {reprlib.repr(line)}"
    )
