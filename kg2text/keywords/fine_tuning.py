"""Teaching a pretrained encoder to tag mentions."""

import logging
import math
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import nn

from kg2text.data.batching import bucket
from kg2text.errors import UserError
from kg2text.io.progress import progress_bar
from kg2text.keywords.classifier import BertTagger
from kg2text.keywords.mentions import AnnotatedTexts
from kg2text.keywords.spans import OUTSIDE, to_tags
from kg2text.keywords.windows import Window
from kg2text.models.pretrained.hub import import_transformers

logger = logging.getLogger(__name__)

BACKBONE = "distilbert/distilbert-base-uncased"
# About a dozen sentences: one pass over a few hundred abstracts then has enough steps to learn.
BATCH_TOKENS = 384
WARMUP_SHARE = 0.1
FEW_STEPS = 100


class FineTuned(NamedTuple):
    """A trained tagger, and the number of optimizer steps that it took."""

    tagger: BertTagger
    steps: int


def fine_tune(
    corpus: AnnotatedTexts,
    backbone: str | Path = BACKBONE,
    *,
    epochs: int = 1,
    learning_rate: float = 1e-4,
    seed: int = 0,
    device: str | None = None,
) -> FineTuned:
    """Trains a tagger with AdamW, at a rate that warms up and then falls to zero. Embeddings are frozen.

    Args:
        corpus: Texts with their mentions, from `read_mentions`. The tagger learns the types found there.
        backbone: An encoder of the BERT family, by Hugging Face name or folder.
    """
    if epochs < 1 or not 0 < learning_rate < math.inf or not 0 <= seed < 2**63:
        raise UserError("the epochs and the learning rate must be positive, and the seed from 0 to 2^63 - 1")
    types = sorted({span.type for spans in corpus.mentions for span in spans})
    tags = [OUTSIDE, *(f"{place}-{kind}" for kind in types for place in "BI")]
    torch.manual_seed(seed)
    tagger = BertTagger.from_backbone(backbone, tags, device)
    windows = _tagged_windows(corpus, tagger)
    batches = _batches([len(window.token_ids) for window, _ in windows], epochs, Random(seed))
    logger.info(
        "fine-tuning on %d texts for %d steps; types: %s", len(corpus.texts), len(batches), ", ".join(types)
    )
    if len(batches) < FEW_STEPS:
        logger.warning("so few steps teach a tagger little: give more --epochs")

    model = tagger.model.train()
    # Words that the corpus lacks stay comparable with those that it has, and each step is cheaper.
    for module in model.modules():
        if isinstance(module, nn.Embedding):
            module.requires_grad_(False)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, learning_rate, fused=True)
    schedule = import_transformers().get_linear_schedule_with_warmup(
        optimizer, int(WARMUP_SHARE * len(batches)), len(batches)
    )
    with progress_bar() as bar:
        for batch in bar.track(batches, description="fine-tuning"):
            logits = tagger.logits([windows[at][0] for at in batch])
            targets = torch.tensor([tag for at in batch for tag in windows[at][1]], device=logits.device)
            nn.functional.cross_entropy(logits, targets).backward()
            if not nn.utils.clip_grad_norm_(weights, 1.0).isfinite():
                raise UserError("fine-tuning diverged: lower --learning-rate")
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return FineTuned(tagger, len(batches))


def _tagged_windows(corpus: AnnotatedTexts, tagger: BertTagger) -> list[tuple[Window, list[int]]]:
    tag_ids, tagged, overlapping = tagger.model.config.label2id, [], 0
    for text, mentions in zip(corpus.texts, corpus.mentions, strict=True):
        words, windows = tagger.split(text)
        tags, left_out = to_tags(words, mentions)
        overlapping += left_out
        tagged += [(window, [tag_ids[tags[word]] for word in window.words]) for window in windows]
    if overlapping:
        logger.info("mentions left out because they share a word with another: %d", overlapping)
    return tagged


def _batches(sizes: list[int], epochs: int, random: Random) -> list[list[int]]:
    """Batches windows of similar length. Each epoch groups and orders them differently."""
    batches = []
    for _ in range(epochs):
        order = random.sample(range(len(sizes)), len(sizes))
        epoch = [
            [order[at] for at in batch] for batch in bucket([sizes[at] for at in order], None, BATCH_TOKENS)
        ]
        batches += random.sample(epoch, len(epoch))
    return batches
