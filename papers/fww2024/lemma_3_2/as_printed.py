"""Lemma 3.2 as printed, which fails where the neuron's arc misses the problem's.

The neuron has two genes in 0..r, its angle φ and its bend θ. In units of π/r, its arc has the
centre 2φ and the half-width θ. Both are optimal at cr, where c is the problem's share of the
circle: 1/2 on Half, and 1/4 on Quarter. f is the fitness. The angle's error d_φ is |2φ − cr| as the
paper prints it, and Y if it *wraps*, that is, if it is measured the shorter way round the circle.
The bend's error d_θ is |θ − cr|.

`ANY_STATE` is any grid point for c ≤ 1/2. `CASE_1` is the lemma's hypothesis: f > 0, and the bend
is at most π/2. `variables_at(point)` gives r, c, φ and θ their values at a grid point, and `value`
evaluates a term there.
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
    # `cases` lists test values, which need not meet `given`. `EVERY_STATE` is all φ, θ in 0..r.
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
    grid = Grid(shares=[HALF, QUARTER], sizes=[4, 8, 16])
    finding = search_counterexample(_LEMMA_3_2, sides, variables_at, p=grid)  # tries each point p

    size = 64
    categories = np.array([_classify(point) for point in Grid(shares=[QUARTER], sizes=[size])])
    states = np.isfinite(categories).sum()  # how many meet the hypothesis
    failures = np.isin(categories, [_FAILS, _HOLDS_IF_WRAPPED]).sum()
    failures_if_wrapped = (categories == _FAILS).sum()
    picture = {
        "kind": "grid",
        "title": f"Where Lemma 3.2 holds as printed, on Quarter at r = {size}",
        "axes": ["angle", "bend"],
        "cells": categories.reshape(size, size + 1).tolist(),  # r angles by r + 1 bends
        "categories": _CATEGORIES,
    }
    return finding.saying(
        f"On Quarter at r = {size} it fails in {failures} of the {states} states that meet its "
        f"hypothesis, and in {failures_if_wrapped} with d_φ measured around the circle."
    ).with_picture(picture)


def _classify(point: Point) -> float:
    """Return the state's index in `_CATEGORIES`, or NaN if it does not meet `CASE_1`.

    The lemma *fails* if its formula is wrong both with the printed d_φ and with the wrapped one.
    """
    case = variables_at(point)
    if not value(CASE_1, case):
        return np.nan
    if value(_LEMMA_3_2.then, case):
        return _HOLDS
    if value(_WITH_WRAPPED_ANGLE, case):
        return _HOLDS_IF_WRAPPED
    return _FAILS
