"""Telling formats apart: first by a file's suffix, then by what it holds."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

from graphs.io import open_table
from kg2text.data.readers import agenda, cmeie, csl, documents, medline, pubmed_xml, pubtator, webnlg
from kg2text.data.readers.elements import stream_elements
from kg2text.data.readers.jsonl import read_jsonl
from kg2text.data.readers.record import Item, NotACorpus, Options, Record
from kg2text.data.readers.streams import format_suffix, open_bytes, stream_pieces
from kg2text.errors import UserError
from kg2text.graph_errors import as_user_error

logger = logging.getLogger(__name__)

Reader: TypeAlias = Callable[[Path, Options], Iterable[Item]]

# Other corpora's JSON objects, told by their keys.
LAYOUTS: list[tuple[Callable[[Mapping[str, Any]], bool], Callable[[Record], Iterable[Item]]]] = [
    (agenda.is_agenda, agenda.from_agenda),
    (cmeie.is_cmeie, cmeie.from_cmeie),
]
# XML, told by the tag of a record.
ELEMENTS: dict[str, Callable[[Element, str], Iterable[Item]]] = {
    "entry": webnlg.from_entry,
    **dict.fromkeys(pubmed_xml.ARTICLES, pubmed_xml.from_article),
    **dict.fromkeys(("DeleteCitation", "DeleteDocument"), pubmed_xml.from_deletion),
}
# Plain text, told by its first line.
TEXTS: list[tuple[Callable[[str], bool], Reader]] = [
    (pubtator.is_pubtator, pubtator.read_pubtator),
    (medline.is_medline, medline.read_medline),
]


def read_xml(path: Path, options: Options) -> Iterator[Item]:
    """The encoding in `options` is not used: XML declares its own."""
    known = False
    with open_bytes(path) as file:
        for element in stream_elements(file, ELEMENTS, str(path)):
            if element.tag in ELEMENTS:
                known = True
                yield from ELEMENTS[element.tag](element, str(path))
            elif error := element.findtext("ERROR"):
                raise UserError(f"{path}: holds an error from PubMed: {error}")
            elif not known and element.tag != pubmed_xml.ROOT:
                raise UserError(f"{path}: not WebNLG XML or PubMed XML: it has no <entry> or <PubmedArticle>")


def read_table(path: Path, options: Options) -> Iterator[Item]:
    with as_user_error():
        for needs in documents.headers(options):
            with open_table(path, options.encoding, needs=needs, note=logger.info) as table:
                if table.header:
                    yield from documents.read_documents(table, options)
                    return
                rows = iter(table)
                if csl.is_csl((first := next(rows)).cells):
                    yield from csl.read_csl(path, first.cells, chain([first], rows), options)
                    return
    raise NotACorpus(
        f"{path}: found no header with the column {needs[0][0]!r} ({table.describe()}); "
        "`kg2text convert --keyword-column` names another"
    )


def read_text(path: Path, options: Options) -> Iterable[Item]:
    first_line = next((piece for piece in stream_pieces(path, options.encoding) if piece.strip()), "")
    for recognises, reader in TEXTS:
        if recognises(first_line.removeprefix("\ufeff")):
            return reader(path, options)
    if "\t" in first_line:  # Excel saves a table with tabs as .txt.
        return read_table(path, options)
    raise NotACorpus(f"{path}: not PubTator, MEDLINE or a table with tabs")


READERS: dict[str, Reader] = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_jsonl,
    ".xml": read_xml,
    ".csv": read_table,
    ".tsv": read_table,
    ".nbib": medline.read_medline,
    ".medline": medline.read_medline,
    ".pubtator": pubtator.read_pubtator,
    ".txt": read_text,
}
FORMATS = f"kg2text reads {', '.join(READERS)}, also with .gz added"


def read_file(path: Path, options: Options) -> Iterator[Item]:
    """The items of a file. NotACorpus comes from this call, while nothing of the file is in a corpus yet."""
    suffix = format_suffix(path) or ".jsonl"  # A pipe, such as /dev/stdin, has none.
    if suffix not in READERS:
        raise UserError(f"{path}: unknown format {suffix!r}; {FORMATS}")
    items = in_own_layout(READERS[suffix](path, options))
    return chain(list(islice(items, 1)), items)


def in_own_layout(items: Iterable[Item]) -> Iterator[Item]:
    """Turns the objects of other corpora into those of JSON Lines."""
    for item in items:
        for recognises, convert in LAYOUTS:
            if isinstance(item, Record) and isinstance(item.fields, Mapping) and recognises(item.fields):
                yield from convert(item)
                break
        else:
            yield item
