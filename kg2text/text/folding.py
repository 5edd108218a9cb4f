"""A text in the form that is compared, with every place in it still a place in the text as given."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from unidecode import unidecode

from kg2text.text.pieces import is_unspaced

Span = tuple[int, int]

BLANK = "[?]"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
# A Chinese comma must not become one that groups digits, nor 10⁹ become 109, nor ① a number.
_OWN_FORMS = {"，": "、", "’": "'", "−": "-", "〜": "~", "∶": ":", "º": "°"} | {c: c for c in SUPERSCRIPTS}
_WIDE_THOUSANDS = re.compile(r"(?<=[０-９])，(?=[０-９]{3})")

# A word of an alphabet, a run of digits, the end of a clause, or one character of any other script.
_LETTERS = r"[a-z\u00df-\u00f6\u00f8-\u0dff\u10a0-\u10ff\u1e00-\u1fff]+"
# So is the sign that ends a marker: HER2+ is not HER2-.
_MARKER_SIGN = r"[+-](?:(?<=[a-z]\d.)|(?<=[a-z]\d\d.))(?![a-z\d])"
_TOKEN = re.compile(rf"({_LETTERS}(?: ?' ?s\b)?|\d+|{_MARKER_SIGN}|[。、;&]|[^\W_])")
_POSSESSIVE = re.compile(r" ?' ?s$")
_GREEK = re.compile(r"(?<![α-ω])[α-ω](?![α-ω])")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4"}
_STANDARD = [
    (re.compile(variant), standard)
    for variant, standard in (
        (r"(?<=..)ies$", "y"),
        (r"(?<=ss|sh|.x|.o)es$|(?<=ch)es?$|(?<=rus)es$|(?<=..[^siu])s$", ""),
        (r"(?<!hyp)[ao]e(?=...)", "e"),
        (r"(?<=...)our$", "or"),
        (r"(?<=..[bt])re$", "er"),
        (r"sulph", "sulf"),
    )
]


class _Folding(dict[int, str]):
    """For `str.translate`: one character for each character, worked out when first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in _OWN_FORMS:
            folded = _OWN_FORMS[character]
        elif category == "Nd":
            folded = str(unicodedata.decimal(character))
        elif category == "Pd":
            folded = "-"
        elif character.isspace() or "①" <= character <= "⒛":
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
    """Lower case, without accents, with plain digits, dashes and spaces. The length stays the same."""
    return text.lower() if text.isascii() else _WIDE_THOUSANDS.sub(",", text).translate(_FOLDING)


@lru_cache(1 << 17)
def word_key(word: str) -> str:
    """What a folded word shares with its plural, its possessive and its British spelling."""
    word = _POSSESSIVE.sub("", word)
    if not word.isascii():
        if is_unspaced(word) or word in "。、":
            return word
        word = _GREEK.sub(lambda letter: unicodedata.name(letter[0]).split()[-1], word)
        word = unidecode(word).lower() or word
    word = _ROMAN.get(word, word)
    if word.isdecimal():
        return f"{word}#"  # Keys are run together, and 1, 2 must not become 12.
    for variant, standard in _STANDARD:
        word = variant.sub(standard, word)
    return "and" if word == "&" else word


def keys_of(text: str) -> list[str]:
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
    """Tokens are worked out on first use. Token `i` is `raw[starts[i] : ends[i]]`."""

    def __init__(self, raw: str) -> None:
        self.raw, self.folded = raw, fold(raw)

    @cached_property
    def _pieces(self) -> list[str]:
        """Gaps and tokens in turn."""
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
        return "".join(self.keys)

    @cached_property
    def _token_at(self) -> dict[int, int]:
        offsets = accumulate(map(len, self.keys), initial=0)
        return {offset: token for token, offset in enumerate(offsets)}

    def find(self, joined: str) -> Iterator[Span]:
        """Ranges of tokens whose keys run together to `joined`, so that A.C., AC and a . c . are one."""
        place = self.joined.find(joined) if joined else -1
        while place >= 0:
            first, last = self._token_at.get(place), self._token_at.get(place + len(joined))
            if first is not None and last is not None:
                yield first, last
            place = self.joined.find(joined, place + 1)

    def characters(self, first: int, last: int) -> Span:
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
