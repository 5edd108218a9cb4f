"""The variants of one word: plurals, British spelling, Roman numerals and Greek letters.

The linker and the checker share these rules, at two levels of strictness. A wrong link brings in wrong facts,
so the linker compares the lists of `singulars` and joins only words that have one in common. The checker
scans running text, so it needs a single `base_form` for each word, and a few unrelated words share one.

Saved indexes hold the results of `american`, `ROMAN_NUMERALS` and `spell_greek`. A change to those needs a
new `linking.storage.FORMAT`.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

_Rule = tuple[re.Pattern[str], str]


def _rules(*pairs: tuple[str, str]) -> list[_Rule]:
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


# A whole name of two to four capitals, with or without a plural s.
ABBREVIATION = re.compile(r"([A-Z]{2,4})s?")

ROMAN_ORDER = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
# X is as often a letter: trisomy X is not trisomy 10.
ROMAN_NUMERALS = {numeral: str(value) for value, numeral in enumerate(ROMAN_ORDER, 1) if numeral != "x"}

_LONE_GREEK_LETTER = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")

_BRITISH_TO_AMERICAN = _rules(
    (r"(?:a|(?<!hyp)o)e(?=[a-rt-z]|s.)", "e"),  # anaemia, oedema; but hypoergic is not hypergic
    (r"sulph", "sulf"),
    (r"(?<=...)our(?=s?$|al)", "or"),  # tumour, behavioural
    (r"is(?=ation|ed$|ing$)", "iz"),  # randomised
    (r"(?<=[bt])re(?=s?$)", "er"),  # centre
)
# In shorter words those rules make other words: poets are not pets.
_SHORTEST_BRITISH_WORD = 6

_IRREGULAR_PLURALS = {
    "children": "child",
    "feet": "foot",
    "men": "man",
    "mice": "mouse",
    "teeth": "tooth",
    "women": "woman",
}
_PLURALS = _rules(
    (r"(?<=..[^siu])s$", ""),  # ulcers, but not abscess, iris or virus
    # Latin plurals count only after these endings: Mycoplasma pneumoniae is no plural of the disease.
    (r"(?<=bra|ula|rva)e$", ""),  # vertebrae
    (r"(?<=..(?:ul|mb|ol|cc|ll|ng|ch))i$", "us"),  # calculi
)
# Spelling cannot tell whether these plurals add -s or -es: calories and therapies, headaches and patches.
_AMBIGUOUS_PLURALS = _rules(
    (r"(?<=..)ies$", "y"),
    (r"(?:(?<=.[sxzo])|(?<=[cs]h))es$", ""),
    (r"(?<=..[aeoy]s)es$", "is"),  # metastases
)
# `base_form` removes only the -s of an ambiguous plural. These rules then bring it and its singular together.
_LEVELLED_ENDINGS = _rules(
    (r"(?<=..)ie$", "y"),  # therapie(s) and therapy
    (r"(?:(?<=.ss|.sh|.ch|..o|.[tz]z)|(?<=.x)|(?<=.[^ao]us))e$", ""),  # patche(s), viruse(s)
    (r"(?<=..[aeoy]s)(?<!^thes)is$", "e"),  # metastasis and metastase(s); but a thesis is not "these"
)
# Levelling these endings would join other words (tense and ten, Louise and Louis), so they are listed.
_LISTED_SINGULARS = "alias atlas bias bus canvas do gas go iris lens metropolis pancreas pelvis penis"
_LISTED_PLURALS = {f"{word}es": word for word in _LISTED_SINGULARS.split()} | {"theses": "thesis"}
# The checker writes all of -ize, -ized and -yze with an s, so that "advised" still begins as "advisor" does.
_IZE = re.compile(r"(?<=.[iy])z(?=e[dr]?$|ing$|ation)")


def spell_greek(text: str, template: str = "{}") -> str:
    """Replaces each Greek letter that is not part of a Greek word by its name, put into `template`."""

    def spelt(letter: regex.Match[str]) -> str:
        return template.format(unicodedata.name(letter[0]).split()[-1].lower())

    return _LONE_GREEK_LETTER.sub(spelt, text)


@lru_cache(1 << 16)
def american(word: str) -> str:
    """The American spelling of a lower-case word."""
    return _apply(_BRITISH_TO_AMERICAN, word) if len(word) >= _SHORTEST_BRITISH_WORD else word


@lru_cache(1 << 16)
def singulars(word: str) -> tuple[str, ...]:
    """A lower-case word, and every word that it could be the plural of."""
    regular = (plural.sub(singular, word) for plural, singular in (*_PLURALS, *_AMBIGUOUS_PLURALS))
    return tuple(dict.fromkeys([word, _IRREGULAR_PLURALS.get(word, word), *regular]))


def base_form(word: str) -> str:
    """The one form that a lower-case word shares with its plural and its British spelling.

    It need not be a word: `patch` and `patches` give `patch`, but `headache` and `headaches` give `headach`.
    """
    word = _IRREGULAR_PLURALS.get(word) or _LISTED_PLURALS.get(word) or word
    word = _apply(_PLURALS, word)
    # The plural's s is gone by now, so the limit is one letter lower: fibre(s) and metre(s) count.
    if len(word) >= _SHORTEST_BRITISH_WORD - 1:
        word = _apply(_BRITISH_TO_AMERICAN, word)
    return _apply(_LEVELLED_ENDINGS, _IZE.sub("s", word))


def _apply(rules: Iterable[_Rule], word: str) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word
