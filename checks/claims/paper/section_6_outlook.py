"""Beyond the paper's theorems: its future work, and more dimensions."""

from dataclasses import replace

from numba.extending import register_jitable

from neurodrift.checks.claims.effort import Effort
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.measuring import of_growth
from neurodrift.checks.claims.registry import claim
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats.growth import Bound
from neurodrift.checks.stats.summary import ratio_interval
from neurodrift.impl.operators import BUILT_IN, AdaptiveOperator, next_size


@claim(
    "self-adjusting-runtime",
    source="Section 6, future work",
    expected="open",
    formula=r"E[T] = O(\log r)",
)
def self_adjusting_runtime(effort: Effort) -> Finding:
    """With self-adjusting step sizes, BINA without bias takes O(log r) on Quarter.

    The built-in rule counts a tie as a success. The evidence also shows the same rule with only
    strict improvements as successes, which plateaus mislead.
    """
    sizes = "2^8..2^60:4"
    own = effort.simulate(Setting(operator="self-adjusting"), sizes, bound="log(r)")
    harmonic = effort.simulate(Setting(), sizes).rows
    rows = [
        {
            "r": row.r,
            "mean": row.mean,
            "harmonic": other.mean,
            "ratio": row.mean / other.mean,
            "ratio_ci": ratio_interval(row, other),
        }
        for row, other in zip(own.rows, harmonic, strict=True)
    ]
    first, last = rows[0]["ratio"], rows[-1]["ratio"]
    sentence = f"It takes {first:.2f} of the harmonic time at r = 2^8, and {last:.2f} at 2^60."
    built_in = BUILT_IN["self-adjusting"]
    assert isinstance(built_in, AdaptiveOperator)
    strict = Setting(operator=replace(built_in, update=_strict_update, name="strict"))
    stalled = [
        {key: getattr(row, key) for key in ("r", "runs", "censored", "median")}
        for row in effort.simulate(strict, "2^20,2^60", runs=300, cap=10**5).rows
    ]
    return (
        of_growth(own)
        .saying(sentence)
        .with_table("Beside the harmonic operator", rows)
        .with_table(
            "If ties count as failures: runs that miss the target for 10^5 iterations", stalled
        )
    )


_next_size = register_jitable(next_size)


def _strict_update(size: float, outcome: float, r: float) -> float:
    return float(_next_size(size, outcome or -1.0, r))


@claim(
    "three-dimensions-runtime",
    source="ours, after Section 2.1",
    expected="open",
    formula=r"D = 3:\quad E[T] = O(\log^2 r)",
)
def three_dimensions_runtime(effort: Effort) -> Finding:
    """In three dimensions, BINA without bias reaches a loss of at most 2/r on Half in O(log² r)."""
    setting = Setting(problem="half", dimension=3, tolerance="2/r")
    sizes = effort.pick("2^4..2^16:2", "2^4..2^28:4", "2^4..2^32:2")
    runs = effort.simulate(setting, sizes, bound="log(r)^2", runs=effort.pick(100, 500, 2000))
    return of_growth(runs).saying(f"O(log r) is {Bound('log r').check(runs.rows).verdict}.")
