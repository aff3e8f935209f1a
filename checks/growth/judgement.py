"""The verdict on an upper or a lower bound, with its reason in words.

Each point has a mean or a quantile of the time at one size r, and the bound's value there. A point
with censored runs, which were cut off before they ended, has only a lower bound on its value.

A point is usable if its value is positive and finite, and has an error that can be trusted. The
`rule` decides whether value / bound stays bounded as r grows, for O, or bound / value, for Ω. A
bound's order is the r^p (log r)^q that it grows like.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from neurodrift.checks.growth import advice, rule, wording
from neurodrift.checks.growth.order import Order
from neurodrift.checks.growth.points import Point, to_ratios, why_insufficient
from neurodrift.checks.growth.ratios import FEWEST_SIZES, Trend
from neurodrift.reports.schema.verdict import Verdict

Side = Literal["O", "Ω"]

_LOOSE_SLOPE = 1 / 2  # a ratio with a smaller slope is nearer to level than to a factor of log r


class Judgement(NamedTuple):
    """The verdict on one side of a bound. The figures are None if no curve could be fitted."""

    verdict: Verdict
    reason: str
    loose: bool = False  # whether the bound is consistent, and the opposite bound seems false
    slope: float | None = None  # value / bound grows like (log r)^slope over the larger sizes
    slope_ci: tuple[float, float] | None = None
    power: float | None = None  # and the value itself like r^power


def judge(points: Sequence[Point], side: Side, order: Order, statistic: str) -> Judgement:
    """Return the verdict on a bound of this `order`. `statistic` is a word such as "mean".

    An infinite value at the largest size decides at once. Points that are too few or censored give
    `inconclusive`, unless some of them are enough to contradict an upper bound.
    """
    is_upper = side == "O"
    if points and math.isinf(points[-1].value):
        verdict = Verdict.CONTRADICTED if is_upper else Verdict.CONSISTENT
        return Judgement(verdict, f"The {statistic} of T is infinite at r = {points[-1].r}.")
    shortcoming = why_insufficient(points, may_vanish=is_upper)  # a time of 0 meets any O(...)
    if not shortcoming:
        usable_points = [point for point in points if point.is_usable]
        return _judge_usable_points(usable_points, side, order, statistic)
    if is_upper:  # points that cannot support an upper bound may still contradict it
        for subset in subsets_that_can_contradict(points):
            if rule.decide(to_ratios(subset, order)).verdict == Verdict.CONTRADICTED:
                return _judge_usable_points(subset, side, order, statistic)
    return Judgement(Verdict.INCONCLUSIVE, shortcoming)


def subsets_that_can_contradict(points: Sequence[Point]) -> list[list[Point]]:
    """Return the subsets of the points on which a rise would contradict an upper bound.

    They are the uncensored points, alone or with one censored point of a larger size. The true
    value of that one is higher still, which could only add to a rise. At any other place, a
    censored point could fake a rise. The censored point is the next one, or the one with the
    highest value / bound. Subsets with fewer than four points are left out.
    """
    uncensored = [point for point in points if point.is_usable and not point.censored]
    if not uncensored:
        return []
    larger = [point for point in points if point.r > uncensored[-1].r]
    if any(not point.value for point in larger):  # times that drop to 0 meet every upper bound
        return []
    subsets = [uncensored]
    if censored := [point for point in larger if point.is_usable]:
        highest = max(censored, key=lambda point: point.log_ratio)
        subsets = [[*uncensored, highest], [*uncensored, censored[0]], uncensored]
    return [subset for subset in subsets if len(subset) >= FEWEST_SIZES]


def _judge_usable_points(
    points: Sequence[Point], side: Side, order: Order, statistic: str
) -> Judgement:
    """Return the rule's decision on at least four usable points, with its reason and figures."""
    ratios = to_ratios(points, order)
    must_stay_bounded = ratios if side == "O" else ratios.inverse()
    decision = rule.decide(must_stay_bounded)

    # The figures to report are exponents over the largest sizes, on which the decision rests.
    with_scatter = ratios.allow_for_scatter()  # has larger errors if no smooth curve fits
    slope = with_scatter.slope(decision.size_count)  # as a power of log r
    times = to_ratios([replace(point, bound=1.0) for point in points], order)
    power = times.slope(decision.size_count, Trend.POWER).value

    last = points[-1]
    reason = wording.describe_ratio(
        with_scatter,
        count=decision.size_count,
        largest_size=last.r,
        power=power,
        statistic=statistic,
    )
    if decision.verdict == Verdict.CONTRADICTED:
        reason += ", which the assumed terms of lower order cannot explain."
        if last.censored:
            reason += " The last size has censored runs, and rises further."
    elif decision.is_far_off:  # withheld, since all sizes are far too small
        reason += f", {decision.doubt}. It takes much larger sizes to tell."
    elif decision.verdict == Verdict.INCONCLUSIVE:
        reason += f", {decision.doubt}. {advice.advise(must_stay_bounded, last, power)}"
    else:
        reason += "."

    is_loose = (
        decision.verdict == Verdict.CONSISTENT
        and abs(slope.value) > _LOOSE_SLOPE
        and rule.decide(must_stay_bounded.inverse()).seems_to_grow
    )
    return Judgement(decision.verdict, reason, is_loose, slope.value, slope.interval, power)
