"""Choosing the entity that a keyword names, or none."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product
from typing import NamedTuple

from kg2text.data.example import KeywordLink
from kg2text.errors import UserError
from kg2text.linking.guards import keeps_acronyms, may_link
from kg2text.linking.index import GraphIndex
from kg2text.linking.matchers import Matcher, StringMatcher, WordMoverMatcher
from kg2text.text.names import normalize, spellings

MATCHERS = ("auto", "exact", "variants", "rapidfuzz", "wmd")
# How alike a name must look to be suggested for a keyword that did not link.
SUGGESTION_SIMILARITY = 0.6


class Link(NamedTuple):
    """A keyword and its entity's key.

    Attributes:
        score: The matcher's similarity, or 1 where no matcher was needed.
        method: `exact`, `alias`, `variant`, or the matcher's name.
    """

    keyword: str
    entity: str
    score: float
    method: str

    def to_record(self) -> KeywordLink:
        """The link as an example stores it."""
        return KeywordLink(**self._asdict())


class Linker:
    """Tries the exact name, then its variants, then similar names. Entities that tie give no link.

    Args:
        matcher: How to score similar names: `rapidfuzz` or `wmd`. `auto` means `rapidfuzz`, which needs no
            training and does no worse in benchmarks/linking.py. `exact` and `variants` stop after that step.
        threshold: The score that a similar name must exceed. By default it is the matcher's own.
        guards: Without the guards, variants are not tried and the score alone decides, as in MedWriter.
        texts: The texts on which `wmd` trains its character embeddings.
    """

    def __init__(
        self,
        index: GraphIndex,
        matcher: str = "auto",
        threshold: float | None = None,
        guards: bool = True,
        texts: Sequence[str] = (),
    ) -> None:
        if matcher not in MATCHERS:
            raise UserError(f"unknown matcher {matcher!r}; choose one of {', '.join(MATCHERS)}")
        if threshold is not None and not 0 <= threshold <= 1:
            raise UserError(f"the threshold is a similarity from 0 to 1, not {threshold}")
        if matcher in ("exact", "variants") and (threshold is not None or not guards):
            raise UserError(f"the matcher {matcher!r} scores nothing, so it has no threshold and no guards")
        self.index, self.threshold, self.guards = index, threshold, guards
        self.matcher = "rapidfuzz" if matcher == "auto" else matcher
        self._texts = texts
        self._links: dict[str, Link | None] = {}

    def link(self, keyword: str) -> Link | None:
        """The link of a keyword, or None if no entity fits or several tie."""
        if keyword not in self._links:
            self._links[keyword] = self._find(keyword)
        return self._links[keyword]

    def suggest(self, keyword: str, count: int = 5) -> list[str]:
        """The keys of the entities that look most like a keyword, for a person to choose from."""
        name_index, spelling = self.index.name_index, spellings(keyword)[0].lower()
        scores = {}
        for name in name_index.candidates(spelling):
            candidate = name_index.spellings[name][0]
            score = SequenceMatcher(None, spelling, candidate.lower()).ratio()
            if score >= SUGGESTION_SIMILARITY or spelling in candidate:
                scores[name] = score
        return self._entities(sorted(scores, key=lambda name: -scores[name]))[:count]

    @cached_property
    def _similarity(self) -> Matcher:
        """Made on first use, so that keywords which need no matcher need none of its libraries."""
        return WordMoverMatcher(self._texts) if self.matcher == "wmd" else StringMatcher()

    def _find(self, keyword: str) -> Link | None:
        name_index = self.index.name_index
        if names := name_index.exact(keyword):
            link = self._unless_tied(keyword, names, "exact")
            if link and normalize(self.index.label(link.entity)) != normalize(keyword):
                return link._replace(method="alias")
            return link
        if self.matcher == "exact":
            return None
        spelt = spellings(keyword)
        variants = name_index.variants(spelt) if self.guards else []
        if names := [name for name in variants if keeps_acronyms(keyword, name_index.names[name])]:
            return self._unless_tied(keyword, names, "variant")
        return None if self.matcher == "variants" else self._most_similar(keyword, spelt)

    def _most_similar(self, keyword: str, spelt: list[str]) -> Link | None:
        name_index = self.index.name_index
        scores = []
        for name in name_index.candidates(spelt[0]):
            for ours, theirs in product(spelt, name_index.spellings[name]):
                # The guards go first: they cost less than a score, and often forbid the best-scoring name.
                if not self.guards or (
                    may_link(ours, theirs, name_index.vocabulary)
                    and keeps_acronyms(keyword, name_index.names[name])
                ):
                    scores.append((round(self._similarity(ours, theirs), 4), name))
        best = max((score for score, _ in scores), default=0.0)
        default_threshold = self._similarity.threshold
        if best <= (default_threshold if self.threshold is None else self.threshold):
            return None
        return self._unless_tied(
            keyword, [name for score, name in scores if score == best], self.matcher, best
        )

    def _unless_tied(
        self, keyword: str, names: Iterable[int], method: str, score: float = 1.0
    ) -> Link | None:
        entities = self._entities(names)
        return Link(keyword, entities[0], score, method) if len(entities) == 1 else None

    def _entities(self, names: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(self.index.entities[self.index.name_index.owners[name]] for name in names))
