"""Cutting text into the pieces that tokenizers work on, and putting it back together without loss.

Copying needs a name to have the same tokens alone as in running text. So a word always carries a leading
space, and where the text has none, as in "(Madrid)", a glue mark before it says so. Scripts that are
written without spaces get none. Likewise a name keeps the input's capitals, and where the text differs,
as at the start of a sentence, a case mark before the word says so.
"""

from collections.abc import Iterable, Sequence

import regex

GLUE = "\0"
CASE_MARK = "<case>"
# Halves of characters, which no valid text holds. They stand for a glue character that is in the text
# itself, and for the case mark while pieces are joined.
ESCAPED_GLUE, _CASE = "\ud800", "\ud801"
_MARKED = regex.compile(f"{_CASE}( ?[^{_CASE}]?)")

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


def mark_case(pieces: Sequence[str], names: Iterable[str]) -> list[str]:
    """Spells each mention of a name as the name is spelt, marking words whose first letter then differs."""
    by_first: dict[str, list[list[str]]] = {}
    for spelling in map(split_pieces, names):
        by_first.setdefault(spelling[0].lower(), []).append(spelling)
    marked: list[str] = []
    place = 0
    while place < len(pieces):
        if not (spellings := by_first.get(pieces[place].lower())):
            marked.append(pieces[place])
            place += 1
            continue
        fitting = [s for s in spellings if _fits(s, pieces[place : place + len(s)])]
        # The longest name wins, and then one that needs no mark.
        best = max(
            fitting, key=lambda s: (len(s), s == pieces[place : place + len(s)]), default=[pieces[place]]
        )
        for spelt in best:
            marked += [spelt] if spelt == pieces[place] else [CASE_MARK, spelt]
            place += 1
    return marked


def _swap_initial(word: str) -> str:
    """Changes the case of the first letter, which may follow a space."""
    head = 2 if word.startswith(" ") else 1
    return word[:head].swapcase() + word[head:]


def join_pieces(pieces: Iterable[str]) -> str:
    """The text of pieces, or of tokens cut from them."""
    text = "".join(_CASE if piece == CASE_MARK else piece for piece in pieces)
    text = _MARKED.sub(lambda word: _swap_initial(word[1]), text)
    return text.replace(GLUE + " ", "").replace(GLUE, "").removeprefix(" ").replace(ESCAPED_GLUE, GLUE)


def _fits(name: Sequence[str], pieces: Sequence[str]) -> bool:
    return len(name) == len(pieces) and all(
        p in (n, _swap_initial(n)) for n, p in zip(name, pieces, strict=True)
    )
