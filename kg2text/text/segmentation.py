"""Finding the units to score in any script."""

import regex

# Scripts that put no spaces between words are scored by character, each with its combining marks.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WIDE_FORMS = r"[\u3000-\u303f\uff00-\uffef]"
_CHARACTER = regex.compile(rf"{_UNSPACED}\p{{M}}*")
_CHARACTER_OR_WIDE_FORM = regex.compile(rf"{_CHARACTER.pattern}|{_WIDE_FORMS}")
_SPACED_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]+", regex.V1)
_WORD = regex.compile(rf"(?=[\p{{L}}\p{{N}}]){_CHARACTER.pattern}|{_SPACED_WORD.pattern}", regex.V1)


def is_unspaced(text: str) -> bool:
    """Whether a text is in Chinese or a script like it, rather than merely quoting a name in one."""
    characters = len(_CHARACTER.findall(text))
    return characters > 0 and characters >= len(_SPACED_WORD.findall(text))


def space_characters(text: str) -> str:
    """Makes a word of each character of an unspaced script. Latin words and numbers stay whole."""
    return " ".join(_CHARACTER_OR_WIDE_FORM.sub(r" \g<0> ", text).split())


def words(text: str) -> list[str]:
    """Lower-case words without punctuation. On ASCII these are rouge-score's own tokens."""
    return _WORD.findall(text.lower())
