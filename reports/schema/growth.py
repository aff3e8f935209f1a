"""What `--bound`, `--fit` and `--quantile` add to a result: how the time grows with the size r.

A *series* is the rows of one algorithm at all sizes. It is named by the rows' `label` in a sweep,
and otherwise by their `operator`. The name is null for data that do not name their algorithm.
"""

from typing import Literal, NotRequired, TypedDict

from neurodrift.reports.schema.common import Interval, Size
from neurodrift.reports.schema.verdict import Verdict


class GrowthJson(TypedDict):
    """The verdict on an asymptotic bound, for one series."""

    verdict: Verdict
    loose: bool  # whether the data speak against the opposite bound
    relation: Literal["O", "Ω", "Θ"]
    bound: str  # a formula in r
    quantile: float | None  # the share of the quantile that is bounded, or null for the mean
    reason: str  # the grounds for the verdict, in words
    slope: float | None  # over the larger sizes, time / bound grows like (log r)^slope
    slope_ci: Interval | None
    power: float | None  # over the same sizes, the time itself grows like r^power
    error_rate: float  # the chance of a wrong verdict that the test allows itself
    values: list[float | None]  # the bound at the size of each row of the series
    ratios: list[float | None]  # time / bound in each row of the series
    operator: str | None  # the name of the series


class OrderJson(TypedDict):
    """The order of growth r^power · (log r)^logs."""

    power: float
    logs: int


class BestOrderJson(OrderJson):
    """The order that fits a series best, with its leading constant."""

    constant: float  # with natural logarithms
    ci: Interval  # of the constant
    text: str  # the order as a formula, such as "r log r"


class FitJson(TypedDict):
    """The orders of growth that fit one series."""

    best: BestOrderJson | None  # null if the data single out no order
    orders: list[OrderJson]  # all that the data cannot rule out, the likeliest first
    quantile: float | None  # the share of the quantile that is fitted, or null for the mean
    exponent: float | None  # of the plain power r^exponent that fits best
    exponent_ci: Interval | None
    reason: str  # the answer in words
    operator: str | None  # the name of the series


class QuantileRowJson(TypedDict):
    """A quantile of the runtime of one series at one size."""

    operator: str | None  # the name of the series
    r: Size
    runs: int | None  # null if the quantile is exact
    censored: int  # how many runs were cut off so early that the quantile is a mere lower bound
    quantile: float | None  # the time, or null if it is infinite
    ci: Interval | None  # a 95% interval, unless the quantile is exact


class GrowthAnswerJson(TypedDict):
    """The keys on growth that every result with rows of runtimes has."""

    growths: list[GrowthJson]  # one for each series, with `--bound`
    growth: NotRequired[GrowthJson]  # the least favourable of `growths`, if there are any
    fits: list[FitJson]  # one for each series, with `--fit`
    fit: NotRequired[FitJson]  # the first of `fits`, if there are any
    quantile: float | None  # the share that `--quantile` gave, such as 0.5 for the median
    quantiles: list[QuantileRowJson]  # one for each row, with `--quantile`
