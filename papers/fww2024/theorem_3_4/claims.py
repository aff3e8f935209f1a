"""Theorem 3.4 and the time of its first phase, with explicit constants and for every resolution r.

The theorem says that BINA without bias reaches the best grid point in an expected time O(log² r).

BINA is a (1+1) algorithm that evolves a neuron's angle φ and bend θ, both in 0..r. The problem
Fraction_c labels the share c of a circle positive, and Quarter is c = 1/4. a = cr, p is the
mutation rate, and H the r-th harmonic number. `HYPOTHESES` are r ≥ 1, 0 < c ≤ 1/2 and 0 < p < 1.
The *printed rate* is the paper's p = 1/3. The package `two_phases` has the proof and its bounds.

L is r times the loss, so L < a says that the fitness exceeds 1 − c. `BINA.time(target)` is the
expected time from the state (φ, θ) until the target holds. The theorem's target is an L as small as
at (φ*, θ*), which may be any grid point, such as the best one. `x.at(TO_BEST)` is x at that point.
A statement's `cases` are values on which it is also tested in numbers.

Each claim is proved, and its bound is then held against exact and simulated times.
"""

from fractions import Fraction
from functools import partial

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import BINA, Order, Statement, a, c, harmonic_number, ln, p, problem_name, r

from ..shared.constants import HALF, QUARTER, SIZES_WITHOUT_BIAS, THIRD
from ..shared.explicit_bounds import (
    check_against_exact_times, check_against_runs, check_and_report_bound, worst_time,
)  # fmt: skip
from ..shared.printed_theorems import RANGE_OF_SECTION_3, RANGE_OF_THEOREM_3_4, TIME_OF_THEOREM_3_4
from ..shared.symbols import (
    EVERY_STATE, HYPOTHESES, NEAR_THE_BEST, QUARTER_AT_PRINTED_RATE, TEST_RATES, TEST_SHARES,
    TO_BEST, L, t,
)  # fmt: skip
from ..two_phases.entry import FirstPhase, time_to_enter
from ..two_phases.order import ENTRY_FACTOR, START, factor, order_of_entry, order_of_time
from ..two_phases.runtime import reading_order, time_bound, time_on_any_grid
from ..two_phases.without_bias import ENDS_OF_WINDOW, WITHOUT_BIAS

BEST_LOSS = L.at(TO_BEST)
TIME = BINA.time(L <= BEST_LOSS)

_UPPER_BOUND = TIME <= time_bound(WITHOUT_BIAS)
THEOREM_3_4 = Statement(
    given=[*HYPOTHESES, BINA.on_grid, BINA.on_grid.at(TO_BEST)],
    then=BINA.is_finite(L <= BEST_LOSS) & _UPPER_BOUND,
    covers=RANGE_OF_THEOREM_3_4,
    orders=[Order(TIME_OF_THEOREM_3_4 <= ln(r) ** 2, factor=factor(WITHOUT_BIAS), start=START)],
    # `NEAR_THE_BEST` has a few test values for (φ*, θ*), and `EVERY_STATE` all for (φ, θ).
    cases={r: [1, 2, 3, 6], c: TEST_SHARES, p: TEST_RATES, **NEAR_THE_BEST, **EVERY_STATE},
)


@claim("theorem-3.4", source="Section 3.1, Theorem 3.4", headline=True, formula=THEOREM_3_4)
def bina_runtime(effort: Effort) -> Finding:
    """BINA without bias takes O(log² r) on Fraction_c.

    As in the paper, c ≤ 1/2. The rate may be any below 1.
    The printed proof has gaps, so the proof and its constants are ours. It keeps the paper's two
    phases. Within T₀ = O(log r) the genes enter a box around the optimum, where the loss is the
    larger of their two errors. The second term is the time from there to the target. The paper's
    potential puts its heavy weight on the bend, and this one on whichever error is larger. The
    bound holds from every start, and whether or not the grid holds the optimum.
    """
    # The lemma bounds the time until L ≤ t, for any t that some grid point attains. `order` is that
    # of the lemmas in the report.
    proof = effort.prove(
        time_on_any_grid(WITHOUT_BIAS).at(ENDS_OF_WINDOW).at({t: BEST_LOSS}),
        order=reading_order(WITHOUT_BIAS),
        asymptotics=[order_of_time(WITHOUT_BIAS)],
    )

    more_shares = effort.pick(quick=[], standard=[HALF], deep=[HALF, Fraction(1, 10)])
    shares = [QUARTER, THIRD, *more_shares]
    # A `Setting` is BINA without bias on Quarter, unless it says otherwise.
    settings = [Setting(problem=problem_name(share)) for share in shares]
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulations = [
        effort.simulate(setting, SIZES_WITHOUT_BIAS, bound="log(r)^2") for setting in settings
    ]
    on_quarter = simulations[0]
    sizes = exact_sizes(effort)
    exact_time = partial(worst_time, Setting(problem="quarter"))  # from the worst state, given r
    return proof.backed_by(
        check_and_report_bound(
            effort,
            _UPPER_BOUND,
            QUARTER_AT_PRINTED_RATE,
            on_quarter,
            exact_sizes=sizes,
        ),
        # These grids lack the optimal angle. They stay out of the figure, whose curves they break.
        check_against_exact_times(_UPPER_BOUND, QUARTER_AT_PRINTED_RATE, exact_time, [4, 19, 20]),
        effort.judge(*simulations, control="log r"),  # the runs must contradict O(log r)
    )


def exact_sizes(effort: Effort) -> list[int]:
    """Return the resolutions at which the theorem and its lower bound meet the exact time."""
    return [16, 32, 64, *effort.pick(quick=[], standard=[128], deep=[128, 256, 512])]


_ENTRY = Statement(
    given=[*HYPOTHESES, a > 1, BINA.on_grid],
    then=BINA.time(L < a) <= FirstPhase(WITHOUT_BIAS).time,
    covers=[*RANGE_OF_SECTION_3, a > 1, BINA.on_grid],
    orders=[Order(BINA.time(L < a) <= ln(r), factor=ENTRY_FACTOR, start=START)],
    cases={r: [2, 3, 6, 11], c: TEST_SHARES, p: TEST_RATES, **EVERY_STATE},
)


@claim("theorem-3.4-entry-corrected", source="ours, after the proof of Theorem 3.4", formula=_ENTRY)
def corrected_entry(effort: Effort) -> Finding:
    """From every state, the expected time to reach f > 1 − c is O(log r).

    The paper's proof needs only O(log² r) for this phase. If cr ≤ 1, no grid point is that fit.
    """
    proof = effort.prove(time_to_enter(WITHOUT_BIAS), asymptotics=[order_of_entry(WITHOUT_BIAS)])

    sizes = effort.pick(
        quick=[16, 32, 64, 128], standard=[16, 32, 64, 128, 256], deep=[16, 32, 64, 128, 256, 512]
    )
    times = {size: worst_entry_time(QUARTER, size) for size in sizes}
    rows = [
        {"r": size, "entry": time, "in_units_of_H": time / float(harmonic_number(size))}
        for size, time in times.items()
    ]
    # Runs on Quarter that end once the loss is below 1/4, at r = 2^8, 2^16, …, 2^48.
    simulation = effort.simulate(Setting(tolerance="1/4 - 1/(2r)"), "2^8..2^48:8")
    exact_time = partial(worst_entry_time, QUARTER)
    return (
        proof.saying("", growth=effort.growth("log r", times))  # adds evidence, and no sentence
        .with_table("Exact entry times from the worst state of Quarter", rows)
        .backed_by(
            check_against_exact_times(_ENTRY.then, QUARTER_AT_PRINTED_RATE, exact_time, sizes),
            check_against_runs(effort, _ENTRY.then, QUARTER_AT_PRINTED_RATE, simulation),
        )
    )


def worst_entry_time(c: Fraction, r: int) -> float:
    """Return the exact expected time from the worst state to a loss below c, on Fraction_c.

    cr must be whole. Every loss is then a multiple of 1/r, so "below c" is "at most c − 1/(2r)".
    That is the setting's `tolerance`, the loss at which a run ends.
    """
    # By default, a `Setting` is BINA without bias.
    return worst_time(Setting(problem=problem_name(c), tolerance=f"{c} - 1/(2r)"), r)
