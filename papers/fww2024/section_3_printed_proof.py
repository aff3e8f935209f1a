"""Section 3.1: the steps of Theorem 3.4's proof, as printed."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    BINA, Function, Grid, H, Point, Statement, Theorem, a, algebra, all_of, angle, bend, c, floor,
    for_every_offspring, harmonic_facts, have, implies, integer, kappa, lemma, p, r, sum_over,
    value,
)  # fmt: skip

from .one_neuron import HALF, QUARTER
from .proofs.entry import TO_CHILD, box
from .proofs.steps import GAIN, A, B, gain, staying, stays, y
from .proofs.symbols import EVERY_STATE, L, X, Y, best_theta, phi, range_of_a, theta
from .proofs.symbols_as_printed import ANY_STATE, CASE_1, HOLDS_OPTIMUM, best_angle, f, state
from .refutations import refutation, search

_PROOF = "Section 3.1, proof of Theorem 3.4"
_SETTING, _REGION = Setting(problem="half", rate="1/2"), "f > 1 - c and theta <= pi/2"
_OWN_TERMS = (*ANY_STATE, HOLDS_OPTIMUM, p == HALF, f > 1 - c, theta <= r / 2, X > Y)
_EVERY_STATE = {best_angle: [a / 2], **EVERY_STATE}
_ON_HALF = {r: [8], c: [HALF], p: [HALF], **_EVERY_STATE}

_j = integer("j")
_ANGLE_DRIFT = Statement(
    given=[*ANY_STATE, HOLDS_OPTIMUM, CASE_1, theta > 0, X > Y, Y > 0],
    then=2 * Y - 2 * X + sum_over(_j, 1, floor(X), 2 * Y / (Y + _j)) >= 2 * Y - X,
    cases={r: [16], c: [HALF], best_angle: [4], phi: [3], theta: range(1, 6)},
)


@refutation(
    "theorem-3.4-angle-drift",
    source=_PROOF,
    fault="a gap in a proof",
    effect="It serves only the potential 2X + Y. The theorem is proved without it (theorem-3.4), "
    "and another linear potential does drift (theorem-3.4-linear-potential).",
    formula=_ANGLE_DRIFT,
)
def angle_drift(effort: Effort) -> Finding:
    """The second line of the proof's first display is at least its third.

    Checked in states with X > Y > 0, as the display assumes, with both sides multiplied by 2H.
    """
    points = sorted(Grid([HALF], [8, 16]), key=lambda point: sum(point.errors))
    finding = search(_ANGLE_DRIFT, ("the second line", "the third"), state, p=points)
    if finding.witness is None:
        return finding
    x, y = Point(HALF, finding.witness["r"], tuple(finding.witness["genes"][0].values())).errors
    finding = replace(finding, witness={**finding.witness, "right": int(finding.witness["right"])})
    return finding.saying(f"In that state, X = {x} and Y = {y}.")


@claim(
    "theorem-3.4-bend-drift",
    source=_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="Only a constant is at stake: with 8H for 2H it is proved "
    "(theorem-3.4-bend-drift-corrected).",
    formula=Statement(given=_OWN_TERMS, then=X - BINA.next(X) >= X / (2 * H), cases=_ON_HALF),
)
def bend_drift(effort: Effort) -> Finding:
    """The bend's error X has drift at least X/(2H), as the proof's second display says.

    Checked on the proof's own terms: the rate is 1/2, the bend is at most π/2, Lemma 3.2's formula
    holds, and X > Y. The display's sums are at least X/(2H), but they are not the drift. They leave
    out the 1/2 for the step's sign, and that the angle may mutate too.
    """
    question: dict[str, Any] = {"where": f"{_REGION} and X > Y", "at_least": "Z/(2H)"}
    finding = effort.judge(effort.drift(_SETTING, "8,32", "X", **question))
    (row,) = effort.drift(replace(_SETTING, angle="optimal"), 32, "X", **question).rows
    return finding.saying(
        f"With the angle fixed at its optimum, it falls short in {row.violations} of {row.states} "
        "states at r = 32."
    )


_BEND_DRIFT = Statement(
    given=_OWN_TERMS,
    then=X - BINA.next(X) >= X / (8 * H),
    cases={r: [4, 8], c: [QUARTER, HALF], p: [0, HALF], **_EVERY_STATE},
)
_BEST = 2 * best_angle
_ERROR = abs(theta - _BEST)  # X, as a term of the sort integer
_AT_THE_OPTIMUM = {A: _BEST, B: _BEST, best_theta: _BEST, y: _ERROR}
_GAIN, _STAYS = bend.mean(GAIN[bend].at(_AT_THE_OPTIMUM)), angle.mean(stays(angle))


@lemma("The bend moves alone")
def _moves_alone() -> Theorem:
    """In the box the loss is the larger error, which is X. So no accepted offspring has a larger X,
    and one is accepted if its X is smaller and its angle stays."""
    is_in_box = algebra([r >= 1, f > 1 - c], L < a, L)
    accepted, gained = BINA.of_child(L) <= L, GAIN[bend].at(_AT_THE_OPTIMUM) * stays(angle)
    one_offspring = have(
        [*_OWN_TERMS, BINA.of_child(BINA.on_grid)],
        implies(gained > 0, accepted) & implies(accepted, BINA.of_child(X) <= X - gained),
        *(is_in_box, box(), box().at(TO_CHILD)),
    )
    falls = X - BINA.next(X) >= _GAIN * _STAYS
    return for_every_offspring(BINA, _OWN_TERMS, falls, one_offspring)


@lemma("The gain and its chance")
def _gain_and_chance() -> Theorem:
    """The bend gains κX = X/(4H) on average, and the angle stays with a chance of at least 1/2."""
    factors = [_GAIN >= kappa * _ERROR, _STAYS >= 1 - p, H > 0, _ERROR == X, X >= 0, p == HALF]
    product = algebra(factors, _GAIN * _STAYS >= X / (8 * H), H, X, _ERROR)
    gained = have(_OWN_TERMS, factors[0], gain(bend).at(_AT_THE_OPTIMUM), range_of_a())
    return have(_OWN_TERMS, product.then, product, gained, staying(angle), harmonic_facts())


@claim("theorem-3.4-bend-drift-corrected", source=_PROOF, formula=_BEND_DRIFT)
def corrected_bend_drift(effort: Effort) -> Finding:
    """At the rate 1/2, where f > 1 − c, the bend is at most π/2 and X > Y, the bend's error X has
    drift at least X/(8H).

    The grid must hold the optimum.
    """
    sizes = effort.pick("8,16,32", "8,16,24,32,64", "8,16,24,32,64,128,256")
    question: dict[str, Any] = {"where": f"{_REGION} and X > Y", "at_least": "Z/(8H)"}
    settings = (_SETTING, replace(_SETTING, problem="quarter"))
    drifts = (effort.judge(effort.drift(each, sizes, "X", **question)) for each in settings)
    return effort.prove(_moves_alone(), _gain_and_chance()).backed_by(*drifts)


_Z = 2 * X + Y


@claim(
    "theorem-3.4-potential",
    source=_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="The theorem is proved with another potential (theorem-3.4). No other weights on X and "
    "Y would do (theorem-3.4-no-linear-potential), but at the rate 1/3, "
    "X + Y + 7 max(X, Y) has multiplicative drift (theorem-3.4-linear-potential).",
    formula=Statement(given=_OWN_TERMS, then=_Z - BINA.next(_Z) >= _Z / (4 * H), cases=_ON_HALF),
)
def printed_potential(effort: Effort) -> Finding:
    """Z = 2X + Y has drift at least Z/(4H).

    Checked on the proof's own terms: the rate is 1/2, the bend is at most π/2, Lemma 3.2's formula
    holds, and X > Y.
    """
    assumed = effort.drift(_SETTING, 8, "2X + Y", where=f"{_REGION} and X > Y", at_least="Z/(4H)")
    small, large = effort.drift(_SETTING, "8,32", "2X + Y", where=_REGION).rows
    genes = tuple(small.worst["genes"][0].values()) if small.worst else None
    sentence = f"Without X > Y, the least drift is {small.min_drift:.6f}, at genes {genes}."
    return effort.judge(assumed).saying(sentence).with_picture(large.picture)


@claim(
    "theorem-3.4-no-linear-potential",
    source=f"ours, after {_PROOF}",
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
    cases = [(_SETTING, _REGION), (Setting(), "f > 1 - c")]
    sizes, states, repairs = effort.pick([16, 32], [16, 32, 64], [16, 32, 64, 128, 256]), [], []
    for (setting, region), size in product(cases, sizes):
        found = effort.drift(setting, size, find="X, Y", where=region)
        (row,) = found.rows
        # The search works in floats, so only the exact check of what it found can refute.
        if found.potential and not (row.negative or row.undecided) and row.min_drift:
            witness = {"setting": setting.to_dict(), "r": size, "potential": found.potential}
            return Finding("refuted", f"At r = {size}, {found.potential} drifts.", witness=witness)
        repairs.append(effort.drift(setting, size, find="X, Y, max(X, Y)", where=region).potential)
        if not (found.obstruction and repairs[-1]):
            return Finding("inconclusive", f"At r = {size}, the search cannot tell.")
        states += [
            {
                "problem": setting.problem,
                "r": size,
                "genes": state["genes"],
                "weight": state["weight"],
            }
            | {f"drift_of_{term}": number for term, number in state["terms"].items()}
            for state in found.obstruction
        ]
    summary = (
        f"{len(states)} states rule out every choice of weights, in two settings at each of r = "
        f"{', '.join(map(str, sizes))}. With max(X, Y), the search finds a potential each time, "
        f"such as {repairs[-1]} on Quarter at r = {sizes[-1]}."
    )
    return Finding("verified", summary).with_table("The states that no weights can serve", states)


@cache
def _box(share: Fraction, size: Fraction | int, stretch: int = 1) -> list[Fraction]:
    """The fitnesses of the stated box's points in case 1, with its angles times `stretch`."""
    inside = all_of(
        phi >= stretch * a / 8, phi <= 3 * stretch * a / 8, theta <= r / (2 * c), CASE_1
    )
    states = map(state, Grid([share], [int(size)]))
    return [value(f, each) for each in states if value(inside, each)]


_best_in_box = Function(
    r"\max\{f(y) : y \in \mathrm{case}\ 1,\ \varphi_y \in [<0><1>/8, 3<0><1>/8],\ "
    r"\theta_y \leq <1>/(2<0>)\}",
    "the best fitness among the points of the stated box that are in case 1",
    lambda share, size: max(_box(share, size), default=0),
)
_ENTRY = Statement(
    given=[*ANY_STATE, ~CASE_1],
    then=_best_in_box(c, r) >= f,
    cases={r: [8], c: [HALF], **EVERY_STATE},
)


@refutation(
    "theorem-3.4-entry",
    source=_PROOF,
    fault="a gap in a proof",
    effect="The time to enter the region f > 1 − c is proved to be O(log² r) all the same "
    "(theorem-3.4-entry-corrected), and so the theorem stands (theorem-3.4).",
    formula=_ENTRY,
)
def printed_entry(effort: Effort) -> Finding:
    """From every state of case 2, some jump into the stated box leads to case 1 and is accepted.

    That is the least that the proof needs of the box. The box is centred on the misprinted arc
    [0, cπ]. Centred on the true arc it holds the optimum, but the proof also needs a constant share
    of it to be accepted, so the summary counts the accepted points of that box too.
    """

    def accepted_at_worst(size: int) -> str:
        states = map(state, Grid([HALF], [size]))
        fittest = max(value(f, each) for each in states if not value(CASE_1, each))
        centred = _box(HALF, size, stretch=2)
        return f"{sum(each >= fittest for each in centred)} of {len(centred)} at r = {size}"

    sides = "the best fitness in the box", "the state's"
    return search(_ENTRY, sides, state, p=list(Grid([HALF], [8, 16]))).saying(
        "With the box centred on the true arc, the fittest state of case 2 accepts, of the box's "
        f"points in case 1, {', '.join(map(accepted_at_worst, (8, 16, 32)))}."
    )
