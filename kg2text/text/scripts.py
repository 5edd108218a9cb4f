"""Which scripts are written without spaces. The constants are character classes for the `regex` module."""

import regex

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# Scripts that put no spaces between words. Scores and the linker take them a character at a time.
UNSPACED = f"[{_UNSPACED_SCRIPTS}]"
# Scripts in which no space marks the end of a name. Korean has spaces, but its particles stick to names.
# Unicode counts Japanese's long-vowel mark in no script.
UNDELIMITED = rf"[{_UNSPACED_SCRIPTS}\p{{Hangul}}ー]"
# A letter or accent of any other script.
LETTER = rf"[[\p{{L}}\p{{M}}]--{UNDELIMITED}]"
# A word or number outside the unspaced scripts. Like `LETTER`, it needs the flag `regex.V1`.
SPACED_WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+"

_UNSPACED_CHARACTER = regex.compile(rf"{UNSPACED}\p{{M}}*")
_UNDELIMITED = regex.compile(UNDELIMITED)
_SPACED_WORD = regex.compile(SPACED_WORD, regex.V1)


def has_unspaced(text: str) -> bool:
    """Whether any character is of Chinese or another script without spaces, as in `B型肝炎`."""
    return not text.isascii() and _UNSPACED_CHARACTER.search(text) is not None


def is_mostly_unspaced(text: str) -> bool:
    """Whether a text is written in a script without spaces, rather than merely quoting a name in one."""
    characters = len(_UNSPACED_CHARACTER.findall(text))
    return characters > 0 and characters >= len(_SPACED_WORD.findall(text))


def starts_undelimited(text: str) -> bool:
    """Whether the first character is of a script that sets no space around names, Korean included."""
    return _UNDELIMITED.match(text) is not None
