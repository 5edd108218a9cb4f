"""Preparing a corpus as the GPT-2 paper does: clean it, drop what is empty or repeated, find keywords."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence

from kg2text.data.cleaning import clean_text
from kg2text.data.example import Example
from kg2text.data.readers import CorpusSource, read_examples
from kg2text.data.readers.base import distinct
from kg2text.errors import UserError
from kg2text.io.progress import progress_bar
from kg2text.keywords.part_of_speech import PartOfSpeechTagger
from kg2text.keywords.spans import Tagger

logger = logging.getLogger(__name__)

EXAMPLES_AT_ONCE = 64


def add_keywords(
    documents: CorpusSource, tagger: Tagger | None = None, *, max_keywords: int | None = None
) -> list[Example]:
    """Cleans every text, and gives keywords to the examples that have none. What is dropped goes to the log.

    Args:
        documents: A corpus, as for `read_examples`. Here a text needs no input beside it.
        tagger: What finds the keywords, such as `BertTagger.load(folder)`; by default part-of-speech tags.
        max_keywords: Keeps only the so many keywords that a text mentions most often; all by default.
    """
    if max_keywords is not None and max_keywords < 1:
        raise UserError(f"the most keywords for a text must be at least 1, not {max_keywords}")
    examples = read_examples(documents, texts_alone=True)
    cleaned, dropped = _clean(examples)
    lacking = [example for example in cleaned if not example.keywords]
    found = _find(lacking, tagger or PartOfSpeechTagger(), max_keywords) if lacking else {}

    kept = []
    for example in cleaned:
        keywords = example.keywords or found[example.id]
        if keywords or example.names:
            kept.append(example.model_copy(update={"keywords": keywords}))
        else:
            dropped["in which no keyword was found"] += 1
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in dropped.most_common())
    if not kept:
        raise UserError(f"no example is left; dropped {reasons or 'none'}")
    given, own = sum(map(bool, found.values())), len(cleaned) - len(lacking)
    summary = (
        f"kept {len(kept):,} of {len(examples):,} examples: {given:,} got keywords, {own:,} had their own"
    )
    logger.info("%s", f"{summary}; dropped {reasons}" if dropped else summary)
    return kept


def _clean(examples: Iterable[Example]) -> tuple[list[Example], Counter[str]]:
    kept: dict[tuple[str, ...], Example] = {}
    dropped: Counter[str] = Counter()
    for example in examples:
        texts = tuple(filter(None, map(clean_text, example.text)))
        if not texts:
            dropped["without text"] += 1
        elif texts in kept:
            dropped["with a repeated text"] += 1
        else:
            kept[texts] = example.model_copy(update={"text": texts})
    return list(kept.values()), dropped


def _find(examples: Sequence[Example], tagger: Tagger, most: int | None) -> dict[str, tuple[str, ...]]:
    """The keywords of each example, by its id."""
    mentions: dict[str, list[str]] = {example.id: [] for example in examples}
    with progress_bar() as bar:
        for first in bar.track(range(0, len(examples), EXAMPLES_AT_ONCE), description="tagging"):
            chunk = examples[first : first + EXAMPLES_AT_ONCE]
            texts = [(example.id, text) for example in chunk for text in example.text]
            for (key, text), spans in zip(texts, tagger.find([text for _, text in texts]), strict=True):
                mentions[key] += [text[start:end] for start, end, _ in spans]
    return {key: _choose(names, most) for key, names in mentions.items()}


def _choose(mentions: list[str], most: int | None) -> tuple[str, ...]:
    # A classifier may tag a lone hyphen or bracket.
    names = distinct(name for name in mentions if any(map(str.isalnum, name)))
    counts = Counter(name.casefold() for name in mentions)
    chosen = set(sorted(names, key=lambda name: -counts[name.casefold()])[:most])
    return tuple(name for name in names if name in chosen)
