"""Short names for numpy's array types and for a problem's arcs, and numpy's default error state."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

# An arc of the unit circle, as its start and its end in units of π.
Arc = tuple[Fraction, Fraction]
# The positive points of a classification problem. The arcs are disjoint and in order. Each starts
# in [0, 2), and the last may end past 2.
Arcs = Sequence[Arc]


@contextmanager
def default_numpy_errors() -> Iterator[None]:
    """Put numpy into its default error state for the length of a `with` block.

    The caller may have told numpy to raise on underflow, which is common and harmless here.
    """
    with np.errstate(all="warn", under="ignore"):
        yield
