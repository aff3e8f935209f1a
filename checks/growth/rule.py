"""Whether a ratio stays bounded, and what it would take to tell. docs/growth.md explains it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from neurodrift.checks.growth import limits
from neurodrift.checks.growth.curves import FEWEST_SIZES, ROUGHNESS, Estimate, Ratios
from neurodrift.checks.stats.summary import z_score

_SOMEWHAT_WORSE = 6  # a gap in χ² that raises doubt
_SURELY, _BENT, _LIKELY = z_score(0.001), z_score(0.005), z_score(0.025)
_LEAST_RISE, _SMALL_RISE = 1 / 4, 1 / 2  # as powers of log r


class Decision(NamedTuple):
    verdict: str
    sizes: int  # how many of the largest show it by their slope
    doubt: str = ""  # for "inconclusive"
    seems_to_grow: bool = False
    is_far_off: bool = False  # whether the leading term has plainly not set in


def decide(measured: Ratios) -> Decision:
    """Whether the ratio stays bounded from above."""
    decision = _decide(measured.with_scatter())
    if decision.seems_to_grow and limits.has_a_limit(measured):
        doubt = "but it heads for a positive limit, behind a large term of lower order"
        return Decision("inconclusive", decision.sizes, doubt, is_far_off=True)
    if decision.verdict == "consistent" and limits.rises_steadily(measured):
        doubt = "and it shows no sign of levelling off"
        return Decision("inconclusive", decision.sizes, doubt, is_far_off=True)
    return decision


def _decide(ratios: Ratios) -> Decision:
    slopes = {count: ratios.slope(count) for count in range(3, len(ratios.sizes) + 1)}
    half = ratios.upper_half
    rising = [
        count
        for count in range(FEWEST_SIZES, half + 1)
        if slopes[count].value > _LEAST_RISE and slopes[count].above(0, _LIKELY)
    ]
    bounded, growing = ratios.misfit(-math.inf, 0), ratios.misfit(0, math.inf)
    if ratios.bend.ends_rising:  # such as an exponential that overtakes a power
        growing = min(growing, ratios.bend.misfit)
    if rising and bounded - growing > ratios.clear_gap:
        if ratios.is_within_grid_effect:
            return Decision("inconclusive", max(rising), "which unlike grids could explain")
        return Decision("contradicted", max(rising), seems_to_grow=True)
    if rising and bounded - growing > _SOMEWHAT_WORSE:
        doubt = "which terms of lower order could only just explain"
        return Decision("inconclusive", max(rising), doubt, seems_to_grow=True)
    if _turns_upwards(ratios, bounded):
        return Decision("inconclusive", half, "but it may be turning the wrong way")
    for count, slope in slopes.items():  # the fewest largest sizes that can tell
        if _is_small(slope):
            return Decision("consistent", half if _is_small(slopes[half]) else count)
        if slope.above(_SMALL_RISE, 1 if slope.error < 1 / 2 else _LIKELY):
            return Decision("inconclusive", count, "which terms of lower order could explain")
    return Decision("inconclusive", half, "which is too uncertain")


def _is_small(slope: Estimate) -> bool:
    return slope.value < _SMALL_RISE and slope.below(1, _SURELY)


def _turns_upwards(ratios: Ratios, bounded: float) -> bool:
    bend = ratios.bend
    if not (bend.ends_rising and bend.upwards.above(0, _BENT)) or bend.misfit > bounded + 4:
        return False
    last, overall = bend.last_slope, ratios.slope(len(ratios.sizes))
    if not _is_small(last) and ratios.slope(3).value > 0:
        return True
    ahead = Estimate(2 * last.value - overall.value, 2 * last.error)  # if it gains as much again
    return ahead.above(1, 0 if bounded - bend.misfit > _SOMEWHAT_WORSE else 1)


class Needs(NamedTuple):
    """Either would do. None if it would take more than is worth saying."""

    times_the_runs: int | None
    doublings: int | None  # of the largest size


_FACTORS, _DOUBLINGS = (2, 4, 10, 30, 100, 1000), (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_BAD_LUCK = 1.5  # a plan is tried without noise, so it must work with errors this much larger


def needs(measured: Ratios) -> Needs:
    """What would give the right verdict, both if the ratio levels off and if it grows.

    The two futures are the best curves of each kind, as far as the data leave them open.
    """
    ratios, count = measured.with_scatter(), len(measured.sizes)
    sizes = np.append(ratios.sizes, ratios.sizes[-1] * 2.0 ** np.arange(1, _DOUBLINGS[-1] + 1))
    futures = {
        "consistent": ratios.continued(sizes, 0, 0),
        "contradicted": ratios.continued(sizes, np.array([1, 1 / 2, 1]), math.inf),
    }
    best = min(misfit for misfit, _ in futures.values())
    errors = np.pad(ratios.errors, (0, _DOUBLINGS[-1]), "edge")

    def tells(doublings: int, factor: int) -> bool:
        end = count + doublings
        shrunk = np.maximum(errors[:end] * _BAD_LUCK / math.sqrt(factor), ROUGHNESS)
        return all(
            _decide(replace(ratios, sizes=sizes[:end], logs=curve[:end], errors=shrunk)).verdict
            == verdict
            for verdict, (misfit, curve) in futures.items()
            if misfit < best + _SOMEWHAT_WORSE
        )

    is_smooth = ratios is measured  # more runs do not even out a rough grid
    return Needs(
        next((factor for factor in _FACTORS if is_smooth and tells(0, factor)), None),
        next((doublings for doublings in _DOUBLINGS if tells(doublings, 1)), None),
    )
