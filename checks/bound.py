"""Anyone's measured runtimes, held against a bound."""

from dataclasses import dataclass

from neurodrift.checks.data.experiments import Measurements
from neurodrift.checks.growth.question import Bounded, GrowthQuestion
from neurodrift.checks.stats.summary import Summary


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
    return BoundCheck(
        data=measured.label,
        rows=tuple(
            DataRow(**vars(row), operator=each.name)
            for each in measured.experiments
            for row in each.rows
        ),
        **question.answer(measured.experiments),
        notes=tuple(measured.notes),
    )
