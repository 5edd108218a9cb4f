"""The words that scores count. A script without spaces is counted by character."""

import regex

from kg2text.text.scripts import SPACED_WORD, UNSPACED

_CHARACTER = rf"{UNSPACED}\p{{M}}*"  # With its combining marks.
_WIDE_FORMS = r"[\u3000-\u303f\uff00-\uffef]"
_CHARACTER_OR_WIDE_FORM = regex.compile(rf"{_CHARACTER}|{_WIDE_FORMS}")
_WORD = regex.compile(rf"(?=[\p{{L}}\p{{N}}]){_CHARACTER}|{SPACED_WORD}", regex.V1)


def space_characters(text: str) -> str:
    """Makes a word of each character of an unspaced script. Latin words and numbers stay whole."""
    return " ".join(_CHARACTER_OR_WIDE_FORM.sub(r" \g<0> ", text).split())


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. On ASCII these are rouge-score's own tokens."""
    return _WORD.findall(text.lower())
