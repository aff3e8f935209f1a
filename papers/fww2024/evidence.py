"""Ways to weigh evidence that several sections share."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import isclose
from typing import Any

from scipy import stats

from neurodrift import Effort, Finding, Setting, exact, theory
from neurodrift.theory import Term


def share_interval(hits: int, count: int, error_rate: float = 0.05) -> tuple[float, float]:
    """Clopper and Pearson's interval, which never covers less than it says."""
    low, high = stats.binomtest(hits, count).proportion_ci(1 - error_rate)
    return float(low), float(high)


def within_bounds(rows: list[dict[str, Any]], is_lower: bool = False) -> Finding:
    """Whether each row's `exact_time` respects its `bound`."""
    sign, kind = (-1, "from a uniform start") if is_lower else (1, "from the worst state")
    failing = [row for row in rows if not sign * row["exact_time"] <= sign * row["bound"]]
    broken = [row for row in failing if not isclose(row["exact_time"], row["bound"], rel_tol=1e-6)]
    if broken:
        r, time, bound = (broken[0][key] for key in ("r", "exact_time", "bound"))
        summary = f"At r = {r} the exact time {kind} is {time:.6g}, and the bound {bound:.6g}."
        finding = Finding("refuted", summary, witness=broken[0])
    elif failing:
        summary = f"At r = {failing[0]['r']} the bound fails by no more than rounding could."
        finding = Finding("inconclusive", summary)
    else:
        summary = f"{_margin(rows, 'exact_time')} times the exact time {kind}."
        finding = Finding("verified", summary, {"cases": len(rows), "arithmetic": "floating point"})
    return finding.with_table(f"The explicit bound beside the exact time {kind}", rows)


def against_exact_times(
    inequality: Term, values: Mapping[Term, Any], time: Callable[[int], float], sizes: Sequence[int]
) -> Finding:
    """Hold the right side of a proved inequality against the times that the chain solver finds."""
    rows = [
        {**_named(values), "r": r, "exact_time": time(r), "bound": _side(inequality, values, r)}
        for r in sizes
    ]
    return within_bounds(rows, is_lower=">" in inequality.op)


def against_runs(
    effort: Effort, inequality: Term, values: Mapping[Term, Any], simulation: Any
) -> Finding:
    """Hold the right side of a proved inequality against simulated means."""
    sign = -1 if ">" in inequality.op else 1
    z = stats.norm.isf(effort.error_rate / len(simulation.rows))
    rows, broken = [], []
    for row in simulation.rows:
        bound = _side(inequality, values, row.r)
        measured = {"r": row.r, "runs": row.runs, "mean": row.mean, "ci": row.ci}
        rows.append({**_named(values), **measured, "bound": bound})
        if sign * (row.mean - bound) > z * row.error:
            broken.append(f"At r = {row.r} the mean is {row.mean:.6g}, and the bound {bound:.6g}.")
    if broken:
        finding = Finding("contradicted", broken[0], {"error_rate": effort.error_rate})
    elif any(row.censored for row in simulation.rows):
        finding = Finding("inconclusive", "Some runs were censored, so their means are too small.")
    else:
        finding = Finding("consistent", f"{_margin(rows, 'mean')} times the simulated mean.")
    return finding.with_table("The explicit bound beside the simulated means", rows)


@cache
def worst_time(setting: Setting, r: int) -> float:
    return float(exact(setting, r).rows[0].times.max())


def entry_time(c: Fraction, r: int) -> float:
    """From the worst state. On these grids losses are multiples of 1/r, and one of them is c."""
    return worst_time(Setting(problem=theory.problem_name(c), tolerance=f"{c} - 1/(2r)"), r)


def _named(values: Mapping[Term, Any]) -> dict[str, str]:
    return {repr(variable): str(value) for variable, value in values.items()}


def _side(inequality: Term, values: Mapping[Term, Any], r: int) -> float:
    return float(theory.value(inequality.args[1].at(values), {theory.r: r}))


def _margin(rows: list[dict[str, Any]], key: str) -> str:
    ratios, largest = [row["bound"] / row[key] for row in rows], max(row["r"] for row in rows)
    size = (
        f"2^{largest.bit_length() - 1}" if largest > 4096 and largest.bit_count() == 1 else largest
    )
    low, high = (f"{float(f'{ratio:.3g}'):g}" for ratio in (min(ratios), max(ratios)))
    return f"At {len(rows)} sizes up to r = {size}, the bound is {low} to {high}"
