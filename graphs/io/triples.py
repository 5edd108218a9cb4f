"""The facts in a graph's files: triple tables, and other tables through a mapping."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from graphs.io.errors import InputError
from graphs.io.mapped import Fact, mapped_facts
from graphs.io.mapping import Mapping, Rule, load_mapping
from graphs.io.table import Note, Table, column_key, log_note, open_table

SUBJECT = ("subject", "head", "head entity", "source", "from", "entity1", "s", "h", "头实体", "实体1", "主语")
RELATION = (
    "predicate",
    "relation",
    "relationship",
    "relation type",
    "property",
    "rel",
    "p",
    "r",
    "关系",
    "谓语",
)
OBJECT = ("object", "tail", "tail entity", "target", "to", "entity2", "o", "t", "尾实体", "实体2", "宾语")
SUFFIXES = (".csv", ".tsv", ".tab", ".csv.gz", ".tsv.gz", ".tab.gz")
# No other table has these sources' columns, so their mappings need not be asked for.
RECOGNISED = ("drugcentral", "mesh")


def read_facts(
    paths: Iterable[str | os.PathLike[str]],
    mappings: Iterable[str | os.PathLike[str]] = (),
    encoding: str | None = None,
    note: Note = log_note,
) -> Iterator[Fact]:
    """Streams the triples and lone entities of tables, or of folders of them. Repeats are not removed.

    Args:
        mappings: Shipped names or YAML files. A table is read by the first that has a rule for its columns.
        note: Is told which mapping read a file, and what it left out.
    """
    asked = [load_mapping(source) for source in mappings]
    known = [*asked, *map(load_mapping, RECOGNISED)]
    used: list[Rule] = []
    needs = [SUBJECT, RELATION, OBJECT]
    layouts = [[[column] for column in rule.columns] for mapping in known for rule in mapping.rules]
    for path in [file for given in paths for file in _files(Path(given), note)]:
        with open_table(path, encoding, needs=needs, or_needs=layouts, note=note) as table:
            mapping = next((mapping for mapping in known if _rules_for(table, mapping)), None)
            if mapping is None:
                yield from _plain_triples(table, note)
                continue
            note(f"{path}: read with the mapping {mapping.name}")
            used += (rules := _rules_for(table, mapping))
            yield from mapped_facts(table, rules, note)
    for mapping in asked:
        unused = [", ".join(rule.columns) for rule in mapping.rules if rule not in used]
        if len(unused) == len(mapping.rules):
            raise InputError(f"the mapping {mapping.name} fits no file: none has the columns {unused[0]}")
        for columns in unused:
            note(f"the mapping {mapping.name} has a rule that read no file, for the columns {columns}")


def _files(path: Path, note: Note) -> list[Path]:
    if path.suffix.lower() in (".yaml", ".yml"):
        raise InputError(f"{path}: give a mapping with --mapping, and its tables with --graph")
    if not path.is_dir():
        return [path]
    visible = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not (tables := [file for file in visible if file.name.lower().endswith(SUFFIXES)]):
        raise InputError(f"{path}: holds no table ({', '.join(SUFFIXES)})")
    if others := [file.name for file in visible if file not in tables]:
        note(f"{path}: files of other formats skipped: {len(others)}, such as {others[0]}")
    return tables


def _rules_for(table: Table, mapping: Mapping) -> list[Rule]:
    rules = [
        rule
        for rule in mapping.rules
        if fnmatch(table.path.name, rule.file) and all(table.find(name) is not None for name in rule.columns)
    ]
    # A rule that lists entities also fits the tables of triples about them, and would undo their filters.
    return [rule for rule in rules if rule.gives_triples] or rules


def _plain_triples(table: Table, note: Note) -> Iterator[Fact]:
    rows = iter(table)
    if table.header:
        columns: Sequence[int] = [table.require(*names) for names in (SUBJECT, RELATION, OBJECT)]
    elif table.width == 3 and _is_in_order(table.first):
        columns = range(3)
        if _is_one_of(table.first[1], RELATION):  # As in: drug, relation, disease.
            next(rows)
        else:
            note(f"{table.path}: no header, so read as subject, relation, object; {table.describe()}")
    else:
        raise InputError(
            f"{table.path}: expected the columns subject, relation and object, or a --mapping that names its "
            f"own; {table.describe()}"
        )
    first, second, third = columns
    for line, cells in rows:
        triple = cells[first], cells[second], cells[third]
        if not all(triple):
            part = ("subject", "relation", "object")[triple.index("")]
            raise InputError(f"{table.place(line)}: the {part} is empty")
        yield triple


def _is_in_order(cells: Sequence[str]) -> bool:
    """Whether nothing in a first row of three suggests the header of some other layout."""
    return not (
        _is_one_of(cells[0], RELATION)
        or _is_one_of(cells[2].rpartition("_")[2], (*RELATION, "type", "label"))  # As in display_relation.
        or _is_one_of(cells[2], RELATION)
        or any(_is_one_of(cell, ("id", "keywords", "abstract", "关键词")) for cell in cells[:2])
        or (_is_one_of(cells[0], SUBJECT) and _is_one_of(cells[1], OBJECT))
    )


def _is_one_of(cell: str, names: Sequence[str]) -> bool:
    # One letter is as likely a name: vitamin, has symbol, P.
    return len(cell) > 1 and column_key(cell) in map(column_key, names)
