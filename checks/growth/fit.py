"""Finds the orders r^power · (log r)^logs that measured times leave open, and the best of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile

import numpy as np
from scipy import special

from neurodrift.checks.growth import rule, wording
from neurodrift.checks.growth.curves import FEWEST_SIZES, POWER, Order, Ratios
from neurodrift.checks.growth.points import Point, lacking, ratios_of
from neurodrift.checks.growth.verdict import open_to_contradiction
from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import Interval
from neurodrift.model.text.values import power_of_two
from neurodrift.reports.parts import statistic

_MOST_POWER, _MOST_LOGS = 16, 4
_ORDERS = [
    Order(halves / 2 if halves % 2 else halves // 2, logs)
    for halves, logs in product(range(2 * _MOST_POWER + 1), range(-1, _MOST_LOGS + 1))
    if halves or logs >= 0
]
_WITHIN_INTERVAL = 6  # the gap in χ² for 95%, with two unknowns: the constant and b
_SECOND_TERMS = np.linspace(-0.15, 0.15, 13)  # as shares of the time at the smallest size
_MOST_NAMED = 8
_WIDE = 30  # a ratio of sizes over which no exponential passes for a power


@dataclass(frozen=True, kw_only=True)
class BestOrder(Record):
    power: float
    logs: int
    constant: float  # of the leading term, with natural logarithms
    ci: Interval
    text: str


@dataclass(frozen=True, kw_only=True)
class Fit(Record):
    best: BestOrder | None = None
    orders: tuple[Order, ...] = ()  # that the data cannot rule out, the likeliest first
    quantile: float | None
    reason: str
    operator: str | None


def fit(points: Sequence[Point], operator: str | None, quantile: float | None) -> Fit:
    what, nothing = statistic(quantile), Fit(quantile=quantile, reason="", operator=operator)
    complete = list(takewhile(lambda point: not point.censored, points))
    if lacking(complete):
        return replace(nothing, reason=f"No order can be fitted. {lacking(points)}")
    usable, remark = [point for point in complete if point.is_usable], ""
    left = _open_orders(usable)
    # Over a wide range, the small sizes can have more terms of lower order than we assume.
    larger = [point for point in usable if point.r**2 >= usable[0].r * usable[-1].r]
    is_wide = len(larger) > FEWEST_SIZES and larger[-1].r >= _WIDE * larger[0].r
    is_partial = not left and is_wide
    left = _open_orders(larger) if is_partial else left
    left = [ratios for ratios in left if not _is_contradicted(ratios.order, points, usable)]
    if left and is_partial:
        remark = (
            f" That is from r = {power_of_two(larger[0].r)} on. None fits all sizes, so the true "
            "order may be of another form."
        )
    if len(complete) < len(points):
        first = power_of_two(points[len(complete)].r)
        remark += f" Sizes from r = {first} on are left out, for censored runs."
    if not left:
        return replace(nothing, reason=_none_fits(usable, what) + remark)
    best, orders = _with_constant(left[0]), tuple(ratios.order for ratios in left)
    return replace(nothing, best=best, orders=orders, reason=_said(best, orders, what) + remark)


def _open_orders(points: Sequence[Point]) -> list[Ratios]:
    """The times over each order that fits them, the likeliest first."""
    times = ratios_of(points, Order(0, 0))
    slope = times.slope(times.upper_half, POWER)
    times = replace(times, order=Order(slope.value, _MOST_LOGS)).with_scatter()
    reach = 4 + 4 * slope.error
    nearby = [_divided(times, each) for each in _ORDERS if abs(each.power - slope.value) <= reach]
    least = min([times.least_misfit, *(ratios.misfit(0, 0) for ratios in nearby)])
    gap = min((ratios.clear_gap for ratios in nearby), default=0)
    left = [ratios for ratios in nearby if ratios.misfit(0, 0) <= least + gap]
    return sorted(left, key=_implausibility)


def _divided(times: Ratios, order: Order) -> Ratios:
    ln_r = np.log(times.sizes)
    logs = times.logs - order.power * ln_r - order.logs * np.log(ln_r)
    return replace(times, logs=logs, order=order)


def _is_contradicted(order: Order, points: Sequence[Point], complete: Sequence[Point]) -> bool:
    """Whether Θ(order) is. That also hears the sizes that the fit leaves out."""
    upper = [_divided(ratios_of(part, order), order) for part in open_to_contradiction(points)]
    lower = _divided(ratios_of(complete, order), order).inverse()
    return any(rule.decide(ratios).verdict == "contradicted" for ratios in (*upper, lower))


def _implausibility(ratios: Ratios) -> float:
    """The misfit, as an average over all factors of lower order, with a price on a rarer order."""
    misfits, (power, logs) = ratios.levels[0], ratios.order
    average = -2 * (float(special.logsumexp(-misfits / 2)) - math.log(len(misfits)))
    return average + 8 * (power % 1) + logs + 2 * max(logs - 2, 0) + 8 * (logs < 0)


def _with_constant(ratios: Ratios) -> BestOrder:
    # The limit is an extrapolation, which a small second term in 1/r moves more than the verdicts.
    seconds = np.outer(_SECOND_TERMS, ratios.sizes[0] / ratios.sizes)
    levels = [replace(ratios, logs=ratios.logs - second).levels for second in seconds]
    misfits, limits = np.concatenate(levels, axis=1)
    gaps, error = misfits - misfits.min(), float((ratios.errors**-2).sum()) ** -0.5
    is_open = gaps < _WITHIN_INTERVAL
    margins = error * np.sqrt(_WITHIN_INTERVAL - gaps[is_open])
    return BestOrder(
        power=ratios.order.power,
        logs=int(ratios.order.logs),
        constant=math.exp(np.average(limits[is_open], weights=np.exp(-gaps[is_open] / 2))),
        ci=(math.exp(min(limits[is_open] - margins)), math.exp(max(limits[is_open] + margins))),
        text=wording.order(ratios.order),
    )


def _none_fits(points: Sequence[Point], what: str) -> str:
    times = ratios_of(points, Order(0, 0)).with_scatter()
    is_convex = times.bend.ends_rising and times.bend.upwards.above(0, 3)
    return (
        f"No order r^p log^q r fits, for p in halves up to {_MOST_POWER} and q from −1 to "
        f"{_MOST_LOGS}. Over the larger sizes, the {what} goes like "
        f"{wording.rate(times, times.upper_half)}"
        f"{', and ever faster, as an exponential would' * is_convex}."
    )


def _said(best: BestOrder, left: Sequence[Order], what: str) -> str:
    low, high = best.ci
    found = (
        f"The order that fits the {what} best is {best.text}, with the constant "
        f"{best.constant:.3g} (95% interval {low:.3g} to {high:.3g})."
    )
    others = [wording.order(order) for order in sorted(left[1:])]
    if not others:
        return f"{found} No other order r^p log^q r fits, for p in halves and whole q."
    if len(others) > _MOST_NAMED:
        return (
            f"{found} But the data leave {len(others)} other orders open, from {others[0]} to "
            f"{others[-1]}. Widen the range of sizes."
        )
    return f"{found} The data cannot rule out {', '.join(others)}."
