"""Whether measured means grow as an O(·) bound allows. docs/statistics.md explains the rule.

Everything is about the ratio mean / bound, as a function of L = ln r. A true bound lets it approach
a constant, often as slowly as a + b/L. A missing factor of log r makes it grow like L.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import z_score
from neurodrift.impl.arrays import Floats
from neurodrift.impl.errors import InputError
from neurodrift.model.text.expressions import Expression

CONTRADICTION_ERROR_RATE = 0.001
_SURELY, _LIKELY = z_score(CONTRADICTION_ERROR_RATE), z_score(0.01)
_FEWEST_SIZES, _FEWEST_RUNS, _LEAST_SPAN = 4, 10, 1.5
_ROUGHNESS = 0.005  # even exact means stray this far from a smooth curve, through the grid
_GRID_EFFECT = 0.2  # and between unlike grids, about this far


class Measured(Protocol):
    @property
    def r(self) -> int: ...
    @property
    def mean(self) -> float: ...
    @property
    def error(self) -> float: ...
    @property
    def runs(self) -> float: ...
    @property
    def censored(self) -> int: ...


class ExactMean:
    """Makes a row whose mean is exact `Measured`."""

    error, runs, censored = 0.0, math.inf, 0


def ratio_of(top: Measured, bottom: Measured) -> float | None:
    """Of the means. None if censoring hides one of them."""
    return top.mean / bottom.mean if bottom.mean and not (top.censored or bottom.censored) else None


@dataclass(frozen=True, kw_only=True)
class Growth(Record):
    verdict: str
    loose: bool = False
    bound: str
    reason: str
    slope: float | None = None  # mean / bound grows like (log r)^slope over the larger sizes
    slope_ci: tuple[float, float] | None = None
    error_rate: float = CONTRADICTION_ERROR_RATE
    values: tuple[float, ...]  # the bound at each size
    ratios: tuple[float, ...]  # mean / bound
    operator: str | None = None


class _Estimate(NamedTuple):
    value: float
    error: float
    influence: Floats  # how it changes with each size's mean

    def above(self, limit: float, z: float) -> bool:
        return self.value - z * self.error > limit

    def below(self, limit: float, z: float) -> bool:
        return self.value + z * self.error < limit


class _Fit(NamedTuple):
    slope: _Estimate  # of ln(ratio) in ln L, over the larger sizes
    rise: _Estimate  # the share of γL in ratio = a + b/L + γL, at the largest size
    surely: float  # the standard errors by which a contradiction must be clear
    is_one_jump: bool  # as between grids that do and do not hold the optimum


class Bound:
    def __init__(self, text: object, columns: Mapping[str, Mapping[int, Fraction]] = {}) -> None:
        """`columns` has the values of other variables, at each size."""
        self.expression = Expression(text, "The bound", dict.fromkeys(["r", "n", *columns]))
        self._values = columns

    @property
    def columns(self) -> list[str]:
        return [name for name in self.expression.variables if name in self._values]

    @property
    def text(self) -> str:
        """Without the O(·) that a user may have written around it."""
        text = re.sub(r"^O\s*(?=\()", "", self.expression.text)
        depths = list(accumulate((mark == "(") - (mark == ")") for mark in text))
        return text[1:-1].strip() if text[0] == "(" and all(depths[:-1]) else text

    def at(self, r: int) -> float:
        value = float(self.expression.value(r, {c: self._values[c][r] for c in self.columns}))
        if value <= 0:
            raise InputError(
                f"The bound {self.expression.text!r} is {value:.4g} at r = {r}. "
                "A bound must be positive: change it, or leave that size out."
            )
        return value

    def check(self, rows: Sequence[Measured], operator: str | None = None) -> Growth:
        """`rows` are in order of size."""
        values = tuple(self.at(row.r) for row in rows)
        usable = [(row, v) for row, v in zip(rows, values, strict=True) if _is_usable(row)]
        verdict, loose, reason, slope = _judge(usable, rows)
        return Growth(
            verdict=verdict,
            loose=loose,
            bound=self.text,
            reason=reason,
            slope=slope and slope.value,
            slope_ci=slope and (slope.value - 1.96 * slope.error, slope.value + 1.96 * slope.error),
            values=values,
            ratios=tuple(row.mean / value for row, value in zip(rows, values, strict=True)),
            operator=operator,
        )


_Sizes = Sequence[tuple[Measured, float]]


def _is_usable(row: Measured) -> bool:
    return row.r > 1 and 0 < row.mean < math.inf and row.runs >= _FEWEST_RUNS


def _judge(points: _Sizes, rows: Sequence[Measured]) -> tuple[str, bool, str, _Estimate | None]:
    if rows and math.isinf(rows[-1].mean):
        return "contradicted", False, f"The expected time is infinite at r = {rows[-1].r}.", None
    for part in _open_to_contradiction(points):
        slope, rise, surely, is_one_jump = _fit(part)
        censored = np.array([row.censored > 0 for row, _ in part])
        # A censored mean is too small. That may weaken a contradiction, but must not cause one.
        is_fair = all((estimate.influence[censored] >= 0).all() for estimate in (slope, rise))
        allowance = max(1 / 4, 4 / math.log(part[-1][0].r))
        is_rising = slope.above(allowance, surely) and rise.above(0, surely)
        if (is_rising and is_fair and not is_one_jump) or _runs_away(part):
            return "contradicted", False, f"{_trend(slope)}, and does not level off.", slope
    if censored_runs := sum(row.censored for row in rows):
        reason = f"{censored_runs} runs were censored, so means are lower bounds. Raise the cap."
        return "inconclusive", False, reason, None
    if not _is_enough(points) or any(math.isinf(row.mean) for row in rows):
        reason = (
            f"It takes {_FEWEST_SIZES} sizes or more, each with a finite mean from {_FEWEST_RUNS} "
            f"runs or more, over which log r grows by a factor of {_LEAST_SPAN} or more."
        )
        return "inconclusive", False, reason, None
    if not _is_usable(rows[-1]) and rows[-1].mean:
        return "inconclusive", False, f"The largest size needs {_FEWEST_RUNS} runs or more.", None
    slope, rise, *_ = _fit(points)
    is_speeding_up = slope.value > 0 and rise.above(1 / 4, _LIKELY)
    if slope.value < 0.3 and slope.below(1 / 2, _LIKELY) and not is_speeding_up:
        loose = slope.below(-1 / 2, _LIKELY)
        return "consistent", loose, f"{_trend(slope)}.", slope
    is_noisy = max(row.error / row.mean for row, _ in points) > 0.03 and slope.error > 0.1
    reason = (
        f"{_trend(slope)}, which lower-order terms or the grid could explain. "
        f"It takes {'more runs or ' * is_noisy}a wider range of like sizes to tell."
    )
    return "inconclusive", False, reason, slope


def _trend(slope: _Estimate) -> str:
    exponent = f"{slope.value:.2f} ± {1.96 * slope.error:.2f}"
    return f"Over the larger sizes, mean / bound goes like (log r)^({exponent})"


def _is_enough(points: _Sizes) -> bool:
    if len(points) < _FEWEST_SIZES:
        return False
    return math.log(points[-1][0].r) >= _LEAST_SPAN * math.log(points[0][0].r) - 1e-9


def _open_to_contradiction(points: _Sizes) -> list[_Sizes]:
    """All sizes; and if the cap flattens the largest ones, also the sizes up to there."""
    complete = sum(not row.censored for row, _ in points)
    ends = {len(points)}
    if all(row.censored for row, _ in points[complete:]):
        ends |= {complete, min(complete + 1, len(points))}
    return [points[:end] for end in sorted(ends, reverse=True) if _is_enough(points[:end])]


def _first_larger(points: _Sizes) -> int:
    """The larger sizes are those from √r_max on, and at least four."""
    smaller = sum(row.r**2 < points[-1][0].r for row, _ in points)
    return min(smaller, len(points) - _FEWEST_SIZES)


def _runs_away(points: _Sizes) -> bool:
    """Whether the ratio outgrows L² over both halves of the larger sizes, however rough it is.

    Such growth fits no gentle curve, and its misfit must not pass for noise.
    """
    first = _first_larger(points)
    marks = [points[first], points[(first + len(points)) // 2], points[-1]]
    for (low, low_bound), (high, high_bound) in pairwise(marks):
        gain = math.log(high.mean / high_bound) - math.log(low.mean / low_bound)
        error = math.hypot(low.error / low.mean, high.error / high.mean, _GRID_EFFECT)
        if low.censored or gain - _SURELY * error < 2 * math.log(math.log(high.r, low.r)):
            return False
    return True


def _fit(points: _Sizes) -> _Fit:
    logs = np.array([math.log(row.r) for row, _ in points])
    log_ratios = np.array([math.log(row.mean) - math.log(value) for row, value in points])
    log_ratios = np.clip(log_ratios - log_ratios[-1], -200, 200)
    errors = np.hypot([row.error / row.mean for row, _ in points], _ROUGHNESS)
    ones = np.ones(len(logs))
    smooth = np.column_stack([ones, np.log(logs), logs, 1 / logs])[:, : 3 + (len(logs) > 5)]
    larger = np.arange(len(logs)) >= _first_larger(points)
    line, top, top_errors = smooth[larger, :2], log_ratios[larger], errors[larger]
    jumps = (np.column_stack([ones, logs >= cut])[larger] for cut in logs[larger][1:])
    best_jump = min(_misfit(jump, top, top_errors) for jump in jumps)
    curve = smooth[larger, : 2 + (len(top) > _FEWEST_SIZES)]
    is_one_jump = best_jump + 4 < _misfit(curve, top, top_errors)

    misfit, freedom, surely = (
        _misfit(smooth, log_ratios, errors),
        len(logs) - smooth.shape[1],
        _SURELY,
    )
    if special.chdtrc(freedom, misfit) < 0.005:  # too rough for their errors: use their scatter
        errors = errors * math.sqrt(misfit / freedom)
        surely = -float(special.stdtrit(freedom, CONTRADICTION_ERROR_RATE))
    to_slope, ratios = np.zeros(len(logs)), np.exp(log_ratios)
    to_slope[larger] = _solver(line, top_errors)[1]
    to_rise = _solver(np.column_stack([logs / logs[-1], ones, 1 / logs]), ratios * errors)[0]
    slope = _estimate(to_slope, log_ratios, errors)
    return _Fit(slope, _estimate(to_rise, ratios, ratios * errors), surely, is_one_jump)


def _misfit(design: Floats, observed: Floats, errors: Floats) -> float:
    residuals = observed - design @ _solver(design, errors) @ observed
    return float(((residuals / errors) ** 2).sum())


def _solver(design: Floats, errors: Floats) -> Floats:
    """The matrix that takes observations to their weighted least-squares coefficients."""
    return np.asarray(np.linalg.pinv(design / errors[:, None]) / errors)


def _estimate(influence: Floats, observed: Floats, errors: Floats) -> _Estimate:
    error = float(np.linalg.norm(influence * errors))
    return _Estimate(float(influence @ observed), error, influence)


def worst(growths: Sequence[Growth]) -> Growth:
    order = ("contradicted", "inconclusive", "consistent")
    return min(growths, key=lambda growth: (order.index(growth.verdict), growth.loose))
