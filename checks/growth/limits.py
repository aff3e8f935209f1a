"""Where a ratio is heading, as far as precise means show it.

The curves of `curves` keep the terms of lower order moderate, since noisy means could otherwise
contradict nothing. Precise means can show that those terms are large, or that a small rise goes on.
What is found here only ever makes a verdict inconclusive.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise, product

import numpy as np
from scipy import special

from neurodrift.checks.growth.curves import FEWEST_SIZES, POWER, Estimate, Ratios
from neurodrift.checks.stats.summary import z_score
from neurodrift.impl.arrays import Floats

Term = Callable[[Floats], Floats]

_APART = 1.3  # the least factor between sizes that an extrapolation uses
_ROUNDING = 1e-9  # the relative error of an exact mean
_SMOOTH = 0.001  # how far a mean may stray from a curve of two terms
_SOMEWHAT_BETTER = 6  # a gap in χ²
_WINDOWS = 3  # of neighbouring sizes, which must agree on a limit
_SETTLED = 1 / 4  # the share of the ratio's own change by which its limit may still move
_PLAIN_SHARE = 1 / 4  # of the ratio at the largest size
_STEADY = 0.99  # the share of one rise that the next must reach
_SURELY = z_score(0.001)
_LIKELY = z_score(0.01)


def _fading(power: float, logs: float = 0) -> Term:
    """The term (ln r)^logs / r^power, up to a constant factor."""
    return lambda sizes: (
        np.exp(np.minimum(power * np.log(sizes[-1] / sizes), 200)) * np.log(sizes) ** logs
    )


_CONSTANT = _fading(0)
_OVER_LOG = _fading(0, -1)
_SMALLER_ORDERS = ((0, -1), (1 / 2, 0), (1 / 2, 1), (1, 0), (1, 1))  # as `_fading` takes them
# Each is a way in which a ratio may approach its limit: by a multiple of each of these terms.
_EXPANSIONS: tuple[tuple[Term, ...], ...] = (
    (_OVER_LOG,),
    (_OVER_LOG, _fading(0, -2)),
    (_OVER_LOG, _fading(1 / 2, -1)),
    (_OVER_LOG, _fading(1, -1)),
    (_fading(1 / 2),),
    (_fading(1 / 2), _fading(1)),
    (_fading(1 / 2, 1), _fading(1 / 2)),
    (_fading(1),),
    (_fading(1), _fading(2)),
    (_fading(1, 1), _fading(1)),
)


def has_a_limit(ratios: Ratios) -> bool:
    """Whether mean / bound is seen to approach a positive limit, however far off that is."""
    extrapolations = [_Extrapolation(ratios, terms) for terms in _EXPANSIONS]
    extrapolations = [found for found in extrapolations if len(found.limits) > 1]
    settled = [found.wavering for found in extrapolations if found.settles]
    if ratios.sign > 0:
        return bool(settled)
    vanishing = [found.distance_from_zero for found in extrapolations]
    return (bool(settled) and min(settled) < min(vanishing)) or _fits_a_limit(ratios)


def rises_steadily(ratios: Ratios) -> bool:
    """Whether the ratio surely gains as much with each factor in size as with the one before."""
    chosen = _spread_out(ratios.sizes)[-FEWEST_SIZES:]
    if len(chosen) < FEWEST_SIZES:
        return False
    steps = np.diff(np.log(ratios.sizes[chosen]))
    logs = ratios.logs[chosen] - ratios.logs[-1]
    # Of mean / bound for O. For Ω it is the logarithm, as that ratio falls towards 0.
    heights = np.exp(logs) if ratios.sign > 0 else logs
    errors = np.hypot(ratios.noise[chosen], _ROUNDING)
    rises = np.diff(heights) / steps
    doubts = _SURELY * np.hypot(errors[1:], errors[:-1]) / steps
    is_rising = bool((rises > doubts).all())
    keeps_pace = rises[1:] - doubts[1:] >= _STEADY * (rises[:-1] + doubts[:-1])
    return is_rising and bool(keeps_pace.all())


def _spread_out(sizes: Floats) -> list[int]:
    """The indices of the largest size and of smaller ones that lie well apart, in order."""
    chosen = [len(sizes) - 1]
    for index in reversed(range(len(sizes))):
        if sizes[index] * _APART <= sizes[chosen[-1]]:
            chosen.append(index)
    return chosen[::-1]


class _Extrapolation:
    """The limits that one expansion gives, from each of the last windows of sizes."""

    def __init__(self, ratios: Ratios, terms: Sequence[Term]) -> None:
        chosen = _spread_out(ratios.sizes)
        width = len(terms) + 1
        ends = range(max(width, len(chosen) - _WINDOWS + 1), len(chosen) + 1)
        windows = [chosen[end - width : end] for end in ends]
        self.limits = [_fitted(ratios, window, [_CONSTANT, *terms])[0] for window in windows]
        self._changes = np.diff([ratios.logs[window[-1]] for window in windows])
        self._sign = ratios.sign

    @property
    def wavering(self) -> float:
        """How badly it fits with its own limit."""
        return abs(self.limits[-1].value - self.limits[-2].value)

    @property
    def distance_from_zero(self) -> float:
        """How badly it fits with the limit 0."""
        return max(abs(limit.value) + limit.error for limit in self.limits[-2:])

    @property
    def settles(self) -> bool:
        """Whether the limits are positive, and do not follow the ratio towards 0 or infinity."""
        if not all(limit.above(0, _SURELY) for limit in self.limits):
            return False
        if self._sign * (self.limits[-1].value - 1) < 0:  # the ratio has passed it already
            return False
        for change, (before, after) in zip(self._changes, pairwise(self.limits), strict=True):
            shift = Estimate(
                self._sign * math.log(after.value / before.value),
                math.hypot(before.error / before.value, after.error / after.value),
            )
            if change <= 0 or not shift.below(_SETTLED * change, _LIKELY):
                return False
        return True


def _fits_a_limit(ratios: Ratios) -> bool:
    """Whether a falling mean / bound fits a positive limit and one term, over the larger sizes.

    Sampled means are too noisy for an extrapolation from single sizes, and can still show this.
    """
    terms = [_fading(1 / 2), _fading(1), _fading(1, 1)]
    if ratios.order.logs > 0:
        terms.append(_OVER_LOG)
    count = len(ratios.sizes)
    for first, term in product(range(count - ratios.upper_half + 1), terms):
        window = list(range(first, count))
        limit, misfit = _fitted(ratios, window, [_CONSTANT, term], _SMOOTH)
        fits = special.chdtrc(len(window) - 2, misfit) > 0.01
        if not (fits and limit.above(0, _LIKELY)):
            continue
        # A power gains on the next one so fast that a small share of it is no sign yet.
        is_slight = term is not _OVER_LOG and limit.value < _PLAIN_SHARE
        if not _vanishes_as_well(ratios, window, term, is_slight):
            return True
    return False


def _vanishes_as_well(ratios: Ratios, window: list[int], term: Term, is_slight: bool) -> bool:
    """Whether a smaller order fits about as well alone, or better with one more unknown.

    Against a slight limit, it need only fit about as well with that unknown.
    """
    _, misfit = _fitted(ratios, window, [_CONSTANT, term])
    to_beat = misfit + _SOMEWHAT_BETTER if is_slight else misfit - _SOMEWHAT_BETTER
    _, as_a_power = _fitted(ratios, window, [_fading(ratios.slope(len(window), POWER).value)])
    if as_a_power < to_beat:
        return True
    for power, logs in _SMALLER_ORDERS:
        _, alone = _fitted(ratios, window, [_fading(power, logs)])
        if alone < misfit + _SOMEWHAT_BETTER:
            return True
        for second in (_fading(power + 1 / 2, logs), _fading(power + 1, logs)):
            _, with_second = _fitted(ratios, window, [_fading(power, logs), second])
            if with_second < to_beat:
                return True
    return False


def _fitted(
    ratios: Ratios, window: list[int], terms: Sequence[Term], roughness: float = _ROUNDING
) -> tuple[Estimate, float]:
    """Fits a sum of the terms to mean / bound.

    Returns the first term's share of the ratio at the largest size of all, and the misfit.
    """
    logs = ratios.sign * (ratios.logs[window] - ratios.logs[-1])
    heights = np.exp(np.clip(logs, -200, 200))
    errors = heights * np.hypot(ratios.noise[window], roughness)
    design = np.column_stack([term(ratios.sizes[window]) for term in terms])
    design = design / design[-1] / errors[:, None]
    observed = heights / errors
    forms = np.linalg.pinv(design)
    misfit = float(((observed - design @ (forms @ observed)) ** 2).sum())
    return Estimate(float(forms[0] @ observed), float(np.linalg.norm(forms[0]))), misfit
