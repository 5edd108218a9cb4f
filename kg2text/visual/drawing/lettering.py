"""Fonts that cover the labels, and labels as lines that fit a box."""

import unicodedata
from collections.abc import Iterable

import regex
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from kg2text.text.printing import one_line

DEFAULT_FAMILY = "DejaVu Sans"  # Ships with matplotlib.
LINE_WIDTH = 18  # In Latin letters; a Chinese character takes two.
MAX_LINES = 8
# A line may end after a space, hyphen or underscore, inside camelCase, and between wide characters.
_BREAK = regex.compile(r"(?<=[ _/-])|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{East_Asian_Width=W})(?=\p{L})")


def wrap(label: str) -> str:
    """Breaks a label into lines. Control characters, which XML forbids, are spelt out."""
    text = one_line(label)
    lines = [""]
    for word in _BREAK.split(text):
        for part in [word] if _length(word) <= LINE_WIDTH else regex.findall(r"\X", word):
            if _length(lines[-1] + part) > LINE_WIDTH:
                lines.append("")
            lines[-1] += part
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [lines[MAX_LINES - 1].rstrip() + "…"]
    return "\n".join(line.strip() for line in lines)


def text_width(text: str, families: list[str], size: float) -> float:
    """The width of the longest line, in points."""
    font = FontProperties(family=families, size=size)
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))


def covering_fonts(texts: Iterable[str]) -> tuple[list[str], str]:
    """Font families to try in turn, and the characters that no installed font has."""
    missing = {c for text in texts for c in text if not c.isspace() and unicodedata.category(c) != "Cf"}
    missing -= _covered(font_manager.findfont(DEFAULT_FAMILY), missing)
    families = [DEFAULT_FAMILY]
    # Not matplotlib's cached list, which lacks fonts that were installed after it was made.
    paths = sorted(font_manager.findSystemFonts()) if missing else []
    coverage = {path: _covered(path, missing) for path in paths}
    for path in sorted(paths, key=lambda path: -len(coverage[path])):
        if coverage[path] & missing:
            font_manager.fontManager.addfont(path)
            family = font_manager.get_font(path).family_name
            # The family's regular face is the one that is used, and may have fewer characters.
            if found := _covered(font_manager.findfont(FontProperties(family=[family])), missing):
                families.append(family)
                missing -= found
    return families, "".join(sorted(missing))


def _covered(path: str, characters: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(path)
    except (OSError, RuntimeError):
        return set()
    if not font.scalable or "lastresort" in font.family_name.lower().replace(" ", ""):
        return set()  # Bitmaps, or a box for every character.
    return {character for character in characters if font.get_char_index(ord(character))}


def _length(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text.rstrip())
