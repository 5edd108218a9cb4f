"""Steering search towards what the input supports.

Costs are in nats, and are taken off a hypothesis's log-probability.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from kg2text.data.example import Example
from kg2text.faithfulness import Support
from kg2text.faithfulness.numerals import next_numeral
from kg2text.generation.name_completion import NameCompletion, Prefix
from kg2text.models.base import Encoded
from kg2text.search import Constraint
from kg2text.text.folding import fold, keys_of
from kg2text.text.scripts import starts_undelimited

# The cost of an unsupported number is small, so that it only decides among numbers that are about as likely.
NUMBER_COST = 1.0
# The cost of a known name that the input lacks.
NAME_COST = 4.0
# The cost of leaving a half-written word of the input unfinished.
SPELLING_COST = 1.0
# The cost of ending while entities are missing. More would make the model ramble when it has reworded one.
ENDING_COST = 2.0
# A number this much less likely than the model's favourite number is no candidate for its place.
NUMBER_MARGIN = math.log(3)
# A number is checked this many tokens after its last, once its unit or the rest of its date has come.
NUMBER_DELAY = 4


class _State(NamedTuple):
    """What grounding knows of one hypothesis.

    Attributes:
        sentence_start: The token at which the unfinished sentence starts. Only that one is checked again.
        word: The text of the unfinished word.
        prefix: The last tokens, as far as they begin a word of the input.
        copied: Whether the model copied the last token.
        number_due: The length at which the last number is to be checked.
        finished_cost: The cost of the finished sentences.
        cost: The cost of the whole text, when it was last checked.
    """

    tokens: tuple[int, ...] = ()
    sentence_start: int = 0
    word: str = ""
    prefix: Prefix = ()
    copied: bool = False
    number_due: int = 0
    finished_cost: float = 0.0
    cost: float = 0.0


class Grounding(Constraint):
    """Makes search finish the input's names, and avoid numbers and names that the input does not support.

    Checking is slow beside a step, so it happens only after a number or the last word of a known name.
    """

    def __init__(self, example: Example, item: Encoded, support: Support, end_id: int) -> None:
        self.item, self.support, self.end_id = item, support, end_id
        self.piece = item.piece
        self.completion = NameCompletion(item.labels, item.names, item.piece)
        # Keywords name a topic, and a text about it may well name more.
        self.avoids_names = bool(example.triples)
        self.names = [name.lower() for name in example.names]
        self.has_nested_names = any(name in other for name, other in permutations(self.names, 2))
        self.input_keys = {key for part in support.parts for key in part.label.keys}

    def start(self) -> _State:
        return _State()

    def advance(self, state: _State, token: int, copied: bool) -> _State:
        piece = self.piece(token)
        traits = _traits(piece)
        tokens = (*state.tokens, token)
        word = piece if traits.opens_word else state.word + piece
        number_due = len(tokens) + NUMBER_DELAY if traits.has_numeral else state.number_due

        sentence_start, finished_cost, cost = state.sentence_start, state.finished_cost, state.cost
        if len(tokens) == number_due or (traits.opens_word and self._may_end_unsupported_name(state.word)):
            cost = finished_cost + self._cost(self.item.decode(tokens[sentence_start:]))
        if traits.ends_sentence and number_due <= len(tokens):
            sentence_start, finished_cost = len(tokens), cost
        prefix = self.completion.advance(state.prefix, token)
        return _State(tokens, sentence_start, word, prefix, copied, number_due, finished_cost, cost)

    def required(self, state: _State) -> set[int] | None:
        return self.completion.required(state.prefix, state.copied)

    def costs(self, state: _State, tokens: Sequence[int], log_probs: Sequence[float]) -> list[float]:
        costs = [state.cost] * len(tokens)
        if expected := self.completion.expected(state.prefix):
            costs = [state.cost if token in expected else state.cost + SPELLING_COST for token in tokens]
        if self.names and self.end_id in tokens:
            place = tokens.index(self.end_id)
            # Checking an unlikely ending takes more time than it is worth.
            is_likely = log_probs[place] > log_probs[0] - ENDING_COST
            if is_likely and self._misses_entities(self.item.decode(state.tokens)):
                costs[place] += ENDING_COST
        if self._has_numeral(tokens[0]):
            # Where the model wants a number that the input lacks, an unrelated number of the input would
            # cost less and take its place. Ruling those out leaves the model's number, to be blanked later.
            for place, token in enumerate(tokens):
                is_unlikely = log_probs[place] < log_probs[0] - NUMBER_MARGIN
                if (
                    is_unlikely
                    and self._has_numeral(token)
                    and not self.completion.continues(state.prefix, token)
                ):
                    costs[place] = math.inf
        return costs

    def _has_numeral(self, token: int) -> bool:
        return _traits(self.piece(token)).has_numeral

    def _misses_entities(self, text: str) -> bool:
        # Most texts spell every name out, which is quick to see unless one name holds another.
        lowered = text.lower()
        if not self.has_nested_names and all(name in lowered for name in self.names):
            return False
        return bool(self.support.missing(text).entities)

    def _may_end_unsupported_name(self, word: str) -> bool:
        if not self.avoids_names:
            return False
        key = _last_key(word)
        return key in self.support.known.last_words and key not in self.input_keys

    def _cost(self, sentence: str) -> float:
        cost = NUMBER_COST * len(self.support.unsupported_numbers(sentence, finished=False))
        if self.avoids_names:
            cost += NAME_COST * len(self.support.unsupported_names(sentence, finished=False))
        return cost


class _Traits(NamedTuple):
    opens_word: bool
    has_numeral: bool
    ends_sentence: bool


@lru_cache(1 << 16)
def _traits(piece: str) -> _Traits:
    """What the text of one token means for checking. In Chinese, every token opens a word."""
    continues_word = not piece or (piece[0].isalnum() and not starts_undelimited(piece))
    return _Traits(
        opens_word=not continues_word,
        has_numeral=next_numeral(fold(piece), 0) is not None,
        ends_sentence=piece in (".", "。"),
    )


@lru_cache(1 << 16)
def _last_key(word: str) -> str:
    keys = keys_of(word)
    return keys[-1] if keys else ""
