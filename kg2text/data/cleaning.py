"""Cleaning a text without changing what it says.

"Implementation of GPT models for Text Generation in Healthcare Domain" removes all special characters.
In medicine `µg`, `%`, `<` and `±` carry the meaning, so only emoji, control characters and markup go.
"""

import html
from html.entities import html5

import regex

# An HTML parser would take "a<b and c>d" for a tag. Here an attribute needs a value.
_TAG = regex.compile(
    r"""<(?P<closing>/)?(?:[a-z]++:)?(?P<name>[a-z][a-z0-9-]*+)
    (?P<attributes>(?:\s++[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))*+)\s*+(?P<empty>/)?>""",
    regex.IGNORECASE | regex.VERBOSE,
)
# An annotation is a MathML formula again, in TeX.
_NO_TEXT = regex.compile(
    r"<!--.*?-->|<((?:mml:)?annotation|script|style)\b[^<>]*+>.*?</\1>", regex.IGNORECASE | regex.DOTALL
)
_NEEDS_NO_END = {"br", "hr", "img", "li", "p"}
# From HTML, JATS and MathML. These may stand inside a word; any other tag parts words.
_INLINE = {
    *("a", "b", "bold", "em", "font", "i", "inf", "italic", "sc", "small", "span", "strong", "sub", "sup"),
    *("u", "underline", "math", "mfrac", "mi", "mn", "mo", "mrow", "msub", "msup", "mtext", "semantics"),
}
# Joined as they stand, 10<sup>5</sup> and the fraction 1/2 would read as 105 and 12.
_EXPONENT = regex.compile(r"(?<=\d(?:</\w+>)*)<sup>\s*+(?!(?:st|nd|rd|th)?\s*</sup>)", regex.IGNORECASE)
_FORMULA = regex.compile(r"<(?:mml:)?(?P<kind>msup|mfrac)>\s*+<(?P<first>[\w:]++)>.*?</(?P=first)>\s*+")
_NUMBER = regex.compile(r"\s*\.?\d")
# Without the semicolon, "dose&times" would count as one.
_ENTITY = regex.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|(?P<name>\w++));")

# Unicode also lists as emoji the digits, and signs that are ordinary print in a paper.
_SIGNS = r"\p{ASCII}©®™♀♂✔✖➕➖➗➡⬅⬆⬇‼⁉\p{Block=Arrows}\p{Block=Geometric_Shapes}"
_EMOJI = regex.compile(rf"(?:(?=[\p{{Emoji}}--[{_SIGNS}]])\X)+", regex.VERSION1)
# Soft hyphens, spaces of no width, marks of direction, and what asks for a sign to be drawn as an emoji.
# The joiners stay, as Persian and Indic spelling needs them.
_INVISIBLE = regex.compile(r"[\xad\u200b\u2060\ufeff\p{Bidi_Control}\ufe0e\ufe0f\u20e3]")
# A space and not nothing: a dash in the wrong encoding is a control character, and 5–10 is not 510.
_SPACE = regex.compile(r"[\s\p{Cc}]+")


def clean_text(text: str) -> str:
    """The text on one line, without emoji, control characters and markup. Cleaning twice changes nothing."""
    # Exports often hold markup that was escaped once more, as in &lt;i&gt;.
    while (cleaned := _clean_once(text)) != text:
        text = cleaned
    return text


def _clean_once(text: str) -> str:
    text = _ENTITY.sub(_character, _without_tags(text))
    text = _INVISIBLE.sub("", _EMOJI.sub(_gap, text))
    return _SPACE.sub(" ", text).strip()


def _without_tags(text: str) -> str:
    text = _NO_TEXT.sub("", text)
    text = _EXPONENT.sub("^", text)
    text = _FORMULA.sub(lambda match: match[0].rstrip() + ("^" if match["kind"] == "msup" else "/"), text)
    closed = {tag["name"].lower() for tag in _TAG.finditer(text) if tag["closing"]}

    def replacement(tag: regex.Match[str]) -> str:
        name = tag["name"].lower()
        # The allele Apoe<tm1Unc> and the range 0.05<p>0.01 only look like tags.
        certain = name in closed or tag["empty"] or any(quote in tag["attributes"] for quote in "\"'")
        if certain or (name in _NEEDS_NO_END and not (name == "p" and _NUMBER.match(text, tag.end()))):
            return "" if name in _INLINE else " "
        return tag[0]

    return _TAG.sub(replacement, text)


def _character(entity: regex.Match[str]) -> str:
    return html5.get(f"{entity['name']};", entity[0]) if entity["name"] else html.unescape(entity[0])


def _gap(emoji: regex.Match[str]) -> str:
    text, (start, end) = emoji.string, emoji.span()
    return " " if text[start - 1 : start].isalnum() and text[end : end + 1].isalnum() else ""
