"""Choosing the entity that a keyword names, or none."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from kg2text.errors import UserError
from kg2text.linking.guards import keeps_acronyms, may_link
from kg2text.linking.index import GraphIndex
from kg2text.linking.matchers import Matcher, StringMatcher, WordMoverMatcher
from kg2text.text.names import is_unspaced, normalize, spellings

FUZZY_RELATION = "fuzzy matching"
MATCHERS = ("auto", "exact", "variants", "rapidfuzz", "wmd")
# What `auto` means, by whether the script is written without spaces. In benchmarks/linking.py the matchers
# tie on both kinds under the guards, and without the guards rapidfuzz makes fewer wrong links on both.
DEFAULTS = {False: "rapidfuzz", True: "rapidfuzz"}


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


class Linker:
    """Tries the exact name, then its variants, then similar names. Entities that tie give no link.

    Args:
        matcher: `exact` and `variants` stop after that step; `auto` chooses by the keyword's script.
        threshold: A similar name must score above it; by default the matcher's own.
        guards: Without them, variants are not tried and the matcher's score alone decides, as in MedWriter.
        texts: What `wmd` trains its character embeddings on.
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
        self.index, self.matcher, self.threshold, self.guards = index, matcher, threshold, guards
        self._texts = texts
        self._matchers: dict[str, Matcher] = {}
        self._links: dict[str, Link | None] = {}

    def link(self, keyword: str) -> Link | None:
        if keyword not in self._links:
            self._links[keyword] = self._find(keyword)
        return self._links[keyword]

    def suggest(self, keyword: str, count: int = 5) -> list[str]:
        """The keys of the entities that look most like a keyword, for a person to choose from."""
        lexicon, spelling = self.index.lexicon, spellings(keyword)[0].lower()
        scores = {
            name: SequenceMatcher(None, spelling, lexicon.spellings[name][0].lower()).ratio()
            for name in lexicon.candidates(spelling)
        }
        close = [name for name in scores if scores[name] >= 0.6 or spelling in lexicon.spellings[name][0]]
        return self._entities(sorted(close, key=lambda name: -scores[name]))[:count]

    def _find(self, keyword: str) -> Link | None:
        lexicon = self.index.lexicon
        if names := lexicon.exact(keyword):
            link = self._only(keyword, names, "exact")
            if link and normalize(self.index.label(link.entity)) != normalize(keyword):
                return link._replace(method="alias")
            return link
        if self.matcher == "exact":
            return None
        spelt = spellings(keyword)
        variants = lexicon.variants(spelt) if self.guards else []
        if names := [name for name in variants if keeps_acronyms(keyword, lexicon.names[name])]:
            return self._only(keyword, names, "variant")
        return None if self.matcher == "variants" else self._most_similar(keyword, spelt)

    def _most_similar(self, keyword: str, spelt: list[str]) -> Link | None:
        lexicon = self.index.lexicon
        method = DEFAULTS[is_unspaced(keyword)] if self.matcher == "auto" else self.matcher
        if method not in self._matchers:
            self._matchers[method] = WordMoverMatcher(self._texts) if method == "wmd" else StringMatcher()
        matcher = self._matchers[method]
        # The guards go first: they cost less than a score, and the best score is often one that they forbid.
        scores = [
            (round(matcher(ours, theirs), 4), name)
            for name in lexicon.candidates(spelt[0])
            for ours in spelt
            for theirs in lexicon.spellings[name]
            if not self.guards
            or (may_link(ours, theirs, lexicon.vocabulary) and keeps_acronyms(keyword, lexicon.names[name]))
        ]
        best = max((score for score, _ in scores), default=0.0)
        if best <= (matcher.threshold if self.threshold is None else self.threshold):
            return None
        return self._only(keyword, [name for score, name in scores if score == best], method, best)

    def _only(self, keyword: str, names: Iterable[int], method: str, score: float = 1.0) -> Link | None:
        entities = self._entities(names)
        return Link(keyword, entities[0], score, method) if len(entities) == 1 else None

    def _entities(self, names: Iterable[int]) -> list[str]:
        return list(dict.fromkeys(self.index.entities[self.index.lexicon.owners[name]] for name in names))
