"""Preparing training and validation examples."""

import hashlib
import logging
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from kg2text.config import Config
from kg2text.data.cleaning import clean_text
from kg2text.data.example import Example
from kg2text.data.fingerprint import fingerprint
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.errors import UserError
from kg2text.models.base import TextModel, TooLongError

logger = logging.getLogger(__name__)

FEWEST_TO_SPLIT = 20
MOST_HELD_OUT = 1000


class Corpus(NamedTuple):
    train: list[Example]
    valid: list[Example]

    @classmethod
    def read(cls, data: CorpusSource, valid: CorpusSource | None, config: Config) -> "Corpus":
        def prepared(source: CorpusSource, purpose: str) -> list[Example]:
            examples = with_texts(source, purpose)
            if not config.training.clean_text:
                return examples
            return _keeping(examples, lambda _, text: clean_text(text), purpose, "are empty once cleaned")

        examples = prepared(data, "training")
        if valid is not None:
            return cls(examples, prepared(valid, "validation"))
        # Examples with the same input stay together, or validation would reward remembering.
        keys = [_input_of(example) for example in examples]
        inputs = list(dict.fromkeys(keys))
        if len(inputs) < FEWEST_TO_SPLIT:
            logger.info("too few examples to hold any out: validating on the training data")
            return cls(examples, examples)
        count = min(max(1, int(len(inputs) * config.training.valid_share)), MOST_HELD_OUT)
        held_out = set(Random(0).sample(inputs, count))  # The same for every seed, so that runs compare.
        split = cls([], [])
        for example, key in zip(examples, keys, strict=True):
            (split.valid if key in held_out else split.train).append(example)
        logger.info("holding out %d of %d examples for validation", len(split.valid), len(examples))
        return split

    def fingerprints(self) -> dict[str, Any]:
        """What tells a resumed run that its data is the same."""
        return {"train": fingerprint(self.train), "valid": fingerprint(self.valid)}

    def within(self, model: TextModel) -> "Corpus":
        """The corpus without the texts that do not fit the model's positions."""
        if model.max_positions is None:
            return self

        def if_it_fits(example: Example, text: str) -> str:
            try:
                model.encode(example.model_copy(update={"text": (text,)}))
            except TooLongError:
                return ""
            return text

        cause = f"are over the backbone's limit of {model.max_positions:,} tokens with their input"
        return Corpus(
            _keeping(self.train, if_it_fits, "training", cause),
            _keeping(self.valid, if_it_fits, "validation", cause),
        )


def with_texts(source: CorpusSource, purpose: str) -> list[Example]:
    examples = read_examples(source, to_train=True)
    if not examples:
        raise UserError(f"the {purpose} data holds no examples")
    if lacking := [example.id for example in examples if not example.text]:
        raise UserError(
            f"{len(lacking)} {purpose} examples have no 'text'; the first has the id {lacking[0]}"
        )
    return examples


def _keeping(
    examples: list[Example], rewrite: Callable[[Example, str], str], purpose: str, cause: str
) -> list[Example]:
    """Rewrites every text, and skips and counts those that are then empty."""
    kept, skipped = [], 0
    for example in examples:
        texts = tuple(filter(None, (rewrite(example, text) for text in example.text)))
        skipped += len(example.text) - len(texts)
        if texts:
            kept.append(example if texts == example.text else example.model_copy(update={"text": texts}))
    if not kept:
        raise UserError(f"all {purpose} texts {cause}")
    if skipped:
        logger.warning("skipped %d %s texts that %s", skipped, purpose, cause)
    return kept


def _input_of(example: Example) -> bytes:
    """A digest, since the sets themselves would take as much memory as the corpus."""
    parts = sorted(set(example.keywords)), sorted(set(example.triples)), sorted(set(example.names))
    return hashlib.sha256(repr(parts).encode()).digest()
