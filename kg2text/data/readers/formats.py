"""Telling formats apart: first by a file's suffix, then by what it holds."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias
from xml.etree.ElementTree import Element

from kg2text.data.readers import medline, pubmed_xml, pubtator, webnlg
from kg2text.data.readers.base import NotACorpus, ReaderOutput, ReadOptions, WholeGraph, or_invalid
from kg2text.data.readers.jsonl import is_json, read_jsonl
from kg2text.data.readers.layouts import in_own_layout
from kg2text.data.readers.tables import headers, read_table
from kg2text.errors import UserError
from kg2text.io import rdf, table_files
from kg2text.io.delimited import has_header
from kg2text.io.streams import format_suffix, stream_pieces
from kg2text.io.table import HEAD_LINES
from kg2text.io.xml_parsing import elements_in, xml_blocks

Reader: TypeAlias = Callable[[Path, ReadOptions], Iterable[ReaderOutput]]

# XML, told by the tag of a record.
ELEMENTS: dict[str, Callable[[Element, str], Iterable[ReaderOutput]]] = {
    "entry": webnlg.from_entry,
    **dict.fromkeys(pubmed_xml.ARTICLES, pubmed_xml.from_article),
    **dict.fromkeys(("DeleteCitation", "DeleteDocument"), pubmed_xml.from_deletion),
}
# Plain text, told by its first line.
TEXTS: list[tuple[Callable[[str], bool], Reader]] = [
    (is_json, read_jsonl),
    (pubtator.is_pubtator, pubtator.read_pubtator),
    (medline.is_medline, medline.read_medline),
]


def read_xml(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    known = False
    for element in elements_in(xml_blocks(path, options.encoding), ELEMENTS, str(path)):
        if element.tag in ELEMENTS:
            known = True
            yield from or_invalid(ELEMENTS[element.tag](element, str(path)))
        elif error := element.findtext("ERROR"):
            raise UserError(f"{path}: holds an error from PubMed: {error}")
        elif not known and element.tag == "RDF":
            raise WholeGraph(path)
        elif not known and element.tag != pubmed_xml.ROOT:
            raise NotACorpus(f"{path}: not WebNLG XML or PubMed XML: it has no <entry> or <PubmedArticle>")


def read_text(path: Path, options: ReadOptions) -> Iterable[ReaderOutput]:
    head = list(islice(filter(str.strip, stream_pieces(path, options.encoding)), HEAD_LINES))
    for recognises, reader in TEXTS:
        if head and recognises(head[0]):
            return reader(path, options)
    # Spreadsheets save a table as .txt too. Prose may have a comma in each line, so that needs a header.
    if any("\t" in line for line in head[:1]) or has_header(head, path, headers(options)):
        return read_table(path, options)
    raise NotACorpus(f"{path}: not PubTator, MEDLINE, JSON or a table")


def read_rdf(path: Path, options: ReadOptions) -> Iterable[ReaderOutput]:
    raise WholeGraph(path)


READERS: dict[str, Reader] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_jsonl),
    **dict.fromkeys(table_files.SUFFIXES, read_table),
    ".xml": read_xml,
    **dict.fromkeys((".nbib", ".medline"), medline.read_medline),
    ".pubtator": pubtator.read_pubtator,
    ".txt": read_text,
    **dict.fromkeys(rdf.SUFFIXES, read_rdf),
}
FORMATS = f"kg2text reads {', '.join(READERS)}, also with .gz added"


def read_file(path: Path, options: ReadOptions) -> Iterator[ReaderOutput]:
    """Streams a file. Its first record is read at once, so that this call raises any `NotACorpus`."""
    suffix = format_suffix(path) or ".jsonl"  # A pipe, such as /dev/stdin, has none.
    if suffix not in READERS:
        raise UserError(f"{path}: unknown format {suffix!r}; {FORMATS}")
    items = in_own_layout(READERS[suffix](path, options), str(path), options)
    return chain(list(islice(items, 1)), items)
