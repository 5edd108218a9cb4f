"""Reading the files of a graph: triple tables, other tables through a mapping, and RDF."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from kg2text.errors import UserError
from kg2text.io import rdf, table_files
from kg2text.io.bad_records import BadRecords
from kg2text.io.column_names import TRIPLE_COLUMNS
from kg2text.io.folders import files_in
from kg2text.io.mappings.applying import mapped_statements
from kg2text.io.mappings.rules import Rule, TableMapping, load_mapping
from kg2text.io.statements import Statement
from kg2text.io.streams import format_suffix
from kg2text.io.table import Table
from kg2text.io.triple_tables import plain_triples

logger = logging.getLogger(__name__)

SUFFIXES = (*table_files.SUFFIXES, *rdf.SUFFIXES)
# No other table has these sources' columns, so their mappings need not be asked for.
RECOGNISED = ("drugcentral", "mesh")


def read_statements(
    paths: Iterable[str | os.PathLike[str]],
    mappings: Iterable[str | os.PathLike[str]] = (),
    encoding: str | None = None,
    *,
    language: str | None = None,
    sheets: Sequence[str] = (),
    bad: BadRecords | None = None,
) -> Iterator[Statement]:
    """Streams the triples, lone entities and labels of files or folders. Repeats are not removed.

    Args:
        mappings: Shipped names or YAML files. A table is read by the first that has a rule for its columns.
        language: The language of the RDF labels to prefer; English by default.
        sheets: The sheets of a workbook to read. By default the visible ones with a header.
        bad: Takes each bad row or line of N-Triples; by default the first is an error.
    """
    bad = bad or BadRecords()
    asked = [load_mapping(source) for source in mappings]
    known = [*asked, *map(load_mapping, RECOGNISED)]
    used: list[Rule] = []
    layouts = [[[column] for column in rule.columns] for mapping in known for rule in mapping.rules]
    files = [file for given in paths for file in _files(Path(given))]
    rdf_files = [path for path in files if format_suffix(path) in rdf.FORMATS]
    for path in [path for path in files if path not in rdf_files]:
        with table_files.open_tables(
            path, encoding, needs=TRIPLE_COLUMNS, or_needs=layouts, sheets=sheets
        ) as tables:
            for table in tables:
                mapping = next((mapping for mapping in known if _rules_for(table, path, mapping)), None)
                if mapping is None:
                    yield from plain_triples(table, bad)
                    continue
                logger.info("%s: read with the mapping %s", table.name, mapping.name)
                rules = _rules_for(table, path, mapping)
                used += rules
                yield from mapped_statements(table, rules, bad)
    for mapping in asked:
        unused = [", ".join(rule.columns) for rule in mapping.rules if rule not in used]
        if len(unused) == len(mapping.rules):
            raise UserError(f"the mapping {mapping.name} fits no file: none has the columns {unused[0]}")
        for columns in unused:
            logger.info(
                "the mapping %s has a rule that read no file, for the columns %s", mapping.name, columns
            )
    if rdf_files:  # Together, since labels often have a file of their own.
        yield from rdf.rdf_statements(rdf_files, encoding, language or "en", bad)


def _files(path: Path) -> list[Path]:
    if path.suffix.lower() in (".yaml", ".yml"):
        raise UserError(f"{path}: give a mapping with --mapping, and its tables with --graph")
    if format_suffix(path) in (".json", ".jsonl", ".ndjson", ".jsonld") and not path.is_dir():
        raise UserError(f"{path}: a graph is a table or RDF ({', '.join(SUFFIXES)}), not JSON")
    if not path.is_dir():
        return [path]
    if not (files := files_in(path, SUFFIXES)):
        raise UserError(f"{path}: holds no table and no RDF ({', '.join(SUFFIXES)})")
    return files


def _rules_for(table: Table, path: Path, mapping: TableMapping) -> list[Rule]:
    rules = [
        rule
        for rule in mapping.rules
        if fnmatch(path.name, rule.file) and all(table.find(name) is not None for name in rule.columns)
    ]
    # A rule that lists entities also fits the tables of triples about them, and would undo their filters.
    return [rule for rule in rules if rule.gives_triples] or rules
