"""Text to a pretrained tokenizer's ids and back, without losing what its vocabulary lacks."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import tokenizers

from kg2text.models.fact_tracking import FULL_STOPS, ends_sentence
from kg2text.text.scripts import starts_undelimited


class BackboneTokenizer:
    """A backbone's tokenizer. Special tokens in a user's text stay text.

    Args:
        definition: The tokenizer's JSON.
        characters: Characters that the tokenizer lacks. They get the ids after its own.
    """

    def __init__(self, definition: str, characters: Sequence[str] = ()) -> None:
        self.definition, self.characters = definition, list(characters)
        self._tokenizer = tokenizer = tokenizers.Tokenizer.from_str(definition)
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True
        if isinstance(tokenizer.decoder, tokenizers.decoders.Metaspace):
            # Or it would put a space after every character of ours.
            tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace(prepend_scheme="never")
        self.special_ids = {i for i, token in tokenizer.get_added_tokens_decoder().items() if token.special}
        self._size = max(tokenizer.get_vocab().values()) + 1
        self._added = {character: self._size + place for place, character in enumerate(characters)}
        self.spells = lru_cache(maxsize=None)(self._spells)
        self.after_word = lru_cache(maxsize=None)(self._after_word)
        self.piece = lru_cache(maxsize=None)(self._piece)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared_tokenizer, (self.definition, tuple(self.characters))

    def __len__(self) -> int:
        return self._size + len(self.characters)

    def encode(self, text: str) -> list[int]:
        """The ids of the text as they are in running text. A character that has none is left out."""
        text = " ".join(text.split())
        text = text if starts_undelimited(text) else " " + text
        if all(map(self.spells, set(text))):
            return self._ids(text)
        ids: list[int] = []
        for known, characters in groupby(text, self.spells):
            run = "".join(characters)
            ids += self._ids(run) if known else [self._added[c] for c in run if c in self._added]
        return ids

    def decode(self, ids: Sequence[int]) -> str:
        return self._join(ids).strip()

    def full_stops(self) -> list[int]:
        """The ids of the tokens that end a sentence."""
        tokens = self._tokenizer.get_vocab() | self._added
        candidates = (token for text, token in tokens.items() if any(stop in text for stop in FULL_STOPS))
        return sorted(token for token in candidates if ends_sentence(self.piece(token)))

    def lacking(self, texts: Iterable[str]) -> list[str]:
        return sorted(c for c in {c for text in texts for c in text} if not self.spells(c))

    def _spells(self, character: str) -> bool:
        if character.isspace():
            return True
        normalizer = self._tokenizer.normalizer
        # T5's would turn ² into 2 and µ into another letter.
        unchanged = normalizer is None or normalizer.normalize_str(character).strip() == character
        return unchanged and self.special_ids.isdisjoint(self._ids(character))

    def _after_word(self, sign: str) -> tuple[int, ...]:
        """The ids of a sign that follows a word, which T5 spells with one token and not two."""
        return tuple(self.encode("a" + sign)[len(self.encode("a")) :])

    def _piece(self, token: int) -> str:
        # Decoders drop the space before a text's first word.
        lead = self._ids(" a")
        return self._join([*lead, token])[len(self._join(lead)) :]

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _join(self, ids: Sequence[int]) -> str:
        size, token = self._size, self._tokenizer.id_to_token
        return self._tokenizer.decoder.decode(
            [token(i) or "" if i < size else self.characters[i - size] for i in ids]
        )


@lru_cache(maxsize=2)
def _shared_tokenizer(definition: str, characters: tuple[str, ...]) -> BackboneTokenizer:
    """Every encoded example refers to its tokenizer, which is too slow to parse again for each."""
    return BackboneTokenizer(definition, characters)
