"""Names for the array types and for a problem's arcs, and the error state that arrays need."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# Disjoint and in order, in units of π. Each starts in [0, 2); the last may end past 2.
Arcs = Sequence[tuple[Fraction, Fraction]]


@contextmanager
def usual_errors() -> Iterator[None]:
    """numpy's default error state. Under a caller's own, each harmless underflow might raise."""
    with np.errstate(all="warn", under="ignore"):
        yield
