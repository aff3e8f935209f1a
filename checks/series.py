"""What `simulate` and `exact` share: a row for each instance, compared and held against a bound."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from neurodrift.checks import best
from neurodrift.checks.growth.points import ratio_of
from neurodrift.checks.growth.question import Bounded, GrowthQuestion, Series
from neurodrift.checks.moments import Moment
from neurodrift.checks.results import Record, plain
from neurodrift.checks.stats.summary import Summary, ratio_interval
from neurodrift.model.instance import Algorithm, Instance
from neurodrift.model.sweeps import Group, Point
from neurodrift.reports.parts import series_name

_Plan = TypeVar("_Plan")


@dataclass(frozen=True, kw_only=True)
class RuntimeRow(Record):
    operator: str
    ratio: float | None = None  # to the first operator's mean
    sweep: Point | None = None
    # In a sweep's best rows: the points that may be as good, and the names at an end of their range
    rivals: tuple[Point, ...] | None = None
    at_edge: tuple[str, ...] | None = None
    at: tuple[Moment, ...] = ()
    curves: dict[str, Any] | None = field(default=None, repr=False)  # `at` more times, for figures

    @property
    def series(self) -> str:
        return str(series_name(vars(self)))


@dataclass(frozen=True, repr=False, kw_only=True)
class Runtimes(Bounded):
    setting: Algorithm  # of the first row
    rows: tuple[Any, ...]

    @property
    def best(self) -> tuple[Any, ...]:
        """Of a sweep: the row with the least mean, for each operator and size."""
        found = (row for row in self.rows if row.rivals is not None)
        operators = list(dict.fromkeys(row.operator for row in self.rows))
        return tuple(sorted(found, key=lambda row: (operators.index(row.operator), row.r)))

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {"best": plain(self.best)}


def instances(groups: Iterable[Iterable[Group]]) -> list[Instance]:
    return [each for at_point in groups for group in at_point for each in group.instances]


def measured(
    groups: Sequence[Sequence[Group]],
    question: GrowthQuestion,
    plan: Callable[[Instance], _Plan],
    measure: Callable[[Instance, _Plan], Any],
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """All rows, and the answer on growth. Every plan is made first, so bad input costs no wait."""
    question.require_defined([instance.r for instance in groups[0][0].instances])
    plans = iter([plan(instance) for instance in instances(groups)])

    def rows_of(group: Group) -> list[Any]:
        rows = (measure(instance, next(plans)) for instance in group.instances)
        return [replace(row, operator=group.name, sweep=group.point) for row in rows]

    tables = []
    for at_point in groups:
        first, *others = map(rows_of, at_point)
        tables += [first, *(list(map(_compared, rows, first)) for rows in others)]
    answer = question.answer([Series(rows[0].series, rows) for rows in tables])
    return best.marked([row for rows in tables for row in rows]), answer


def _compared(row: Any, first: Any) -> Any:
    interval = {"ratio_ci": ratio_interval(row, first)} if isinstance(row, Summary) else {}
    return replace(row, ratio=ratio_of(row, first), **interval)
