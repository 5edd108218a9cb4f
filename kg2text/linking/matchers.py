"""Similarities between two spellings, from 0 to 1. Each imports its library when it is first used."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from kg2text.errors import import_extra
from kg2text.text.names import normalize


class Matcher(Protocol):
    """Scores how similar a keyword is to a name. By default a link must score above `threshold`."""

    threshold: float

    def __call__(self, keyword: str, name: str) -> float: ...


class StringMatcher:
    """The share of their characters that two names have in common, in order (RapidFuzz's `ratio`)."""

    threshold = 0.75

    def __init__(self) -> None:
        import_extra("rapidfuzz", "linking")
        from rapidfuzz.distance import Indel

        self._similarity = Indel.normalized_similarity

    def __call__(self, keyword: str, name: str) -> float:
        return self._similarity(_characters(keyword), _characters(name))


class WordMoverMatcher:
    """1 / (1 + Word Mover's Distance) between two bags of characters, as in MedWriter.

    The distance is from "From Word Embeddings To Document Distances" (Kusner et al., 2015).

    Args:
        texts: The texts on which the characters' embeddings are trained. A large corpus is sampled evenly.
    """

    threshold = 0.7
    CHANNELS = 64
    MOST_CHARACTERS = 2_000_000

    def __init__(self, texts: Sequence[str]) -> None:
        import_extra("ot", "linking")
        from ot import emd2

        self._texts, self._transport = texts, emd2
        self._vectors: dict[str, np.ndarray] = {}

    @cached_property
    def embeddings(self) -> Any:
        """The characters' vectors, as gensim's `KeyedVectors`. One worker makes them repeatable."""
        import_extra("gensim", "linking")
        from gensim.models import KeyedVectors, Word2Vec

        step = math.ceil(sum(map(len, self._texts)) / self.MOST_CHARACTERS) or 1
        sentences = [_characters(normalize(text)) for text in self._texts[::step]]
        if not any(sentences):
            return KeyedVectors(self.CHANNELS)
        # Without `sample=0`, gensim would discard most letters of an alphabet as too frequent.
        return Word2Vec(sentences, vector_size=self.CHANNELS, min_count=1, sample=0, epochs=3, workers=1).wv

    def __call__(self, keyword: str, name: str) -> float:
        # gensim's own `wmdistance` drops unseen characters, so that a rare drug would equal its suffix.
        keyword_weights, keyword_vectors = self._bag(keyword)
        name_weights, name_vectors = self._bag(name)
        costs = np.linalg.norm(keyword_vectors[:, None] - name_vectors[None], axis=-1)
        return 1 / (1 + float(self._transport(keyword_weights, name_weights, costs)))

    def _bag(self, spelling: str) -> tuple[np.ndarray, np.ndarray]:
        """The share and the vector of each distinct character."""
        counts = Counter(_characters(spelling))
        return np.array(list(counts.values())) / counts.total(), np.stack([self._vector(c) for c in counts])

    def _vector(self, character: str) -> np.ndarray:
        if character not in self._vectors:
            if character in self.embeddings:
                vector = self.embeddings[character].astype(float)
            else:  # A random direction is far from every other.
                vector = np.random.default_rng(ord(character)).normal(size=self.CHANNELS)
            self._vectors[character] = vector / np.linalg.norm(vector)
        return self._vectors[character]


def _characters(spelling: str) -> str:
    return spelling.replace(" ", "").lower()
