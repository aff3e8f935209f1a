"""Fits curves to the logarithm of a ratio, such as mean / bound, over the sizes.

No data refute an asymptotic statement without an assumption on the terms of lower order. Ours is
that they make a factor of (1 + b·u)^k, where u is 1/√r, 1/r or 1/ln r. docs/growth.md has more.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from neurodrift.checks.stats.summary import z_score
from neurodrift.impl.arrays import Floats

ERROR_RATE = 0.001
FEWEST_SIZES = 4
LOGARITHM, POWER, EXPONENTIAL = range(3)  # the trends: ln ln r, ln r and r
ROUGHNESS = 0.005  # even exact means stray this far from a smooth curve
# The most that terms of lower order may make: at first, and once the leading one has set in.
_FIRST_FACTOR, _SETTLED_FACTOR = 30, 2
_CLEAR_GAP = 12  # in χ². Chance exceeds it in one direction once in 4000 times.
_TOLERATED_SHARE = 0.05  # of the ratio's standard deviation over the sizes
# Means on unlike grids stray about this far from a smooth curve, and differ by up to this factor.
_GRID_SCATTER, _GRID_FACTOR = 0.2, 2
_ENOUGH_TO_SCATTER = 8


class Order(NamedTuple):
    """r^power · (log r)^logs."""

    power: float
    logs: float


class Estimate(NamedTuple):
    value: float
    error: float

    def above(self, limit: float, z: float) -> bool:
        return self.value - z * self.error > limit

    def below(self, limit: float, z: float) -> bool:
        return self.value + z * self.error < limit

    def __str__(self) -> str:
        return f"{self.value:.2f} ± {1.96 * self.error:.2f}"


class Bend(NamedTuple):
    """A power of r, times one more trend that bends it."""

    misfit: float
    upwards: Estimate
    last_slope: Estimate  # as a power of log r, between the two largest sizes
    ends_rising: bool  # if it went on for ever


@dataclass(frozen=True)
class Ratios:
    """A misfit is the χ² of the best curve of some kind, at its best constant factor."""

    sizes: Floats
    logs: Floats
    errors: Floats
    noise: Floats  # the part of the errors that comes from sampling
    order: Order  # the bound's, which limits k
    sign: int = 1  # −1 for bound / mean, where the terms of lower order divide

    def inverse(self) -> "Ratios":
        return replace(self, logs=-self.logs, sign=-self.sign)

    def with_scatter(self) -> "Ratios":
        """With larger errors, if the ratios are too rough for theirs to explain."""
        freedom = len(self.sizes) - 3
        if special.chdtrc(freedom, self.least_misfit) > 0.002:
            return self
        scatter: float
        for scatter in np.geomspace(0.002, 5, 24):
            if replace(self, errors=np.hypot(self.errors, scatter)).least_misfit <= freedom:
                break
        # Few sizes say little about their scatter, so it may be as large as a grid's.
        doubt = -special.stdtrit(freedom, ERROR_RATE) / z_score(ERROR_RATE)
        scatter = min(scatter * doubt, max(scatter, _GRID_SCATTER))
        return replace(self, errors=np.hypot(self.errors, scatter))

    @cached_property
    def clear_gap(self) -> float:
        """By how much a misfit must exceed the best one to rule its curve out.

        Precise data show every further term of lower order, so a curve may miss a little of them.
        """
        variation = float((self._standardised(self.logs) ** 2).sum())
        return max(_CLEAR_GAP, _TOLERATED_SHARE**2 * variation)

    @cached_property
    def upper_half(self) -> int:
        """How many sizes lie in the upper half of the logarithmic axis, but at least four."""
        middle = math.sqrt(self.sizes[0] * self.sizes[-1])
        return max(FEWEST_SIZES, int((self.sizes >= 0.999 * middle).sum()))

    def slope(self, count: int, trend: int = LOGARITHM) -> Estimate:
        """The ratio's exponent, as a power of log r or of r, over this many largest sizes."""
        weights, along = self.errors[-count:] ** -2, self._trends(self.sizes)[trend, -count:]
        along = along - weights @ along / weights.sum()
        spread = float(weights @ along**2)
        if not spread:  # neighbours near 2^60 have one logarithm
            return Estimate(0, math.inf)
        return Estimate(float(weights * along @ self.logs[-count:]) / spread, spread**-0.5)

    @cached_property
    def levels(self) -> tuple[Floats, Floats]:
        """For each factor of lower order alone: its misfit, and the logarithm of its limit."""
        weights = self.errors**-2
        limits = self._unexplained @ weights / weights.sum()
        return (self._residuals**2).sum(axis=1), limits

    def misfit(self, least: float, most: float) -> float:
        """Of a factor of lower order, times a trend whose coefficient is within these limits."""
        return float(self._trended(least, most)[0].min())

    def continued(self, sizes: Floats, least: float | Floats, most: float) -> tuple[float, Floats]:
        """The same best curve's misfit, and its values at any sizes, up to a constant."""
        misfits, coefficients = self._trended(least, most)
        factor, trend = np.unravel_index(misfits.argmin(), misfits.shape)
        curve = (
            self._factors(sizes)[factor] + coefficients[factor, trend] * self._trends(sizes)[trend]
        )
        return float(misfits.min()), curve

    @cached_property
    def bend(self) -> Bend:
        """The better of r^p (log r)^q and r^p c^r."""
        bends, last_step = [], np.diff(self._trends(self.sizes[-2:]))[:, 0]
        rates = last_step / max(last_step[LOGARITHM], 1e-100)
        for trend, convexity in ((LOGARITHM, -1), (EXPONENTIAL, 1)):
            misfit, (_, power, other) = self._regression(POWER, trend)
            leading = self._estimate(power if trend == LOGARITHM else other)
            last_slope = self._estimate(rates[POWER] * power + rates[trend] * other)
            bends.append(
                Bend(misfit, self._estimate(convexity * other), last_slope, leading.above(0, 1.5))
            )
        return min(bends)

    @cached_property
    def least_misfit(self) -> float:
        """Of any smooth curve."""
        misfits = [self.misfit(-math.inf, math.inf), self.bend.misfit]
        if len(self.sizes) > 5:
            misfits.append(self._regression(LOGARITHM, POWER, EXPONENTIAL)[0])
        return min(misfits)

    @property
    def is_within_grid_effect(self) -> bool:
        """Whether unlike grids alone could make the ratio's change, and not show as scatter."""
        steps = np.diff(np.log(self.sizes))
        are_alike = np.allclose(steps, steps[0], rtol=1e-3)  # as powers of two are
        is_hidden = len(self.sizes) < _ENOUGH_TO_SCATTER and not are_alike
        return is_hidden and float(np.ptp(self.logs)) < math.log(_GRID_FACTOR)

    def _trended(self, least: float | Floats, most: float) -> tuple[Floats, Floats]:
        trends = self._standardised(self._trends(self.sizes))
        pulls, spreads = self._residuals @ trends.T, (trends**2).sum(axis=1) + 1e-100
        coefficients = np.clip(pulls / spreads, least, most)
        gains = coefficients * (2 * pulls - coefficients * spreads)
        return self.levels[0][:, None] - gains, coefficients

    def _regression(self, *trends: int) -> tuple[float, Floats]:
        """The misfit, and for the constant and each trend, its coefficient as a linear form."""
        design = np.vstack([np.ones(len(self.sizes)), self._trends(self.sizes)[list(trends)]])
        design, observed = (design / self.errors).T, self.logs / self.errors
        forms = np.linalg.pinv(design)
        return float(((observed - design @ (forms @ observed)) ** 2).sum()), forms

    def _estimate(self, form: Floats) -> Estimate:
        return Estimate(float(form @ (self.logs / self.errors)), float(np.linalg.norm(form)))

    @cached_property
    def _unexplained(self) -> Floats:
        return self.logs - self._factors(self.sizes)

    @cached_property
    def _residuals(self) -> Floats:
        return self._standardised(self._unexplained)

    def _standardised(self, curves: Floats) -> Floats:
        weights = self.errors**-2
        return np.asarray((curves - (curves @ weights / weights.sum())[..., None]) / self.errors)

    def _trends(self, sizes: Floats) -> Floats:
        return np.array([np.log(np.log(sizes)), np.log(sizes), sizes / self.sizes[-1]])

    def _factors(self, sizes: Floats) -> Floats:
        power, logs = max(2, self.order.power), math.ceil(abs(self.order.logs))
        kinds = {("1/√r", 1), ("1/√r", power), ("1/r", 1), ("1/r", 4), ("1/r", 16), ("two", 1)}
        kinds |= {("1/ln r", min(1, logs)), ("1/ln r", logs)} if logs else set()
        first, last = self.sizes[0], self.sizes[-1]
        at = tuple(sizes), min(last, max(30 * first, math.sqrt(first * last)))
        return self.sign * np.concatenate([_factors(*kind, *at) for kind in sorted(kinds)])


_FADING: dict[str, Callable[[Any, float], Any]] = {  # u, from the size and the smallest size
    "1/√r": lambda r, first: r**-0.5,
    "1/r": lambda r, first: 1 / r,
    "two": lambda r, first: 1 / r + first / r**2,
    "1/ln r": lambda r, first: 1 / np.log(r),
}


@lru_cache(maxsize=256)
def _factors(kind: str, k: float, sizes: tuple[float, ...], settled: float) -> Floats:
    """ln (1 + b·u)^k at each size, in one row for each b.

    The factor is positive from the first size on, and moderate from the size `settled` on.
    """
    fading, first = _FADING[kind], sizes[0]
    u, settled_u = (fading(r, first) / fading(first, first) for r in (np.array(sizes), settled))
    highest = np.log1p((_SETTLED_FACTOR ** (1 / k) - 1) / settled_u)
    highest = min(highest, math.log(_FIRST_FACTOR) / k)
    at_first = np.r_[-np.geomspace(0.01 / k, 6, 100), 0, np.geomspace(0.01 / k, highest, 100)]
    return np.asarray(k * np.log1p(np.outer(np.expm1(at_first), u)))
