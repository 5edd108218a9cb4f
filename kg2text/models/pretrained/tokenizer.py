"""Text to a pretrained tokenizer's ids and back, without losing what its vocabulary lacks."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

import regex
import tokenizers
from unidecode import unidecode

from kg2text.text.scripts import LETTER, UNDELIMITED, starts_undelimited

_UNIT = regex.compile(rf"{LETTER}+|{UNDELIMITED}+|\S", regex.V1)
_WORD = regex.compile(rf"{LETTER}+", regex.V1)
# No ordinary word holds this, so a stand-in that ends in it is found anywhere in a text.
MARK = "qz"
LONGEST_STEM = 12


class BackboneTokenizer:
    """A backbone's tokenizer. Special tokens in a user's text stay text.

    Args:
        definition: The tokenizer's JSON.
        characters: Those that it lacks and that get the ids after its own.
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


class Placeholders:
    """Spellable words that take the place of an example's unspellable ones, such as Agustin for Agustín.

    A backbone copies those as well as any rare word, and needs no training on the characters themselves.
    """

    def __init__(self, tokenizer: BackboneTokenizer, labels: Sequence[str]) -> None:
        self._placeholders: dict[str, str] = {}
        given = " ".join(labels)
        if not all(map(tokenizer.spells, set(given))):
            for unit in dict.fromkeys(_UNIT.findall(given)):
                if not all(map(tokenizer.spells, unit)):
                    self._placeholders[unit] = self._choose(unit, given, tokenizer)
        self._originals = {placeholder: unit for unit, placeholder in self._placeholders.items()}
        self._hidden = _any_of(self._placeholders, bounded=filter(_WORD.fullmatch, self._placeholders))
        self._shown = _any_of(self._originals, bounded=(s for s in self._originals if not s.endswith(MARK)))

    def hide(self, text: str) -> str:
        return self._hidden.sub(lambda found: self._placeholders[found[0]], text) if self._hidden else text

    def restore(self, text: str) -> str:
        return self._shown.sub(lambda found: self._originals[found[0]], text) if self._shown else text

    def _choose(self, unit: str, given: str, tokenizer: BackboneTokenizer) -> str:
        taken = self._placeholders.values()
        plain = regex.sub("[^A-Za-z]", "", unidecode(unit))
        # A word of one token is likely to be an ordinary one, which the text may use in its own right.
        rare = _WORD.fullmatch(unit) and len(plain) > 3 and len(tokenizer.encode(plain)) > 1
        beside_unspaced = regex.search(
            f"{UNDELIMITED}{regex.escape(unit)}|{regex.escape(unit)}{UNDELIMITED}", given
        )
        if rare and not beside_unspaced and plain not in taken and plain not in _WORD.findall(given):
            return plain
        stem = plain or regex.sub("[^A-Z].*", "", unicodedata.name(unit[0], "X"))
        placeholder = stem[:LONGEST_STEM].capitalize() + MARK
        while placeholder in taken or placeholder in given:
            placeholder = placeholder.removesuffix(MARK) + "o" + MARK
        return placeholder


def _any_of(strings: Iterable[str], bounded: Iterable[str]) -> "regex.Pattern[str] | None":
    """Matches the longest; those that are `bounded` only as whole words."""
    words = set(bounded)
    patterns = [
        rf"(?<!{LETTER}){regex.escape(string)}(?!{LETTER})" if string in words else regex.escape(string)
        for string in sorted(strings, key=len, reverse=True)
    ]
    return regex.compile("|".join(patterns), regex.V1) if patterns else None
