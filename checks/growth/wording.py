"""The phrases in which verdicts on bounds and fits describe growth. They call the size r.

A ratio is a quantity such as mean time / bound, at each size. Its slope is its fitted exponent: as
a power of r under `Trend.POWER`, and of log r under `Trend.LOGARITHM`.
"""

import math
import re

from neurodrift.checks.growth.ratios import Ratios, Trend
from neurodrift.model.text.names import UserNames
from neurodrift.model.text.values import format_integer

# Growth that is slower than both r^0.4 and (log r)^4 is given as a power of log r.
_SLOW_POWER = 0.4  # a little short of √r
_SLOW_LOGS = 4


def size_name(names: UserNames) -> str:
    """Return what a bound calls the size: r, unless the user's code has an r of its own."""
    return "n" if "r" in names else "r"


def rename_size(text: str, name: str) -> str:
    """Return a text of ours with this name for the size in place of r."""
    return re.sub(r"\br\b", name, text)


def is_polylogarithmic(ratios: Ratios, count: int) -> bool:
    """Return whether a power of log r describes the ratio over the `count` largest sizes."""
    power = ratios.slope(count, Trend.POWER).value
    logs = ratios.slope(count, Trend.LOGARITHM).value
    return abs(power) < _SLOW_POWER and abs(logs) < _SLOW_LOGS


def format_growth(ratios: Ratios, count: int) -> str:
    """Return the ratio's growth over the `count` largest sizes, such as `r^(0.51 ± 0.04)`."""
    if is_polylogarithmic(ratios, count):
        return f"(log r)^({ratios.slope(count, Trend.LOGARITHM)})"
    return f"r^({ratios.slope(count, Trend.POWER)})"


def describe_ratio(
    ratios: Ratios, count: int, largest_size: int, power: float, statistic: str
) -> str:
    """Return a sentence, without its full stop, on the ratio over the `count` largest sizes.

    `statistic` is a word such as "mean", and that statistic itself grows like r^power.
    """
    first = format_integer(_whole_size(ratios.sizes[-count]))
    last = format_integer(largest_size)
    growth = format_growth(ratios, count)
    sentence = f"From r = {first} to {last}, {statistic} / bound goes like {growth}"
    if not is_polylogarithmic(ratios, count):
        sentence += f", and the {statistic} itself like r^{power:.2f}"
    return sentence


def _whole_size(size: float) -> int:
    """Return the size as an integer. A large power of two gets back the digits that floats lose."""
    exponent = math.log2(size)
    if abs(exponent - round(exponent)) < 1e-9:
        return 1 << round(exponent)
    return round(size)
