"""Anyone's measured runtimes, held against a bound."""

from dataclasses import dataclass

from neurodrift.checks.data.experiments import Measurements
from neurodrift.checks.growth.question import Bounded, GrowthQuestion
from neurodrift.checks.stats.summary import Summary, few_runs_notes


@dataclass(frozen=True, kw_only=True)
class DataRow(Summary):
    operator: str | None  # the group, if the data name any
    seconds: None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class BoundCheck(Bounded):
    command = "bound"
    data: str
    rows: tuple[DataRow, ...]


def check(measured: Measurements, question: GrowthQuestion) -> BoundCheck:
    rows = tuple(
        DataRow(**vars(row), operator=each.name)
        for each in measured.experiments
        for row in each.rows
    )
    return BoundCheck(
        data=measured.label,
        rows=rows,
        **question.answer(measured.experiments),
        notes=(*measured.notes, *few_runs_notes(rows)),
    )
