"""The two phases of Theorem 3.4, as corrections of the printed proof's two steps."""

from functools import partial

from neurodrift import Effort, Finding, Setting, claim, theory
from neurodrift.theory import (
    BINA, H, Statement, a, algebra, c, define, for_every_offspring, greatest, harmonic_facts, p, r,
)  # fmt: skip

from .evidence import against_exact_times, against_runs, entry_time
from .one_neuron import HALF, QUARTER, THIRD
from .proofs import entry
from .proofs.drift import drift_of_sum, drift_of_top, top, total
from .proofs.entry import TO_CHILD
from .proofs.potentials import AT_THE_OPTIMUM, best_angle, heights_are_errors, in_the_box
from .proofs.symbols import EVERY_STATE, HYPOTHESES, RATES, SHARES, L, X, Y, range_of_a

_ENTRY = Statement(
    given=[*HYPOTHESES, a > 1, BINA.on_grid],
    then=BINA.time(L < a) <= 4 * H**2 / (p**2 * c**2),
    cases={r: [2, 3, 6, 11], c: SHARES, p: RATES, **EVERY_STATE},
)


@claim("theorem-3.4-entry-corrected", source="ours, after the proof of Theorem 3.4", formula=_ENTRY)
def corrected_entry(effort: Effort) -> Finding:
    """From every state, the expected time to reach f > 1 − c is O(log² r).

    If cr ≤ 1, no grid point is that fit.
    """
    sizes = effort.pick([16, 32, 64, 128], [16, 32, 64, 128, 256], [16, 32, 64, 128, 256, 512])
    values, time = {c: QUARTER, p: THIRD}, partial(entry_time, QUARTER)
    rows = [
        {
            "r": r,
            "entry": time(r),
            "in_units_of_H2": time(r) / float(theory.harmonic_number(r)) ** 2,
        }
        for r in sizes
    ]
    runs = effort.simulate(Setting(tolerance="1/4 - 1/(2r)"), "2^8..2^48:8")
    return (
        effort.prove(entry.entry_time())
        .saying("", growth=effort.growth("log(r)^2", {r: time(r) for r in sizes}))
        .with_table("Exact entry times from the worst state of Quarter", rows)
        .backed_by(
            against_exact_times(_ENTRY.then, values, time, sizes),
            against_runs(effort, _ENTRY.then, values, runs),
        )
    )


_Z = define("Z", "the potential", X + Y + 7 * greatest(X, Y))
_LINEAR_POTENTIAL = Statement(
    given=in_the_box(THIRD),
    then=_Z - BINA.next(_Z) >= 2 * _Z / (81 * H),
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
    same, s, m = heights_are_errors(THIRD), total.at(AT_THE_OPTIMUM), top.at(AT_THE_OPTIMUM)
    parts = BINA.next(_Z) <= BINA.next(s) + 7 * BINA.next(m)
    split = for_every_offspring(BINA, _LINEAR_POTENTIAL.given, parts, same, same.at(TO_CHILD))
    drifts = [drift().at(AT_THE_OPTIMUM) for drift in (drift_of_sum, drift_of_top)]
    given = [H > 0, p == THIRD, parts, _Z == s + 7 * m, s <= 2 * m, *(each.then for each in drifts)]
    combined = algebra(given, _Z - BINA.next(_Z) >= 2 * _Z / (81 * H), H, _Z, s, m)

    question = {"where": "f > 1 - c", "at_least": "2Z/(81H)"}
    sizes, potential = effort.pick("8,64", "8,64,128", "8,64,256,512"), "X + Y + 7 max(X, Y)"
    return effort.prove(same, *drifts, split, combined, harmonic_facts(), range_of_a()).backed_by(
        effort.judge(effort.drift(Setting(), sizes, potential, **question))
    )
