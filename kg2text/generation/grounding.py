"""What grounding asks of search. Costs are in nats, against a hypothesis's log-probability."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from kg2text.data.example import Example
from kg2text.faithfulness import Support
from kg2text.faithfulness.numerals import next_numeral
from kg2text.generation.name_completion import Match, NameCompletion
from kg2text.models.base import Encoded
from kg2text.search import Constraint
from kg2text.text.folding import fold, keys_of

# Small, so that it only decides among numbers that the model finds about as likely.
NUMBER_COST = 1.0
NAME_COST = 4.0
SPELLING_COST = 1.0
# For ending while entities are missing. More would make the model ramble when it has reworded one.
ENDING_COST = 2.0
# A number this much less likely than the model's favourite number is no candidate for its place.
LONG_SHOT = math.log(3)
# A number is checked this many tokens after its last, once its unit or the rest of its date has come.
NUMBER_DELAY = 4


class _State(NamedTuple):
    """`tokens[start:]` is the sentence in progress, which alone is checked again as it grows."""

    tokens: tuple[int, ...] = ()
    start: int = 0
    word: str = ""
    match: Match = ()
    copied: bool = False
    number_due: int = 0  # The length at which to check, if any is pending.
    earlier_cost: float = 0.0
    cost: float = 0.0


class Grounding(Constraint):
    """Checking is slow beside a step, so it happens only after a number or the last word of a known name."""

    def __init__(self, example: Example, item: Encoded, support: Support, end_id: int) -> None:
        self.item, self.support, self.end_id = item, support, end_id
        self.piece = item.piece
        self.spelling = NameCompletion(item.labels, item.names, item.piece)
        # Keywords name a topic, and a text about it may well name more.
        self.avoids_names = bool(example.triples)
        self.names = [name.lower() for name in example.names]
        self.nested = any(name in other for name, other in permutations(self.names, 2))
        self.given = {key for source in support.sources for key in source.label.keys}

    def start(self) -> _State:
        return _State()

    def advance(self, state: _State, token: int, copied: bool) -> _State:
        tokens, start, word, match, _, due, earlier, cost = state
        piece = self.piece(token)
        opens_word, is_numeric, ends_sentence = _traits(piece)
        tokens = (*tokens, token)
        checks = len(tokens) == due and not is_numeric
        if opens_word:
            checks = checks or (self.avoids_names and self._may_end_foreign_name(word))
            word = piece
        else:
            word += piece
        if is_numeric:
            due = len(tokens) + NUMBER_DELAY
        if checks:
            cost = earlier + self._cost(self.item.decode(tokens[start:]))
        if ends_sentence and due <= len(tokens):
            start, earlier = len(tokens), cost
        return _State(tokens, start, word, self.spelling.advance(match, token), copied, due, earlier, cost)

    def required(self, state: _State) -> set[int] | None:
        return self.spelling.required(state.match, state.copied)

    def costs(self, state: _State, tokens: Sequence[int], log_probs: Sequence[float]) -> list[float]:
        costs = [state.cost] * len(tokens)
        if expected := self.spelling.expected(state.match):
            costs = [state.cost + SPELLING_COST * (token not in expected) for token in tokens]
        if self.names and self.end_id in tokens:
            place = tokens.index(self.end_id)
            likely = (
                log_probs[place] > log_probs[0] - ENDING_COST
            )  # Checking the rest costs more than it gains.
            if likely and self._misses_entities(self.item.decode(state.tokens)):
                costs[place] += ENDING_COST
        if _traits(self.piece(tokens[0]))[1]:
            # Otherwise the preference for supported numbers would put any of the input's into this gap.
            for place, token in enumerate(tokens):
                unlikely = log_probs[place] < log_probs[0] - LONG_SHOT
                if (
                    unlikely
                    and _traits(self.piece(token))[1]
                    and not self.spelling.continues(state.match, token)
                ):
                    costs[place] = math.inf
        return costs

    def _misses_entities(self, text: str) -> bool:
        """Most texts spell every name out, which is quick to see unless one name holds another."""
        if not self.nested and all(map(text.lower().__contains__, self.names)):
            return False
        return bool(self.support.missing(text).entities)

    def _may_end_foreign_name(self, word: str) -> bool:
        key = _key(word)
        return key in self.support.known.last_words and key not in self.given

    def _cost(self, sentence: str) -> float:
        cost = NUMBER_COST * len(self.support.unsupported_numbers(sentence, finished=False))
        if self.avoids_names:
            cost += NAME_COST * len(self.support.unsupported_names(sentence, finished=False))
        return cost


@lru_cache(1 << 16)
def _traits(piece: str) -> tuple[bool, bool, bool]:
    """Whether a token's text opens a word, holds a numeral, and ends a sentence."""
    joins = piece[:1].isalnum() and piece[0] < "\u2e80"  # From there on, scripts have no spaces.
    return bool(piece) and not joins, next_numeral(fold(piece), 0) is not None, piece in (".", "。")


@lru_cache(1 << 16)
def _key(word: str) -> str:
    return next(reversed(keys_of(word)), "")
