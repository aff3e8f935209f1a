"""BINA's time at a fixed bias b, with explicit constants and for every resolution r.

BINA is a (1+1) algorithm that evolves a neuron's angle φ and bend θ, both in 0..r. The problem
Fraction_c labels the share c of a circle positive, and Quarter is c = 1/4. a = cr, p is the
mutation rate, and H the r-th harmonic number. The hypotheses are r ≥ 1, 0 < c ≤ 1/2, 0 < p < 1 and
|b| < 1. The package `two_phases` has the proof and its bound.

L = r(1 − f) for the fitness f. X and Y are the errors of the half-width and of the centre of the
neuron's arc, in units of π/r. `BIASED_BINA.time(target)` is the expected time from the state (φ, θ)
until the target holds. The theorem's target is an L as small as at (φ*, θ*), which may be any grid
point, such as the best one. `x.at(TO_BEST)` is x at that point. A statement's `cases` are values on
which it is also tested in numbers.
"""

from fractions import Fraction
from functools import partial

from neurodrift import Effort, Finding, Setting, claim
from neurodrift.theory import BIASED_BINA, Order, Statement, a, b, c, ceiling, ln, p, r

from ..shared.constants import HALF, QUARTER, SIZES_WITH_BIAS, THIRD
from ..shared.explicit_bounds import check_against_exact_times, check_against_runs, worst_time
from ..shared.printed_theorems import RANGE_WITH_FIXED_BIAS, TIME_WITH_FIXED_BIAS
from ..shared.symbols import (
    EVERY_STATE, HYPOTHESES, QUARTER_AT_PRINTED_RATE, TO_BEST, best_phi, best_theta, t,
)  # fmt: skip
from ..shared.words import measured_claim
from ..theorem_3_4.quadratic_potential import quadratic_drift
from ..two_phases.order import START, factor, order_of_time
from ..two_phases.runtime import reading_order, time_bound, time_on_any_grid
from .geometry import BIAS_IS_INSIDE, WITH_BIAS

L = BIASED_BINA.loss
_BEST_LOSS = L.at(TO_BEST)
_UPPER_BOUND = BIASED_BINA.time(L <= _BEST_LOSS) <= time_bound(WITH_BIAS)
_FIXED_BIAS = Statement(
    given=[*HYPOTHESES, *BIAS_IS_INSIDE, BIASED_BINA.on_grid, BIASED_BINA.on_grid.at(TO_BEST)],
    then=BIASED_BINA.is_finite(L <= _BEST_LOSS) & _UPPER_BOUND,
    covers=RANGE_WITH_FIXED_BIAS,
    orders=[Order(TIME_WITH_FIXED_BIAS <= ln(r) ** 2, factor=factor(WITH_BIAS), start=START)],
    cases={
        r: [1, 4],
        c: [QUARTER, HALF],
        p: [0, THIRD, 1],
        b: [-1, Fraction(-9, 10), HALF, 1],
        best_phi: [ceiling((a - 1) / 2)],
        best_theta: [1, r - 1],
        **EVERY_STATE,
    },
)


@claim("fixed-bias-runtime", source="ours, on a conjecture of Section 3.2", formula=_FIXED_BIAS)
def fixed_bias_runtime(effort: Effort) -> Finding:
    """BINA takes O(log² r) on Fraction_c at every fixed bias in (−1, 1).

    The proof is the same as for Theorem 3.4. The bias enters only through λ = 1 − |b|: a step of
    the bend widens the arc by λ to 2 units, where without bias it is exactly 1. The bound holds
    from every start, and whether or not the grid holds the optimum. Its constant grows like 1/λ³,
    and is far from tight: the measured times hardly depend on the bias.
    """
    biases = [HALF, Fraction(9, 10), Fraction(-99, 100)]
    if effort.profile != "quick":
        biases += [-bias for bias in biases]
    # The lemma bounds the time until L ≤ t, for any t that some grid point attains.
    proof = effort.prove(
        time_on_any_grid(WITH_BIAS).at({t: _BEST_LOSS}),
        order=reading_order(WITH_BIAS),
        asymptotics=[order_of_time(WITH_BIAS)],
    )
    checks = []
    for bias in biases:
        checks += _check_times(effort, bias)
    return proof.backed_by(*checks)


def _check_times(effort: Effort, bias: Fraction) -> list[Finding]:
    """Return three checks on Quarter, at this bias and the paper's rate p = 1/3.

    They hold the bound against the exact time from the worst state and against the simulated mean,
    and the growth of that mean against log² r.
    """
    setting = Setting(bias=str(bias))  # by default BINA on Quarter, at the rate 1/3
    parameters = {**QUARTER_AT_PRINTED_RATE, b: bias}
    sizes = effort.pick(quick=[4, 20, 48], standard=[4, 20, 64], deep=[4, 20, 64, 256])
    # `SIZES_WITH_BIAS` is r = 2^8, 2^10, …, 2^32.
    simulation = effort.simulate(setting, SIZES_WITH_BIAS, bound="log(r)^2")
    exact_check = check_against_exact_times(
        _UPPER_BOUND, parameters, partial(worst_time, setting), sizes
    )
    simulated_check = check_against_runs(effort, _UPPER_BOUND, parameters, simulation)
    return [
        _mention_bias(exact_check, bias),
        _mention_bias(simulated_check, bias),
        effort.judge(simulation, control="log r"),  # the runs must contradict O(log r)
    ]


def _mention_bias(finding: Finding, bias: Fraction) -> Finding:
    """Return the finding with the bias in its summary and in the titles of its tables."""
    tables = [
        {**table, "title": f"{table['title']}, at the bias {bias}"}
        for table in finding.evidence["tables"]
    ]
    return finding.saying(f"The bias is {bias}.", tables=tables)


@measured_claim(
    "fixed-bias-potential",
    source="ours",
    formula=r"Z = X^2 + Y^2 + 2\max(X, Y)^2:\quad E[Z_t - Z_{t+1}] \geq Z_t/(18 H_r)",
)
def fixed_bias_potential(effort: Effort) -> Finding:
    """On Quarter at the biases ±1/2, where f > 1 − c, Z = X² + Y² + 2 max(X, Y)² has drift at
    least Z/(18H).

    X is now the error of the half-width. The grid holds the optimal angle but no optimal bend, and
    Z is 0 on its best points. Nothing is claimed beyond the sizes checked.
    """
    sizes = effort.pick(quick="64", standard="16,32,64,128", deep="16,32,64,128,256")
    # The exact drift of Z in every state with f > 1 − c, held against Z/(18H).
    drifts = [quadratic_drift(effort, Setting(bias=bias), sizes) for bias in ("1/2", "-1/2")]
    return effort.judge(*drifts)
