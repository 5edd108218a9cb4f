"""A large graph, kept as numbers so that triples can be looked up by their ends."""

import logging
from array import array
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import Self

import numpy as np
from networkx.utils import UnionFind

from kg2text.errors import UserError
from kg2text.io.statements import Label
from kg2text.linking.name_index import NameIndex
from kg2text.text.names import identities, normalize

logger = logging.getLogger(__name__)

_Triple = tuple[str, str, str]


class GraphIndex:
    """Entities, their names, and distinct triples in the order first given. Make one with `build`.

    Attributes:
        entities: The entities' keys.
        relations: The distinct relations.
        triples: [T, 3] positions in `entities`, `relations` and `entities`.
        name_index: The entities' names and aliases.
        labels: The display text of each key that is not its own name.
    """

    def __init__(
        self,
        entities: list[str],
        relations: list[str],
        triples: np.ndarray,
        name_index: NameIndex,
        labels: dict[str, str],
    ) -> None:
        self.entities, self.relations, self.triples = entities, relations, triples
        self.name_index, self.labels = name_index, labels

    @classmethod
    def build(cls, facts: Iterable[Sequence[str]], labels: Mapping[str, str] | None = None) -> Self:
        """Indexes triples, one-item lone entities and `Label`s, as `read_statements` gives them.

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

        same = _same_names(keys, labels)
        if from_files:
            same += _namesakes(keys, from_files, labels, _representatives(len(keys), same))
        name_index = NameIndex([labels.get(key, key) for key in keys], list(range(len(keys))))
        triples = np.frombuffer(numbers, dtype=np.intc).reshape(-1, 3)
        unmerged = cls(list(keys), list(relations), triples, name_index, labels)
        return unmerged._merged(same, "in case, punctuation or inversion")

    def with_aliases(self, aliases: Iterable[tuple[str, str]]) -> Self:
        """The same graph with more names, from pairs of an alias and an entity's name.

        Either of the two may be the one that the graph has. If it has both, they become one entity.
        """
        # For each normalised alias, the entities that it names, each with the alias as written.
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
                count = f"{len(left_out):,}"
                logger.info("aliases left out for naming %s: %s, such as %r", reason, count, left_out[0])
        for alias in unclear:
            del targets[alias]
        pairs = [pair for entities in targets.values() for pair in entities.items()]
        if not pairs:
            return self

        same = [(self.named(alias)[0], entity) for entity, alias in pairs if len(self.named(alias)) == 1]
        added, names = zip(*pairs, strict=True)
        name_index = NameIndex([*self.name_index.names, *names], [*self.name_index.owners, *added])
        unmerged = type(self)(self.entities, self.relations, self.triples, name_index, self.labels)
        return unmerged._merged(same, "by an alias")

    def label(self, key: str) -> str:
        """The display text of an entity."""
        return self.labels.get(key, key)

    def named(self, name: str) -> list[int]:
        """The positions of the entities with exactly this name."""
        return list(dict.fromkeys(self.name_index.owners[number] for number in self.name_index.exact(name)))

    def between(self, keys: Iterable[str]) -> list[_Triple]:
        """Every triple with both ends among these entities."""
        ends = np.array([self._positions[key] for key in set(keys)], dtype=np.int64)
        order, pairs = self._by_pair
        wanted = (ends[:, None] * len(self.entities) + ends).ravel()
        starts, stops = pairs.searchsorted(wanted), pairs.searchsorted(wanted, "right")
        found = stops > starts
        rows = chain.from_iterable(order[a:b] for a, b in zip(starts[found], stops[found], strict=True))
        return list(self._as_strings(sorted(rows)))

    def neighbourhood(self, key: str, size: int | None = None) -> list[_Triple]:
        """Up to `size` of an entity's triples, in an order that does not depend on the graph's files.

        The relations take turns, starting with those of which the entity is the subject. Within a relation,
        the neighbours with most triples come first, as the best known. Last come the triples that point to
        the entity by a relation that it also has itself, since they are about its peers: for omeprazole,
        (esomeprazole, broader term, omeprazole).
        """
        entity = self._positions[key]
        rows = np.flatnonzero((self.triples[:, 0] == entity) | (self.triples[:, 2] == entity))
        outgoing: dict[str, list[_Triple]] = defaultdict(list)
        incoming: dict[str, list[_Triple]] = defaultdict(list)
        for triple in self._as_strings(rows):
            subject, relation, _ = triple
            (outgoing if subject == key else incoming)[relation].append(triple)

        def rank(triple: _Triple) -> tuple[int, str]:
            neighbour = triple[2] if triple[0] == key else triple[0]
            return -self._degrees[self._positions[neighbour]], neighbour

        def in_turns(groups: Iterable[list[_Triple]]) -> list[_Triple]:
            turns = zip_longest(*(sorted(group, key=rank) for group in groups))
            return [triple for turn in turns for triple in turn if triple]

        own = [outgoing[relation] for relation in sorted(outgoing)]
        own += [incoming[relation] for relation in sorted(incoming) if relation not in outgoing]
        of_peers = [incoming[relation] for relation in sorted(incoming) if relation in outgoing]
        return (in_turns(own) + in_turns(of_peers))[:size]

    def __repr__(self) -> str:
        return f"GraphIndex({len(self.entities)} entities, {len(self.triples)} triples)"

    def _merged(self, same: Iterable[tuple[int, int]], difference: str) -> Self:
        """Replaces the first entity of each pair by the second, and drops repeated triples and loops."""
        kept, renumbered = np.unique(_representatives(len(self.entities), same), return_inverse=True)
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
        name_index = NameIndex(self.name_index.names, renumbered[self.name_index.owners].tolist())
        labels = {key: self.labels[key] for key in entities if key in self.labels}
        return type(self)(entities, self.relations, triples[~loops], name_index, labels)

    def _as_strings(self, rows: Iterable[int]) -> Iterator[_Triple]:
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
        """The triples' rows sorted by both ends, and a number for each such pair of ends.

        A look-up by pair costs no more for a hub than for any other entity.
        """
        pairs = self.triples[:, 0].astype(np.int64) * len(self.entities) + self.triples[:, 2]
        order = pairs.argsort()
        return order, pairs[order]


def _same_names(keys: Mapping[str, int], labels: Container[str]) -> list[tuple[int, int]]:
    """Pairs each entity without a label with the first such entity that has the same name."""
    firsts: dict[str, int] = {}
    pairs = []
    for key, entity in keys.items():
        if key not in labels:
            for identity in identities(key):
                first = firsts.setdefault(identity, entity)
                if first != entity:
                    pairs.append((entity, first))
    return pairs


def _namesakes(
    keys: Mapping[str, int], named: Mapping[str, str], labels: Container[str], representatives: Sequence[int]
) -> list[tuple[int, int]]:
    """Pairs each entity without a label with the one among `named` that has its name, if only one has."""
    holders = defaultdict(set)
    for key, name in named.items():
        for identity in identities(name):
            holders[identity].add(keys[key])
    found: dict[int, set[int]] = defaultdict(set)
    for key, entity in keys.items():
        if key not in labels:
            for identity in identities(key):
                # Two holders are enough to show that the name is ambiguous.
                found[representatives[entity]].update(islice(holders.get(identity, ()), 2))
    return [(plain, min(others)) for plain, others in found.items() if len(others) == 1]


def _representatives(count: int, same: Iterable[tuple[int, int]]) -> list[int]:
    """For each entity, the one that stands for it once these pairs are joined. The second of a pair wins."""
    groups = UnionFind()
    winners: dict[int, int] = {}  # By each group's root, which networkx chooses by size.
    for entity, other in same:
        winner = winners.get(groups[other], other)
        groups.union(entity, other)
        winners[groups[other]] = winner
    representatives = list(range(count))
    for entity in groups:
        representatives[entity] = winners[groups[entity]]
    return representatives
