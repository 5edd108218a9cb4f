"""The facts in a graph's files: triple tables, other tables through a mapping, and RDF."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from kg2text.errors import UserError
from kg2text.io import rdf, table_files
from kg2text.io.facts import Fact
from kg2text.io.folders import files_in
from kg2text.io.mapped import mapped_facts
from kg2text.io.mapping import Mapping, Rule, load_mapping
from kg2text.io.notes import BadRecords, Note, log_note
from kg2text.io.streams import format_suffix
from kg2text.io.table import Table
from kg2text.io.triple_tables import COLUMNS, plain_triples

SUFFIXES = (*table_files.SUFFIXES, *rdf.SUFFIXES)
# No other table has these sources' columns, so their mappings need not be asked for.
RECOGNISED = ("drugcentral", "mesh")


def read_facts(
    paths: Iterable[str | os.PathLike[str]],
    mappings: Iterable[str | os.PathLike[str]] = (),
    encoding: str | None = None,
    note: Note = log_note,
    *,
    language: str | None = None,
    sheets: Sequence[str] = (),
    bad: BadRecords | None = None,
) -> Iterator[Fact]:
    """Streams the triples, lone entities and labels of files or folders. Repeats are not removed.

    Args:
        mappings: Shipped names or YAML files. A table is read by the first that has a rule for its columns.
        note: Is told which mapping read a file, and what it left out.
        language: Of the RDF labels to prefer; English by default.
        sheets: As for `open_tables`.
        bad: Takes each bad row or line of N-Triples; by default the first is an error.
    """
    bad = bad or BadRecords()
    asked = [load_mapping(source) for source in mappings]
    known = [*asked, *map(load_mapping, RECOGNISED)]
    used: list[Rule] = []
    layouts = [[[column] for column in rule.columns] for mapping in known for rule in mapping.rules]
    files = [file for given in paths for file in _files(Path(given), note)]
    rdf_files = [path for path in files if format_suffix(path) in rdf.FORMATS]
    for path in [path for path in files if path not in rdf_files]:
        with table_files.open_tables(
            path, encoding, needs=COLUMNS, or_needs=layouts, sheets=sheets, note=note
        ) as tables:
            for table in tables:
                mapping = next((mapping for mapping in known if _rules_for(table, path, mapping)), None)
                if mapping is None:
                    yield from plain_triples(table, note, bad)
                    continue
                note(f"{table.name}: read with the mapping {mapping.name}")
                used += (rules := _rules_for(table, path, mapping))
                yield from mapped_facts(table, rules, note, bad)
    for mapping in asked:
        unused = [", ".join(rule.columns) for rule in mapping.rules if rule not in used]
        if len(unused) == len(mapping.rules):
            raise UserError(f"the mapping {mapping.name} fits no file: none has the columns {unused[0]}")
        for columns in unused:
            note(f"the mapping {mapping.name} has a rule that read no file, for the columns {columns}")
    if rdf_files:  # Together, since labels often have a file of their own.
        yield from rdf.rdf_facts(rdf_files, encoding, language or "en", note, bad)


def _files(path: Path, note: Note) -> list[Path]:
    if path.suffix.lower() in (".yaml", ".yml"):
        raise UserError(f"{path}: give a mapping with --mapping, and its tables with --graph")
    if format_suffix(path) in (".json", ".jsonl", ".ndjson", ".jsonld") and not path.is_dir():
        raise UserError(f"{path}: a graph is a table or RDF ({', '.join(SUFFIXES)}), not JSON")
    if not path.is_dir():
        return [path]
    if not (files := files_in(path, SUFFIXES, note)):
        raise UserError(f"{path}: holds no table and no RDF ({', '.join(SUFFIXES)})")
    return files


def _rules_for(table: Table, path: Path, mapping: Mapping) -> list[Rule]:
    rules = [
        rule
        for rule in mapping.rules
        if fnmatch(path.name, rule.file) and all(table.find(name) is not None for name in rule.columns)
    ]
    # A rule that lists entities also fits the tables of triples about them, and would undo their filters.
    return [rule for rule in rules if rule.gives_triples] or rules
