"""Running text as the checker compares it.

Folding removes case, accents and typography and keeps the length, so that an offset in the folded text is
also one in the text as given. The folded text is cut into tokens, and tokens are compared by their keys.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from anyascii import anyascii

from kg2text.text.scripts import starts_undelimited
from kg2text.text.variants import ROMAN_NUMERALS, base_form, spell_greek

# Both are (start, end), with the end left out.
CharacterRange = tuple[int, int]
TokenRange = tuple[int, int]

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
# Where Unicode's own folding would mislead: a Chinese comma must not group digits, nor 10⁹ become 109.
_OWN_FORMS = {"，": "、", "’": "'", "−": "-", "〜": "~", "∶": ":", "º": "°"} | {c: c for c in SUPERSCRIPTS}
_WIDE_THOUSANDS = re.compile(r"(?<=[０-９])，(?=[０-９]{3})")

_LETTERS = r"[a-z\u00df-\u00f6\u00f8-\u0dff\u10a0-\u10ff\u1e00-\u1fff]+"
# The sign that ends a biomarker is a token, because HER2+ is not HER2-.
_MARKER_SIGN = r"[+-](?:(?<=[a-z]\d.)|(?<=[a-z]\d\d.))(?![a-z\d])"
# A token is a word of an alphabet, a run of digits, such a sign, the end of a clause, or one character of
# another script.
_TOKEN = re.compile(rf"({_LETTERS}(?: ?' ?s\b)?|\d+|{_MARKER_SIGN}|[。、;&]|[^\W_])")
_POSSESSIVE = re.compile(r" ?' ?s$")
# A run's names.json holds keys, so these letters keep the romanisation that stored runs were written with.
_ROMANISED = str.maketrans(
    {"й": "i", "ё": "io", "ю": "iu", "я": "ia", "ї": "yi", "ѓ": "gj", "ћ": "tsh", "ќ": "kj"}
    | {"β": "b", "η": "e", "ή": "e", "υ": "u", "ύ": "u", "φ": "ph", "χ": "kh"}
)
# Keys are run together to find names, so a mark ends each number: 1, 2 must not become 12.
NUMBER_END = "#"


class _Folding(dict[int, str]):
    """A table for `str.translate` that gives one character for each, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in _OWN_FORMS:
            folded = _OWN_FORMS[character]
        elif category == "Nd":
            folded = str(unicodedata.decimal(character))
        elif category == "Pd":
            folded = "-"
        elif character.isspace() or "①" <= character <= "⒛":  # Circled numbers only mark the items of a list.
            folded = "\n" if character == "\n" else " "
        else:
            plain = unicodedata.normalize("NFKD", character).lower()
            if plain[0].isascii():
                plain = "".join(c for c in plain if not unicodedata.combining(c))
            folded = next(form for form in (plain, character.lower(), character) if len(form) == 1)
        self[code] = folded
        return folded


_FOLDING = _Folding()


def fold(text: str) -> str:
    """The text in lower case, without accents, with plain digits, dashes and spaces, at the same length."""
    return text.lower() if text.isascii() else _WIDE_THOUSANDS.sub(",", text).translate(_FOLDING)


@lru_cache(1 << 17)
def word_key(word: str) -> str:
    """The key that a folded token shares with its possessive and its other `variants`."""
    word = _POSSESSIVE.sub("", word)
    if not word.isascii():
        if starts_undelimited(word) or word in "。、":
            return word
        word = anyascii(spell_greek(word).translate(_ROMANISED)).lower() or word
    if len(word) > 1:  # I and V alone are as often initials, and A.I. must stay AI.
        word = ROMAN_NUMERALS.get(word, word)
    if word.isdecimal():
        return word + NUMBER_END
    return "and" if word == "&" else base_form(word)


def keys_of(text: str) -> list[str]:
    """The keys of a text's tokens, in order."""
    return list(map(word_key, _TOKEN.findall(fold(text))))


def key_set(words: str) -> frozenset[str]:
    return frozenset(keys_of(words))


FUNCTION_WORDS = key_set(
    """a an the and or but nor of in on at to for from by with as into over under above below about after
    before between during since until than then is are was were be been being has have had do does did it
    its he his she her they their this that these those which who whose where when while not also each every
    per can may will there both; 的 和 与 及 或 在 为 是 有 于 了 、 。"""
)
NEGATING_PREFIXES = key_set("non anti 非 抗")


class Text:
    """A text as given (`raw`), folded, and cut into tokens when they are first needed.

    Token `i` is `raw[starts[i] : ends[i]]`, and has the key `keys[i]`.
    """

    def __init__(self, raw: str) -> None:
        self.raw, self.folded = raw, fold(raw)

    @cached_property
    def _pieces(self) -> list[str]:
        """The gaps at even positions, and the tokens between them at odd ones."""
        return _TOKEN.split(self.folded)

    @cached_property
    def _edges(self) -> list[int]:
        return list(accumulate(map(len, self._pieces)))

    @cached_property
    def keys(self) -> list[str]:
        return list(map(word_key, self._pieces[1::2]))

    @cached_property
    def starts(self) -> list[int]:
        return self._edges[:-1:2]

    @cached_property
    def ends(self) -> list[int]:
        return self._edges[1::2]

    @cached_property
    def joined(self) -> str:
        """All keys run together."""
        return "".join(self.keys)

    @cached_property
    def _token_at(self) -> dict[int, int]:
        """For each offset in `joined` at which a key begins, its token."""
        offsets = accumulate(map(len, self.keys), initial=0)
        return {offset: token for token, offset in enumerate(offsets)}

    def find(self, joined: str) -> Iterator[TokenRange]:
        """Ranges of tokens whose keys run together to `joined`, so that A.C., AC and a . c . are one."""
        place = self.joined.find(joined) if joined else -1
        while place >= 0:
            first, last = self._token_at.get(place), self._token_at.get(place + len(joined))
            if first is not None and last is not None:
                yield first, last
            place = self.joined.find(joined, place + 1)

    def characters(self, first: int, last: int) -> CharacterRange:
        """The characters of a range of tokens."""
        return self.starts[first], self.ends[last - 1]

    def tokens(self, start: int, end: int) -> range:
        """The tokens that begin within a range of characters."""
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def neighbours(self, start: int, end: int) -> tuple[str, str]:
        """The keys of the tokens before and after a range of characters; empty at the text's ends."""
        inside = self.tokens(start, end)
        before = self.keys[inside.start - 1] if inside.start else ""
        return before, self.keys[inside.stop] if inside.stop < len(self.keys) else ""
