"""The ways in which one name can be written.

A saved index holds the results of `spellings`: raise `storage.FORMAT` when they change.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise, product

import regex

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_HAS_UNSPACED = regex.compile(_UNSPACED)
_WORD = regex.compile(
    rf"""{_UNSPACED}\p{{M}}*
    | [[\p{{L}}\p{{M}}]--{_UNSPACED}]+ (?:(?<=\b\w)'(?!\w))?  # A prime counts: cytochrome c'.
    | (?:(?<![\w.])\.)? \p{{N}}+ (?:[.,/:]\p{{N}}+)* '*
    | [\p{{S}}\#%*]                                      # CD4+ is not CD4,
    | (?<![\w)\]'])-(?=\d) | (?<!\s)-(?=[\s),/]|$)       # and a minus is not a hyphen,
    | (?<=[a-z][a-z\d]+)-(?={_UNSPACED})                 # even with no space after it: Rh-血型.
    """,
    regex.V1 | regex.VERBOSE,
)
_INVISIBLE = regex.compile(r"\p{Cf}")
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_DASH = regex.compile(r"[\p{Pd}\u2212]")
_LONE_GREEK = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
_POSSESSIVE = re.compile(r"(?<=[a-z]{2})'s\b")
_BRACKETED = re.compile(r"\(([a-z]{2,}?)s?\)")
_ABBREVIATION = re.compile(r"([A-Z]{2,4})s?")
_BRITISH = [
    (re.compile(british), american)
    for british, american in (
        (r"(?:a|(?<!hyp)o)e(?=[a-rt-z]|s.)", "e"),  # Hypoergic is not hypergic.
        (r"sulph", "sulf"),
        (r"(?<=...)our(?=s?$|al)", "or"),
        (r"is(?=ation|ed$|ing$)", "iz"),
        (r"(?<=[bt])re(?=s?$)", "er"),
    )
]
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
# X is as often a letter: trisomy X is not trisomy 10.
_ROMAN = {numeral: str(value) for value, numeral in enumerate(_NUMERALS, 1) if numeral != "x"}
_PLURALS = [
    (re.compile(plural), singular)
    for plural, singular in (
        (r"(?<=..[^siu])s$", ""),
        (r"(?<=..)ies$", "y"),
        (r"(?:(?<=.[sxzo])|(?<=[cs]h))es$", ""),
        (r"(?<=..[aeoy]s)es$", "is"),
        # Latin only after these endings: Mycoplasma pneumoniae is no plural of the disease.
        (r"(?<=bra|ula|rva)e$", ""),
        (r"(?<=..(?:ul|mb|ol|cc|ll|ng|ch))i$", "us"),
    )
]
_IRREGULAR = {
    "children": "child",
    "feet": "foot",
    "men": "man",
    "mice": "mouse",
    "teeth": "tooth",
    "women": "woman",
}
_MOST_FORMS = 32  # They multiply with each plural in a name.


def normalize(name: str) -> str:
    """What an exact match compares: one Unicode form, one case, single spaces."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", name.casefold()).split())


def is_unspaced(name: str) -> bool:
    """Whether a name has characters of Chinese, or of another script that puts no spaces between words."""
    return not name.isascii() and bool(_HAS_UNSPACED.search(name))


def identities(name: str) -> list[str]:
    """Names that share one of these are one entity. Not so plurals: insulin is one of the insulins."""
    text = _HYPHEN.sub(" ", _POSSESSIVE.sub("", normalize(name)))
    return [order.replace(", ", " ") for order in _orders(text)]


def spellings(name: str) -> list[str]:
    """A name's words in a standard spelling, parted by spaces: in the order of speech, then as written.

    Each number, symbol and Chinese character is a word. A short abbreviation keeps its capitals, so that
    PET is not one of the Pets.
    """
    if short := _ABBREVIATION.fullmatch(name):
        return [short[1]]
    text = normalize(name)
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
        text = _LONE_GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()}_", text)
        text = _DASH.sub("-", text).replace("’", "'").replace("′", "'")
    text = _BRACKETED.sub(_unless_initials, _POSSESSIVE.sub("", text))
    orders = (_WORD.findall(order) for order in _orders(text))
    return [
        " ".join(map(_standard, words)) if len(words) > 1 else _american("".join(words)) for words in orders
    ]


def forms(spelling: str) -> Iterator[str]:
    """Keys that a spelling shares with its plural or singular, and with its words run together."""
    if spelling:
        for words in islice(product(*map(singulars, spelling.split())), _MOST_FORMS):
            # Letters and numbers stay apart: m-ethyl is not methyl, and 1,2 is not 12.
            rest = (
                word if _is_word(last) and _is_word(word) else f" {word}" for last, word in pairwise(words)
            )
            yield words[0] + "".join(rest)


@lru_cache(1 << 16)
def singulars(word: str) -> tuple[str, ...]:
    """The word, and whatever it could be the English plural of."""
    found = (plural.sub(singular, word) for plural, singular in _PLURALS)
    return tuple(dict.fromkeys([word, _IRREGULAR.get(word, word), *found]))


def _orders(text: str) -> list[str]:
    """`anemia, hemolytic, autoimmune` in the order of speech, and as written. Numbers keep their order."""
    if ", " not in text or re.search(r"\d, [-\d]", text):
        return [text]
    return [" ".join(reversed(text.split(", "))), text]


def _is_word(word: str) -> bool:
    return len(word) > 1 and word.isalpha()


def _unless_initials(bracketed: re.Match[str]) -> str:
    """In `proton pump inhibitor (PPI)` the brackets add nothing."""
    if bracketed[1] in _ROMAN:  # Iron ion (II).
        return bracketed[0]
    initials = "".join(word[0] for word in re.findall(r"[a-z]+", bracketed.string[: bracketed.start()]))
    return "" if initials.endswith((bracketed[1], bracketed[0][1:-1])) else bracketed[0]


def _standard(word: str) -> str:
    return _ROMAN.get(word) or _american(word)


@lru_cache(1 << 16)
def _american(word: str) -> str:
    if len(word) > 5:  # Poets are not pets.
        for british, american in _BRITISH:
            word = british.sub(american, word)
    return word
