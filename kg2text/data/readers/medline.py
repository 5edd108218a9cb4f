"""MEDLINE's tagged text, which PubMed saves as `.nbib` or `.txt`.

Bio.Medline is not used: it cuts a wrapped keyword in two, joins records that no empty line parts, and
cannot say on which line a file is damaged.
"""

import re
import reprlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.readers.base import ReaderOutput, ReadOptions, document, or_invalid
from kg2text.data.readers.pubmed_xml import OUTSIDE_INDEXERS
from kg2text.errors import UserError
from kg2text.io.streams import Block, line_blocks

_FIELD = re.compile(r"(?P<tag>[A-Z][A-Z0-9 ]{3})-(?: (?P<value>.*))?")


def is_medline(first_line: str) -> bool:
    return first_line.startswith("PMID-")


def mesh_heading(term: str) -> str:
    """Turns `Stroke/*surgery` into `Stroke`. The slash starts a qualifier; the star marks a major topic."""
    return term.partition("/")[0].strip("* ")


def read_medline(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    """MeSH headings and author keywords are the keywords, and the abstract is the text."""
    for lines in line_blocks(path, options.encoding, is_medline):
        yield from or_invalid(_citation(lines, path))


def _citation(lines: Block, path: Path) -> Iterator[ReaderOutput]:
    fields: dict[str, list[list[str]]] = defaultdict(list)
    wrapped: list[str] = []  # The lines of the latest field.
    keyword_owner = ""  # An OTO field names who gave the keywords (OT) that follow it.
    for number, line in lines:
        if line[0].isspace() and wrapped:
            wrapped.append(line.strip())
            continue
        line = line.rstrip()
        field = _FIELD.fullmatch(line)
        if not (field and (fields or field["tag"] == "PMID")):
            expected = "a field such as 'AB  - text'" if fields else "'PMID- ' and a number"
            raise UserError(f"{path}, line {number}: expected {expected}, got {reprlib.repr(line)}")
        tag, value = field["tag"].rstrip(), (field["value"] or "").strip()
        wrapped = [value]
        if tag == "OTO":
            keyword_owner = value
        elif tag != "OT" or keyword_owner not in OUTSIDE_INDEXERS:
            fields[tag].append(wrapped)

    def values(tag: str) -> list[str]:
        return [" ".join(parts) for parts in fields[tag]]

    [pmid] = values("PMID")
    place = f"{path}, line {lines[0][0]}"
    if not pmid.isdecimal():
        raise UserError(f"{place}, field 'PMID': expected a number, got {reprlib.repr(pmid)}")
    keywords = [*map(mesh_heading, values("MH")), *(keyword.lstrip("*") for keyword in values("OT"))]
    abstract = " ".join(values("AB"))
    yield document(place, keywords, " ".join(abstract.split()), pmid)
