"""Tokenizers that are trained from the data. A token is always a run of whole characters."""

import json
import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, ClassVar, Self

import tokenizers

from kg2text.errors import import_extra
from kg2text.models.vocabulary import SPECIAL_TOKENS, Vocabulary
from kg2text.text.pieces import CASE_MARK, ESCAPED_GLUE, GLUE, mark_case, split_pieces
from kg2text.text.scripts import starts_undelimited


class Tokenizer(ABC):
    """Splits any text into tokens, known or not, from which `join_pieces` restores it exactly."""

    kind: ClassVar[str]

    def __init__(self, tokens: Iterable[str]) -> None:
        self.vocabulary = Vocabulary(tokens)
        self._cached_split = lru_cache(maxsize=1 << 17)(self._split_piece)

    def tokenize(self, text: str, names: Sequence[str] = ()) -> list[str]:
        """Where the text mentions one of `names`, it gets that name's tokens even if capitals differ."""
        pieces = mark_case(split_pieces(text), names) if names else split_pieces(text)
        return [token for p in pieces for token in ((p,) if p == CASE_MARK else self._cached_split(p))]

    @classmethod
    @abstractmethod
    def train(cls, texts: Iterable[str], vocab_size: int) -> Self: ...

    @abstractmethod
    def _split_piece(self, piece: str) -> Sequence[str]: ...

    def unknown_tokens(self, texts: Iterable[str]) -> list[str]:
        """The characters, or whole words, that the texts need and the vocabulary lacks; frequent first."""
        counts = Counter(token for text in texts for token in self.tokenize(text) if token != ESCAPED_GLUE)
        return [token for token, _ in counts.most_common() if token not in self.vocabulary.ids]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "tokens": self.vocabulary.tokens[len(SPECIAL_TOKENS) :]}

    @staticmethod
    def from_dict(fields: dict[str, Any]) -> "Tokenizer":
        return TOKENIZERS[fields["kind"]](**{key: value for key, value in fields.items() if key != "kind"})

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_dict, (self.to_dict(),)


class SubwordTokenizer(Tokenizer):
    """Byte-pair encoding over characters, within pieces.

    In an unspaced script each character is a token, so that no token straddles the edge of a name.
    Those characters come on top of `vocab_size`.
    """

    kind = "subword"

    def __init__(self, tokens: Sequence[str], merges: Sequence[Sequence[str]]) -> None:
        super().__init__(tokens)
        self.merges = [(left, right) for left, right in merges]
        self._bpe = tokenizers.models.BPE(self.vocabulary.ids, self.merges)

    @classmethod
    def train(cls, texts: Iterable[str], vocab_size: int) -> Self:
        counts = Counter(piece for text in texts for piece in split_pieces(text) if piece != ESCAPED_GLUE)
        characters = sorted(
            {character for piece in counts if starts_undelimited(piece) for character in piece}
        )
        trainer = tokenizers.trainers.BpeTrainer(
            vocab_size=vocab_size, min_frequency=2, initial_alphabet=[" ", GLUE], show_progress=False
        )
        bpe = tokenizers.Tokenizer(tokenizers.models.BPE())
        spaced = Counter({piece: count for piece, count in counts.items() if not starts_undelimited(piece)})
        bpe.train_from_iterator(spaced.elements(), trainer)
        model = json.loads(bpe.to_str())["model"]
        return cls([*sorted(model["vocab"], key=model["vocab"].get), *characters], model["merges"])

    def _split_piece(self, piece: str) -> Sequence[str]:
        if starts_undelimited(piece):
            return tuple(piece)
        tokens: list[str] = []
        # The library would drop a character that it has not seen.
        for known, run in groupby(piece, self.vocabulary.ids.__contains__):
            tokens += [token.value for token in self._bpe.tokenize("".join(run))] if known else run
        return tokens

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"merges": self.merges}


class WordTokenizer(Tokenizer):
    """MedWriter's: the `vocab_size` most frequent words, with Chinese segmented by jieba."""

    kind = "word"

    @classmethod
    def train(cls, texts: Iterable[str], vocab_size: int) -> Self:
        return cls(cls(()).unknown_tokens(texts)[:vocab_size])

    def _split_piece(self, piece: str) -> Sequence[str]:
        if not starts_undelimited(piece):
            return (piece,)
        jieba = import_extra("jieba", "chinese")
        jieba.setLogLevel(logging.WARNING)
        return jieba.lcut(piece)


TOKENIZERS: dict[str, type[Tokenizer]] = {"subword": SubwordTokenizer, "word": WordTokenizer}
