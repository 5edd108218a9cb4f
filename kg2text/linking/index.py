"""A large graph, kept as numbers so that triples can be looked up by their ends."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Self

import numpy as np

from kg2text.errors import UserError
from kg2text.io.statements import Label
from kg2text.linking.lexicon import Lexicon
from kg2text.text.names import identities, normalize

logger = logging.getLogger(__name__)


class GraphIndex:
    """Entities, their names, and distinct triples in the order first given. Make one with `build`.

    Attributes:
        entities: Keys.
        labels: Display text, for the keys that are not their own name.
        triples: [T, 3] positions in `entities`, `relations` and `entities`.
    """

    def __init__(
        self,
        entities: list[str],
        relations: list[str],
        triples: np.ndarray,
        lexicon: Lexicon,
        labels: dict[str, str],
    ) -> None:
        self.entities, self.relations, self.triples = entities, relations, triples
        self.lexicon, self.labels = lexicon, labels

    @classmethod
    def build(
        cls,
        facts: Iterable[Sequence[str]],
        labels: Mapping[str, str] | None = None,
    ) -> Self:
        """Indexes triples, one-item lone entities and `Label`s, as `kg2text.io.read_statements` gives them.

        Names that differ only in case, punctuation or inversion become one entity, spelt as first met, so
        that the files of different sources join. Keys with a label stay apart, except that a plain name
        joins the key of a `Label` if no other `Label` has that name.
        """
        labels = dict(labels or {})
        from_files: dict[str, str] = {}
        keys: dict[str, int] = {}
        relations: dict[str, int] = {}
        numbers = array("i")
        for fact in facts:
            if isinstance(fact, Label):
                from_files[fact.key] = labels[fact.key] = fact.name
            elif isinstance(fact, str) or len(fact) not in (1, 3):
                raise UserError(f"a triple is three strings (subject, relation, object), not {fact!r}")
            subject = keys.setdefault(fact[0], len(keys))
            if len(fact) == 3:
                relation = relations.setdefault(fact[1], len(relations))
                numbers.extend((subject, relation, keys.setdefault(fact[2], len(keys))))
        if not keys:
            raise UserError("the graph is empty")

        firsts: dict[str, int] = {}
        same = [
            (number, first)
            for number, key in enumerate(keys)
            for identity in (() if key in labels else identities(key))
            if (first := firsts.setdefault(identity, number)) != number
        ]
        if from_files:
            same += _namesakes(keys, from_files, labels, _owners(len(keys), same))
        lexicon = Lexicon([labels.get(key, key) for key in keys], list(range(len(keys))))
        triples = np.frombuffer(numbers, dtype=np.intc).reshape(-1, 3)
        unmerged = cls(list(keys), list(relations), triples, lexicon, labels)
        return unmerged._merged(same, "in case, punctuation or inversion")

    def with_aliases(self, aliases: Iterable[tuple[str, str]]) -> Self:
        """The same graph with more names, from pairs of an alias and an entity's name.

        Either of the two may be the one that the graph has. If it has both, they become one entity.
        """
        targets: dict[str, dict[int, str]] = defaultdict(dict)
        unknown = []
        elsewhere = set()  # MTX is no less ambiguous in a graph that has only one of its two drugs.
        for alias, name in aliases:
            if not self.named(name) and self.named(alias):
                alias, name = name, alias
            if not self.named(name):
                unknown.append(name)
                elsewhere.add(normalize(alias))
            for entity in self.named(name):
                targets[normalize(alias)][entity] = alias
        unclear = [alias for alias, entities in targets.items() if len(entities) > 1 or alias in elsewhere]
        for left_out, reason in ((unknown, "an entity that the graph lacks"), (unclear, "several entities")):
            if left_out:
                logger.info(
                    "aliases left out for naming %s: %s, such as %r",
                    reason,
                    f"{len(left_out):,}",
                    left_out[0],
                )
        for alias in unclear:
            del targets[alias]
        pairs = [pair for entities in targets.values() for pair in entities.items()]
        if not pairs:
            return self

        same = [(others[0], entity) for entity, alias in pairs if len(others := self.named(alias)) == 1]
        added, names = zip(*pairs, strict=True)
        lexicon = Lexicon([*self.lexicon.names, *names], [*self.lexicon.owners, *added])
        unmerged = type(self)(self.entities, self.relations, self.triples, lexicon, self.labels)
        return unmerged._merged(same, "by an alias")

    def label(self, key: str) -> str:
        return self.labels.get(key, key)

    def named(self, name: str) -> list[int]:
        """The positions of the entities with exactly this name."""
        return list(dict.fromkeys(self.lexicon.owners[number] for number in self.lexicon.exact(name)))

    def between(self, keys: Iterable[str]) -> list[tuple[str, str, str]]:
        """Every triple with both ends among these entities."""
        ends = np.array([self._positions[key] for key in set(keys)], dtype=np.int64)
        order, pairs = self._by_pair
        wanted = (ends[:, None] * len(self.entities) + ends).ravel()
        starts, stops = pairs.searchsorted(wanted), pairs.searchsorted(wanted, "right")
        found = stops > starts
        rows = chain.from_iterable(order[a:b] for a, b in zip(starts[found], stops[found], strict=True))
        return list(self._spelt(sorted(rows)))

    def neighbourhood(self, key: str, size: int | None = None) -> list[tuple[str, str, str]]:
        """An entity's triples, up to `size`, whatever the order in which the graph was given.

        The relations take turns, first those of which it is the subject. Within one, the neighbours with most
        triples come first, as the best known. Last come the triples of its peers, in which another entity has
        a relation to it that it has to others, as in (esomeprazole, broader term, omeprazole).
        """
        entity = self._positions[key]
        rows = np.flatnonzero((self.triples[:, 0] == entity) | (self.triples[:, 2] == entity))
        groups = defaultdict(list)
        for triple in self._spelt(rows):
            incoming = triple[0] != key
            other = triple[0] if incoming else triple[2]
            groups[incoming, triple[1]].append((-self._degrees[self._positions[other]], other, triple))
        peers = {group for group in groups if group[0] and (False, group[1]) in groups}
        turns = chain.from_iterable(
            zip_longest(*(sorted(groups[group]) for group in sorted(part)))
            for part in (groups.keys() - peers, peers)
        )
        return list(islice((entry[2] for turn in turns for entry in turn if entry), size))

    def __repr__(self) -> str:
        return f"GraphIndex({len(self.entities)} entities, {len(self.triples)} triples)"

    def _merged(self, same: Iterable[tuple[int, int]], difference: str) -> Self:
        """Puts the second entity of each pair in place of the first, and keeps each triple once."""
        kept, renumbered = np.unique(_owners(len(self.entities), same), return_inverse=True)
        if merged := len(self.entities) - len(kept):
            logger.info("entities joined to another that differs only %s: %s", difference, f"{merged:,}")
        triples = self.triples.copy()
        triples[:, ::2] = renumbered[triples[:, ::2]]
        order = np.lexsort(triples.T)
        repeats = order[1:][(triples[order[1:]] == triples[order[:-1]]).all(axis=1)]
        triples = np.delete(triples, repeats, axis=0)
        loops = triples[:, 0] == triples[:, 2]
        for count, kind in (
            (len(repeats), "repeated triples"),
            (loops.sum(), "triples of an entity with itself"),
        ):
            if count:
                logger.info("%s left out: %s", kind, f"{count:,}")
        entities = [self.entities[number] for number in kept]
        lexicon = Lexicon(self.lexicon.names, renumbered[self.lexicon.owners].tolist())
        labels = {key: self.labels[key] for key in entities if key in self.labels}
        return type(self)(entities, self.relations, triples[~loops], lexicon, labels)

    def _spelt(self, rows: Iterable[int]) -> Iterator[tuple[str, str, str]]:
        for subject, relation, object_ in self.triples[list(rows)].tolist():
            yield self.entities[subject], self.relations[relation], self.entities[object_]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.entities)}

    @cached_property
    def _degrees(self) -> np.ndarray:
        return np.bincount(self.triples[:, ::2].ravel(), minlength=len(self.entities))

    @cached_property
    def _by_pair(self) -> tuple[np.ndarray, np.ndarray]:
        """Sorted by both ends, so that a look-up costs no more for a hub than for any other entity."""
        pairs = self.triples[:, 0].astype(np.int64) * len(self.entities) + self.triples[:, 2]
        order = pairs.argsort()
        return order, pairs[order]


def _namesakes(
    keys: Mapping[str, int], named: Mapping[str, str], labels: Container[str], owners: Sequence[int]
) -> list[tuple[int, int]]:
    """Pairs of a plain entity and the only one among `named` that has its name."""
    holders = defaultdict(set)
    for key, name in named.items():
        for identity in identities(name):
            holders[identity].add(keys[key])
    found: dict[int, set[int]] = defaultdict(set)
    for key, number in keys.items():
        for identity in () if key in labels else identities(key):
            found[owners[number]].update(islice(holders.get(identity, ()), 2))
    return [(plain, min(others)) for plain, others in found.items() if len(others) == 1]


def _owners(count: int, same: Iterable[tuple[int, int]]) -> list[int]:
    """Union-find, in which the second of a pair stands for both."""
    parents = list(range(count))

    def root(entity: int) -> int:
        while parents[entity] != entity:
            entity = parents[entity]
        return entity

    for entity, owner in same:
        parents[root(entity)] = root(owner)
    return [root(entity) for entity in range(count)]
