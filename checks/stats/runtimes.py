"""Whether runtimes follow a law, which is known exactly or through a second sample.

At each time, some runs are still going and some of those end. Under the law, that number is
binomial given the past, however runs were cut off before. So the likelihood ratio for "the odds of
ending are e^tilt times the law's, during this stretch" has a mean of at most 1. So has an average
of such ratios, and by Markov's inequality its inverse is a p-value, for any number of runs. For the
stretch that is all time, this is the log-rank test.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from neurodrift.impl.arrays import Bools, Floats, Ints

TILTS = np.outer([-1, 1], 2 ** np.arange(-8, 5.5, 0.5)).ravel()
# The weights in the average. The first time at which a run can end shows an offset, which hardly
# moves the rest of the law. All other stretches share what is left.
WHOLE_WEIGHT, FIRST_WEIGHT = 1 / 2, 1 / 4
# A stretch begins and ends where the law's P(T ≥ t) passes one of these.
_LEVELS = np.concatenate(
    [1 - 2.0 ** -np.array([30, 10, 8, 6, 4]), np.arange(7, 0, -1) / 8, 2.0 ** -np.arange(4, 12, 2)]
)
_IMPOSSIBLE = 1e-12  # a chance that may be a rounded 0


class Curve(NamedTuple):
    """P(T > t), which changes only at these times. Nothing is known beyond the last."""

    times: Floats
    survival: Floats

    @staticmethod
    def of(survival: Floats) -> "Curve":
        """From P(T > t) for t = 0, 1, ..."""
        return Curve(np.arange(len(survival), dtype=float), np.clip(survival, 0, 1))

    @property
    def hazards(self) -> Floats:
        """P(T = t | T ≥ t) at each of the times."""
        before = np.append(1, self.survival[:-1])
        stays = np.divide(self.survival, before, out=np.zeros(len(before)), where=before > 0)
        return np.asarray(np.clip(1 - stays, 0, 1))

    def at(self, times: ArrayLike) -> Floats:
        return np.asarray(np.append(1, self.survival)[np.searchsorted(self.times, times, "right")])

    def quantiles(self, shares: Floats) -> Floats:
        """Infinite where the curve ends too early to tell."""
        falling = np.minimum.accumulate(self.survival)
        return np.append(self.times, np.inf)[np.searchsorted(-falling, shares - 1)]


@dataclass(frozen=True)
class Sample:
    """A censored run had not ended when its time was up: T is greater."""

    times: Floats | Ints
    is_censored: Bools

    def going(self, times: Floats) -> Ints:
        """How many runs were seen to reach each of these times."""
        return len(self.times) - np.searchsorted(np.sort(self.times), times)

    def ended(self, times: Floats) -> Ints:
        ends = np.sort(self.times[~self.is_censored])
        return np.searchsorted(ends, times, "right") - np.searchsorted(ends, times)

    @cached_property
    def curve(self) -> Curve:
        """Kaplan and Meier's estimate."""
        times = np.unique(self.times).astype(float)
        return Curve(times, np.cumprod(1 - self.ended(times) / self.going(times), dtype=float))


Law = Curve | Sample


def curve_of(law: Law) -> Curve:
    return law.curve if isinstance(law, Sample) else law


def p_value(sample: Sample, law: Law) -> float:
    """Under the law, it falls below α with a chance of at most α."""
    return math.exp(-max(evidence(sample, law), 0))


def evidence(sample: Sample, law: Law) -> float:
    """The logarithm of the average likelihood ratio. The higher, the worse the law fits."""
    if isinstance(law, Sample):
        # Of the runs that end at one time, the sample's share is hypergeometric, ties or not.
        # Taking it as binomial errs on the safe side (Hoeffding, JASA 58, 1963, Theorem 4).
        times = np.union1d(sample.times, law.times).astype(float)
        ended, going = sample.ended(times), sample.going(times)
        trials, chances = ended + law.ended(times), going / (going + law.going(times))
    else:
        times = law.times
        ended, trials, chances = sample.ended(times), sample.going(times), law.hazards
    pieces = np.searchsorted(-_LEVELS, -curve_of(law).at(times - 1))
    is_impossible = chances < _IMPOSSIBLE
    first, last = np.triu_indices(len(_LEVELS) + 2, 1)
    ratios = []
    for tilt in TILTS:
        terms = tilt * ended - trials * cumulant(chances, tilt)
        sums = np.append(0, np.bincount(pieces, terms, len(_LEVELS) + 1).cumsum())
        ratios.append([sums[-1], sums[1], terms[is_impossible].sum(), *(sums[last] - sums[first])])
    weights = np.full(len(first) + 3, (1 - WHOLE_WEIGHT - FIRST_WEIGHT) / (len(first) + 1))
    weights[:2] = WHOLE_WEIGHT, FIRST_WEIGHT
    return float(special.logsumexp(ratios + np.log(weights / len(TILTS))))


def cumulant(chances: Floats, tilt: Floats | float) -> Floats:
    """ln E[e^(tilt · X)] for one trial X."""
    return np.asarray(np.log(1 - chances + chances * np.exp(tilt)))


def widest_gap(sample: Sample, law: Law) -> str:
    """Where the law makes the share of longer runs least likely, as a clause."""
    seen, expected = sample.curve, curve_of(law)
    known = min(curve.times[-1] if curve.survival[-1] else math.inf for curve in (seen, expected))
    times = np.union1d(seen.times, expected.times)
    times = times[times <= known]
    pairs = np.array([seen.at(times), expected.at(times)])
    least = 1 / (len(law.times) + 1) if isinstance(law, Sample) else _IMPOSSIBLE
    sides = np.array([pairs, 1 - pairs])  # longer or not, then seen or expected
    at = int(special.kl_div(sides[:, 0], np.maximum(sides[:, 1], least)).sum(axis=0).argmax())
    shares, verb = pairs[:, at], "took longer than"
    if shares.sum() > 1:
        shares, verb = 1 - shares, "ended by time"
    theirs, ours = (f"{100 * share:.3g}%" for share in shares)
    return f"{theirs} of the runs {verb} {times[at]:.0f}, where the law gives {ours}"
