"""Checks of an operator's law of step lengths on 1..r. They need no run of the algorithm.

Each check takes the law at each size. It returns a sentence on what it has shown, or raises an
`OperatorError` that says what is wrong. A `key` is a seed. A step is a length that was drawn.

A `LengthsByWeight` has a weight for each length, in proportion to its chance. A `LengthsBySampler`
has weights too, but draws with the user's own function of a generator `rng`. A `LengthsByState`
computes each length from a state and a uniform number `u`.
"""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neurodrift.checks.stats.histograms import find_worst_misfit
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import OperatorError
from neurodrift.impl.simulator import cells
from neurodrift.impl.simulator.lengths import (
    LengthsBySampler,
    LengthsByState,
    LengthsByWeight,
    StepLengths,
)

FALSE_ALARM_RATE = 1e-6  # of each statistical check, over all its sizes
_DRAWS = 200_000
_REPLAYED_DRAWS = 2000
_MOST_SINGLE_BINS = 1024  # if r is at most this, each length is a bin of its own
_MOST_STRATA = 1024  # the parts of a bin, from each of which one weight is sampled


class _Bins(NamedTuple):
    """The lengths 1..r, cut into ranges."""

    edges: Ints  # the first length of each range, and then r + 1
    weights: Floats  # the total of each range


def check_weights(laws: Sequence[LengthsByWeight]) -> str:
    """Check that the weights are finite, not negative, and not all zero.

    The laws must be in order of size. For a huge r, only a sample of the weights is looked at.
    """
    for law in laws:
        if isinstance(law, LengthsBySampler):  # drawing from it would not look at the weights
            law.require_mass(total=float(_bins(law).weights.sum()))  # positive and finite
        else:
            law.require_valid()
    caveat = ", at sampled steps above r = 2^22" if laws[-1].r > cells.TABLE_LIMIT else ""
    return f"The weights are finite, not negative, and not all zero{caveat}."


def check_range(laws: Sequence[StepLengths], key: int) -> str:
    """Check that every length drawn is a whole number from 1 to r."""
    for law in laws:
        if not law.draw(_DRAWS, key).all():  # a bad length comes back as 0
            raise law.explain_bad_step(key, run=0)
    return f"All {_DRAWS} steps drawn at each size are whole numbers from 1 to r."


def check_law(laws: Sequence[LengthsByWeight], key: int) -> str:
    """Check that the lengths drawn are as frequent as their weights say."""
    for law in laws:
        edges, weights = _bins(law)
        bin_of_draw = np.searchsorted(edges, law.draw(_DRAWS, key), "right") - 1
        # The stretch of bins, from `first` to `last`, whose count fits its weight worst.
        worst = find_worst_misfit(np.bincount(bin_of_draw, minlength=len(weights)), weights)
        if worst.p_value < FALSE_ALARM_RATE / len(laws):
            raise OperatorError(
                f"At r = {law.r}, {worst.observed} of {_DRAWS} steps had a length from "
                f"{edges[worst.first]} to {edges[worst.last + 1] - 1}, where the weights give "
                f"{worst.expected:.1f} (p = {worst.p_value:.1g}). Make `sample` draw each length "
                "in proportion to `weight`; note that rng.integers(a, b) leaves b out."
            )
    return f"{_DRAWS} steps at each size fit the weights (false alarms: {FALSE_ALARM_RATE:g})."


def check_randomness(laws: Sequence[LengthsBySampler | LengthsByState]) -> str:
    """Check that the same random numbers give the same steps, and no global generator is used."""
    for law in laws:
        if source := _foreign_randomness(law):
            argument = "u" if isinstance(law, LengthsByState) else "rng"
            raise OperatorError(
                f"At r = {law.r} the operator uses {source}, so a seed does not determine "
                f"its steps. Take all randomness from the argument `{argument}`."
            )
    return "The same random numbers give the same steps."


def _foreign_randomness(law: LengthsBySampler | LengthsByState) -> str | None:
    """Return a phrase for the operator's source of randomness besides its arguments, or None.

    The global generators are left as they were.
    """
    python_state = random.getstate()
    numpy_state = np.random.get_state()  # noqa: NPY002
    try:
        first_steps = _seeded_steps(law)
        second_steps = _seeded_steps(law)
        # numpy's state holds an array, which `!=` would compare entry by entry.
        has_numpy_moved = repr(np.random.get_state()) != repr(numpy_state)  # noqa: NPY002
        if has_numpy_moved or repr(random.getstate()) != repr(python_state):
            return "a global generator"
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
    return "a generator or memory of its own" if first_steps != second_steps else None


def _seeded_steps(law: LengthsBySampler | LengthsByState) -> object:
    """Return a record of the steps that the operator makes from one fixed seed."""
    if isinstance(law, LengthsByState):
        return law.behaviour()  # its states and steps on fixed random numbers, as bytes
    rng = np.random.default_rng(0)
    return [law.sample_in_python(rng) for _ in range(_REPLAYED_DRAWS)]


def _bins(law: LengthsByWeight) -> _Bins:
    """Return ranges of lengths with their total weights, which are estimated if r is huge.

    For a small r each length is a range. Otherwise the ranges widen with the distance from 1 and r.
    """
    r = law.r
    # `outline` cuts 1..r into widening ranges, and its `low` has the first length of each.
    starts = np.arange(1, r + 1) if r <= _MOST_SINGLE_BINS else np.sort(cells.outline(r).low)
    edges = np.append(starts, r + 1)
    if r <= cells.TABLE_LIMIT:  # which is 2^22
        return _Bins(edges, np.add.reduceat(law.all_weights(), starts - 1))
    rng = np.random.default_rng(0)
    totals = [
        _estimate_total_weight(law, start=start, width=width, rng=rng)
        for start, width in zip(starts.tolist(), np.diff(edges).tolist(), strict=True)
    ]
    return _Bins(edges, np.array(totals))


def _estimate_total_weight(
    law: LengthsByWeight, start: int, width: int, rng: np.random.Generator
) -> float:
    """Estimate the total weight of `width` lengths from `start` on, by stratified sampling."""
    count = min(width, _MOST_STRATA)
    edges = np.array([start + width * stratum // count for stratum in range(count + 1)])
    lengths = rng.integers(edges[:-1], edges[1:])
    return float(law.weights(lengths) @ np.diff(edges))
