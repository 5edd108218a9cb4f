"""A text as short windows of tokens, so that no length is too much for the model."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from kg2text.keywords.spans import Word, sentences

# Every punctuation mark is a word, so that "lidocaine" can be tagged in "lidocaine-induced".
_WORD = regex.compile(r"[\w--\p{Han}]+|\S", regex.VERSION1)


class Window(NamedTuple):
    """What the model reads at once, special tokens included.

    Attributes:
        words: The numbers, within the text, of the words that this window tags.
        positions: Where in `token_ids` the first token of each of those words stands.
    """

    token_ids: list[int]
    words: list[int]
    positions: list[int]


def split_text(text: str, tokenizer: Any, limit: int) -> tuple[list[Word], list[Window]]:
    """The words of a text, and windows of at most `limit` tokens. Exactly one window tags each word."""
    words: list[Word] = []
    windows = []
    for sentence in sentences(text, _WORD):
        token_ids: list[int] = []
        word_at = {}  # The number of each word, by the position of its first token.
        for word, pieces in zip(sentence, _tokenize(text, sentence, tokenizer), strict=True):
            word_at[len(token_ids)] = len(words)
            words.append(word)
            token_ids += pieces or [tokenizer.unk_token_id]
        for read, tagged in _cover(len(token_ids), limit - 2):
            if firsts := [at for at in tagged if at in word_at]:
                windows.append(
                    Window(
                        [tokenizer.cls_token_id, *token_ids[read.start : read.stop], tokenizer.sep_token_id],
                        [word_at[at] for at in firsts],
                        [1 + at - read.start for at in firsts],
                    )
                )
    return words, windows


def _tokenize(text: str, words: list[Word], tokenizer: Any) -> list[list[int]]:
    # BERT ignores a leading space, but RoBERTa's tokens hold it.
    spaces = [False, *(end < start for (_, end), (start, _) in pairwise(words))]
    spellings = [
        f" {text[start:end]}" if after_space else text[start:end]
        for after_space, (start, end) in zip(spaces, words, strict=True)
    ]
    return tokenizer(spellings, add_special_tokens=False)["input_ids"]


def _cover(length: int, size: int) -> Iterator[tuple[range, range]]:
    """The tokens that each window reads, and those that it tags: its middle, which has context both ways."""
    if length <= size:
        yield range(length), range(length)
        return
    margin = size // 4
    stride = size - 2 * margin
    for first in range(0, length, stride):
        start = min(max(first - margin, 0), length - size)
        yield range(start, start + size), range(first, min(first + stride, length))
