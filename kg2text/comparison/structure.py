"""The structure benchmark: generated graphs on which the layer alone decides, scored exactly."""

import re
from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev
from typing import Any

from scipy import stats

from kg2text.data.example import Example
from kg2text.data.structure.grammar import share_right

STRUCTURE = "structure"
# A small model whose decoder is told nothing of the edges. Six blocks reach across three triples.
SETTINGS = {
    "tokenizer.kind": "word",
    "graph.nodes": "entity",
    "graph.global_node": False,
    "model.channels": 64,
    "model.hidden_channels": 128,
    "model.encoder_layers": 6,
    "model.decoder_layers": 1,
    "model.global_attention": False,
    "model.track_facts": False,
    "training.late_dropout": 0.0,
    "training.joining": 0.0,
    "training.substitution": 0.0,
    "training.unknown_words": 0.0,
    "training.batch_size": 32,
    "training.validations": 1,
    "search.grounding": False,
}
STEPS = 1000
GUESSES = 20


def score(texts: Sequence[str], examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """For each task, the percentages of facts and of whole texts that are right."""
    shares: dict[str, list[float]] = {}
    for text, example in zip(texts, examples, strict=True):
        shares.setdefault(str(example.group), []).append(share_right(text, example.text[0]))
    return {
        task: {"facts": round(100 * fmean(values), 2), "texts": round(100 * values.count(1) / len(values), 2)}
        for task, values in shares.items()
    }


def chance(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """The scores of a writer that takes a like graph's text, and fills in the right names at random."""
    random, repeated = Random(0), [*examples] * GUESSES
    alike: dict[tuple[str | None, int], list[Example]] = {}
    for example in examples:
        alike.setdefault((example.group, len(example.names)), []).append(example)

    def guess(example: Example) -> str:
        names = example.names
        other = random.choice(alike[example.group, len(names)])
        swapped = dict(zip(other.names, random.sample(names, len(names)), strict=True))
        return re.sub(r"\w+", lambda word: swapped.get(word[0], word[0]), other.text[0])

    return score([guess(example) for example in repeated], repeated)


def over_seeds(scores: Sequence[dict[str, float]]) -> dict[str, Any]:
    """One task's mean scores, each with half the width of its 95% t-interval."""
    summary: dict[str, Any] = {}
    for name in scores[0]:
        values = [seed[name] for seed in scores]
        interval = None
        if len(values) > 1:
            interval = round(
                float(stats.t.ppf(0.975, len(values) - 1)) * stdev(values) / len(values) ** 0.5, 2
            )
        summary |= {name: round(fmean(values), 2), f"{name}_interval": interval, f"{name}_by_seed": values}
    return summary
