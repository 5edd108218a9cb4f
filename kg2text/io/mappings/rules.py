"""A YAML mapping: rules that say how the rows of a table become triples."""

import os
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from kg2text.errors import UserError
from kg2text.io.limits import too_deep

SHIPPED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}

NonEmptyText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
TextList = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Rule(BaseModel):
    """One kind of triple. It applies to every table that has the columns that it names.

    Attributes:
        subject: The column that holds the subjects.
        object: The column that holds the objects. With neither this nor `tree`, a rule only lists entities.
        tree: In place of `object`, a column of dotted codes: the object is the subject of the parent code.
        relation: The relation of every row.
        relation_column: In place of `relation`, the column that holds each row's relation.
        wording: New words for values of the relation column.
        inverse: Maps a relation to the one that says the same from the other end, and is kept in its place.
        drop: Relations to leave out.
        keep, skip: Patterns per column, such as `C*`. A row must match all of `keep` and none of `skip`.
        trim: Characters to strip from both ends of names.
        file: A pattern for the file's name, for tables that their columns do not tell apart.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    subject: NonEmptyText
    object: NonEmptyText | None = None
    tree: NonEmptyText | None = None
    relation: NonEmptyText | None = None
    relation_column: NonEmptyText | None = None
    wording: dict[str, NonEmptyText] = {}
    inverse: dict[str, NonEmptyText] = {}
    drop: TextList = []
    keep: dict[str, TextList] = {}
    skip: dict[str, TextList] = {}
    trim: str = ""
    file: str = "*"

    @property
    def columns(self) -> list[str]:
        named = (self.subject, self.relation_column, self.object, self.tree, *self.keep, *self.skip)
        return [column for column in dict.fromkeys(named) if column]

    @property
    def gives_triples(self) -> bool:
        return bool(self.object or self.tree)

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.object and self.tree:
            raise ValueError("give 'object' or 'tree', not both")
        if self.gives_triples and bool(self.relation) == bool(self.relation_column):
            raise ValueError("give either 'relation' (its words) or 'relation_column'")
        if not self.gives_triples and (self.relation or self.relation_column):
            raise ValueError("a relation needs an 'object' column")
        if not self.relation_column and (self.wording or self.inverse or self.drop):
            raise ValueError("'wording', 'inverse' and 'drop' need a 'relation_column'")
        return self


class TableMapping(NamedTuple):
    """The rules of one YAML file, and the name by which the user gave it."""

    name: str
    rules: list[Rule]


def load_mapping(source: str | os.PathLike[str]) -> TableMapping:
    """Loads a shipped mapping by its name, or a YAML file that holds a list of rules."""
    name = os.fspath(source)
    path = SHIPPED.get(name.lower(), Path(name))
    if not path.is_file():
        raise UserError(f"the mapping {name!r} is neither a file nor one of {', '.join(SHIPPED)}")
    try:
        with path.open("rb") as file:
            # The base loader leaves every value as text: `no` and `007` are cells, not False and 7.
            content = yaml.load(file, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise UserError(f"{name}: not valid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise too_deep(name) from None
    rules = [content] if isinstance(content, dict) else content
    if not (isinstance(rules, list) and rules):
        raise UserError(f"{name}: expected a list of rules, each with 'subject', 'relation' and 'object'")
    return TableMapping(
        name, [_rule(fields, f"{name}, rule {number}") for number, fields in enumerate(rules, 1)]
    )


def _rule(fields: Any, place: str) -> Rule:
    try:
        return Rule.model_validate(fields)
    except ValidationError as error:
        problems = error.errors()
        if unknown := [problem["loc"][0] for problem in problems if problem["type"] == "extra_forbidden"]:
            keys = ", ".join(Rule.model_fields)
            raise UserError(f"{place}: unknown key {unknown[0]!r}; the keys are {keys}") from None
        key = f", key {problems[0]['loc'][0]!r}" if problems[0]["loc"] else ""
        raise UserError(f"{place}{key}: {problems[0]['msg'].removeprefix('Value error, ')}") from None
