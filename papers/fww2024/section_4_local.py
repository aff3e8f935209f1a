"""Section 4: Theorem 4.1, with no condition, and without its logarithm."""

import math
from fractions import Fraction
from typing import Any

import sympy

from neurodrift import Effort, Finding, Setting, claim, for_all
from neurodrift.theory import (
    Grid, Point, Statement, algebra, all_of, c, cite, ln, ln_is_monotone, p, r, tangent, value,
    whole_numbers,
)  # fmt: skip

from .evidence import against_runs, share_interval
from .one_neuron import HALF, NA
from .online_checks import online_engine_is_sound
from .proofs import local_lower, local_time
from .proofs.local_lower import FROM_ANY_START, FROM_UNIFORM_START
from .proofs.local_time import HYPOTHESES, TIME, UPPER_BOUND
from .proofs.points import DISTANCE, xi
from .proofs.symbols import centre, loss_formula, phi, width
from .samples import long_gap_chance, points_of_4_1, sampled_largest_gaps

_SETTING = Setting(algorithm="na", problem="half", evaluation="online", operator="local")
_CASES = {r: [2, 7, 12], p: [0, HALF, 1], phi: whole_numbers(0, r)}
_THEOREM_4_1 = Statement(given=HYPOTHESES, then=TIME <= 9 * r * ln(r) / p, cases=_CASES)
_LINEAR = Statement(
    given=HYPOTHESES, then=all_of(UPPER_BOUND, FROM_ANY_START, FROM_UNIFORM_START), cases=_CASES
)


@claim("theorem-4.1", source="Section 4, Theorem 4.1", headline=True, formula=_THEOREM_4_1)
def theorem_4_1(effort: Effort) -> Finding:
    """The local NA without bias takes O(r log r) on online Half.

    The best grid points are those with L ≤ 1. The paper conditions on an event A of probability
    1 − O(1/r): that no gap exceeds 2π/r after 4πr ln r points. Our bound needs no such event, and
    implies the printed form, since E[T | A] ≤ E[T]/P(A). It follows from theorem-4.1-linear, which
    shows that the logarithm is not needed either.
    """
    ranges = [r >= 2, p > 0, p <= 1, ln(r) >= HALF]
    larger = algebra(ranges, UPPER_BOUND.args[1] <= _THEOREM_4_1.then.args[1])
    logarithm = tangent(2, 1), ln_is_monotone(2, r)
    runs = _runs(effort, "r log r")
    return effort.prove(cite("theorem-4.1-linear", _LINEAR), larger, *logarithm).backed_by(
        against_runs(effort, _THEOREM_4_1.then, {p: HALF}, runs),
        effort.judge(runs, control="sqrt(r)"),
        _event(effort),
        online_engine_is_sound(effort),
    )


@claim("theorem-4.1-linear", source="ours, after Theorem 4.1", formula=_LINEAR)
def linear(effort: Effort) -> Finding:
    """The local NA without bias takes Θ(r) on online Half, with no condition on the points.

    Steps towards the optimum are accepted on every sample, but for one that crosses it. A cell
    between two neighbouring angles blocks the step outwards for ever, once it holds a point. After
    r points some cells are still empty, but their runs are short on average. So there is no need to
    wait until the largest gap has closed, which is what costs the paper a logarithm. The upper
    bound holds from every start, and the last lower bound is for the uniform one.
    """
    bounds = local_time.upper_bound(), local_lower.lower_bound()
    runs = _runs(effort, "Theta(r)")
    return effort.prove(
        local_lower.best_points(), *bounds, local_lower.mean_lower_bound()
    ).backed_by(
        against_runs(effort, UPPER_BOUND, {p: HALF}, runs),
        against_runs(effort, FROM_UNIFORM_START, {p: HALF}, runs).saying("That is the lower one."),
        effort.judge(runs, control=["sqrt(r)", "Omega(r^1.5)"]),
        online_engine_is_sound(effort),
    )


@claim("theorem-4.1-distance-corrected", source="Section 4, proof of Theorem 4.1", formula=DISTANCE)
def corrected_distance(effort: Effort) -> Finding:
    """ξ = min(|r/4 − φ|, 5r/4 − φ) is the angle's distance from the optimum, wrapped.

    That is, the share of the circle that the NA gets wrong on Half is 2ξ/r.
    """

    def holds(point: Point) -> Any:
        distance = value(xi, {r: point.r, phi: point.genes[0]})
        return "2ξ/r", Fraction(2 * distance, point.r), "==", "the loss", 1 - point.fitness

    formula = loss_formula({centre: 2 * phi, width: r / 2, c: HALF})
    return effort.prove(formula).backed_by(for_all(holds, point=Grid([HALF], range(2, 17), NA)))


def _runs(effort: Effort, bound: str) -> Any:
    sizes = effort.pick("2^4..2^11", "2^6..2^14", "2^6..2^16")
    return effort.simulate(_SETTING, sizes, bound=bound, runs=effort.pick(300, 1000, 5000))


def _event(effort: Effort) -> Finding:
    """Whether the paper's event fails with a chance of at most 1/r, by its law and on samples."""
    sizes, rows, fits = [16, 64, 256], [], True
    for size in sizes:
        t, step = points_of_4_1(size), 2 * sympy.pi / size
        count = min(effort.pick(1, 10, 100) * 10**6 // t, 100_000)
        largest = 2 * math.pi * sampled_largest_gaps(effort.rng(f"event {size}"), t, count)
        hits, exact = int((largest > float(step)).sum()), float(long_gap_chance(t, step))
        low, high = share_interval(hits, count, effort.error_rate / len(sizes))
        fits &= low <= exact <= min(high, 1 / size)
        measured = {"runs": count, "share": hits / count, "ci": share_interval(hits, count)}
        rows.append({"r": size, "t": t, **measured, "exact": exact, "bound": 1 / size})
    agreement = "below 1/r, and fits the samples" if fits else "above 1/r, or misfits the samples"
    summary = f"The exact chance that the paper's event fails is {agreement}."
    return Finding("consistent" if fits else "contradicted", summary).with_table(
        "How often the paper's event fails", rows
    )
