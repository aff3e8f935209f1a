"""Anyone's measured runtimes, held against a bound."""

from dataclasses import dataclass, replace
from typing import Any

from neurodrift.checks.data.experiments import Experiment, Mean, Measurements
from neurodrift.checks.growth.bound import Growth
from neurodrift.checks.growth.fit import Fit
from neurodrift.checks.growth.question import Bounded, GrowthQuestion
from neurodrift.checks.stats.summary import Summary, few_runs_notes


@dataclass(frozen=True, kw_only=True)
class DataRow(Summary):
    operator: str | None  # the group, if the data name any
    seconds: None = None


@dataclass(frozen=True, kw_only=True)
class MeanRow(Mean):
    operator: str | None

    def to_dict(self) -> dict[str, Any]:
        """With the keys of a `DataRow`."""
        unknown = dict.fromkeys(["runs", "sd", "median", "quartiles", "ci", "seconds"])
        return super().to_dict() | {"censored": 0} | unknown


@dataclass(frozen=True, repr=False, kw_only=True)
class BoundCheck(Bounded):
    command = "bound"
    data: str
    rows: tuple[DataRow | MeanRow, ...]


def check(measured: Measurements, question: GrowthQuestion) -> BoundCheck:
    rows: list[DataRow | MeanRow] = []
    for experiment in measured.experiments:
        for row in experiment.rows:
            kind = MeanRow if isinstance(row, Mean) else DataRow
            rows.append(kind(**vars(row), operator=experiment.series.name))
    answer = question.answer([experiment.series for experiment in measured.experiments])
    growths = list(answer["growths"])
    fits = list(answer["fits"])
    notes = list(measured.notes)
    for place, experiment in enumerate(measured.experiments):
        for doubt, series, spares_contradictions in experiment.alternatives:
            other = question.answer([series])
            if growths and not (spares_contradictions and growths[place].verdict == "contradicted"):
                growths[place] = _safe_growth(growths[place], other["growths"][0], doubt)
            if other["fits"]:
                fits[place] = _safe_fit(fits[place], other["fits"][0], doubt)
            notes.append(_about(experiment, doubt) if len(measured.experiments) > 1 else doubt)
    answer["growths"] = tuple(growths)
    answer["fits"] = tuple(fits)
    notes += few_runs_notes([row for row in rows if isinstance(row, DataRow)])
    return BoundCheck(
        data=measured.label, rows=tuple(rows), **answer, notes=tuple(dict.fromkeys(notes))
    )


def _safe_growth(growth: Growth, other: Growth, doubt: str) -> Growth:
    """What holds both as the data are, and under the `other` reading."""
    if growth.verdict in (other.verdict, "inconclusive"):
        return replace(growth, loose=growth.loose and other.loose)
    return replace(
        growth,
        verdict="inconclusive",
        loose=False,
        reason=f"The verdict is withheld. {doubt}",
        slope=None,
        slope_ci=None,
        power=None,
    )


def _safe_fit(fit: Fit, other: Fit, doubt: str) -> Fit:
    """The fit, unless the `other` reading of the data leaves other orders open."""
    if other.orders and set(other.orders) <= set(fit.orders):
        return fit
    return Fit(quantile=fit.quantile, reason=f"The fit is withheld. {doubt}", operator=fit.operator)


def _about(experiment: Experiment, doubt: str) -> str:
    return f"For {experiment.series.name}: {doubt}"
