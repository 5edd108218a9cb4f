"""The Cohen abstracts as the benchmarks of pretrained decoders use them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import torch

import kg2text
from kg2text.data.cleaning import clean_text
from kg2text.data.example import Example
from kg2text.data.split import Split
from kg2text.models.pretrained.double_heads import DoubleHeadsModel


def cohen_split(data: Path, longest: int) -> Split:
    """Cleaned abstracts of up to `longest` characters with their MeSH headings, each part shuffled."""

    def prepared(examples: list[Example]) -> list[Example]:
        cleaned = [e.model_copy(update={"text": (clean_text(e.text[0]),)}) for e in examples]
        kept = [example for example in cleaned if len(example.text[0]) <= longest]
        return Random(0).sample(kept, len(kept))

    return Split(*map(prepared, kg2text.split_examples(data / "cohen2006")))


@torch.inference_mode()
def own_tokens_nll(model: DoubleHeadsModel, examples: Sequence[Example]) -> tuple[float, int]:
    """The summed negative log-likelihood of the texts, without prompts and end tokens, and their tokens."""
    items = [replace(item, target=item.target[:-1]) for item in map(model.encode, examples)]
    return sum(model([item])["nll"].item() for item in items), sum(len(item.target) for item in items)
