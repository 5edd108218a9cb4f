"""Applying the rules of a mapping to the rows of a table."""

import fnmatch
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from kg2text.io.bad_records import BadRecords
from kg2text.io.mappings.rules import Rule
from kg2text.io.statements import Statement
from kg2text.io.table import Row, Table

logger = logging.getLogger(__name__)


def mapped_statements(table: Table, rules: Sequence[Rule], bad: BadRecords) -> Iterator[Statement]:
    """Yields what each rule makes of each row, and logs how many rows gave nothing, and why."""
    counts: Counter[str] = Counter()
    readers = [_RuleReader(table, rule, counts, bad) for rule in rules]
    for row in table.good_rows(bad):
        for reader in readers:
            if statement := reader.read(row):
                yield statement
    for reader in readers:
        yield from reader.parents()
    for reason, count in counts.items():
        logger.info("%s: %s: %s", table.name, reason, f"{count:,}")


class _RuleReader:
    """Applies one rule to one table."""

    def __init__(self, table: Table, rule: Rule, counts: Counter[str], bad: BadRecords) -> None:
        self.table, self.rule, self.counts, self.bad = table, rule, counts, bad
        self.columns = {name: table.require(name) for name in rule.columns}
        self.filters = [
            (self.columns[name], _any_of(patterns), wanted)
            for wanted, columns in ((True, rule.keep), (False, rule.skip))
            for name, patterns in columns.items()
        ]
        self.wording = {value.casefold(): words for value, words in rule.wording.items()}
        self.inverse = {value.casefold(): kept for value, kept in rule.inverse.items()}
        self.dropped = {value.casefold() for value in rule.drop}
        self.nodes: dict[str, tuple[str, str]] = {}  # By tree code: the name, and its relation to its parent.

    def read(self, row: Row) -> Statement | None:
        rule, cells = self.rule, row.cells
        subject = self._name(cells, rule.subject)
        relation = cells[self.columns[rule.relation_column]] if rule.relation_column else rule.relation or ""
        other = self._name(cells, rule.object or rule.tree or rule.subject)
        passes = all(bool(pattern.match(cells[column])) == wanted for column, pattern, wanted in self.filters)
        if relation.casefold() in self.dropped or not passes:
            self.counts["rows that the mapping filters out"] += 1
        elif not (subject and other and (relation or not rule.gives_triples)):
            self.counts["rows skipped for an empty cell"] += 1
        elif rule.object:
            return self._triple(subject, relation, other)
        elif not rule.tree:
            return (subject,)
        elif self.nodes.setdefault(other, (subject, relation))[0] != subject:
            self.bad.add(f"{self.table.place(row.line)}: the code {other!r} has two names")
        return None

    def parents(self) -> Iterator[Statement]:
        """Joins each node of a tree to its parent, which is known only once every row has been read."""
        for code, (name, relation) in self.nodes.items():
            parent = code.rpartition(".")[0]
            if parent in self.nodes:
                yield self._triple(name, relation, self.nodes[parent][0])
                continue
            if parent:
                self.counts["codes whose parent is missing or filtered out"] += 1
            yield (name,)

    def _name(self, cells: list[str], column: str) -> str:
        return cells[self.columns[column]].strip(self.rule.trim).strip()

    def _triple(self, subject: str, relation: str, object_: str) -> Statement:
        # Turning a row round, and not dropping it, keeps a fact that the table gives from one end only.
        kept = self.inverse.get(relation.casefold())
        if kept and (kept.casefold() != relation.casefold() or object_ < subject):
            self.counts["inverse rows turned round"] += 1
            subject, relation, object_ = object_, kept, subject
        return subject, self.wording.get(relation.casefold(), relation), object_


def _any_of(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)", re.IGNORECASE)
