"""Finds the orders r^power · (log r)^logs that measured times leave open, and the best of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile

import numpy as np
from scipy import special

from neurodrift.checks.growth import rule, wording
from neurodrift.checks.growth.bound import open_to_contradiction
from neurodrift.checks.growth.curves import POWER, Order, Ratios
from neurodrift.checks.growth.points import Point, lacking, ratios_of
from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import Interval
from neurodrift.reports.parts import statistic

_MOST_POWER, _MOST_LOGS = 16, 4
_ORDERS = [
    Order(halves / 2 if halves % 2 else halves // 2, logs)
    for halves, logs in product(range(2 * _MOST_POWER + 1), range(_MOST_LOGS + 1))
]
_WITHIN_INTERVAL = 6  # the gap in χ² for 95%, with two unknowns: the constant and b
_MOST_NAMED = 8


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
    what, nothing = (
        statistic(quantile),
        Fit(quantile=quantile, reason="", operator=operator),
    )
    complete = list(takewhile(lambda point: not point.censored, points))
    if lacking(complete):
        return replace(nothing, reason=f"No order can be fitted. {lacking(points)}")
    times = ratios_of([point for point in complete if point.is_usable], Order(2, 2))
    slope = times.slope(times.upper_half, POWER)
    reach = 4 + 4 * slope.error
    nearby = [order for order in _ORDERS if abs(order.power - slope.value) <= reach]
    times = replace(times, order=Order(max(0, slope.value), _MOST_LOGS)).with_scatter()
    ratios = {order: _divided(times, order) for order in nearby}
    misfits = {order: float(ratio.levels[0].min()) for order, ratio in ratios.items()}
    least = min([times.least_misfit, *misfits.values()])
    left = [order for order in nearby if misfits[order] <= least + ratios[order].clear_gap]
    left = [order for order in left if not _is_below(order, points)]
    left.sort(key=lambda order: _implausibility(ratios[order]))

    remark = ""
    if len(complete) < len(points):
        remark = f" Sizes from r = {points[len(complete)].r} on are left out, for censored runs."
    if not left:
        is_convex = times.bend.ends_rising and times.bend.upwards.above(0, 3)
        faster = ", and ever faster, as an exponential does" * is_convex
        reason = (
            f"No order r^p log^q r fits, for p in halves up to {_MOST_POWER} and q up to "
            f"{_MOST_LOGS}. Over the larger sizes, the {what} goes like "
            f"r^({times.slope(times.upper_half, POWER)}){faster}."
        )
        return replace(nothing, reason=reason + remark)
    best = _with_constant(ratios[left[0]])
    return replace(nothing, best=best, orders=tuple(left), reason=_said(best, left, what) + remark)


def _divided(times: Ratios, order: Order) -> Ratios:
    ln_r = np.log(times.sizes)
    logs = times.logs - order.power * ln_r - order.logs * np.log(ln_r)
    return replace(times, logs=logs, order=order)


def _is_below(order: Order, points: Sequence[Point]) -> bool:
    """Whether even the censored sizes, which the fit leaves out, contradict it."""
    return any(
        rule.decide(_divided(ratios_of(part, order), order)).verdict == "contradicted"
        for part in open_to_contradiction(points)
    )


def _implausibility(ratios: Ratios) -> float:
    """The misfit, as an average over all factors of lower order, with a price on a rarer order."""
    misfits, (power, logs) = ratios.levels[0], ratios.order
    average = -2 * (float(special.logsumexp(-misfits / 2)) - math.log(len(misfits)))
    return average + 4 * (power % 1) + logs + 2 * max(logs - 2, 0)


def _with_constant(ratios: Ratios) -> BestOrder:
    misfits, limits = ratios.levels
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
