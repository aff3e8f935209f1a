"""Growth in words."""

import math
import re

from neurodrift.checks.growth import rule
from neurodrift.checks.growth.curves import POWER, Order, Ratios
from neurodrift.checks.growth.points import Point
from neurodrift.model.text.names import UserNames
from neurodrift.model.text.values import power_of_two

_MOST_TIME_DOUBLINGS = 30  # nobody could follow advice that makes runs longer still


def size_name(names: UserNames) -> str:
    """What a bound calls the size: r, unless that is a name of the user's."""
    return "n" if "r" in names else "r"


def with_size_named(text: str, name: str) -> str:
    """Our own words on growth, which call the size r, with this name in its place."""
    return re.sub(r"\br\b", name, text)


def order(of: Order) -> str:
    """As `bound` reads it."""
    if of.logs < 0:
        return f"{order(Order(of.power, 0))}/{order(Order(0, -of.logs))}"
    power = "r" if of.power == 1 else f"r^{of.power:g}" * bool(of.power)
    logs = "log r" if of.logs == 1 else f"log^{of.logs:g} r" * bool(of.logs)
    return f"{power} {logs}".strip() or "1"


def rate(ratios: Ratios, count: int) -> str:
    """The growth over this many largest sizes. A polynomial one is given as a power of r."""
    in_logs, in_powers = ratios.slope(count), ratios.slope(count, POWER)
    is_slow = abs(in_powers.value) < 0.4 and abs(in_logs.value) < 4
    return f"(log r)^({in_logs})" if is_slow else f"r^({in_powers})"


def trend(ratios: Ratios, count: int, last: Point, power: float, what: str) -> str:
    """Over this many largest sizes, with no full stop."""
    first, growth = power_of_two(_size(ratios.sizes[-count])), rate(ratios, count)
    itself = f", and the {what} itself like r^{power:.2f}" * growth.startswith("r")
    return f"From r = {first} to {power_of_two(last.r)}, {what} / bound goes like {growth}{itself}"


def _size(size: float) -> int:
    """A float loses the last digits of a large power of two."""
    exponent = math.log2(size)
    return 1 << round(exponent) if abs(exponent - round(exponent)) < 1e-9 else round(size)


def advice(ratios: Ratios, last: Point, power: float) -> str:
    """What would settle it, if the time grows like r^power."""
    factor, doublings = rule.needs(ratios)
    ways = []
    if doublings and last.r << doublings <= 2**60 and doublings * power <= _MOST_TIME_DOUBLINGS:
        ways.append(f"sizes that double on up to r = {power_of_two(last.r << doublings)}")
    if factor and math.isfinite(last.runs):
        ways.append(f"{factor} times the runs")
    if not ways:
        return "It takes a much wider range of sizes to tell, all of one kind, such as powers of 2."
    return f"To tell, it would probably take {' or '.join(ways)}."
