"""Whether counts follow a known law."""

from typing import NamedTuple

import numpy as np
from scipy import special

from neurodrift.impl.arrays import Floats, Ints


class Misfit(NamedTuple):
    """The stretch of bins that fits worst."""

    p_value: float  # of the whole test: a correct sample gets below α with chance at most α
    first: int
    last: int
    observed: int
    expected: float


def misfit(counts: Ints, chances: Floats) -> Misfit:
    """An exact binomial test on every head, every tail, and stretches of 1, 2, 4, ... bins.

    Bonferroni's correction keeps it valid for any counts, however small, so one draw from an
    impossible bin is seen, and so is a thin tail that is missing.
    """
    bins, total = len(counts), int(counts.sum())
    # A head and the tail after it are one test. The shorter one says more about where.
    stretches = {(0, cut) if 2 * cut < bins else (cut, bins) for cut in range(bins)}
    for width in (1 << power for power in range(bins.bit_length())):
        stretches |= {(start, min(start + width, bins)) for start in range(0, bins, width)}
    starts, ends = np.array(sorted(stretches)).T
    observed = np.array([counts[a:b].sum() for a, b in zip(starts, ends, strict=True)])
    shares = np.array([chances[a:b].sum() for a, b in zip(starts, ends, strict=True)])
    shares = np.clip(shares / chances.sum(), 0, 1)
    too_few = special.bdtr(observed, total, shares)
    too_many = np.where(observed > 0, special.bdtrc(np.maximum(observed - 1, 0), total, shares), 1)
    p_values = np.minimum(too_few, too_many)
    expected = total * shares
    # Tiny p-values underflow alike. Of those, name a stretch that is missed out the most.
    at = int(np.lexsort((ends - starts, observed - expected, observed > 0, p_values))[0])
    p_value = min(1.0, 2 * len(stretches) * float(p_values[at]))
    return Misfit(p_value, int(starts[at]), int(ends[at]) - 1, int(observed[at]), expected[at])
