"""The ways in which a whole name can be written, as the linker compares them.

A saved index holds the results of `spellings`. A change to them needs a new `linking.storage.FORMAT`.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise, product

import regex

from kg2text.text.scripts import UNSPACED
from kg2text.text.variants import ABBREVIATION, ROMAN_NUMERALS, american, singulars, spell_greek

_WORD = regex.compile(
    rf"""{UNSPACED}\p{{M}}*
    | [[\p{{L}}\p{{M}}]--{UNSPACED}]+ (?:(?<=\b\w)'(?!\w))?  # A prime counts: cytochrome c'.
    | (?:(?<![\w.])\.)? \p{{N}}+ (?:[.,/:]\p{{N}}+)* '*
    | [\p{{S}}\#%*]                                      # CD4+ is not CD4,
    | (?<![\w)\]'])-(?=\d) | (?<!\s)-(?=[\s),/]|$)       # and a minus is not a hyphen,
    | (?<=[a-z][a-z\d]+)-(?={UNSPACED})                 # even with no space after it: Rh-血型.
    """,
    regex.V1 | regex.VERBOSE,
)
_INVISIBLE = regex.compile(r"\p{Cf}")
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_DASH = regex.compile(r"[\p{Pd}\u2212]")
_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
_POSSESSIVE = re.compile(r"(?<=[a-z]{2})'s\b")
_BRACKETED = re.compile(r"\(([a-z]{2,}?)s?\)")
_MOST_FORMS = 32  # A name's forms multiply with each plural in it.


def normalize(name: str) -> str:
    """A name as an exact match compares it: in one Unicode form and one case, with single spaces."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", name.casefold()).split())


def identities(name: str) -> list[str]:
    """Keys for merging a graph's entities: two names that share one are the same entity.

    They ignore case, hyphens, possessives and inversion, but not plurals: insulin is one of the insulins.
    """
    text = _HYPHEN.sub(" ", _POSSESSIVE.sub("", normalize(name)))
    return [order.replace(", ", " ") for order in _orders(text)]


def spellings(name: str) -> list[str]:
    """A name in standard spelling, with a space between words. An inverted name gives both its orders.

    Each number, symbol and Chinese character is a word. A short abbreviation keeps its capitals, so that
    PET is not one of the Pets.
    """
    if abbreviation := ABBREVIATION.fullmatch(name):
        return [abbreviation[1]]
    text = normalize(name)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
        # The underscore ends the word, and keeps the hyphen of β-2 from being read as a minus sign.
        text = spell_greek(text, " {}_")
        text = _DASH.sub("-", text).replace("’", "'").replace("′", "'")
    text = _BRACKETED.sub(_unless_initials, _POSSESSIVE.sub("", text))
    return [_standard_spelling(_WORD.findall(order)) for order in _orders(text)]


def forms(spelling: str) -> Iterator[str]:
    """Keys that a spelling shares with its plural or singular, and with its words run together."""
    if not spelling:
        return
    for words in islice(product(*map(singulars, spelling.split())), _MOST_FORMS):
        form = words[0]
        for previous, word in pairwise(words):
            # Single letters and numbers stay apart: m-ethyl is not methyl, and 1,2 is not 12.
            form += word if _is_word(previous) and _is_word(word) else f" {word}"
        yield form


def _orders(text: str) -> list[str]:
    """Gives `anemia, hemolytic` in the order of speech, then as written. Numbers keep their order."""
    if ", " not in text or re.search(r"\d, [-\d]", text):
        return [text]
    return [" ".join(reversed(text.split(", "))), text]


def _is_word(word: str) -> bool:
    return len(word) > 1 and word.isalpha()


def _unless_initials(bracketed: re.Match[str]) -> str:
    """Removes brackets that only abbreviate the words before them: `proton pump inhibitor (PPI)`."""
    if bracketed[1] in ROMAN_NUMERALS:  # Iron ion (II).
        return bracketed[0]
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", bracketed.string[: bracketed.start()]))
    return "" if initials.endswith((bracketed[1], bracketed[0][1:-1])) else bracketed[0]


def _standard_spelling(words: list[str]) -> str:
    if len(words) == 1:  # A numeral needs something to number: IV alone is intravenous.
        return american(words[0])
    return " ".join(ROMAN_NUMERALS.get(word) or american(word) for word in words)
