"""The stream of batches: a pure function of seed, epoch and example, so resuming needs no saved state."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from kg2text.config import TrainingConfig
from kg2text.data.batching import bucket
from kg2text.data.example import Example
from kg2text.models.base import Encoded, TextModel, TooLongError
from kg2text.training.distractors import Distractors
from kg2text.training.joining import Joining
from kg2text.training.substitution import Substitution

# Examples are encoded and sorted by size this many at a time.
POOL_SIZE = 2048
# Encoded examples are kept for later epochs up to this many tokens and nodes, which is under 1 GB.
# An example costs as much again as `OVERHEAD` of them.
KEPT_SIZE, OVERHEAD = 20_000_000, 256
FEW_KEYWORDS = 3


class TrainingBatches:
    """Every text of every example, once per epoch."""

    def __init__(self, examples: Sequence[Example], model: TextModel, config: TrainingConfig) -> None:
        self.pairs = _pairs(examples)
        self.model, self.config = model, config
        self.substitute = (
            Substitution(examples, config.relation_substitution) if config.substitution else None
        )
        self.join = Joining(self.pairs) if config.joining else None
        self.distractors = Distractors(examples) if model.num_distractors else None
        self._unchanged: dict[int, Encoded] = {}
        self._cache_left = KEPT_SIZE

    def __len__(self) -> int:
        return len(self.pairs)

    def epoch(self, epoch: int, done: int = 0) -> Iterator[list[Encoded]]:
        """The epoch's batches that follow its first `done` texts."""
        config = self.config
        order = Random(f"order {config.seed} {epoch}").sample(range(len(self)), len(self))
        for start in range(done - done % POOL_SIZE, len(self), POOL_SIZE):
            pool = [self._encode(pair, epoch) for pair in order[start : start + POOL_SIZE]]
            batches = bucket([item.size for item in pool], config.batch_size, config.batch_tokens)
            Random(f"batches {config.seed} {epoch} {start}").shuffle(batches)
            position = start
            for rows in batches:
                if position >= done:
                    yield [pool[row] for row in rows]
                position += len(rows)

    def _encode(self, pair: int, epoch: int) -> Encoded:
        random = Random(f"augment {self.config.seed} {epoch} {pair}")
        item = self._augmented(pair, random)
        if self.distractors is None:
            return item
        return self.model.with_distractors(item, self.distractors.draw(*self.pairs[pair], random), random)

    def _augmented(self, pair: int, random: Random) -> Encoded:
        config = self.config
        example = variant = _with_text(*self.pairs[pair])
        token_dropout = random if random.random() < config.unknown_words else None
        if config.few_keywords and random.random() < config.few_keywords:
            variant = _with_few_keywords(variant, random)
        if self.join is not None and random.random() < config.joining:
            variant = self.join(variant, random)
        if self.substitute is not None and random.random() < config.substitution:
            variant = self.substitute(variant, random)
        if token_dropout or variant is not example:
            with suppress(TooLongError):  # Other names can take more tokens.
                return self.model.encode(variant, token_dropout)
        if pair in self._unchanged:
            return self._unchanged[pair]
        encoded = self.model.encode(example)
        if self._cache_left > 0:
            self._unchanged[pair] = encoded
            self._cache_left -= encoded.size + OVERHEAD
        return encoded


def validation_batches(
    examples: Sequence[Example], model: TextModel, config: TrainingConfig
) -> list[list[Encoded]]:
    pairs, random = _pairs(examples), Random(0)  # The same for every seed, so that runs compare.
    if config.valid_texts is not None and config.valid_texts < len(pairs):
        pairs = random.sample(pairs, config.valid_texts)
    encoded = [model.encode(_with_text(*pair)) for pair in pairs]
    if model.num_distractors:
        others = Distractors(examples)
        encoded = [
            model.with_distractors(item, others.draw(*pair, random), random)
            for item, pair in zip(encoded, pairs, strict=True)
        ]
    batches = bucket([item.size for item in encoded], config.batch_size, config.batch_tokens)
    return [[encoded[row] for row in rows] for rows in batches]


def _pairs(examples: Sequence[Example]) -> list[tuple[Example, str]]:
    return [(example, text) for example in examples for text in example.text]


def _with_few_keywords(example: Example, random: Random) -> Example:
    """Keeps a few of the keywords that the text mentions, as when a user asks about one drug."""
    # As the text spells them: indexers capitalise what a user would type in lower case.
    found = (re.search(re.escape(keyword), example.text[0], re.IGNORECASE) for keyword in example.keywords)
    if not (mentioned := [match[0] for match in found if match]):
        return example
    kept = random.sample(mentioned, random.randint(1, min(FEW_KEYWORDS, len(mentioned))))
    return example.model_copy(update={"keywords": tuple(kept)})


def _with_text(example: Example, text: str) -> Example:
    return example.model_copy(update={"text": (text,)})
