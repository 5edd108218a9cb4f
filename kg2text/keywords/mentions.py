"""Texts with their mentions, to train a tagger on and to score it against."""

from pathlib import Path
from typing import NamedTuple

from kg2text.data.readers.pubtator import parse_pubtator
from kg2text.errors import UserError
from kg2text.keywords.spans import TaggedSpan


class AnnotatedTexts(NamedTuple):
    """Texts, and for each of them the mentions in it."""

    texts: list[str]
    mentions: list[list[TaggedSpan]]


def read_mentions(path: str | Path, encoding: str | None = None) -> AnnotatedTexts:
    """Reads a PubTator file. Its texts are not cleaned, as that would move the offsets of the mentions."""
    corpus = AnnotatedTexts([], [])
    for paper in parse_pubtator(path, encoding):
        text = paper.text
        for mention in paper.mentions:
            place = f"{path}, document {paper.pmid} at line {paper.line}: the mention {mention.text!r}"
            spelt = text[mention.start : mention.end]
            if not spelt.strip() or mention.end > len(text) or _letters(spelt) != _letters(mention.text):
                raise UserError(f"{place} is not at {mention.start}-{mention.end}, which reads {spelt!r}")
            if not mention.type:
                raise UserError(f"{place} has no type")
        corpus.texts.append(text)
        corpus.mentions.append(
            [TaggedSpan(mention.start, mention.end, mention.type) for mention in paper.mentions]
        )
    if not any(corpus.mentions):
        raise UserError(f"{path}: holds no mentions; expected a PubTator file with annotations")
    return corpus


def _letters(text: str) -> str:
    # BC5CDR writes a space in a mention where its text has a quotation mark.
    return "".join(filter(str.isalnum, text))
