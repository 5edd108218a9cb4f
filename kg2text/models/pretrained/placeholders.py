"""Words that a backbone can spell, in place of an example's words that it cannot."""

import unicodedata
from collections.abc import Iterable, Sequence

import regex
from anyascii import anyascii

from kg2text.models.pretrained.tokenizer import BackboneTokenizer
from kg2text.text.scripts import LETTER, UNDELIMITED

_UNIT = regex.compile(rf"{LETTER}+|{UNDELIMITED}+|\S", regex.V1)
_WORD = regex.compile(rf"{LETTER}+", regex.V1)
# No ordinary word holds this, so a placeholder that ends in it is found anywhere in a text.
MARK = "qz"
LONGEST_STEM = 12


class Placeholders:
    """The placeholders of one example, such as Agustin for Agustín and Asipilinqz for 阿司匹林.

    A backbone copies those as well as any rare word, and needs no training on the characters themselves.
    It may also change their case or drop the mark, so `restore` knows those forms too.
    """

    def __init__(self, tokenizer: BackboneTokenizer, labels: Sequence[str]) -> None:
        self._placeholders: dict[str, str] = {}
        given = " ".join(labels)
        if not all(map(tokenizer.spells, set(given))):
            for unit in dict.fromkeys(_UNIT.findall(given)):
                if not all(map(tokenizer.spells, unit)):
                    self._placeholders[unit] = self._choose(unit, given, tokenizer)
        exact = {placeholder: unit for unit, placeholder in self._placeholders.items()}
        self._originals = _altered_forms(exact, given, tokenizer) | exact
        self._hidden = _any_of(self._placeholders, whole_words=filter(_WORD.fullmatch, self._placeholders))
        unmarked = (form for form in self._originals if not form.lower().endswith(MARK))
        self._shown = _any_of(self._originals, whole_words=unmarked)

    def hide(self, text: str) -> str:
        return self._hidden.sub(lambda found: self._placeholders[found[0]], text) if self._hidden else text

    def restore(self, text: str) -> str:
        return self._shown.sub(lambda found: self._originals[found[0]], text) if self._shown else text

    def _choose(self, unit: str, given: str, tokenizer: BackboneTokenizer) -> str:
        taken = self._placeholders.values()
        # anyascii spells an emoji as its name between colons, which is no transliteration.
        plain = regex.sub(r":\w+:|[^A-Za-z]", "", anyascii(unit))
        escaped = regex.escape(unit)
        stands_alone = _WORD.fullmatch(unit) and not regex.search(
            f"{UNDELIMITED}{escaped}|{escaped}{UNDELIMITED}", given
        )
        is_free = plain not in taken and plain not in _WORD.findall(given)
        if stands_alone and is_free and _is_rare(plain, tokenizer):
            return plain
        stem = plain or regex.sub("[^A-Z].*", "", unicodedata.name(unit[0], "X"))
        placeholder = stem[:LONGEST_STEM].capitalize() + MARK
        while placeholder in taken or placeholder in given:
            placeholder = placeholder.removesuffix(MARK) + "o" + MARK
        return placeholder


def _is_rare(word: str, tokenizer: BackboneTokenizer) -> bool:
    """A word of one token is likely to be an ordinary one, which the text may use in its own right."""
    return len(word) > 3 and len(tokenizer.encode(word)) > 1


def _altered_forms(originals: dict[str, str], given: str, tokenizer: BackboneTokenizer) -> dict[str, str]:
    """Each placeholder in another case or with its mark cut short, where that can mean nothing else."""
    meanings: dict[str, set[str]] = {}
    for placeholder, unit in originals.items():
        stem = placeholder.removesuffix(MARK)
        spellings = [placeholder] if stem != placeholder else []
        if _is_rare(stem.lower(), tokenizer):
            spellings += [stem, stem + MARK[0]]
        for spelling in spellings:
            for form in (spelling, spelling.lower(), spelling.upper(), spelling[0].upper() + spelling[1:]):
                meanings.setdefault(form, set()).add(unit)
    return {
        form: units.pop()
        for form, units in meanings.items()
        if len(units) == 1 and form.lower() not in given.lower()
    }


def _any_of(strings: Iterable[str], whole_words: Iterable[str]) -> "regex.Pattern[str] | None":
    """Matches the longest of `strings`. Those among `whole_words` do not match inside a word."""
    words = set(whole_words)
    patterns = [
        rf"(?<!{LETTER}){regex.escape(string)}(?!{LETTER})" if string in words else regex.escape(string)
        for string in sorted(strings, key=len, reverse=True)
    ]
    return regex.compile("|".join(patterns), regex.V1) if patterns else None
