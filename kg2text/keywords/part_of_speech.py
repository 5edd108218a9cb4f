"""Keywords by part-of-speech tags: the noun phrases of an English text."""

from collections.abc import Sequence

import regex

from kg2text.errors import UserError, import_extra
from kg2text.keywords.spans import TaggedSpan, sentences

TAGGER_DATA = "averaged_perceptron_tagger_eng"

# NLTK's own tokenizer needs more data, and rewrites quotes. Like it, this keeps "5-HT3" and "mg/kg" whole.
_PART = r"[\p{Latin}\p{Greek}µ\d][\p{Latin}\p{Greek}µ\d\p{M}]*+"
_WORD = regex.compile(rf"['’]s\b|{_PART}(?:(?:[-‐‑/]|['’](?!s\b)|(?<=\d)[.,](?=\d)){_PART})*+|\S")
# The tagger calls most of what it has never seen a noun: %, ±, 0.5-1.0, any Chinese character.
_NAME = regex.compile(r"(?!['’]).*[\p{Latin}\p{Greek}]")
# Over one letter a word: N for a noun, A for an adjective, S for the 's of "Crohn's disease".
_PHRASE = regex.compile(r"(?:A|NS?)*N")
_LETTERS = {"NN": "N", "NNS": "N", "NNP": "N", "NNPS": "N", "FW": "N", "JJ": "A"}


class PartOfSpeechTagger:
    """Finds each longest run of adjectives and nouns that ends in a noun, with NLTK's perceptron."""

    def __init__(self) -> None:
        nltk = import_extra("nltk", "keywords")
        try:
            self._tagger = nltk.tag.PerceptronTagger()
        except (LookupError, OSError, ValueError):
            raise UserError(
                "NLTK's part-of-speech tagger data is missing or damaged: "
                f"run python -m nltk.downloader {TAGGER_DATA}, or set NLTK_DATA to the folder that has it"
            ) from None

    def find(self, texts: Sequence[str]) -> list[list[TaggedSpan]]:
        return [self._phrases(text) for text in texts]

    def _phrases(self, text: str) -> list[TaggedSpan]:
        spans = []
        for words in sentences(text, _WORD):
            tagged = self._tagger.tag([text[start:end].replace("’", "'") for start, end in words])
            for phrase in _PHRASE.finditer("".join(_letter(word, tag) for word, tag in tagged)):
                start, end = words[phrase.start()][0], words[phrase.end() - 1][1]
                if end - start > 1:  # Not the p and n of statistics.
                    spans.append(TaggedSpan(start, end, "noun phrase"))
        return spans


def _letter(word: str, tag: str) -> str:
    if tag == "POS":
        return "S" if word == "'s" else "-"
    return _LETTERS.get(tag, "-") if _NAME.match(word) else "-"
