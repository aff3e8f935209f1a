"""Section 4: the drift steps in the proofs of Theorems 4.1 and 4.2."""

import dataclasses
from typing import Any

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import (
    H, Statement, Term, Theorem, algebra, angle, both_ways, greatest, harmonic_facts, have, integer,
    kappa, least, lemma, length, ln, mean_from_steps, over_steps, p, pi, r, term_by_term,
    whole_numbers,
)  # fmt: skip

from .evidence import share_interval
from .one_neuron import HALF
from .online_checks import online_engine_is_sound
from .proofs.points import new_xi, xi
from .proofs.symbols import phi
from .proofs.symbols_as_printed import ANY_ANGLE_ON_HALF, best_angle
from .refutations import refutation, search
from .samples import points_of_4_1

_PERFECT = Setting(algorithm="na", problem="half")
_HARMONIC = dataclasses.replace(_PERFECT, evaluation="online")
_LOCAL = dataclasses.replace(_HARMONIC, operator="local")
_PROOF_1, _PROOF_2 = "Section 4, proof of Theorem 4.1", "Section 4, proof of Theorem 4.2"
_FAR = "Y/2 > 4r/(pi ln r)"  # the paper's distance ξ, or i, is Y/2


@claim(
    "theorem-4.1-drift",
    source=_PROOF_1,
    expected="open",
    formula=r"P(\xi_{t+1} = \xi_t - 1) \geq 1/4",
)
def local_drift(effort: Effort) -> Finding:
    """After 4πr ln r points, an iteration reduces ξ with probability at least 1/4.

    Each trial draws a fresh sample. A step towards the optimum is accepted on any sample, so the
    rate and the sign make the chance exactly 1/4. What the proof needs the points for is that a
    step away is rejected, with probability 1 − O(1/r). Both are measured, and decide the verdict. A
    last table has the net drift, which the rare steps away can only lower from 1/4.
    """
    trials = effort.pick(1500, 10_000, 100_000)
    rows, blind = (_moves(effort, trials, points) for points in (points_of_4_1, lambda r: 1))
    controls = {
        "the chance 1/3 in place of 1/4": _moves_fit(effort, rows, 1 / 3),
        "one point in place of 4πr ln r": _moves_fit(effort, blind, 1 / 4),
    }
    finding = _moves_fit(effort, rows, 1 / 4).controlled_by(controls)
    finding = finding.with_table("The share of iterations that move closer, and further away", rows)
    question: dict[str, Any] = {"at_least": "1/4", "samples": trials, "points": "4 pi r ln r"}
    drift = effort.judge(effort.drift(_LOCAL, 16, "Y/2", **question))
    finding = finding.saying("", tables=[*finding.evidence["tables"], *drift.evidence["tables"]])
    return finding.backed_by(online_engine_is_sound(effort))


def _moves(effort: Effort, trials: int, points: Any) -> list[dict[str, Any]]:
    """The shares of single iterations that reduce ξ and that raise it, on samples of this size."""
    rows = []
    for size in (16, 64):
        setting = dataclasses.replace(_LOCAL, batch=points(size))
        for distance in (1, 2, size // 4, size // 2 - 1):
            start = size // 4 + distance
            (row,) = effort.simulate(setting, size, runs=trials, cap=1, start=[start]).rows
            closer, further = (int((row.final["angle"] == start + by).sum()) for by in (-1, 1))
            place = {"r": size, "xi": distance, "runs": trials}
            shares = {"closer": closer / trials, "ci": share_interval(closer, trials)}
            rows.append({**place, **shares, "further": further / trials})
    return rows


def _moves_fit(effort: Effort, rows: list[dict[str, Any]], chance: float) -> Finding:
    def interval(row: dict[str, Any], key: str) -> tuple[float, float]:
        hits = round(row[key] * row["runs"])
        return share_interval(hits, row["runs"], effort.error_rate / len(rows))

    fits = all(
        interval(row, "closer")[1] >= chance and interval(row, "further")[0] <= 1 / row["r"]
        for row in rows
    )
    towards, away = ([row[key] for row in rows] for key in ("closer", "further"))
    return Finding(
        "consistent" if fits else "contradicted",
        f"In {len(rows)} states, {min(towards):.3f} to {max(towards):.3f} of {rows[0]['runs']} "
        f"trials reduced ξ, and at most {max(away):.3f} raised it.",
        {"error_rate": effort.error_rate},
    )


# On a perfect sample, an offspring is accepted just if it is no further from the optimum.
_FALL = greatest(xi - new_xi, 0)
_DRIFT = angle.mean(_FALL)
_PRINTED_DRIFT = Statement(
    given=[*ANY_ANGLE_ON_HALF, p == HALF, xi > 4 * r / (pi * ln(r))],
    then=_DRIFT >= xi / (2 * H),
    cases={r: [64], best_angle: [r / 4], p: [HALF], phi: [48, 60]},
)


@claim(
    "theorem-4.2-drift",
    source=_PROOF_2,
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
    return effort.judge(effort.drift(_PERFECT, "64,256", "Y/2", where=_FAR, at_least="Z/(2H)"))


_CORRECTED_DRIFT = Statement(
    given=[*ANY_ANGLE_ON_HALF, p == HALF],
    then=_DRIFT >= xi / (4 * H),
    cases={r: [4, 8], best_angle: [r / 4], p: [0, HALF], phi: whole_numbers(0, r)},
)


@lemma("The steps towards the optimum")
def _towards_the_optimum() -> Theorem:
    """For each length ℓ up to ξ, one of the two directions lowers ξ by ℓ, and its chance is κ/ℓ. So
    each of these lengths adds κ to the mean."""
    given, fall = _CORRECTED_DRIFT.given, both_ways(angle, _FALL)
    whole = least(abs(best_angle - phi), 5 * best_angle - phi)  # ξ, with no fraction in it
    summed = term_by_term(
        given,
        over_steps(angle, _FALL) >= xi,
        have(
            [*given, length < xi + 1],
            length <= xi,
            have(given, xi == whole),
            have(length < whole + 1, length <= whole),
        ),
        have([*given, length >= 1, length <= xi], fall >= length),
        algebra([length >= 1, fall >= length], fall / length >= 1, fall),
        algebra([length >= 1, fall >= 0], fall / length >= 0, fall),
        partial=lambda k: least(k, xi),
    )
    return mean_from_steps(given, angle, _FALL, summed)


@claim("theorem-4.2-drift-corrected", source=_PROOF_2, formula=_CORRECTED_DRIFT)
def corrected_harmonic_drift(effort: Effort) -> Finding:
    """On a perfect sample, the drift at every distance i is at least i/(4H).

    The grid must hold the optimum. ξ = i falls to the offspring's ξ′ if that is smaller, and else
    it stays. On finite samples, at i > 4r/(π ln r) and after 6 ln² r points, the drift is
    measured and not proved.
    """
    sizes = effort.pick("16,64,256", "2^2..2^12", "2^2..2^14")
    exact = effort.drift(_PERFECT, sizes, "Y/2", at_least="Z/(4H)")
    sizes, samples = effort.pick(("64", 4000), ("64,2^20", 10_000), ("64,2^20,2^40", 50_000))

    def on_samples(sizes: str, at_least: str) -> Finding:
        return effort.judge(
            effort.drift(_HARMONIC, sizes, "Y/2", where=_FAR, at_least=at_least, samples=samples)
        )

    control = {"the larger drift i/H on finite samples": on_samples("64", "Z/H")}
    finite = on_samples(sizes, "Z/(4H)").controlled_by(control)
    rate = algebra([H > 0, p == HALF], kappa * xi == xi / (4 * H), H, xi)
    proof = effort.prove(_towards_the_optimum(), rate, harmonic_facts())
    distance = "theorem-4.1-distance-corrected"  # it says that f falls with ξ
    proof = dataclasses.replace(proof, uses=(*proof.uses, distance))
    return proof.backed_by(effort.judge(exact), finite, online_engine_is_sound(effort))


_i = integer("i", "the distance from the optimum")
_TARGET = r / pi * (2 / ln(r))


def _applies_above(distance: Term) -> Statement:
    return Statement(
        given=[r >= 2, _i <= r / 2, _i > distance],
        then=_i - _TARGET >= _i / 2,
        cases={r: [16], _i: whole_numbers(1, r)},
    )


@refutation(
    "theorem-4.2-target",
    source=_PROOF_2,
    fault="a gap in a proof",
    effect="Harmless: the target (2r/π)d* closes it, and the error is still O(1/log r).",
    formula=_applies_above(_TARGET),
)
def printed_target(effort: Effort) -> Finding:
    """The proof's bound on the drift applies at every distance i above its target (r/π)d*,
    where d* = 2/ln r.

    The multiplicative drift theorem needs that. But the proof's last inequality, here multiplied
    by H, assumes i > (2r/π)d*, which leaves out the distances in between.
    """

    def case(**values: int) -> dict[Term, int]:
        return {r: values["r"], _i: values["i"]}

    def above(distance: Term) -> Finding:
        sides = "i − (r/π)d*", "i/2"
        return search(_applies_above(distance), sides, case, r=[16, 64], i=range(1, 33))

    larger = above(2 * _TARGET).saying("Those are the distances above (2r/π)d*.")
    return above(_TARGET).backed_by(larger)
