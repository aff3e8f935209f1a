"""The printed proof of Theorem 4.2: its bound on the drift, and the target to which it applies.

A neuron learns to label a half circle by moving its angle φ on a cycle of r values. With the
mutation rate p and the r-th harmonic number H, the step ±ℓ (`length`) has the chance κ/ℓ each,
where κ = p/(2H). A *perfect sample* is the whole circle, and a *finite* one has uniform points.

    xi, new_xi          the distance ξ of φ from the optimum (the paper's i), and the offspring's
    ANY_ANGLE_ON_HALF   that 0 ≤ φ < r, and that the optimum r/4 is the whole number `best_angle`
    angle.mean(term)    the term's mean over the mutation
    harmonic_facts()    the facts that H ≥ 1, and that κ has the sign of p
    "Y/2", "Z"          in the formulas of `effort.drift`: ξ, and the `potential` passed to it

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    H, Statement, Term, Theorem, algebra, angle, both_ways, greatest, harmonic_facts, have, integer,
    kappa, least, lemma, length, ln, mean_from_steps, over_steps, p, pi, r, term_by_term,
    whole_numbers,
)  # fmt: skip

from ..online_half.distance import xi
from ..online_half.points import new_xi
from ..shared.constants import HALF
from ..shared.printed_symbols import ANY_ANGLE_ON_HALF, best_angle
from ..shared.refutations import refutation, search_counterexample
from ..shared.symbols import phi
from ..shared.type_names import Case

_SOURCE = "Section 4, proof of Theorem 4.2"
# By default, a `Setting` has harmonic steps and no bias, and selects by the whole circle.
_PERFECT_SAMPLE = Setting(algorithm="na", problem="half")
_FINITE_SAMPLE = replace(_PERFECT_SAMPLE, evaluation="online")
_FAR_FROM_OPTIMUM = "Y/2 > 4r/(pi ln r)"

# On a perfect sample, an offspring is accepted iff it is no further from the optimum.
_FALL = greatest(xi - new_xi, 0)
_DRIFT = angle.mean(_FALL)
_PRINTED_DRIFT = Statement(
    given=[*ANY_ANGLE_ON_HALF, p == HALF, xi > 4 * r / (pi * ln(r))],
    then=_DRIFT >= xi / (2 * H),
    # `cases` lists test values for the variables, which need not meet `given`.
    cases={r: [64], best_angle: [r / 4], p: [HALF], phi: [48, 60]},
)


@claim(
    "theorem-4.2-drift",
    source=_SOURCE,
    expected="fails",
    fault="a gap in a proof",
    effect="Only a constant is at stake. With 4H for 2H, the bound is proved on a perfect sample, "
    "and measured on finite ones (theorem-4.2-drift-corrected).",
    formula=_PRINTED_DRIFT,
)
def printed_harmonic_drift(effort: Effort) -> Finding:
    """At a distance i > 4r/(π ln r), the drift is at least i/(2H).

    The proof's sum leaves out the factors 1/2 for the sign and the rate. It is checked on a perfect
    sample, that is, under standard evaluation. There the distance ξ = i falls to the offspring's ξ′
    if that is smaller, and else it stays.
    """
    drift = effort.drift(
        _PERFECT_SAMPLE, r="64,256", potential="Y/2", where=_FAR_FROM_OPTIMUM, at_least="Z/(2H)"
    )
    return effort.judge(drift)


_CORRECTED_DRIFT = Statement(
    given=[*ANY_ANGLE_ON_HALF, p == HALF],
    then=_DRIFT >= xi / (4 * H),
    cases={r: [4, 8], best_angle: [r / 4], p: [0, HALF], phi: whole_numbers(0, r)},
)


# On a perfect sample, ξ falls by at least κξ in expectation.
@lemma("The steps towards the optimum")
def _towards_the_optimum() -> Theorem:
    """For each length ℓ up to ξ, one of the two directions lowers ξ by ℓ, and its chance is κ/ℓ. So
    each of these lengths adds κ to the mean."""
    given = _CORRECTED_DRIFT.given
    pair_fall = both_ways(angle, _FALL)  # the fall by the step +ℓ plus that by the step −ℓ

    # The solver is slow on integers mixed with reals, so the fact on integers stands by itself.
    whole_xi = least(abs(best_angle - phi), 5 * best_angle - phi)
    xi_is_whole = have(given, xi == whole_xi)
    no_length_between = have(length < whole_xi + 1, length <= whole_xi)
    short_lengths_reach_xi = have(
        [*given, length < xi + 1], length <= xi, xi_is_whole, no_length_between
    )

    inward_step_gains = have([*given, length >= 1, length <= xi], pair_fall >= length)
    short_length_adds_one = algebra(
        [length >= 1, pair_fall >= length], pair_fall / length >= 1, pair_fall
    )
    no_length_subtracts = algebra([length >= 1, pair_fall >= 0], pair_fall / length >= 0, pair_fall)
    falls_reach_xi = term_by_term(
        given,
        over_steps(angle, _FALL) >= xi,  # the sum of fall/ℓ over ℓ = 1..r
        short_lengths_reach_xi,
        inward_step_gains,
        short_length_adds_one,
        no_length_subtracts,
        partial=lambda k: least(k, xi),  # what the lengths 1..k add at least
    )
    # The mean is at least κ times that sum.
    return mean_from_steps(given, angle, _FALL, falls_reach_xi)


@claim("theorem-4.2-drift-corrected", source=_SOURCE, formula=_CORRECTED_DRIFT)
def corrected_harmonic_drift(effort: Effort) -> Finding:
    """On a perfect sample, the drift at every distance i is at least i/(4H).

    The grid must hold the optimum. ξ = i falls to the offspring's ξ′ if that is smaller, and else
    it stays. On finite samples, at i > 4r/(π ln r) and after 6 ln² r points, the drift is
    measured and not proved.
    """
    kappa_at_this_rate = algebra([H > 0, p == HALF], kappa * xi == xi / (4 * H), H, xi)
    proof = effort.prove(_towards_the_optimum(), kappa_at_this_rate, harmonic_facts())
    # The statement takes for granted that the fitness falls as ξ grows. So it depends on the claim
    # that proves this.
    proof = replace(proof, uses=(*proof.uses, "theorem-4.1-distance-corrected"))

    sizes = effort.pick(quick="16,64,256", standard="2^2..2^12", deep="2^2..2^14")
    exact_drift = effort.drift(_PERFECT_SAMPLE, sizes, potential="Y/2", at_least="Z/(4H)")
    return proof.backed_by(effort.judge(exact_drift), _check_drift_on_finite_samples(effort))


def _check_drift_on_finite_samples(effort: Effort) -> Finding:
    """Check that the estimated drift on finite samples is at least ξ/(4H), far from the optimum.

    A step selects on 6 ln² r points, the default of `effort.drift`. As a control, the same check
    must reject the false bound ξ/H.
    """
    samples = effort.pick(quick=4000, standard=10_000, deep=50_000)

    def check(sizes: str, at_least: str) -> Finding:
        estimate = effort.drift(
            _FINITE_SAMPLE,
            sizes,
            potential="Y/2",
            where=_FAR_FROM_OPTIMUM,
            at_least=at_least,
            samples=samples,
        )
        return effort.judge(estimate)

    controls = {"the larger drift i/H on finite samples": check("64", at_least="Z/H")}
    sizes = effort.pick(quick="64", standard="64,2^20", deep="64,2^20,2^40")
    return check(sizes, at_least="Z/(4H)").controlled_by(controls)


_i = integer("i", "the distance from the optimum")
_PRINTED_TARGET = r / pi * (2 / ln(r))  # the distance at which the printed proof ends a run


def _bound_applies_above(distance: Term) -> Statement:
    """Return the statement that i − target ≥ i/2 at every i above `distance`.

    That is the last inequality of the printed proof.
    """
    return Statement(
        given=[r >= 2, _i <= r / 2, _i > distance],
        then=_i - _PRINTED_TARGET >= _i / 2,
        cases={r: [16], _i: whole_numbers(1, r)},
    )


@refutation(
    "theorem-4.2-target",
    source=_SOURCE,
    fault="a gap in a proof",
    effect="Harmless: the target (2r/π)d* closes it, and the error is still O(1/log r).",
    formula=_bound_applies_above(_PRINTED_TARGET),
)
def printed_target(effort: Effort) -> Finding:
    """The proof's bound on the drift applies at every distance i above its target (r/π)d*,
    where d* = 2/ln r.

    The multiplicative drift theorem needs that. But the proof's last inequality, here multiplied
    by H, assumes i > (2r/π)d*, which leaves out the distances in between.
    """

    def case(**values: int) -> Case:
        return {r: values["r"], _i: values["i"]}

    def search_above(distance: Term) -> Finding:
        sides = ("i − (r/π)d*", "i/2")
        return search_counterexample(
            _bound_applies_above(distance), sides, case, r=[16, 64], i=range(1, 33)
        )

    corrected = search_above(2 * _PRINTED_TARGET).saying("Those are the distances above (2r/π)d*.")
    return search_above(_PRINTED_TARGET).backed_by(corrected)
