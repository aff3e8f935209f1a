"""Decides whether a ratio stays bounded: mean / bound for O, and bound / mean for Ω.

The slope is the ratio's exponent as a power of log r, so a bound that lacks a logarithm has the
slope 1. A misfit is a χ². A bound is contradicted if the ratio rises over the larger sizes, and
curves that grow fit clearly better than any that terms of lower order can make. It is consistent if
the slope is small. docs/evidence.md gives the error rates.
"""

import math
from typing import NamedTuple

from neurodrift.checks.growth import limits
from neurodrift.checks.growth.least_squares import NOTABLE_GAP, Estimate
from neurodrift.checks.growth.ratios import ERROR_RATE, FEWEST_SIZES, Ratios
from neurodrift.checks.stats.summary import z_score
from neurodrift.reports.schema.verdict import Verdict

_SURELY = z_score(ERROR_RATE)
_VERY_LIKELY = z_score(0.005)
_LIKELY = z_score(0.025)

_MISSING_LOGARITHM = 1  # the slope that `consistent` must rule out
_SMALL_SLOPE = 1 / 2  # below it, an estimate is nearer to a level ratio than to that slope
_LEAST_RISE = 1 / 4  # the least slope that can contradict a bound; tuned
_FEWEST_SIZES_FOR_A_SLOPE = 3
_BEND_ALLOWANCE = 4  # by how much a bent curve may fit worse, and still raise a doubt: 2² in χ²


class Decision(NamedTuple):
    """What the rule says about one ratio."""

    verdict: Verdict
    size_count: int  # how many of the largest sizes show it by their slope
    doubt: str = ""  # for `inconclusive`, a clause that can follow the slope in a sentence
    seems_to_grow: bool = False  # whether growing curves fit notably better than bounded ones
    is_far_off: bool = False  # whether the leading term has plainly not set in


def decide(ratios: Ratios) -> Decision:
    """Return whether the ratio stays bounded from above.

    A decision by the curves is withheld if precise means speak against what those assume.
    """
    decision = decide_by_curves(ratios.allow_for_scatter())
    if decision.seems_to_grow and limits.has_a_limit(ratios):
        doubt = "but it heads for a positive limit, behind a large term of lower order"
    elif decision.verdict == Verdict.CONSISTENT and limits.rises_steadily(ratios):
        doubt = "and it shows no sign of levelling off"
    else:
        return decision
    return Decision(Verdict.INCONCLUSIVE, decision.size_count, doubt, is_far_off=True)


def decide_by_curves(ratios: Ratios) -> Decision:
    """Return whether the ratio stays bounded, if its errors are right and the assumption holds."""
    counts = range(_FEWEST_SIZES_FOR_A_SLOPE, len(ratios.sizes) + 1)
    slopes = {count: ratios.slope(count) for count in counts}  # over so many largest sizes
    bounded_misfit = ratios.misfit(least=-math.inf, most=0)
    if decision := _decide_on_a_rise(ratios, slopes, bounded_misfit):
        return decision
    if _may_turn_upwards(ratios, bounded_misfit):
        doubt = "but it may be turning the wrong way"
        return Decision(Verdict.INCONCLUSIVE, ratios.upper_half, doubt)
    return _decide_by_slope(slopes, ratios.upper_half)


def _decide_on_a_rise(
    ratios: Ratios, slopes: dict[int, Estimate], bounded_misfit: float
) -> Decision | None:
    """Return a decision if the ratio rises at the end, and growing curves fit notably better."""
    counts = range(FEWEST_SIZES, ratios.upper_half + 1)
    rising_counts = [count for count in counts if _is_rising(slopes[count])]
    if not rising_counts:
        return None
    count = max(rising_counts)
    growing_misfit = ratios.misfit(least=0, most=math.inf)
    if ratios.bend.ends_rising:  # such as an exponential that overtakes a power
        growing_misfit = min(growing_misfit, ratios.bend.misfit)
    gap = bounded_misfit - growing_misfit
    if gap > ratios.clear_gap:
        if ratios.is_within_grid_effect:
            return Decision(Verdict.INCONCLUSIVE, count, "which unlike grids could explain")
        return Decision(Verdict.CONTRADICTED, count, seems_to_grow=True)
    if gap > NOTABLE_GAP:
        doubt = "which terms of lower order could only just explain"
        return Decision(Verdict.INCONCLUSIVE, count, doubt, seems_to_grow=True)
    return None


def _may_turn_upwards(ratios: Ratios, bounded_misfit: float) -> bool:
    """Return whether a ratio that has been level or falling may be about to grow."""
    bend = ratios.bend
    bends_upwards = bend.ends_rising and bend.curvature.is_above(0, z=_VERY_LIKELY)
    if not bends_upwards or bend.misfit > bounded_misfit + _BEND_ALLOWANCE:
        return False
    if not _is_small(bend.last_slope) and ratios.slope(_FEWEST_SIZES_FOR_A_SLOPE).value > 0:
        return True
    # The slope has grown from its average to its last value. Suppose that it gains as much again.
    average_slope = ratios.slope(len(ratios.sizes))
    slope_ahead = Estimate(
        value=2 * bend.last_slope.value - average_slope.value, error=2 * bend.last_slope.error
    )
    does_bend_fit_better = bounded_misfit - bend.misfit > NOTABLE_GAP
    return slope_ahead.is_above(_MISSING_LOGARITHM, z=0 if does_bend_fit_better else 1)


def _decide_by_slope(slopes: dict[int, Estimate], upper_half: int) -> Decision:
    """Return the decision of the fewest largest sizes whose slope is plainly small or large."""
    for count, slope in slopes.items():
        if _is_small(slope):
            # The upper half gives the more precise slope to report, if it agrees.
            reported_count = upper_half if _is_small(slopes[upper_half]) else count
            return Decision(Verdict.CONSISTENT, reported_count)
        is_precise = slope.error < 1 / 2  # a vague slope must stand out further to end the search
        if slope.is_above(_SMALL_SLOPE, z=1 if is_precise else _LIKELY):
            return Decision(Verdict.INCONCLUSIVE, count, "which terms of lower order could explain")
    return Decision(Verdict.INCONCLUSIVE, upper_half, "which is too uncertain")


def _is_rising(slope: Estimate) -> bool:
    return slope.value > _LEAST_RISE and slope.is_above(0, z=_LIKELY)


def _is_small(slope: Estimate) -> bool:
    return slope.value < _SMALL_SLOPE and slope.is_below(_MISSING_LOGARITHM, z=_SURELY)
