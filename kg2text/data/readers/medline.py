"""MEDLINE's tagged text, which PubMed saves as `.nbib` or `.txt`.

Bio.Medline is not used: it cuts a wrapped keyword in two, joins records that no empty line parts, and
cannot say on which line a file is damaged.
"""

import re
import reprlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kg2text.data.readers.record import Item, Options, document
from kg2text.data.readers.streams import stream_lines
from kg2text.errors import UserError

_FIELD = re.compile(r"(?P<tag>[A-Z][A-Z0-9 ]{3})-(?: (?P<value>.*))?")


def is_medline(first_line: str) -> bool:
    return first_line.startswith("PMID-")


def mesh_heading(term: str) -> str:
    """In `Stroke/*surgery`, the slash starts a qualifier and the star marks a major topic."""
    return term.partition("/")[0].strip("* ")


def read_medline(path: Path, options: Options) -> Iterator[Item]:
    """MeSH headings and author keywords are the keywords, and the abstract is the text."""
    for place, fields in _citations(path, options.encoding):
        [pmid] = fields["PMID"]
        if not pmid.isdecimal():
            raise UserError(f"{place}, field 'PMID': expected a number, got {reprlib.repr(pmid)}")
        keywords = [*map(mesh_heading, fields["MH"]), *(keyword.lstrip("*") for keyword in fields["OT"])]
        yield document(place, keywords, " ".join(" ".join(fields["AB"]).split()), pmid)


def _citations(path: Path, encoding: str | None) -> Iterator[tuple[str, dict[str, list[str]]]]:
    place = ""
    fields: dict[str, list[str]] = defaultdict(list)
    values: list[str] = []
    for number, line in enumerate(stream_lines(path, encoding), 1):
        if not (line := line.rstrip()):
            continue
        if line[0].isspace() and values:
            values[-1] += f" {line.strip()}"
            continue
        field = _FIELD.fullmatch(line)
        if field and field["tag"] == "PMID":
            if place:
                yield place, fields
            place, fields = f"{path}, line {number}", defaultdict(list)
        if not (field and place):
            expected = "a field such as 'AB  - text'" if place else "'PMID- ' and a number"
            raise UserError(f"{path}, line {number}: expected {expected}, got {reprlib.repr(line)}")
        values = fields[field["tag"].rstrip()]
        values.append((field["value"] or "").strip())
    if place:
        yield place, fields
