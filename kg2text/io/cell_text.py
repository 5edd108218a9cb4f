"""An Excel cell as the text that its sheet shows, except that nothing is rounded and dates are ISO 8601."""

import re
from datetime import datetime, time
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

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
    shape = _parse_format(number_format)
    magnitude = abs(number).scaleb(2 if shape.is_percent else 0)
    whole, _, fraction = f"{magnitude:f}".partition(".")
    digits = whole.zfill(shape.fewest_digits)
    fraction = fraction.rstrip("0").ljust(shape.fewest_decimals, "0")
    if fraction:
        digits += f".{fraction}"
    shown = f"{shape.prefix}{digits}{shape.suffix}".strip()
    return f"-{shown}" if number < 0 else shown


class _NumberFormat(NamedTuple):
    prefix: str = ""
    fewest_digits: int = 0
    fewest_decimals: int = 0
    suffix: str = ""
    is_percent: bool = False


@lru_cache(256)
def _parse_format(number_format: str) -> _NumberFormat:
    """A format that is not understood shows the number plainly."""
    match = _NUMBER_FORMAT.fullmatch(number_format) if len(number_format) <= 255 else None
    if not match:
        return _NumberFormat()
    before, after = _SHOWN.findall(match[1]), _SHOWN.findall(match[4])
    return _NumberFormat(
        prefix="".join(map("".join, before)),
        fewest_digits=match[2].count("0"),
        fewest_decimals=len(match[3] or ""),
        suffix="".join(map("".join, after)),
        is_percent=any(unquoted == "%" for *_, unquoted in before + after),
    )
