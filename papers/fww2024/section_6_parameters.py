"""Beyond the paper: the best values of the two numbers that it fixes."""

import math

from neurodrift import Effort, Finding, Setting, claim, exact

from .comparisons import ratios_within, span

_RATES = ("1/3", "1/2", "2/3", "5/6")
_EXCESSES = (0, 0.5, 1, 1.5, 2, 4)  # of the exponent over 1, times ln r


def _sizes(effort: Effort) -> list[int]:
    return [2**power for power in effort.pick([8, 20], [8, 14, 20], [8, 14, 20, 30, 40])]


def _runs(effort: Effort) -> int:
    return effort.pick(3000, 5000, 20_000)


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
    sizes, runs = _sizes(effort), _runs(effort)
    rows = {rate: effort.simulate(Setting(rate=rate), sizes, runs=runs).rows for rate in _RATES}
    pairs = [
        (f"rate {rate} / rate 2/3", *both)
        for rate in _RATES
        if rate != "2/3"
        for both in zip(rows[rate], rows["2/3"], strict=True)
    ]
    gains = [printed.mean / best.mean for _, printed, best in pairs[: len(sizes)]]
    best = exact(
        Setting(), effort.pick("16,32", "16..64", "16..256"), sweep="rate=0.6..0.7:11"
    ).best
    table = [{"r": row.r, "best_rate": row.sweep["rate"], "mean": row.mean} for row in best]
    return (
        ratios_within(effort, pairs, low=1)
        .saying(
            f"The printed rate takes {span(gains)} times as long. From r = {best[0].r} to "
            f"{best[-1].r}, the best rate is {span([row['best_rate'] for row in table])}."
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
    pairs, table = [], []
    for r in _sizes(effort):
        exponents = [round(1 + excess / math.log(r), 4) for excess in _EXCESSES]
        swept = effort.simulate(Setting(), r, sweep={"beta": exponents}, runs=_runs(effort))
        rows, (best,) = dict(zip(_EXCESSES, swept.rows, strict=True)), swept.best
        pairs += [(f"β = 1 + {k}/ln r over β = 1 + 1/ln r", rows[k], rows[1]) for k in (0, 4)]
        table.append(
            {
                "r": r,
                "best": best.sweep["beta"],
                "may_be_as_good": [rival["beta"] for rival in best.rivals] or None,
                "share_of_the_harmonic_time": best.mean / rows[0].mean,
            }
        )
    shares = [row["share_of_the_harmonic_time"] for row in table]
    return (
        ratios_within(effort, pairs, low=1)
        .saying(f"The best exponent tried takes {span(shares)} of the harmonic time.")
        .with_table("The best exponent among 1 + k/ln r, for k = 0, 1/2, 1, 3/2, 2 and 4", table)
    )
