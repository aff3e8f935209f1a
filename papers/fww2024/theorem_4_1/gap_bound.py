"""The printed proof of Theorem 4.1: after 4πr ln r points, no gap between them is long.

The t points are uniform on the circle, and a *gap* is the arc between two neighbours, in radians.
The paper says that no gap exceeds 1/r, which fails. It holds for 2π/r, one step of a neuron's angle
at the resolution r. `largest_tail(t, a)` is the chance that some gap exceeds a, and
`value(term, numbers)` evaluates a term. `for_all` checks a comparison at each listed value.

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then)           proves a nonlinear fact of real numbers
    tangent(u, v)                  states that ln v ≤ ln u + (v − u)/u
    fact.at({u: v})                puts v for u in a fact or a term
"""

import math
from fractions import Fraction

import sympy

from neurodrift import Effort, Finding, claim, for_all, theory
from neurodrift.theory import (
    Statement, Theorem, algebra, all_of, ceiling, have, lemma, ln, pi, r, tangent, value,
)  # fmt: skip

from ..gaps.largest_gap import delta, ln_is_at_least_half, ln_of_product, long_gap_is_unlikely
from ..gaps.numbers import long_gap_chance, sample_largest_gaps
from ..gaps.symbols import largest_tail, size, t
from ..shared.confidence import share_interval
from ..shared.refutations import refutation, search_counterexample
from ..shared.sines import bounds_on_pi
from ..shared.type_names import Comparison

_ENOUGH_POINTS = 4 * pi * r * ln(r)
_WHOLE_POINTS = ceiling(_ENOUGH_POINTS)


def points_of_proof(r: int) -> int:
    """Return the number of points for which the printed proof waits."""
    return math.ceil(4 * math.pi * r * math.log(r))


_PRINTED_TAIL = largest_tail(_WHOLE_POINTS, 1 / r)
# `cases` lists test values for the variables, which need not meet `given`.
_PRINTED_BOUND = Statement(given=[r >= 2], then=_PRINTED_TAIL <= 1 / r, cases={r: [100]})


@refutation(
    "theorem-4.1-gap-bound",
    source="Section 4, proof of Theorem 4.1",
    fault="a gap in a proof",
    effect="It holds for 2π/r, the angle's step, which is all that the proof needs.",
    formula=_PRINTED_BOUND,
)
def printed_gap_bound(effort: Effort) -> Finding:
    """After 4πr ln r points, no gap exceeds 1/r with probability at least 1 − 1/r.

    The proof's union bound runs over r gaps, but there are 4πr ln r.
    """
    rows = [
        {
            "r": resolution,
            "t": value(_WHOLE_POINTS, {r: resolution}),
            "failure": float(value(_PRINTED_TAIL, {r: resolution})),
        }
        for resolution in (10, 100, 1000)
    ]
    sides = ("the chance of a gap above 1/r", "1/r")
    finding = search_counterexample(
        _PRINTED_BOUND, sides, case=lambda r: {theory.r: r}, r=[100, 1000]
    )
    return finding.with_table("The exact chance of a gap above 1/r", rows)


# After t ≥ 4πr ln r points, some gap exceeds 2π/r with a chance of at most 1/r.
@lemma("A gap of 2π/r")
def _gap_of_a_step_is_unlikely() -> Theorem:
    """The exponent is (t − 1)/r. Half of t/r covers ln t − ln r, by the tangent at 2r. The other
    half is at least 2π ln r, which covers the rest."""
    has_enough = t >= _ENOUGH_POINTS
    exponent_is_large = algebra(
        [r >= 2, pi > 3, ln(r) > 0, has_enough], (t > 0) & (t / r >= 12 * ln(r))
    )
    ranges_fit = algebra([r >= 2, pi > 0], all_of(1 / r > 0, 1 / r <= 1, 2 * pi / r >= 0))
    ln_t_is_small = [tangent(2 * r, t), tangent(1, 2), ln_of_product(2, r)]
    return have(
        [r >= 2, has_enough],
        largest_tail(t, 2 * pi / r) <= 1 / r,
        # A gap above `size` has a chance of at most δ, if the exponent (t − 1) · size/2π is at
        # least ln t − ln δ.
        long_gap_is_unlikely().at({size: 2 * pi / r, delta: 1 / r}),
        exponent_is_large,
        ranges_fit,
        *ln_t_is_small,
        ln_of_product(r, 1 / r),
        ln_is_at_least_half(),
        bounds_on_pi(),
    )


_CORRECTED_BOUND = Statement(
    given=[r >= 2, t >= _ENOUGH_POINTS],
    then=largest_tail(t, 2 * pi / r) <= 1 / r,
    covers=[r >= 2, t >= 4 * pi * r * ln(r)],
    cases={r: [2, 3, 10, 1000], t: [r, _WHOLE_POINTS, 2 * _WHOLE_POINTS]},
)


@claim(
    "theorem-4.1-gap-bound-corrected",
    source="Section 4, proof of Theorem 4.1",
    formula=_CORRECTED_BOUND,
)
def corrected_gap_bound(effort: Effort) -> Finding:
    """After 4πr ln r points, no gap exceeds 2π/r with probability at least 1 − 1/r."""
    sizes = [*range(2, effort.pick(quick=20, standard=100, deep=1000)), 1000]

    def numbers_of_points_agree(resolution: int) -> Comparison:
        return points_of_proof(resolution), "==", value(_WHOLE_POINTS, {r: resolution})

    def exact_chance_is_small(r: int) -> Comparison:
        return long_gap_chance(points_of_proof(r), 2 * sympy.pi / r), "<=", Fraction(1, r)

    return effort.prove(_gap_of_a_step_is_unlikely()).backed_by(
        for_all(numbers_of_points_agree, resolution=sizes), for_all(exact_chance_is_small, r=sizes)
    )


def check_event_of_paper(effort: Effort) -> Finding:
    """Check that a gap above 2π/r has a chance of at most 1/r, by its exact law and on samples.

    The printed theorem is conditioned on the event that 4πr ln r points leave no such gap.
    """
    resolutions = [16, 64, 256]
    points_to_draw = effort.pick(quick=1, standard=10, deep=100) * 10**6
    rows = []
    fits = True
    for resolution in resolutions:
        points = points_of_proof(resolution)
        step = 2 * sympy.pi / resolution
        exact_chance = float(long_gap_chance(points, step))

        samples = min(points_to_draw // points, 100_000)
        # The largest gap of each sample, as a share of the circle.
        largest_shares = sample_largest_gaps(effort.rng(f"event {resolution}"), points, samples)
        failures = int((2 * math.pi * largest_shares > float(step)).sum())
        # A confidence interval for the chance of a failure, with Bonferroni's correction.
        low, high = share_interval(failures, samples, effort.error_rate / len(resolutions))
        if not low <= exact_chance <= min(high, 1 / resolution):
            fits = False
        rows.append(
            {
                "r": resolution,
                "t": points,
                "runs": samples,
                "share": failures / samples,
                "ci": share_interval(failures, samples),
                "exact": exact_chance,
                "bound": 1 / resolution,
            }
        )
    agreement = "below 1/r, and fits the samples" if fits else "above 1/r, or misfits the samples"
    summary = f"The exact chance that the paper's event fails is {agreement}."
    finding = Finding("consistent" if fits else "contradicted", summary)
    return finding.with_table("How often the paper's event fails", rows)
