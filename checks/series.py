"""What `simulate` and `exact` share: a row for each instance, compared and held against a bound."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from neurodrift.checks import best
from neurodrift.checks.growth.points import ratio_of
from neurodrift.checks.growth.question import Bounded, GrowthQuestion, Series
from neurodrift.checks.moments import Moment
from neurodrift.checks.results import HIDDEN, Record, plain
from neurodrift.checks.stats.summary import Summary, ratio_interval
from neurodrift.checks.unfinished import until_refused
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Algorithm, Instance
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.sweeps import Group, Point
from neurodrift.model.text import values
from neurodrift.model.text.names import NO_USER_NAMES, UserNames

_Plan = TypeVar("_Plan")


@dataclass(frozen=True, kw_only=True)
class RuntimeRow(Record):
    operator: str
    ratio: float | None = None  # to the first operator's mean
    sweep: Point | None = None
    label: str | None = None  # the operator with its swept values
    # In a sweep's best rows: the points that may be as good, and the names at an end of their range
    rivals: tuple[Point, ...] | None = None
    at_edge: tuple[str, ...] | None = None
    at: tuple[Moment, ...] = ()
    curves: dict[str, Any] | None = field(default=None, repr=False)  # `at` more times, for figures
    names: UserNames = field(default=NO_USER_NAMES, metadata=HIDDEN, repr=False, compare=False)

    @property
    def series(self) -> str:
        return self.label or self.operator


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


class Measurement(NamedTuple):
    rows: tuple[Any, ...]
    growth: dict[str, Any]  # the answer, as the fields of a `Bounded`
    refusal: InputError | None = None  # what ended the work early


def measured(
    groups: Sequence[Sequence[Group]],
    question: GrowthQuestion,
    plan: Callable[[Instance], _Plan],
    measure: Callable[[Instance, _Plan], Any],
) -> Measurement:
    """All rows, and the answer on growth. Every plan is made first, so bad input costs no wait.

    If a refusal comes after some rows, it returns those, with no best row and no answer.
    """
    sizes = [instance.r for instance in groups[0][0].instances]
    for at_point in groups:
        for group in at_point:
            question.require_defined(sizes, group.names)
    plans = iter([plan(instance) for instance in instances(groups)])

    def measured_row(group: Group, instance: Instance) -> Any:
        row = measure(instance, next(plans))
        row = replace(row, names=group.names)
        return replace(row, operator=group.name, sweep=group.point, label=group.label)

    def all_rows() -> Iterator[Any]:
        for first, *others in groups:
            first_rows = []
            for instance in first.instances:
                first_rows.append(measured_row(first, instance))
                yield first_rows[-1]
            for group in others:
                for instance, first_row in zip(group.instances, first_rows, strict=True):
                    yield _compared(measured_row(group, instance), first_row)

    rows, refusal = until_refused(all_rows())
    if refusal:
        return Measurement(rows, {}, refusal)
    tables = [rows[start : start + len(sizes)] for start in range(0, len(rows), len(sizes))]
    try:
        answer = question.answer([series_of(table) for table in tables])
    except InputError as error:  # such as a quantile that is too far out
        return Measurement(rows, {}, error)
    return Measurement(best.marked(rows), answer)


def series_of(rows: Sequence[Any]) -> Series:
    """One algorithm's rows. A bound may name its parameters, and what is swept."""
    name = getattr(rows[0], "series", rows[0].operator)
    return Series(name, rows, names=getattr(rows[0], "names", NO_USER_NAMES))


def target_notes(groups: Sequence[Sequence[Group]]) -> list[str]:
    """A sweep may move the target, and then its times are those of different tasks."""
    largest = [at_point[0].instances[-1] for at_point in groups]
    losses = {
        round(float(each.space.to_loss(*each.landscape.target)), 12)
        for each in largest
        if isinstance(each, SettingInstance) and not each.evaluation.rounds
    }
    if len(losses) < 2:
        return []
    return [
        "The swept values do not share a target, so a shorter time may only mean an easier task. "
        f"At r = {values.power_of_two(largest[0].r)}, runs end at losses from {min(losses):.4g} to "
        f"{max(losses):.4g}."
    ]


def _compared(row: Any, first: Any) -> Any:
    interval = {"ratio_ci": ratio_interval(row, first)} if isinstance(row, Summary) else {}
    return replace(row, ratio=ratio_of(row, first), **interval)
