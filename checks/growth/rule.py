"""Decides whether a ratio stays bounded as the size r grows: mean / bound for O, its inverse for Ω.

Any curve could level off beyond the measured sizes. So the rule assumes that under a tight bound,
mean / bound is a constant times a moderate factor that tends to 1, such as 1 + b/r or 1 + b/√r.
That factor stands for the terms of lower order, and `lower_order` lists the ones that are allowed.

- The slope is the ratio's exponent as a power of log r. If the bound lacks a logarithm, it is 1.
- A curve is such a factor times (log r)^c, r^c or e^(c·r). It is bounded if c ≤ 0, and else grows.
- The bend is a fit without such a factor, by r^p (log r)^q or r^p e^(q·r). It is curved on
  logarithmic axes, so it can follow a ratio that falls at first and then turns upwards.
- The misfit of a curve or of the bend is its χ².
- The upper half is the sizes from the middle of the logarithmic axis on, but at least four.

A bound is contradicted if the ratio rises over the larger sizes, and a growing curve fits clearly
better than any bounded one. It is consistent if the slope is small, and nothing else points to
growth. All other cases are inconclusive. docs/evidence.md gives the error rates.
"""

import math
from typing import NamedTuple

from neurodrift.checks.growth import limits
from neurodrift.checks.growth.least_squares import NOTABLE_GAP, Estimate
from neurodrift.checks.growth.ratios import ERROR_RATE, FEWEST_SIZES, Ratios
from neurodrift.checks.stats.summary import z_score
from neurodrift.reports.schema.verdict import Verdict

# Degrees of confidence, each as the number z of standard errors by which an estimate must clear a
# limit. `z_score` gives the z of a one-sided test with that error rate.
_SURELY = z_score(ERROR_RATE)
_VERY_LIKELY = z_score(0.005)
_LIKELY = z_score(0.025)
_PROBABLY = 1
_AT_FACE_VALUE = 0

_MISSING_LOGARITHM = 1  # the slope that `consistent` must rule out
_SMALL_SLOPE = 1 / 2  # below it, an estimate is nearer to a level ratio than to that slope
_LEAST_RISE = 1 / 4  # the least slope that can contradict a bound; tuned
_PRECISE_ERROR = 1 / 2  # a slope with a standard error below this counts as precise
_FEWEST_SIZES_FOR_A_SLOPE = 3
_BEND_ALLOWANCE = 4  # the χ² by which the bend may fit worse, and still raise a doubt: 2²


class Decision(NamedTuple):
    """What the rule says about one ratio."""

    verdict: Verdict
    size_count: int  # the slope to report is the one over this many of the largest sizes
    doubt: str = ""  # for `inconclusive`, a clause that can follow the slope in a sentence
    # Whether growing curves fit notably better than bounded ones, and neither the choice of sizes
    # nor a distant limit explains that.
    seems_to_grow: bool = False
    is_far_off: bool = False  # whether the verdict is withheld since all sizes are far too small


def decide(ratios: Ratios) -> Decision:
    """Return whether the ratio stays bounded from above.

    The curves decide, unless precise means speak against the assumption on terms of lower order.
    The decision is then inconclusive. That happens if a ratio that seems to grow is seen to
    approach a limit, or if one that seems bounded keeps rising in ln r without slowing down.
    """
    with_scatter = ratios.allow_for_scatter()  # has larger errors if no smooth curve fits
    decision = decide_by_curves(with_scatter)
    if decision.seems_to_grow and limits.has_a_limit(ratios):
        doubt = "but it heads for a positive limit, behind a large term of lower order"
    elif decision.verdict == Verdict.CONSISTENT and limits.rises_steadily(ratios):
        doubt = "and it shows no sign of levelling off"
    else:
        return decision
    return Decision(Verdict.INCONCLUSIVE, decision.size_count, doubt, is_far_off=True)


def decide_by_curves(ratios: Ratios) -> Decision:
    """Return whether the ratio stays bounded, judged by its slopes and by the fitted curves alone.

    This trusts the ratio's standard errors, and the assumption that terms of lower order are
    moderate.
    """
    counts = range(_FEWEST_SIZES_FOR_A_SLOPE, len(ratios.sizes) + 1)
    slopes = {count: ratios.slope(count) for count in counts}  # over so many largest sizes
    bounded_misfit = ratios.best_misfit(min_coefficient=-math.inf, max_coefficient=0)  # c ≤ 0
    if decision := _decide_on_a_rise(ratios, slopes, bounded_misfit):
        return decision
    if _may_turn_upwards(ratios, bounded_misfit):
        doubt = "but it may be turning the wrong way"
        return Decision(Verdict.INCONCLUSIVE, ratios.upper_half, doubt)
    return _decide_by_slope(slopes, ratios.upper_half)


def _decide_on_a_rise(
    ratios: Ratios, slopes: dict[int, Estimate], bounded_misfit: float
) -> Decision | None:
    """Return `contradicted` or `inconclusive` if there is evidence of growth, and else None.

    The evidence is a rising slope within the upper half, and a growing curve that fits notably
    better than the best bounded one, whose misfit is `bounded_misfit`. `slopes[k]` is the slope
    over the k largest sizes.
    """
    counts = range(FEWEST_SIZES, ratios.upper_half + 1)
    rising_counts = [count for count in counts if _is_rising(slopes[count])]
    if not rising_counts:
        return None
    count = max(rising_counts)
    growing_misfit = ratios.best_misfit(min_coefficient=0, max_coefficient=math.inf)  # c ≥ 0
    if ratios.bend.ends_rising:  # it grows in the end, as when an exponential overtakes a power
        growing_misfit = min(growing_misfit, ratios.bend.misfit)
    gap = bounded_misfit - growing_misfit
    if gap > ratios.clear_gap:  # which is at least twice NOTABLE_GAP
        # The size may set the grid of the search space, and runs are shorter on some grids, such
        # as those that hold the optimum. Among a few irregular sizes, that can fake a small rise.
        if ratios.is_within_grid_effect:
            return Decision(Verdict.INCONCLUSIVE, count, "which unlike grids could explain")
        return Decision(Verdict.CONTRADICTED, count, seems_to_grow=True)
    if gap > NOTABLE_GAP:
        doubt = "which terms of lower order could only just explain"
        return Decision(Verdict.INCONCLUSIVE, count, doubt, seems_to_grow=True)
    return None


def _may_turn_upwards(ratios: Ratios, bounded_misfit: float) -> bool:
    """Return whether a ratio that has been level or falling may be about to grow.

    For that, the bend must curve upwards, and fit about as well as the best bounded curve or
    better. And its slope must be large at the last sizes, or on course to exceed 1.
    """
    bend = ratios.bend
    bends_upwards = bend.ends_rising and bend.curvature.is_above(0, z=_VERY_LIKELY)
    if not bends_upwards or bend.misfit > bounded_misfit + _BEND_ALLOWANCE:
        return False
    # The bend's last slope is the one between the two largest sizes.
    if not _is_small(bend.last_slope) and ratios.slope(_FEWEST_SIZES_FOR_A_SLOPE).value > 0:
        return True  # the turn has begun, both in the bend and in the last ratios themselves
    # The slope has grown from its average to its last value. Suppose that it gains as much again.
    average_slope = ratios.slope(len(ratios.sizes))
    slope_ahead = Estimate(
        value=2 * bend.last_slope.value - average_slope.value, error=2 * bend.last_slope.error
    )
    does_bend_fit_better = bounded_misfit - bend.misfit > NOTABLE_GAP
    confidence = _AT_FACE_VALUE if does_bend_fit_better else _PROBABLY
    return slope_ahead.is_above(_MISSING_LOGARITHM, z=confidence)


def _decide_by_slope(slopes: dict[int, Estimate], upper_half: int) -> Decision:
    """Return `consistent` if the slope over the largest sizes is small, and else `inconclusive`.

    `slopes[k]` is the slope over the k largest sizes, and `upper_half` is such a k. The search
    takes in ever smaller sizes, until the slope is precise enough to be plainly small or plainly
    large.
    """
    for count, slope in slopes.items():
        if _is_small(slope):
            # The upper half gives the more precise slope to report, if it agrees.
            reported_count = upper_half if _is_small(slopes[upper_half]) else count
            return Decision(Verdict.CONSISTENT, reported_count)
        # A vague slope must stand out further to end the search.
        confidence = _PROBABLY if slope.error < _PRECISE_ERROR else _LIKELY
        if slope.is_above(_SMALL_SLOPE, z=confidence):
            return Decision(Verdict.INCONCLUSIVE, count, "which terms of lower order could explain")
    return Decision(Verdict.INCONCLUSIVE, upper_half, "which is too uncertain")


def _is_rising(slope: Estimate) -> bool:
    """Return whether the slope is large enough to count against a bound, and likely positive."""
    return slope.value > _LEAST_RISE and slope.is_above(0, z=_LIKELY)


def _is_small(slope: Estimate) -> bool:
    """Return whether the slope is nearer to 0 than to a missing logarithm, and surely below it."""
    return slope.value < _SMALL_SLOPE and slope.is_below(_MISSING_LOGARITHM, z=_SURELY)
