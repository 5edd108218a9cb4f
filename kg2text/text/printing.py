"""Making text from users' files safe to show in a terminal, a table or a picture."""

import re

_UNSAFE = re.compile(
    r"["
    r"\x00-\x09\x0b-\x1f\x7f-\x9f"  # Control characters but the newline, which a terminal would obey.
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # These change the direction of writing.
    r"\ud800-\udfff\ufffe\uffff"  # These are no characters, and UTF-8 or XML refuses them.
    r"]"
)


def printable(text: str) -> str:
    """Replaces each character that cannot be shown by its escape, such as `\\x1b`. Newlines stay."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """Makes a text printable, and turns each run of white space into one space."""
    return printable(" ".join(text.split()))
