"""Beyond the paper: the best values of the two numbers that it fixes for BINA's mutation.

BINA is the paper's (1+1) EA on a neuron's angle and bend, two genes with the values 0..r. Each gene
mutates at the rate p, for which the paper prints 1/3. A step has the length ℓ with a chance
proportional to ℓ^−β, and the paper's harmonic law has β = 1. `Setting()` is BINA without bias on
Quarter, the problem that labels a quarter of the circle positive.

A *row* sums up the times at one r. A *sweep* tries several values of a parameter, and its `best`
has the fastest row for each r. `check_ratios(…, low=1)` checks that each pair's first row has a
mean time at least as large as its second.
"""

import math
from collections.abc import Sequence

from neurodrift import Effort, Finding, Setting, claim, exact

from ..shared.ratios import RowPair, check_ratios, format_ratios, format_span, pair_rows
from ..shared.type_names import Row, Simulation, TableRow

_PRINTED_RATE = "1/3"
_BEST_RATE = "2/3"
_RATES = (_PRINTED_RATE, "1/2", _BEST_RATE, "5/6")
_EXCESSES = (0, 0.5, 1, 1.5, 2, 4)  # the values of k in β = 1 + k/ln r


def _sizes(effort: Effort) -> list[int]:
    """Return the resolutions at which both claims simulate."""
    powers = effort.pick(quick=[8, 20], standard=[8, 14, 20], deep=[8, 14, 20, 30, 40])
    return [2**power for power in powers]


def _runs(effort: Effort) -> int:
    """Return the number of runs at each resolution, which is large as the differences are small."""
    return effort.pick(quick=3000, standard=5000, deep=20_000)


@claim(
    "best-rate",
    source="ours, after Section 2.2",
    expected="open",
    formula=r"E[T_{p = 2/3}] < E[T_p], \quad p \in \{1/3, 1/2, 5/6\}",
)
def best_rate(effort: Effort) -> Finding:
    """On Quarter without bias, BINA is fastest at a rate near 2/3, which is twice the printed one.

    The rate 2/3 is held against 1/3, 1/2 and 5/6. At small sizes, exact times place the best rate
    more closely.
    """
    rows = {
        rate: effort.simulate(Setting(rate=rate), _sizes(effort), runs=_runs(effort)).rows
        for rate in _RATES
    }
    pairs_by_rate = {
        rate: pair_rows(f"rate {rate} / rate {_BEST_RATE}", rows[rate], rows[_BEST_RATE])
        for rate in _RATES
        if rate != _BEST_RATE
    }
    all_pairs = [pair for pairs in pairs_by_rate.values() for pair in pairs]

    small_sizes = effort.pick(quick="16,32", standard="16..64", deep="16..256")
    # Exact expected times, at 11 rates from 0.6 to 0.7.
    best_rows: Sequence[Row] = exact(Setting(), small_sizes, sweep="rate=0.6..0.7:11").best
    best_rates = [row.sweep["rate"] for row in best_rows]
    table = [{"r": row.r, "best_rate": row.sweep["rate"], "mean": row.mean} for row in best_rows]
    return (
        check_ratios(effort, all_pairs, low=1)
        .saying(
            f"The printed rate takes {format_ratios(pairs_by_rate[_PRINTED_RATE])} times as long. "
            f"From r = {best_rows[0].r} to {best_rows[-1].r}, "
            f"the best rate is {format_span(best_rates)}."
        )
        .with_table("The best of the rates 0.60, 0.61, …, 0.70, by exact times", table)
    )


@claim(
    "best-exponent",
    source="ours, after Section 2.2",
    expected="open",
    formula=r"E[T_{\beta = 1 + 1/\ln r}] < E[T_\beta], \quad \beta \in \{1, 1 + 4/\ln r\}",
)
def best_exponent(effort: Effort) -> Finding:
    """On Quarter without bias, the best power law for BINA's steps is steeper than the harmonic
    one, by an amount that vanishes like 1/ln r.

    The exponent 1 + 1/ln r is held against 1, which is harmonic, and against 1 + 4/ln r. Over all
    lengths, those weights differ by at most a constant factor, so no order of growth is at stake.
    """
    pairs = []
    table: list[TableRow] = []
    for r in _sizes(effort):
        exponents = [round(1 + excess / math.log(r), 4) for excess in _EXCESSES]
        sweep: Simulation = effort.simulate(
            Setting(), r, sweep={"beta": exponents}, runs=_runs(effort)
        )
        by_excess = dict(zip(_EXCESSES, sweep.rows, strict=True))
        for excess in (0, 4):
            label = f"β = 1 + {excess}/ln r over β = 1 + 1/ln r"
            pairs.append(RowPair(label, by_excess[excess], by_excess[1]))
        (best,) = sweep.best
        table.append(
            {
                "r": r,
                "best": best.sweep["beta"],
                # The rivals are the exponents that the runs cannot tell from the best.
                "may_be_as_good": [rival["beta"] for rival in best.rivals] or None,
                "share_of_the_harmonic_time": best.mean / by_excess[0].mean,
            }
        )
    shares = [row["share_of_the_harmonic_time"] for row in table]
    return (
        check_ratios(effort, pairs, low=1)
        .saying(f"The best exponent tried takes {format_span(shares)} of the harmonic time.")
        .with_table("The best exponent among 1 + k/ln r, for k = 0, 1/2, 1, 3/2, 2 and 4", table)
    )
