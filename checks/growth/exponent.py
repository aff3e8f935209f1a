"""The plain power c·r^p that fits measured times, for any real p."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from neurodrift.checks.growth.curves import FEWEST_SIZES, POWER, Estimate, Order, Ratios
from neurodrift.checks.growth.points import Point, ratios_of
from neurodrift.checks.stats.summary import Interval, z_score
from neurodrift.model.text.values import power_of_two

_FITS = 0.01  # the least p-value of a power that fits
_SMOOTH = 1e-4  # how far an exact value may stray from a plain power
_CLEAR_GAP = 12  # in χ²
_RARITY = 4  # the price in χ² of an exponent that is no multiple of 1/2
_BETWEEN = z_score(0.001)


@dataclass(frozen=True)
class FreePower:
    exponent: Estimate
    first: int  # the sizes over which it is taken
    last: int
    misfit: float | None  # over all sizes, against the noise alone. None if it does not fit them.

    @property
    def interval(self) -> Interval:
        """At 95%."""
        margin = z_score(0.025) * self.exponent.error
        return self.exponent.value - margin, self.exponent.value + margin

    @property
    def is_between_orders(self) -> bool:
        """Whether it fits all sizes, with an exponent that is surely no multiple of 1/2."""
        value, error = self.exponent
        return self.misfit is not None and abs(value - round(2 * value) / 2) > _BETWEEN * error

    @property
    def implausibility(self) -> float:
        """The misfit, as an average over the exponents between two halves, with its price."""
        assert self.misfit is not None
        share = 2 * math.sqrt(2 * math.pi) * self.exponent.error
        return self.misfit - 2 * math.log(share) + _RARITY

    def displaces(self, order: Order, implausibility: float) -> bool:
        """Whether the order cannot be called the best: it is another plain power, or fits worse."""
        if not self.is_between_orders:
            return False
        return not order.logs or self.implausibility < implausibility

    def rules_out(self, ratios: Ratios) -> bool:
        """Whether it fits clearly better than an order does, given the times over that order."""
        if self.misfit is None or not self.is_between_orders:
            return False
        return _against_noise(ratios).misfit(0, 0) > self.misfit + _CLEAR_GAP

    def words(self, what: str) -> str:
        low, high = self.interval
        digits = 2 if high - low > 0.04 else 3
        sizes = f"from r = {power_of_two(self.first)} to {power_of_two(self.last)}"
        return (
            f"With a free exponent, the {what} goes like r^{self.exponent.value:.{digits}f} "
            f"(95% interval {low:.{digits}f} to {high:.{digits}f}) {sizes}."
        )


def free_power(points: Sequence[Point]) -> FreePower | None:
    """Over all sizes if it fits them, and else over the upper half. None for fewer than two."""
    if len(points) < 2:
        return None
    times = ratios_of(points, Order(0, 0))
    count = len(times.sizes)
    misfit = None
    if count >= FEWEST_SIZES:
        misfit = _misfit(_against_noise(times), count)
        if special.chdtrc(count - 2, misfit) < _FITS:
            misfit = None
            count = times.upper_half
    exponent = times.slope(count, POWER)
    if math.isinf(exponent.error):
        return None
    if count > 2 and misfit is None:
        exponent = _with_scatter(exponent, _misfit(times, count), count - 2)
    first = min(points, key=lambda point: abs(point.r - times.sizes[-count])).r
    return FreePower(exponent, first, points[-1].r, misfit)


def _with_scatter(exponent: Estimate, misfit: float, freedom: int) -> Estimate:
    """With Student's error, if the values stray from the power by more than their errors."""
    if special.chdtrc(freedom, misfit) > 0.05:
        return exponent
    doubt = -float(special.stdtrit(freedom, 0.025)) / z_score(0.025)
    return Estimate(exponent.value, exponent.error * math.sqrt(misfit / freedom) * doubt)


def _against_noise(ratios: Ratios) -> Ratios:
    return replace(ratios, errors=np.hypot(ratios.noise, _SMOOTH))


def _misfit(times: Ratios, count: int) -> float:
    """Of the best plain power, over this many largest sizes."""
    weights = times.errors[-count:] ** -2
    rest = times.logs[-count:] - times.slope(count, POWER).value * np.log(times.sizes[-count:])
    return float(weights @ (rest - np.average(rest, weights=weights)) ** 2)
