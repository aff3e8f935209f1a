"""Finds the orders r^power · (log r)^logs that measured times leave open, and the best of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, takewhile
from typing import NamedTuple

import numpy as np
from scipy import special

from neurodrift.checks.growth import limits, rule, wording
from neurodrift.checks.growth.curves import FEWEST_SIZES, POWER, Order, Ratios
from neurodrift.checks.growth.exponent import FreePower, free_power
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
    exponent: float | None = None  # of the plain power r^exponent that fits best
    exponent_ci: Interval | None = None
    reason: str
    operator: str | None


def fit(
    points: Sequence[Point], operator: str | None, quantile: float | None, size_name: str = "r"
) -> Fit:
    """The free exponent and the orders of these points. Its words call the size `size_name`."""
    what = statistic(quantile)
    remarks = []
    if not any(point.error > 0 or math.isinf(point.runs) for point in points):
        points = [replace(point, error=0.0, runs=math.inf) for point in points]
        remarks.append("The values have no spread, so their scatter stands for their errors.")
    complete = list(takewhile(lambda point: not point.censored, points))
    usable = [point for point in complete if point.is_usable]
    power = free_power(usable)
    if lacking(complete):
        found = _Found(None, (), f"No order can be fitted. {lacking(points)}")
    else:
        assert power
        found = _orders(points, usable, power, what)
        if len(complete) < len(points):
            first = power_of_two(points[len(complete)].r)
            remarks.append(f"Sizes from r = {first} on are left out, for censored runs.")
    sentences = [found.words, *([power.words(what)] if power else []), *remarks]
    best = found.best
    return Fit(
        best=best and replace(best, text=wording.with_size_named(best.text, size_name)),
        orders=found.orders,
        quantile=quantile,
        exponent=power.exponent.value if power else None,
        exponent_ci=power.interval if power else None,
        reason=wording.with_size_named(" ".join(sentences), size_name),
        operator=operator,
    )


class _Found(NamedTuple):
    best: BestOrder | None
    orders: tuple[Order, ...]
    words: str


def _orders(
    points: Sequence[Point], usable: Sequence[Point], power: FreePower, what: str
) -> _Found:
    left = _open_orders(usable)
    # Over a wide range, the small sizes can have more terms of lower order than we assume.
    larger = [point for point in usable if point.r**2 >= usable[0].r * usable[-1].r]
    is_wide = len(larger) > FEWEST_SIZES and larger[-1].r >= _WIDE * larger[0].r
    is_partial = not left and is_wide
    if is_partial:
        left = _open_orders(larger)
    left = [ratios for ratios in left if not _is_ruled_out(ratios.order, points, usable, power)]
    orders = tuple(ratios.order for ratios in left)
    if not left:
        return _Found(None, (), _none_fits(usable, what))
    if power.displaces(orders[0], _implausibility(left[0])):
        return _Found(None, orders, _power_fits_best(orders, what))
    best = _with_constant(left[0])
    words = _said(best, orders, what)
    if power.is_between_orders:
        words += " A plain power fits too."
    if is_partial:
        words += (
            f" That is from r = {power_of_two(larger[0].r)} on. None fits all sizes, so the true "
            "order may be of another form."
        )
    return _Found(best, orders, words)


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


def _is_ruled_out(
    order: Order, points: Sequence[Point], complete: Sequence[Point], power: FreePower
) -> bool:
    """Whether the free exponent or the check of Θ(order) speaks against it.

    That check also hears the sizes that the fit leaves out.
    """
    ratios = _divided(ratios_of(complete, order), order)
    if power.rules_out(ratios) or any(map(limits.rises_steadily, (ratios, ratios.inverse()))):
        return True
    upper = [_divided(ratios_of(part, order), order) for part in open_to_contradiction(points)]
    return any(rule.decide(side).verdict == "contradicted" for side in (*upper, ratios.inverse()))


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
    words = (
        f"No order r^p log^q r fits, for p in halves up to {_MOST_POWER} and q from −1 to "
        f"{_MOST_LOGS}."
    )
    rate = wording.rate(times, times.upper_half)
    if times.bend.ends_rising and times.bend.upwards.above(0, 3):
        words += f" The {what} grows ever faster, as an exponential would."
    elif rate.startswith("(log"):
        words += f" Over the larger sizes, the {what} goes like {rate}."
    return words


def _power_fits_best(left: Sequence[Order], what: str) -> str:
    return (
        f"No order is named as the best, since the {what} fits a plain power whose exponent is no "
        f"multiple of 1/2. {_left_open(left, 'orders')}"
    )


def _left_open(orders: Sequence[Order], what: str) -> str:
    names = [wording.order(order) for order in sorted(orders)]
    if len(names) > _MOST_NAMED:
        return (
            f"The data leave {len(names)} {what} open, from {names[0]} to {names[-1]}. "
            "Widen the range of sizes."
        )
    return f"The data cannot rule out {', '.join(names)}."


def _said(best: BestOrder, left: Sequence[Order], what: str) -> str:
    low, high = best.ci
    found = (
        f"The order that fits the {what} best is {best.text}, with the constant "
        f"{best.constant:.3g} (95% interval {low:.3g} to {high:.3g})."
    )
    if len(left) == 1:
        return f"{found} No other order r^p log^q r fits, for p in halves and whole q."
    return f"{found} {_left_open(left[1:], 'other orders')}"
