"""What `simulate` and `exact` share: a row for each instance, compared and held against a bound."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from neurodrift.checks.growth.points import ratio_of
from neurodrift.checks.growth.question import GrowthQuestion, Series
from neurodrift.checks.stats.summary import Summary, ratio_interval
from neurodrift.model.instance import Instance

_Plan = TypeVar("_Plan")


def sweep(
    groups: Sequence[Sequence[Instance]],
    question: GrowthQuestion,
    plan: Callable[[Instance], _Plan],
    measure: Callable[[Instance, _Plan], Any],
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """All rows, and the answer on growth. Every plan is made first, so bad input costs no wait."""
    question.require_defined([instance.r for instance in groups[0]])
    plans = [[(instance, plan(instance)) for instance in group] for group in groups]
    first, *others = ([measure(*planned) for planned in group] for group in plans)
    tables = [first, *(list(map(_compared, rows, first)) for rows in others)]
    answer = question.answer([Series(rows[0].operator, rows) for rows in tables])
    return tuple(row for rows in tables for row in rows), answer


def _compared(row: Any, first: Any) -> Any:
    interval = {"ratio_ci": ratio_interval(row, first)} if isinstance(row, Summary) else {}
    return dataclasses.replace(row, ratio=ratio_of(row, first), **interval)
