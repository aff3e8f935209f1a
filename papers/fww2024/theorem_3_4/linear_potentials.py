"""No potential aX + bY repairs the printed proof of Theorem 3.4, but X + Y + 7 max(X, Y) does.

BINA is a (1+1) algorithm whose genes are a neuron's angle φ and bend θ, in 0..r. Their errors are
Y = |2φ − cr| and X = |θ − cr|, where c is the problem's share of the circle, which is 1/4 on
Quarter. In the code a is cr, and only in "aX + bY" is it a weight. Both claims are about the *box*:
the states whose fitness f exceeds 1 − c, or whose scaled loss L = r(1 − f) is below a.

Theorem 3.4 says that BINA without bias reaches the best grid point in an expected time O(log² r).
Our proof of it has lemmas on the sum s (`total`) and the maximum m (`top`) of the genes'
*heights*, which are their distances to the target. If the target is the optimum alone, the
heights are X and Y. p is the mutation rate, the *printed rate* is the paper's p = 1/3, and H is the
r-th harmonic number. `BINA.next(x)` is the mean of x after one iteration. `x.at(TO_CHILD)` is x for
the offspring, and `x.at(TO_BEST)` is x at the target's grid point (φ*, θ*).

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `for_every_offspring` derives an inequality
of means from the same one for each single offspring. docs/reference/theory.md explains all steps.
"""

from fractions import Fraction
from itertools import product

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    BINA, H, Statement, Term, Theorem, a, algebra, all_of, angle, bend, c, define,
    for_every_offspring, greatest, harmonic_facts, have, lemma, p, r,
)  # fmt: skip

from ..shared.constants import HALF, QUARTER, THIRD
from ..shared.printed_symbols import best_angle
from ..shared.symbols import (
    EVERY_STATE, TO_BEST, TO_CHILD, L, X, Y, best_phi, best_theta, range_of_a, t,
)  # fmt: skip
from ..shared.type_names import Drift, TableRow
from ..two_phases.box import box
from ..two_phases.box_drift import drift_of_sum, drift_of_top
from ..two_phases.without_bias import WITHOUT_BIAS, A, B
from .printed_drift import PRINTED_PROOF, PRINTED_REGION, PRINTED_SETTING


@claim(
    "theorem-3.4-no-linear-potential",
    source=f"ours, after {PRINTED_PROOF}",
    formula=r"Z = aX + bY,\ a, b \geq 0: \quad \min_{1 - c < f < 1} E[Z - Z'] \leq 0",
)
def no_linear_potential(effort: Effort) -> Finding:
    """No potential aX + bY has positive drift in all states where f > 1 − c, so no other choice of
    weights repairs the printed proof.

    Checked on the proof's own terms, and on Quarter at the printed rate. At each size, a weighted
    sum of a few states' drifts is at most 0 for X and for Y, in exact arithmetic. A negative weight
    would make the potential negative. Weights that follow the larger error do work, as the paper's
    account of the two errors suggests: the same search succeeds once it also has max(X, Y).
    """
    # The printed proof assumes the rate 1/2, f > 1 − c and a bend of at most π/2.
    # The second setting is the default: BINA without bias, at the rate 1/3.
    regions = [(PRINTED_SETTING, PRINTED_REGION), (Setting(problem="quarter"), "f > 1 - c")]
    sizes = effort.pick(quick=[16, 32], standard=[16, 32, 64], deep=[16, 32, 64, 128, 256])
    states: list[TableRow] = []
    for (setting, region), size in product(regions, sizes):
        # `find` searches for weights of these terms. It returns a potential that drifts in the
        # whole region, or an *obstruction*: states that together rule out all weights.
        linear = effort.drift(setting, size, find="X, Y", where=region)
        if _has_found_a_potential(linear):
            witness = {"setting": setting.to_dict(), "r": size, "potential": linear.potential}
            return Finding("refuted", f"At r = {size}, {linear.potential} drifts.", witness=witness)
        with_maximum = effort.drift(setting, size, find="X, Y, max(X, Y)", where=region)
        if not (linear.obstruction and with_maximum.potential):
            return Finding("inconclusive", f"At r = {size}, the search cannot tell.")
        states += _tabulate_obstruction(linear, setting, size)
    summary = (
        f"{len(states)} states rule out every choice of weights, in two settings at each of r = "
        f"{', '.join(map(str, sizes))}. With max(X, Y), the search finds a potential each time, "
        f"such as {with_maximum.potential} on Quarter at r = {sizes[-1]}."
    )
    return Finding("verified", summary).with_table("The states that no weights can serve", states)


def _has_found_a_potential(search: Drift) -> bool:
    """Return whether a search at one size found a potential whose drift is surely positive.

    The search works in floats, so only the exact check of what it found counts. That must leave no
    state whose drift is negative, too close to 0 to decide, or 0.
    """
    (row,) = search.rows
    if not search.potential or row.negative or row.undecided:
        return False
    return bool(row.min_drift)


def _tabulate_obstruction(search: Drift, setting: Setting, size: int) -> list[TableRow]:
    """Return a table row for each state of the obstruction, with its drifts of X and of Y.

    A row's "weight" is the state's factor in a sum of these drifts that is at most 0, both for X
    and for Y. So no aX + bY with a, b ≥ 0 has a positive drift in all of these states.
    """
    rows = []
    for state in search.obstruction or ():
        row = {
            "problem": setting.problem,
            "r": size,
            "genes": state["genes"],
            "weight": state["weight"],
        }
        for term, drift in state["terms"].items():
            row[f"drift_of_{term}"] = drift
        rows.append(row)
    return rows


# The lemmas speak of a target L ≤ t, of the window A..B in which it has 2φ and θ, and of one of its
# grid points (φ*, θ*). These values make the target the optimum alone. `best_angle` is a variable
# for the whole number a/2.
AT_THE_OPTIMUM: dict[Term, Term | int] = {
    t: 0,
    A: 2 * best_angle,
    B: 2 * best_angle,
    best_phi: best_angle,
    best_theta: 2 * best_angle,
}


def box_hypotheses(rate: Fraction) -> list[Term]:
    """Return the hypotheses that c ≤ 1/2, p is this rate, the grid holds the optimum, and L < a."""
    return [r >= 1, c > 0, c <= HALF, p == rate, a == 2 * best_angle, BINA.on_grid, L < a]


@lemma("Heights are errors")
def heights_are_errors(rate: Fraction) -> Theorem:
    """Let the window be the optimum alone, which has L = 0. In the box, the heights are then X and
    Y."""
    are_errors = (WITHOUT_BIAS.height(bend) == X) & (WITHOUT_BIAS.height(angle) == Y)
    then = all_of(L.at(TO_BEST) == 0, are_errors).at(AT_THE_OPTIMUM)
    # `box` says that L < a iff X, Y < a, and then L = max(X, Y).
    # `range_of_a()` says that 0 < a ≤ r/2.
    optimum_is_in_box = box(WITHOUT_BIAS).at(TO_BEST).at(AT_THE_OPTIMUM)
    return have(box_hypotheses(rate), then, box(WITHOUT_BIAS), optimum_is_in_box, range_of_a())


_Z = define("Z", "the potential", X + Y + 7 * greatest(X, Y))
_LINEAR_POTENTIAL = Statement(
    given=box_hypotheses(THIRD),
    then=_Z - BINA.next(_Z) >= 2 * _Z / (81 * H),
    covers=[r >= 1, c > 0, 2 * c <= 1, 3 * p == 1, a == 2 * best_angle, BINA.on_grid, L < a],
    # `cases` lists test values, which need not meet `given`. `EVERY_STATE` is all φ, θ in 0..r.
    cases={r: [4, 8], c: [QUARTER, HALF], p: [THIRD, 1], best_angle: [a / 2], **EVERY_STATE},
)


@claim(
    "theorem-3.4-linear-potential",
    source="ours, after the proof of Theorem 3.4",
    formula=_LINEAR_POTENTIAL,
)
def linear_potential(effort: Effort) -> Finding:
    """At the printed rate, where f > 1 − c and the grid holds the optimum, X + Y + 7 max(X, Y) has
    multiplicative drift.

    So a linear potential does work, as in the paper, if the larger error has the heavy weight.
    """
    s = WITHOUT_BIAS.total.at(AT_THE_OPTIMUM)
    m = WITHOUT_BIAS.top.at(AT_THE_OPTIMUM)
    errors = heights_are_errors(THIRD)
    mean_is_linear = for_every_offspring(
        BINA,
        _LINEAR_POTENTIAL.given,
        BINA.next(_Z) <= BINA.next(s) + 7 * BINA.next(m),
        errors,
        errors.at(TO_CHILD),
    )
    # With κ = p/(2H) and the gap g = 2m − s, these are at least κ((1 − p)s − ηg) and (1 − p)κg.
    # η is 2/(1 − c), which is at most 4.
    drift_of_s = drift_of_sum(WITHOUT_BIAS).at(AT_THE_OPTIMUM)
    drift_of_m = drift_of_top(WITHOUT_BIAS).at(AT_THE_OPTIMUM)
    parts = [mean_is_linear.then, _Z == s + 7 * m, s <= 2 * m, drift_of_s.then, drift_of_m.then]
    drifts_add_up = algebra(
        [H > 0, p == THIRD, c <= HALF, *parts], _LINEAR_POTENTIAL.then, H, _Z, s, m
    )
    proof = effort.prove(
        errors,
        drift_of_s,
        drift_of_m,
        mean_is_linear,
        drifts_add_up,
        harmonic_facts(),  # H ≥ 1
        range_of_a(),
    )

    sizes = effort.pick(quick="8,64", standard="8,64,128", deep="8,64,256,512")
    # `Setting()` is BINA without bias on Quarter, at the rate 1/3.
    exact_drift = effort.drift(
        Setting(), sizes, "X + Y + 7 max(X, Y)", where="f > 1 - c", at_least="2Z/(81H)"
    )
    return proof.backed_by(effort.judge(exact_drift))
