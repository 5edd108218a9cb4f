"""Dividing a corpus into training, validation and test parts that share no document."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from networkx.utils import UnionFind

from kg2text.data.example import Example
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.errors import UserError

logger = logging.getLogger(__name__)

UNITS = ("topic", "document", "group")


class Split(NamedTuple):
    train: list[Example]
    valid: list[Example]
    test: list[Example]


def split_examples(
    source: CorpusSource, valid: float = 0.1, test: float = 0.1, seed: int = 0, by: str = "topic"
) -> Split:
    """Splits a corpus at random. The choice depends on the seed and the content, not on order or ids.

    Args:
        source: A corpus, as for `read_examples`.
        valid: The size of the validation part: a share if below 1, and else a number of examples.
        test: The size of the test part, given in the same way. A size of 0 leaves a part empty.
        by: What is kept within one part. With `document`, the examples that share a text or have the same
            input. `topic` adds those with the same keywords, such as the passages on one disease in CMeIE.
            `group` adds those of one group instead.

    Returns:
        The three parts, each in the order of the source. Sizes are as near as whole units allow.
    """
    if by not in UNITS:
        raise UserError(f"--by is one of {', '.join(UNITS)}, not {by!r}")
    for name, size in (("valid", valid), ("test", test)):
        if not (0 <= size < 1 or (size >= 1 and float(size).is_integer())):
            raise UserError(f"--{name} is a share below 1 or a whole number of examples, not {size:g}")
    examples = read_examples(source)
    # The test part comes first, so that it stays the same when only the validation part is resized.
    wanted = {"test": _count(test, len(examples)), "valid": _count(valid, len(examples))}
    if sum(wanted.values()) >= len(examples):
        raise UserError(
            f"holding out {sum(wanted.values()):,} of {len(examples):,} examples leaves none to train on"
        )
    if by == "group" and (ungrouped := next((e for e in examples if e.group is None), None)):
        raise UserError(f"--by group: the example {ungrouped.id} has no group")

    units = _shuffled_units(examples, seed, by)
    if len(units) <= sum(count > 0 for count in wanted.values()):
        advice = "" if by == "document" else "; --by document keeps less together"
        raise UserError(f"too few distinct {by}s to give each part one: {len(units)}{advice}")
    parts = {}
    for name, count in wanted.items():
        # One unit is left for training, and one for validation if that is still to be taken.
        spare = len(units) - (2 if name == "test" and wanted["valid"] else 1)
        parts[name], units = _take(units, count, spare)
        if abs(len(parts[name]) - count) > max(count / 4, 1):
            logger.warning(
                "%s has %d examples, not %d, to keep each %s whole", name, len(parts[name]), count, by
            )
    parts["train"] = [index for unit in units for index in unit]
    return Split(**{name: [examples[index] for index in sorted(part)] for name, part in parts.items()})


def _count(size: float, total: int) -> int:
    return max(1, round(size * total)) if 0 < size < 1 else int(size)


def _shuffled_units(examples: Sequence[Example], seed: int, by: str) -> list[list[int]]:
    """Returns the units in random order. A unit is the positions of examples joined by shared marks."""
    sets = UnionFind(range(len(examples)))
    holders: dict[bytes, int] = {}
    ranks = []
    for index, example in enumerate(examples):
        # Digests keep no second copy of the texts, and with the seed in them they are also the shuffle.
        marks = [hashlib.sha256(ascii((seed, mark)).encode()).digest() for mark in _marks(example, by)]
        ranks.append(marks[0])
        for mark in marks:
            sets.union(holders.setdefault(mark, index), index)
    # The largest rank of a unit would put large units last, so it is hashed once more.
    return sorted(
        map(list, sets.to_sets()), key=lambda unit: hashlib.sha256(max(ranks[i] for i in unit)).digest()
    )


def _marks(example: Example, by: str) -> Iterator[tuple[object, ...]]:
    """Yields what no example in another part may share. The first mark also sets the place in the shuffle."""
    keywords = sorted(set(map(_plain, example.keywords)))
    triples = sorted(
        {(_plain(example.label(s)), _plain(p), _plain(example.label(o))) for s, p, o in example.triples}
    )
    for text in example.text:
        yield "text", _plain(text)
    yield "input", keywords, triples, sorted(set(map(_plain, example.names)))
    if by == "topic" and keywords:
        yield "topic", keywords
    if by == "group":
        yield "group", example.group


def _plain(text: str) -> str:
    """Two copies of a document often differ in case, spacing or the width of their characters."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _take(units: list[list[int]], count: int, most_units: int) -> tuple[list[int], list[list[int]]]:
    """Takes about `count` examples in whole units from the front, and returns them and the other units."""
    taken: list[int] = []
    left = []
    for unit in units:
        if most_units and len(taken) + len(unit) <= count:
            taken += unit
            most_units -= 1
        else:
            left.append(unit)
    # No other unit fits. The smallest may still bring the size nearer, and a part is never left empty.
    smallest = min(left, key=len)
    if count and most_units and (not taken or len(smallest) < 2 * (count - len(taken))):
        taken += smallest
        left.remove(smallest)
    return taken, left
