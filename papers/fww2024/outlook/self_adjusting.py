"""Section 6, future work: step sizes for BINA that grow on a success and shrink on a failure.

BINA is the paper's (1+1) EA on a neuron's angle and bend, two genes with the values 0..r. A
`Setting` is by default BINA without bias on Quarter, the problem that labels a quarter of the
circle positive. The built-in operator "self-adjusting" keeps a step size for each gene, and counts
a tie as a success. The *strict* rule below differs only in counting a tie as a failure.

An `Order` is a bound on the growth of the mean time, with a smaller one that the same runs must
contradict. A run is *censored* if it is cut off at the `cap`.
"""

from neurodrift import AdaptiveOperator, Effort, Finding, Setting

from ..shared.constants import SIZES_WITHOUT_BIAS
from ..shared.orders import Order, order_claim
from ..shared.type_names import TableRow


def _first_size(r: float) -> float:
    """Return the step size with which a run starts."""
    return max(1.0, r / 4)


def _draw_length(size: float, uniform: float, r: float) -> float:
    """Return a step length from 1 to 1 + size, given a uniform number from 0 to 1."""
    return 1 + uniform * size


def _update_size_strictly(size: float, outcome: float, r: float) -> float:
    """Return the next step size in [2, r/2]: doubled after a strict improvement, and else shrunk.

    `outcome` is 1, 0 or −1 for a better, an equal or a worse offspring.
    """
    factor = 2.0 if outcome > 0 else 0.8
    largest = max(2.0, r / 2)
    return min(max(size * factor, 2.0), largest)


STRICT_RULE = AdaptiveOperator(
    start=_first_size, step=_draw_length, update=_update_size_strictly, name="strict"
)


@order_claim(
    "self-adjusting-runtime",
    Order("log r", too_small="1"),
    source="Section 6, future work",
    expected="open",
)
def self_adjusting_runtime(effort: Effort, order: Order) -> Finding:
    """With self-adjusting step sizes, BINA without bias takes O(log r) on Quarter.

    The built-in rule counts a tie as a success. The evidence also shows the same rule with only
    strict improvements as successes, which plateaus mislead.
    """
    # `SIZES_WITHOUT_BIAS` is r = 2^8, 2^12, …, 2^60.
    simulation = effort.simulate(
        Setting(operator="self-adjusting"), SIZES_WITHOUT_BIAS, bound=order.bound
    )
    comparison = _tabulate_beside_harmonic(effort)
    sentence = (
        f"It takes {comparison[0]['ratio']:.2f} of the harmonic time at r = 2^8, "
        f"and {comparison[-1]['ratio']:.2f} at 2^60."
    )
    runs = effort.pick(quick=50, standard=300, deep=300)
    strict = effort.simulate(Setting(operator=STRICT_RULE), "2^20,2^60", runs=runs, cap=10**5)
    strict_table = [
        {"r": row.r, "runs": row.runs, "censored": row.censored, "median": row.median}
        for row in strict.rows
    ]
    return (
        effort.judge(simulation, control=order.too_small)
        .saying(sentence)
        .with_table("Beside the harmonic operator", comparison)
        .with_table(
            "If ties count as failures: runs that miss the target for 10^5 iterations", strict_table
        )
    )


def _tabulate_beside_harmonic(effort: Effort) -> list[TableRow]:
    """Return, by size, the mean times of self-adjusting and of harmonic steps, with their ratio."""
    operators = ["harmonic", "self-adjusting"]
    rows = effort.simulate(Setting(), SIZES_WITHOUT_BIAS, operator=operators).rows
    size_count = len(rows) // len(operators)  # all rows of the first operator come first
    return [
        {
            "r": adjusting.r,
            "mean": adjusting.mean,
            "harmonic": harmonic.mean,
            "ratio": adjusting.ratio,  # its mean over that of the first operator
            "ratio_ci": adjusting.ratio_ci,
        }
        for harmonic, adjusting in zip(rows[:size_count], rows[size_count:], strict=True)
    ]
