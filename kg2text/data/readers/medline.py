"""MEDLINE's tagged text, which PubMed saves as `.nbib` or `.txt`.

Bio.Medline is not used: it cuts a wrapped keyword in two, joins records that no empty line parts, and
cannot say on which line a file is damaged.
"""

import re
import reprlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.readers.options import Options
from kg2text.data.readers.record import Item, attempt, document
from kg2text.errors import UserError
from kg2text.io.line_blocks import Block, line_blocks

_FIELD = re.compile(r"(?P<tag>[A-Z][A-Z0-9 ]{3})-(?: (?P<value>.*))?")


def is_medline(first_line: str) -> bool:
    return first_line.startswith("PMID-")


def mesh_heading(term: str) -> str:
    """In `Stroke/*surgery`, the slash starts a qualifier and the star marks a major topic."""
    return term.partition("/")[0].strip("* ")


def read_medline(path: Path, options: Options) -> Iterator[Item]:
    """MeSH headings and author keywords are the keywords, and the abstract is the text."""
    for lines in line_blocks(path, options.encoding, is_medline):
        yield from attempt(_citation(lines, path))


def _citation(lines: Block, path: Path) -> Iterator[Item]:
    fields: dict[str, list[list[str]]] = defaultdict(list)
    wrapped: list[str] = []
    for number, line in lines:
        if line[0].isspace() and wrapped:
            wrapped.append(line.strip())
            continue
        field = _FIELD.fullmatch(line := line.rstrip())
        if not (field and (fields or field["tag"] == "PMID")):
            expected = "a field such as 'AB  - text'" if fields else "'PMID- ' and a number"
            raise UserError(f"{path}, line {number}: expected {expected}, got {reprlib.repr(line)}")
        fields[field["tag"].rstrip()].append(wrapped := [(field["value"] or "").strip()])
    [pmid], headings, own, abstract = (list(map(" ".join, fields[tag])) for tag in ("PMID", "MH", "OT", "AB"))
    place = f"{path}, line {lines[0][0]}"
    if not pmid.isdecimal():
        raise UserError(f"{place}, field 'PMID': expected a number, got {reprlib.repr(pmid)}")
    keywords = [*map(mesh_heading, headings), *(keyword.lstrip("*") for keyword in own)]
    yield document(place, keywords, " ".join(" ".join(abstract).split()), pmid)
