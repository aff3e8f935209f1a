"""Findings made from the results of commands, and from comparisons of measured means."""

import math
from collections.abc import Sequence
from typing import Any

from neurodrift.checks import replay
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.drift.rows import Drift, DriftRow
from neurodrift.checks.growth.bound import Growth
from neurodrift.checks.growth.question import Bounded, GrowthAnswer, GrowthQuestion
from neurodrift.checks.runtimes.series import as_series
from neurodrift.checks.stats.summary import Summary, ratio_interval
from neurodrift.model.process import Process
from neurodrift.model.text.values import power_of_two
from neurodrift.reports.parts import series_name, statistic

ERROR_RATE = 0.001  # of one claim's being contradicted by chance


def as_finding(result: Any) -> Finding:
    if isinstance(result, Finding):
        return result
    if isinstance(result, Bounded) and result.growth:
        return of_growth(result)
    if isinstance(result, Drift) and result.at_least:
        return of_drift(result)
    raise TypeError(
        f"the claim returned {type(result).__name__}. Return a Finding, or give simulate or exact "
        "a `bound`, or drift an `at_least`"
    )


def findings(results: Sequence[Any], controls: Sequence[str]) -> list[Finding]:
    if not controls:
        return [as_finding(result) for result in results]
    if not any(isinstance(result, Bounded) for result in results):
        raise TypeError("`control` is a bound on runtimes. For any other, use `controlled_by`")
    return [as_finding(each).controlled_by(_false_bounds(each, controls)) for each in results]


def _false_bounds(result: Any, controls: Sequence[str]) -> dict[str, Growth]:
    """What the growth check says of these bounds, for each operator of a result."""
    checked = {}
    for control in controls if isinstance(result, Bounded) else ():
        growths = _asked_again(result, bound=control)["growths"]
        for growth in growths:
            kind = {"O": "smaller", "Ω": "larger"}.get(growth.relation, "other")
            among = f" with {growth.operator}" * (len(growths) > 1)
            checked[f"the {kind} bound {growth.statement} for {_subject(result)}{among}"] = growth
    return checked


def _asked_again(result: Any, **question: Any) -> GrowthAnswer:
    again = GrowthQuestion(quantile=result.quantile, **question)
    named = [(series_name(vars(row)), row) for row in result.rows]
    tables = [[row for name, row in named if name == each.operator] for each in result.growths]
    return again.answer([as_series(rows) for rows in tables])


def of_growth(result: Bounded) -> Finding:
    assert result.growth
    data, growth = result.to_dict(), result.growth
    rows: Any = data["rows"]
    span = f"r = {power_of_two(rows[0]['r'])} to {power_of_two(rows[-1]['r'])}"
    count = len(result.growths)
    among = f" with {growth.operator}, the worst of {count}," if count > 1 else ""
    what = statistic(result.quantile)
    title = f"{_subject(result)}: {what} time against {growth.bound}"
    picture = {"kind": "growth", "title": title, "rows": rows}
    picture |= {key: data[key] for key in ("growths", "quantile", "quantiles")}
    evidence = {"growth": data["growth"], "pictures": [picture]}
    summary = f"{_subject(result)}{among} against {growth.statement}, {span}. {growth.reason}"
    if growth.loose:
        fit = _asked_again(result, fit=True)["fits"][result.growths.index(growth)]
        evidence["fit"] = fit.to_dict()
        summary += f" The bound is loose. {fit.reason}"
    return Finding(growth.verdict, summary, evidence)


def of_drift(result: Drift) -> Finding:
    rows, subject = result.rows, _subject(result)
    if result.potential is None:
        return Finding("inconclusive", f"No combination of {', '.join(result.terms)} was found.")
    sizes = ", ".join(power_of_two(row.r) for row in rows)
    scope = f"{sum(row.states for row in rows)} states of {subject} at r = {sizes}"
    broken = next((row for row in rows if row.holds is False), None)
    statement = f"The drift of {result.potential} is at least {result.at_least}"
    if broken and broken.violation:
        at = broken.violation
        genes = tuple(gene for neuron in at.get("genes", ()) for gene in neuron.values())
        place = f"genes {genes}" if genes else f"the state {at['state']}"
        finding = Finding(
            "contradicted" if result.samples else "refuted",
            f"For {subject} at r = {broken.r} and {place}, the drift of {result.potential} is "
            f"{at['drift']:.6f}, which is less than {result.at_least} = {at['at_least']:.6f}. "
            f"It falls short in {broken.violations} of {broken.states} states.",
            witness=at,
        )
    elif result.samples and any(row.states for row in rows):
        states, unsure = sum(row.states for row in rows), sum(row.undecided for row in rows)
        rest = f" The other {unsure} would take more samples." if unsure else ""
        finding = Finding(
            "consistent" if unsure < states / 2 else "inconclusive",
            f"{result.samples} samples agree with a drift of {result.potential} of at least "
            f"{result.at_least} in {states - unsure} of {scope}.{rest}",
        )
    elif all(row.holds for row in rows):
        arithmetic = "floats with error bounds, and rationals or intervals where those leave doubt"
        finding = Finding("verified", f"{statement} in all {scope}.", {"arithmetic": arithmetic})
        if result.proof and result.proof.verdict == "proved":
            hypotheses = "; ".join(result.proof.hypotheses)
            finding = finding.saying(f"The kernel derives it for every r, given that {hypotheses}.")
    else:
        finding = Finding("inconclusive", " ".join(result.notes))
    if not result.samples:
        return finding.with_table(
            f"Exact drift of {result.potential} on {subject}", map(_exact, rows)
        )
    for row in rows:
        title = f"Sampled drift of {result.potential} on {subject} at r = {power_of_two(row.r)}"
        title += f", after {row.points} points" if row.points else ""
        finding = finding.with_table(title, (estimate.to_dict() for estimate in row.estimates))
    return finding


def ratios_within(
    pairs: Sequence[tuple[str, Summary, Summary]],
    low: float,
    high: float = math.inf,
    of: str = "mean",
) -> Finding:
    """Whether every pair's ratio of means lies between `low` and `high`."""
    rows, outside, unsure = [], [], []
    for label, top, bottom in pairs:
        least, most = ratio_interval(top, bottom, ERROR_RATE / len(pairs))
        ratio = top.mean / bottom.mean
        rows.append(
            {"comparison": label, "r": top.r, "ratio": ratio, "ci": ratio_interval(top, bottom)}
        )
        if most < low or least > high:
            outside.append(f"At r = {power_of_two(top.r)}, {label} is {ratio:.2f}.")
        elif least < low or most > high:
            unsure.append(label)
    wanted = f"between {low:.3g} and {high:.3g}" if low else f"at most {high:.3g}"
    wanted = f"at least {low:.3g}" if math.isinf(high) else wanted
    if outside:
        verdict = "contradicted"
        side = f"outside {low:.3g} to {high:.3g}" if low else f"above {high:.3g}"
        side = f"below {low:.3g}" if math.isinf(high) else side
        summary = f"{len(outside)} of {len(pairs)} ratios of {of} times are {side}. {outside[0]}"
    elif unsure:
        verdict = "inconclusive"
        summary = (
            f"{len(unsure)} of {len(pairs)} ratios may or may not be {wanted}. It takes more runs."
        )
    else:
        verdict, summary = "consistent", f"All {len(pairs)} ratios of {of} times are {wanted}."
    return Finding(verdict, summary, {"error_rate": ERROR_RATE}).with_table(
        f"Ratios of {of} times", rows
    )


def _exact(row: DriftRow) -> dict[str, Any]:
    keys = ("r", "states", "negative", "min_drift", "delta", "violations", "delta_H")
    return {key: getattr(row, key) for key in keys}


def _subject(result: Any) -> str:
    setting = getattr(result, "setting", None)
    if setting is None:
        return str(result.data)
    if isinstance(setting, Process):
        return setting.name
    changed = replay.changed_options(setting).items()
    others = [f"{name} {value}" for name, value in changed if name not in ("algorithm", "problem")]
    options = f" ({', '.join(others)})" if others else ""
    return f"{setting.algorithm.upper()} on {setting.problem}{options}"
