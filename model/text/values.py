"""Numbers, sizes and names, read exactly."""

import difflib
import math
import numbers
import os
import re
from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Any

from neurodrift.impl.errors import InputError

Number = int | float | str | Fraction
Sizes = int | str | Iterable[int | str]

_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?"
_NUMBER = re.compile(rf"([+-]?)({_DECIMAL})(?:(?:\^|\*\*)([+-]?\d{{1,3}}))?(?:/({_DECIMAL}))?")
_MOST_SIZES = 1000
_GROUPED_DIGITS = re.compile(r"(?<![\d.])\d{1,3},0\d\d(?![\d.])")  # as in 2,048
_POWERS_WITHOUT_SIGNS = re.compile(r"(2|10)([1-9]\d?)\.\.\1([1-9]\d?)")  # as in 28..220
LOST_POWER = "cmd.exe drops a ^ outside double quotes: write ** in its place."


def number(value: Number, what: str) -> Fraction:
    """`1/3`, `0.25`, `1e6` or `2^20`. A float means the simplest fraction that rounds to it."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float) and math.isfinite(value):
        near = (Fraction(value).limit_denominator(10**digits) for digits in range(19))
        return next((simple for simple in near if float(simple) == value), Fraction(value))
    text = re.sub(r"\s*([/^]|\*\*)\s*", r"\1", str(value).strip().replace("−", "-"))
    if len(text) <= 80 and (match := _NUMBER.fullmatch(text)):
        sign, base, exponent, divisor = match.groups()
        try:
            magnitude = Fraction(base) ** int(exponent or 1) / Fraction(divisor or 1)
        except ZeroDivisionError:
            raise InputError(f"{what} {shown(value)} divides by zero. Correct it.") from None
        if max(magnitude.numerator, magnitude.denominator) < 10**100:
            return -magnitude if sign == "-" else magnitude
    if text.startswith("'"):
        raise InputError(
            f"{what} {shown(value)} starts with a quote. In cmd.exe, use double quotes."
        )
    raise InputError(
        f"{what} {shown(value)} is not a number, or has too many digits. "
        "Write it like 64, 1/3, 0.25, 1e6 or 2^20."
    )


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text.replace(" ", "")) is not None


def whole(value: Number, what: str, least: int, most: int) -> int:
    exact = number(value, what)
    if exact.denominator != 1 or not least <= exact <= most:
        raise InputError(
            f"{what} {shown(value)} is out of range. "
            f"Give a whole number from {least} to {power_of_two(most)}."
        )
    return int(exact)


def sizes(value: Sizes) -> tuple[int, ...]:
    """`64,100,2^20`, `2^8..2^20` (doubling) or `2^8..2^60:4` (every fourth power), in order."""
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    parts = (part for item in items for part in _ungrouped(str(item)).split(","))
    found = {size for part in parts for size in _range(part)}
    if not 0 < len(found) <= _MOST_SIZES:
        raise InputError(f"{len(found)} sizes were given. Give from 1 to {_MOST_SIZES}.")
    return tuple(sorted(found))


def spaced(text: str, what: str, most: int) -> list[Fraction]:
    """`0.1..0.9:9` is nine numbers at equal distances, with both ends. Other text is one number."""
    if ".." not in text:
        return [number(text, what)]
    ends, colon, count = text.partition(":")
    if not colon:
        raise InputError(
            f"The range {shown(text)} does not say how many values it has. Write {text.strip()}:9."
        )
    low, high = (number(end, what) for end in ends.split("..", 1))
    gaps = whole(count, "The number of values", 2, most) - 1
    return [low + (high - low) * index / gaps for index in range(gaps + 1)]


def items(given: object) -> list[Any]:
    """Those of a list, or of a text whose commas outside brackets part them."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, Iterable) else [given]
    found, depth = [""], 0
    for character in _ungrouped(given):
        depth += (character in "({") - (character in ")}")
        if character == "," and not depth:
            found.append("")
        else:
            found[-1] += character
    return [item.strip() for item in found]


def r_or_n(r: Any, n: Any, required: bool = True) -> Any:
    """The sizes, under whichever of their two names they came."""
    if (r is None) == (n is None) and (required or r is not None):
        raise InputError("Give the sizes once, as r or as n.")
    return n if r is None else r


def size(value: Number) -> int:
    return whole(value, "The size r =", 2, 2**60)


def _ungrouped(text: str) -> str:
    """The same text, if each comma in it surely parts two items."""
    if match := _GROUPED_DIGITS.search(text):
        raise InputError(
            f"In {shown(text)}, {match[0]} may be one number or two. "
            f"Write {match[0].replace(',', '')}, or drop the leading 0."
        )
    return text


def _require_no_lost_powers(ends: str) -> None:
    match = _POWERS_WITHOUT_SIGNS.fullmatch(ends.strip())
    if not match:
        return
    base, first, last = map(int, match.groups())
    if first < last and base**last <= 2**60:
        raise InputError(
            f"The sizes {shown(ends)} look like {base}**{first}..{base}**{last}. {LOST_POWER} "
            "If they are as you meant them, list them with commas."
        )


def _range(text: str) -> list[int]:
    if ".." not in text:
        return [size(text)]
    ends, _, stride = text.partition(":")
    _require_no_lost_powers(ends)
    low, high = map(size, ends.split("..", 1))
    if low > high:
        raise InputError(f"The sizes {shown(text)} run downwards. Put the smaller one first.")
    powers = range(0, 61, whole(stride or 1, "The stride", 1, 60))
    found = [low << power for power in powers if low << power <= high]
    if len(found) == 1 and low < high:
        raise InputError(
            f"The sizes {shown(text)} hold only {low}: a range doubles, and with :K it takes every "
            "K-th doubling. Widen it, or list the sizes with commas."
        )
    return found


def path(value: object, what: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{what} is a {type(value).__name__}. Give the path of a file or folder.")
    return Path(value).expanduser()


def choice(value: object, what: str, known: Iterable[str]) -> str:
    names, name = list(known), str(value).strip().lower()
    if name not in names:
        raise unknown(value, what, names)
    return name


def unknown(value: object, what: str, known: Iterable[str]) -> InputError:
    names = list(known)
    by_lower_case = {name.lower(): name for name in names}
    nearest = difflib.get_close_matches(str(value).lower(), by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    listing = f" Choose from: {', '.join(names)}." if 0 < len(names) <= 25 else ""
    return InputError(f"Unknown {what} {shown(value)}.{hint}{listing}")


def written(value: object) -> str:
    """As a user would type it: 0.25, but 1/3."""
    if isinstance(value, float) and len(repr(value)) > 14:
        return min(repr(value), str(number(value, "A value")), key=len)
    return str(value)


def shown(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def power_of_two(value: int) -> str:
    return f"2^{value.bit_length() - 1}" if value > 4096 and value.bit_count() == 1 else str(value)
