"""The verdict on one side of a bound, with its reason."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from neurodrift.checks.growth import rule, wording
from neurodrift.checks.growth.curves import FEWEST_SIZES, POWER, Order
from neurodrift.checks.growth.points import Point, lacking, ratios_of


class Verdict(NamedTuple):
    verdict: str
    reason: str
    loose: bool = False
    slope: float | None = None
    slope_ci: tuple[float, float] | None = None
    power: float | None = None


def judge(points: Sequence[Point], side: str, order: Order, what: str) -> Verdict:
    """`side` is O or Ω, `order` is the bound's, and `what` names the points' values."""
    if points and math.isinf(points[-1].value):
        verdict = "contradicted" if side == "O" else "consistent"
        return Verdict(verdict, f"The {what} of T is infinite at r = {points[-1].r}.")
    if not (lack := lacking(points, may_vanish=side == "O")):
        return _judged([point for point in points if point.is_usable], side, order, what)
    for part in open_to_contradiction(points) if side == "O" else ():
        if rule.decide(ratios_of(part, order)).verdict == "contradicted":
            return _judged(part, side, order, what)
    return Verdict("inconclusive", lack)


def open_to_contradiction(points: Sequence[Point]) -> list[list[Point]]:
    """The complete points, alone and with a larger censored one.

    Its true value is higher still, which could only add to a rise. Anywhere else it could fake one.
    """
    complete = [point for point in points if point.is_usable and not point.censored]
    if not complete or any(not point.value for point in points if point.r > complete[-1].r):
        return []
    beyond = [point for point in points if point.is_usable and point.r > complete[-1].r]
    ends = [[max(beyond, key=lambda point: point.log_ratio)], beyond[:1], []] if beyond else [[]]
    return [complete + end for end in ends if len(complete + end) >= FEWEST_SIZES]


def _judged(points: Sequence[Point], side: str, order: Order, what: str) -> Verdict:
    ratios = ratios_of(points, order)
    asked, opposite = (ratios, ratios.inverse()) if side == "O" else (ratios.inverse(), ratios)
    verdict, count, doubt, _, is_far_off = rule.decide(asked)
    smooth = ratios.with_scatter()
    times = ratios_of([replace(point, bound=1.0) for point in points], order)
    slope, power = smooth.slope(count), times.slope(count, POWER).value
    reason = wording.trend(smooth, count, points[-1], power, what)
    if verdict == "contradicted":
        reason += ", which the assumed terms of lower order cannot explain."
        reason += " The last size has censored runs, and rises further." * bool(points[-1].censored)
    elif is_far_off:
        reason += f", {doubt}. It takes much larger sizes to tell."
    elif verdict == "inconclusive":
        reason += f", {doubt}. {wording.advice(asked, points[-1], power)}"
    else:
        reason += "."
    is_slack = abs(slope.value) > 1 / 2 and rule.decide(opposite).seems_to_grow
    return Verdict(
        verdict,
        reason,
        loose=verdict == "consistent" and is_slack,
        slope=slope.value,
        slope_ci=(slope.value - 1.96 * slope.error, slope.value + 1.96 * slope.error),
        power=power,
    )
