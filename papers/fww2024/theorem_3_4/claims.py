"""Theorem 3.4 and the time of its first phase, with explicit constants and for every resolution r.

c is the problem's share of the circle, a = cr, p the mutation rate and H the r-th harmonic number.
L is r times the loss, so L < a says that the fitness exceeds 1 − c. The theorem's time runs from
any state until L is as small as at (φ*, θ*), which may be any grid point, such as the best one. K
is a weight in the proof's potential, which depends on p alone.
"""

from fractions import Fraction
from functools import partial

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import BINA, H, Statement, a, c, harmonic_number, ln, p, problem_name, r

from ..shared.constants import HALF, QUARTER, SIZES_WITHOUT_BIAS, THIRD
from ..shared.explicit_bounds import check_against_exact_times, check_against_runs, worst_time
from ..shared.symbols import (
    EVERY_STATE, HYPOTHESES, NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, TEST_RATES, TEST_SHARES,
    TO_BEST, L, t,
)  # fmt: skip
from .drift import K, reading_order, time_on_any_grid
from .entry import time_to_enter

BEST_LOSS = L.at(TO_BEST)
TIME = BINA.time(L <= BEST_LOSS)

_FIRST_PHASE = 4 * H**2 / (p**2 * c**2)
_SECOND_PHASE = (K + 2) * H / (p * (1 - p)) * (1 + ln((K + 2) * (a + 1)))
_UPPER_BOUND = TIME <= _FIRST_PHASE + _SECOND_PHASE
THEOREM_3_4 = Statement(
    given=[*HYPOTHESES, BINA.on_grid, BINA.on_grid.at(TO_BEST)],
    then=BINA.is_finite(L <= BEST_LOSS) & _UPPER_BOUND,
    cases={r: [1, 2, 3, 6], c: TEST_SHARES, p: TEST_RATES, **NEAR_THE_BEST, **EVERY_STATE},
)


@claim("theorem-3.4", source="Section 3.1, Theorem 3.4", headline=True, formula=THEOREM_3_4)
def bina_runtime(effort: Effort) -> Finding:
    """BINA without bias takes O(log² r) on Fraction_c.

    As in the paper, c ≤ 1/2. The rate may be any below 1.
    The printed proof has gaps, so the proof and its constants are ours. It keeps the paper's two
    phases. First both genes jump at once into a box around the optimum, where the loss is the
    larger of their two errors. Then a linear potential has multiplicative drift. The paper's
    potential puts its heavy weight on the bend, and this one on whichever error is larger. The
    bound holds from every start, and whether or not the grid holds the optimum.
    """
    proof = effort.prove(time_on_any_grid().at({t: BEST_LOSS}), order=reading_order())

    shares = [QUARTER, THIRD, *effort.pick([], [HALF], [HALF, Fraction(1, 10)])]
    settings = [Setting(problem=problem_name(share)) for share in shares]
    simulations = [
        effort.simulate(setting, SIZES_WITHOUT_BIAS, bound="log(r)^2") for setting in settings
    ]
    on_quarter = simulations[0]
    sizes = effort.pick([4, 20, 64], [4, 20, 64, 128], [4, 20, 64, 256, 512])
    exact_time = partial(worst_time, Setting(problem="quarter"))
    return proof.backed_by(
        check_against_exact_times(_UPPER_BOUND, QUARTER_AT_PRINTED_RATE, exact_time, sizes),
        check_against_runs(effort, _UPPER_BOUND, QUARTER_AT_PRINTED_RATE, on_quarter),
        effort.judge(*simulations, control="log r"),
    )


_ENTRY = Statement(
    given=[*HYPOTHESES, a > 1, BINA.on_grid],
    then=BINA.time(L < a) <= _FIRST_PHASE,
    cases={r: [2, 3, 6, 11], c: TEST_SHARES, p: TEST_RATES, **EVERY_STATE},
)


@claim("theorem-3.4-entry-corrected", source="ours, after the proof of Theorem 3.4", formula=_ENTRY)
def corrected_entry(effort: Effort) -> Finding:
    """From every state, the expected time to reach f > 1 − c is O(log² r).

    If cr ≤ 1, no grid point is that fit.
    """
    proof = effort.prove(time_to_enter())

    sizes = effort.pick([16, 32, 64, 128], [16, 32, 64, 128, 256], [16, 32, 64, 128, 256, 512])
    times = {size: worst_entry_time(QUARTER, size) for size in sizes}
    rows = [
        {"r": size, "entry": time, "in_units_of_H2": time / float(harmonic_number(size)) ** 2}
        for size, time in times.items()
    ]
    simulation = effort.simulate(Setting(tolerance="1/4 - 1/(2r)"), "2^8..2^48:8")
    exact_time = partial(worst_entry_time, QUARTER)
    return (
        proof.saying("", growth=effort.growth("log(r)^2", times))
        .with_table("Exact entry times from the worst state of Quarter", rows)
        .backed_by(
            check_against_exact_times(_ENTRY.then, QUARTER_AT_PRINTED_RATE, exact_time, sizes),
            check_against_runs(effort, _ENTRY.then, QUARTER_AT_PRINTED_RATE, simulation),
        )
    )


def worst_entry_time(c: Fraction, r: int) -> float:
    """Return the exact expected time from the worst state to a loss below c, on Fraction_c.

    cr must be whole. Every loss is then a multiple of 1/r, so "below c" is "at most c − 1/(2r)".
    """
    return worst_time(Setting(problem=problem_name(c), tolerance=f"{c} - 1/(2r)"), r)
