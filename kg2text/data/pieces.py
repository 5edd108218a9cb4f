"""Cutting text into the pieces that tokenizers work on, and putting it back together without loss.

Copying needs a name to have the same tokens alone as in running text. So a word always carries a leading
space, and where the text has none, as in "(Madrid)", a glue mark before it says so. Scripts that are
written without spaces get none.
"""

from collections.abc import Iterable

import regex

GLUE = "\0"
# Stands for a glue character that is in the text itself. Being half a character, it is in no valid text.
ESCAPED_GLUE = "\ud800"

# Korean has spaces, but its particles stick to names.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]"
_DIGIT = rf"[\p{{N}}--{UNSPACED}]"
_SYMBOL = rf"[[\p{{P}}\p{{S}}]--{UNSPACED}]"

_UNSPACED = regex.compile(UNSPACED)
_UNMARKED_WORD = regex.compile(rf"(?<![ {LETTER}{_DIGIT}])(?=[{LETTER}{_DIGIT}])", regex.V1)
_PIECE = regex.compile(rf" ?{LETTER}+| ?{_DIGIT}+| ?{_SYMBOL}{GLUE}?|{UNSPACED}+|.", regex.V1 | regex.DOTALL)


def is_unspaced(text: str) -> bool:
    """Whether the text starts in a script that puts no spaces around words."""
    return _UNSPACED.match(text) is not None


def split_pieces(text: str) -> list[str]:
    """Runs of letters, of digits or of an unspaced script, and single other characters."""
    if text and not is_unspaced(text):
        text = " " + text
    return _PIECE.findall(_UNMARKED_WORD.sub(GLUE + " ", text.replace(GLUE, ESCAPED_GLUE)))


def join_pieces(pieces: Iterable[str]) -> str:
    """The text of pieces, or of tokens cut from them."""
    text = "".join(pieces).replace(GLUE + " ", "").replace(GLUE, "")
    return text.removeprefix(" ").replace(ESCAPED_GLUE, GLUE)
