"""Linear least squares, and estimates with a standard error.

The misfit of a curve is its χ²: the sum of its squared misses, each in units of its standard error.
"""

from typing import NamedTuple

import numpy as np

from neurodrift.impl.arrays import Floats

# Gaps between the misfits of two curves. With one more unknown, chance makes a gap the square of
# a standard normal variable.
CLEAR_GAP = 12  # chance exceeds it in a given direction about once in 4000 times
NOTABLE_GAP = 6  # and this one about once in 140 times

_Z_95 = 1.96  # standard errors on either side of a 95% interval


class Estimate(NamedTuple):
    """An estimated value with its standard error."""

    value: float
    error: float

    def is_above(self, limit: float, z: float) -> bool:
        """Return whether the value exceeds the limit by more than z standard errors."""
        return self.value - z * self.error > limit

    def is_below(self, limit: float, z: float) -> bool:
        """Return whether the value falls short of the limit by more than z standard errors."""
        return self.value + z * self.error < limit

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval."""
        return self.value - _Z_95 * self.error, self.value + _Z_95 * self.error

    def __str__(self) -> str:
        """Return the value ± the half-width of its 95% interval."""
        return f"{self.value:.2f} ± {_Z_95 * self.error:.2f}"


class Regression(NamedTuple):
    """The best fit of a sum of terms, each with an unknown coefficient, to some observations."""

    misfit: float
    # A form is a vector of weights for the observations. Row i gives coefficient i as
    # forms[i] @ observed. The shape is (terms, observations).
    forms: Floats
    observed: Floats  # each in units of its standard error

    def estimate(self, form: Floats) -> Estimate:
        """Return form @ observed, with its standard error.

        A row of `forms` gives one coefficient, and a linear combination of rows gives the same
        combination of coefficients.
        """
        return Estimate(float(form @ self.observed), float(np.linalg.norm(form)))


def regress(design: Floats, observed: Floats) -> Regression:
    """Fit observed ≈ design @ coefficients, where `design` has the shape (observations, terms).

    Each observation, and its row of the design, must have been divided by its standard error.
    """
    forms = np.asarray(np.linalg.pinv(design))
    residuals = observed - design @ (forms @ observed)
    return Regression(float((residuals**2).sum()), forms, observed)
