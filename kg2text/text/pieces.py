"""Cutting text into the pieces that tokenizers work on, and putting it back together without loss.

Copying needs a name to have the same tokens alone as in running text. So a word always carries a leading
space, and where the text has none, as in "(Madrid)", a glue mark before it says so. Scripts that are
written without spaces get none. Likewise a name keeps the input's capitals, and where the text differs,
as at the start of a sentence, a case mark before the word says so.
"""

from collections.abc import Iterable, Sequence

import regex

from kg2text.text.scripts import LETTER, UNDELIMITED, starts_undelimited

GLUE = "\0"
CASE_MARK = "<case>"
# Lone surrogates, which no valid text holds. The first stands for a glue character that is in the text
# itself, and the second for the case mark while pieces are joined.
ESCAPED_GLUE, _CASE = "\ud800", "\ud801"
_MARKED = regex.compile(f"{_CASE}( ?[^{_CASE}]?)")

_DIGIT = rf"[\p{{N}}--{UNDELIMITED}]"
_SYMBOL = rf"[[\p{{P}}\p{{S}}]--{UNDELIMITED}]"

_UNMARKED_WORD = regex.compile(rf"(?<![ {LETTER}{_DIGIT}])(?=[{LETTER}{_DIGIT}])", regex.V1)
_PIECE = regex.compile(
    rf" ?{LETTER}+| ?{_DIGIT}+| ?{_SYMBOL}{GLUE}?|{UNDELIMITED}+|.", regex.V1 | regex.DOTALL
)


def split_pieces(text: str) -> list[str]:
    """Cuts a text into runs of letters, of digits or of a script without spaces, and single other signs."""
    if text and not starts_undelimited(text):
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
        best = _name_at(pieces, place, by_first.get(pieces[place].lower(), ())) or [pieces[place]]
        for spelt in best:
            marked += [spelt] if spelt == pieces[place] else [CASE_MARK, spelt]
            place += 1
    return marked


def _name_at(pieces: Sequence[str], place: int, names: Iterable[list[str]]) -> list[str] | None:
    """The longest name that begins at `place`. Among equals, one that needs no case mark wins."""
    best, best_rank = None, (0, False)
    for name in names:
        written = pieces[place : place + len(name)]
        rank = (len(name), name == written)
        if rank > best_rank and _fits(name, written):
            best, best_rank = name, rank
    return best


def _swap_initial(word: str) -> str:
    """Changes the case of the first letter, which may follow a space."""
    head = 2 if word.startswith(" ") else 1
    return word[:head].swapcase() + word[head:]


def join_pieces(pieces: Iterable[str]) -> str:
    """Puts pieces, or tokens cut from them, back together into their text."""
    text = "".join(_CASE if piece == CASE_MARK else piece for piece in pieces)
    text = _MARKED.sub(lambda word: _swap_initial(word[1]), text)
    return text.replace(GLUE + " ", "").replace(GLUE, "").removeprefix(" ").replace(ESCAPED_GLUE, GLUE)


def _fits(name: Sequence[str], pieces: Sequence[str]) -> bool:
    """Whether the pieces spell the name, apart from the case of each one's first letter."""
    if len(name) != len(pieces):
        return False
    return all(piece in (spelt, _swap_initial(spelt)) for spelt, piece in zip(name, pieces, strict=True))
