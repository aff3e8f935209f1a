"""Lemma 3.2 as printed, which fails where the neuron's arc misses the problem's.

r is the resolution, c the problem's share of the circle, f the fitness, φ the angle gene and θ the
bend gene. In units of π/r the angle's error is |2φ − cr| as printed, and Y if it is measured
around the circle. `CASE_1` is the lemma's hypothesis: f > 0, and the bend is at most π/2.
"""

import numpy as np

from neurodrift import Effort, Finding
from neurodrift.theory import Grid, Point, Statement, c, greatest, r, value

from ..shared.constants import HALF, QUARTER
from ..shared.printed_symbols import ANY_STATE, CASE_1, f, variables_at
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import EVERY_STATE, Y, phi, theta

_PRINTED_Y = abs(2 * phi - c * r)
_LEMMA_3_2 = Statement(
    given=[*ANY_STATE, CASE_1, theta > 0, _PRINTED_Y <= r],
    then=f == 1 - greatest(_PRINTED_Y, abs(theta - c * r)) / r,
    cases={r: [4], c: [HALF], **EVERY_STATE},
)
_WITH_WRAPPED_ANGLE = _LEMMA_3_2.then.at({_PRINTED_Y: Y})

# What becomes of the lemma in a state. A picture's cell holds the index, or NaN for none of them.
_CATEGORIES = ["holds", "fails", "holds if the angle wraps"]
_HOLDS, _FAILS, _HOLDS_IF_WRAPPED = range(len(_CATEGORIES))


@refutation(
    "lemma-3.2",
    source="Section 3.1, Lemma 3.2",
    fault="a hypothesis that is too weak",
    effect="It holds wherever f > 1 − c, and the theorems need no more.",
    formula=_LEMMA_3_2,
)
def printed_lemma_3_2(effort: Effort) -> Finding:
    """If f > 0 and the bend is at most π/2, then f = 1 − max(d_φ, d_θ)/π.

    The lemma's proof assumes that the neuron's arc and the problem's overlap, and is sound. But
    f > 0 does not imply that. The formula adds two hypotheses, so that a witness exploits neither
    an empty arc nor that the printed d_φ = |2πφ/r − cπ| is not measured around the circle.
    """
    sides = ("the fitness", "the lemma's value")
    grid = Grid([HALF, QUARTER], [4, 8, 16])
    finding = search_counterexample(_LEMMA_3_2, sides, variables_at, p=grid)

    size = 64
    categories = np.array([_classify(point) for point in Grid([QUARTER], [size])])
    states = np.isfinite(categories).sum()
    failures = np.isin(categories, [_FAILS, _HOLDS_IF_WRAPPED]).sum()
    failures_if_wrapped = (categories == _FAILS).sum()
    picture = {
        "kind": "grid",
        "title": f"Where Lemma 3.2 holds as printed, on Quarter at r = {size}",
        "axes": ["angle", "bend"],
        "cells": categories.reshape(size, size + 1).tolist(),
        "categories": _CATEGORIES,
    }
    return finding.saying(
        f"On Quarter at r = {size} it fails in {failures} of the {states} states that meet its "
        f"hypothesis, and in {failures_if_wrapped} with d_φ measured around the circle."
    ).with_picture(picture)


def _classify(point: Point) -> float:
    """Return the index of the state's category, or NaN if the lemma's hypothesis is not met."""
    case = variables_at(point)
    if not value(CASE_1, case):
        return np.nan
    if value(_LEMMA_3_2.then, case):
        return _HOLDS
    if value(_WITH_WRAPPED_ANGLE, case):
        return _HOLDS_IF_WRAPPED
    return _FAILS
