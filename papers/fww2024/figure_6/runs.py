"""The five algorithms of Figure 6, our runs of them, and their medians.

Two (1+1) EAs train a neuron whose genes have the values 0..r, for a *size* r. The NA evolves its
angle, and BINA its bend too. A *variant* is one of them with no bias, a fixed one, or a *free* one
that evolves. The problems Half and Quarter label that share of the circle positive. The paper does
not state its stopping rule, and ours is a loss of at most 2/r, the *tolerance*. A `Row` sums up the
runs of one variant at one size.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from neurodrift import Effort, Setting

from ..shared.ratios import RowPair, pair_rows
from ..shared.type_names import Row, TableRow

SIZES = (120, 360, 1200, 3600, 12_000)
PROBLEMS = ("half", "quarter")

UNBIASED_NA = "NA, no bias"
FREE_NA = "NA, free bias"
FREE_BINA = "BINA, free bias"
# By default, a `Setting` is BINA with the bias 0 on Quarter.
VARIANTS = {
    UNBIASED_NA: Setting(algorithm="na", tolerance="2/r"),
    FREE_NA: Setting(algorithm="na", bias="free", tolerance="2/r"),
    "BINA, no bias": Setting(tolerance="2/r"),
    "BINA, bias 1/2": Setting(bias="1/2", tolerance="2/r"),
    FREE_BINA: Setting(bias="free", tolerance="2/r"),
}
FIXED_BINAS = ["BINA, no bias", "BINA, bias 1/2"]
ALL_BINAS = [*FIXED_BINAS, FREE_BINA]


@cache
def _simulate(effort: Effort, setting: Setting) -> tuple[Row, ...]:
    """Return our runs at each size of the figure. Several claims share them."""
    return effort.simulate(setting, SIZES, runs=max(effort.runs, 1000)).rows


def with_median_as_mean(row: Row) -> Row:
    """Return the row with its median in the mean's place, so that a test of means compares medians.

    `sd` is set so that sd/√runs is the median's standard error. The median's level 1/2 has the
    standard error 1/(2√runs), so the quantiles at 1/2 ± 1/√runs are four standard errors apart. The
    times are dropped, since their tail has no bearing on the median.
    """
    low, high = np.quantile(row.times, 0.5 + np.array([-1, 1]) / math.sqrt(row.runs))
    four_errors = high - low + 1  # times are whole and can tie, so the 1 keeps this above 0
    sd = four_errors / 4 * math.sqrt(row.runs)
    return replace(row, mean=row.median, sd=sd, times=None)


def pair_medians(
    effort: Effort,
    problems: Sequence[str],
    numerators: Sequence[str],
    denominators: Sequence[str],
    **changes: Any,
) -> list[RowPair]:
    """Pair each variant of `numerators` with each of `denominators`, on each problem and size.

    The rows have their medians as means. `changes` replace fields of the variants' settings, such
    as the tolerance.
    """

    def medians(variant: str, problem: str) -> list[Row]:
        setting = replace(VARIANTS[variant], problem=problem, **changes)
        return [with_median_as_mean(row) for row in _simulate(effort, setting)]

    pairs = []
    for problem, numerator, denominator in product(problems, numerators, denominators):
        label = f"({numerator}) / ({denominator}) on {problem}"
        pairs += pair_rows(label, medians(numerator, problem), medians(denominator, problem))
    return pairs


def tabulate_panel(effort: Effort, problem: str) -> list[TableRow]:
    """Return the figure's panel for one problem, with a row for each variant and size.

    On Quarter, the NA without bias is left out.
    """
    table = []
    for variant, setting in VARIANTS.items():
        if variant == UNBIASED_NA and problem == "quarter":
            continue  # its arc is always a half circle, so it cannot reach the target there
        for row in _simulate(effort, replace(setting, problem=problem)):
            table.append(
                {
                    "variant": variant,
                    "r": row.r,
                    "runs": row.runs,
                    "median": row.median,
                    "quartiles": row.quartiles,
                    "mean": row.mean,
                }
            )
    return table
