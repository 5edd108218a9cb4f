"""An Excel cell as the text that its sheet shows, except that nothing is rounded and dates are ISO 8601."""

import re
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any

# Excel writes a carriage return as _x000D_, and openpyxl leaves it so.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F])_")
_LITERAL = r'(?:"[^"]*"|\\.|[_*].|\[[^]]*\]|[ $€£¥%])*+'
_NUMBER_FORMAT = re.compile(rf"({_LITERAL})((?:[#0]+,)*[#0]+)(?:\.(0*)#*)?({_LITERAL})(?:;.*)?", re.DOTALL)
# What is shown of each part: quoted and escaped text, and the sign in [$€-407]; no colour and no padding.
_SHOWN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*\]|\[[^]]*\]|[_*].|(.)', re.DOTALL)


def cell_text(value: Any, number_format: str) -> str:
    if isinstance(value, str):
        text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
        return text.replace("\r\n", "\n").strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, number_format)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)


def _number(value: float, number_format: str) -> str:
    """A number that is shown as `007`, `1.10`, `15%` or `5 mg` is stored as 7, 1.1, 0.15 or 5."""
    # Excel shows 15 digits, so that 0.1 + 0.2 is 0.3.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if not number.is_finite() or abs(number.adjusted()) > 20:
        return str(number)
    before, digits, decimals, after, is_percent = _parts(number_format)
    whole, _, fraction = f"{abs(number).scaleb(2 * is_percent):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals, "0")
    shown = f"{before}{whole.zfill(digits)}{'.' * bool(fraction)}{fraction}{after}".strip()
    return f"-{shown}" if number < 0 else shown


@lru_cache(256)
def _parts(number_format: str) -> tuple[str, int, int, str, bool]:
    """The text before the number, its fewest digits and decimals, the text after it, and whether it is %."""
    if len(number_format) > 255 or not (match := _NUMBER_FORMAT.fullmatch(number_format)):
        return "", 0, 0, "", False
    before, after = (_SHOWN.findall(match[group]) for group in (1, 4))
    is_percent = any(bare == "%" for *_, bare in before + after)
    prefix, suffix = ("".join(map("".join, parts)) for parts in (before, after))
    return prefix, match[2].count("0"), len(match[3] or ""), suffix, is_percent
