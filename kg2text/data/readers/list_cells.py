"""A list in one cell, as JSON, Python, pandas or NumPy writes it."""

import ast
import json
import re
import warnings
from typing import Any

_TOKEN = re.compile(
    r"""(?P<gap>[\s,]++|array\((?=\[)|dtype=[^()]{1,30}\))
    | (?P<open>[\[({]) | (?P<close>[\])}]) | (?P<colon>:)
    | (?P<text>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')
    | (?P<number>-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?)
    | (?P<nothing>None|null|nan|NaN)
    | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_DEEPEST = 2  # A list of triples.


def as_list(cell: str) -> Any:
    """The list or map that a cell spells, with its numbers as written; None if it is plain text.

    A tuple or a set is a list, in the order in which it is written.

    `ast.literal_eval` would turn 1.10 into 1.1, and NumPy's `['a' 'b']` into `['ab']`.
    """
    if cell in ("[]", "()", "set()"):
        return []
    is_bracketed = cell[:1] + cell[-1:] in ("[]", "{}", "()")
    has_quotes = "'" in cell or '"' in cell
    if not (is_bracketed and has_quotes) and cell != "{}":
        return None
    levels: list[list[Any]] = [[]]  # The items so far of each bracket that is open.
    has_colon = False
    for token in _TOKEN.finditer(cell):
        kind, text = token.lastgroup, token[0]
        if kind == "open" and len(levels) <= _DEEPEST:
            levels.append([])
        elif kind == "close" and len(levels) > 1:
            items = levels.pop()
            if cell[0] == "(" and len(levels) == len(items) == 1 and not cell.endswith(",)"):
                return None  # A quotation in brackets.
            is_map = text == "}" and (has_colon or not items)
            if is_map and (len(items) % 2 or not all(isinstance(key, str) for key in items[::2])):
                return None
            levels[-1].append(dict(zip(items[::2], items[1::2], strict=True)) if is_map else items)
        elif kind == "colon":
            has_colon = True
        elif kind in ("number", "nothing"):
            levels[-1].append(text if kind == "number" else None)
        elif kind == "text" and (string := _string(text)) is not None:
            levels[-1].append(string)
        elif kind != "gap":
            return None
    return levels[0][0] if len(levels) == len(levels[0]) == 1 else None


def _string(literal: str) -> str | None:
    if "\\" not in literal:
        return literal[1:-1]
    try:
        return json.loads(literal, strict=False)
    except ValueError:
        try:
            with warnings.catch_warnings(action="ignore"):  # Python warns of escapes such as \d.
                return ast.literal_eval(literal)
        except (ValueError, SyntaxError):
            return None
