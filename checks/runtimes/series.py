"""What `simulate` and `exact` share: their rows are compared, and held against a bound.

A row has the runtime of one algorithm at one size. A sweep varies one or two parameters, and a
point gives each a value. A series is the rows of one algorithm, at one point, in the order of their
sizes, and a group is its part of the request.

The question on growth asks whether a series keeps to an asymptotic bound, or which order fits it. A
refusal is an `InputError`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from neurodrift.checks.growth.points import ratio_of_means
from neurodrift.checks.growth.question import GrowthAnswer, GrowthResult, Series
from neurodrift.checks.results import to_json_data
from neurodrift.checks.runtimes import best
from neurodrift.checks.runtimes.request import RuntimesRequest
from neurodrift.checks.runtimes.rows import Row, SimulationRow
from neurodrift.checks.stats.summary import ratio_interval
from neurodrift.checks.unfinished import collect_until_refused
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Algorithm
from neurodrift.model.text import values
from neurodrift.model.text.names import NO_USER_NAMES


@dataclass(frozen=True, repr=False, kw_only=True)
class Runtimes(GrowthResult, Generic[Row]):
    """What the results of `simulate` and `exact` both have."""

    setting: Algorithm  # of the first row
    rows: tuple[Row, ...]

    @property
    def best(self) -> tuple[Row, ...]:
        """In a sweep, the row with the least mean, for each operator and size."""
        operators = list(dict.fromkeys(row.operator for row in self.rows))
        best_rows = [row for row in self.rows if row.rivals is not None]  # only they have rivals
        best_rows.sort(key=lambda row: (operators.index(row.operator), row.r))
        return tuple(best_rows)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | {"best": to_json_data(self.best)}


@dataclass(frozen=True)
class Table(Generic[Row]):
    """The rows of a request, and what they say about growth."""

    rows: tuple[Row, ...]
    growth: GrowthAnswer
    refusal: InputError | None = None  # what ended the work early


def tabulate(request: RuntimesRequest, bare_rows: Iterable[Row]) -> Table[Row]:
    """Return the rows with their labels and ratios, and the answer to the question on growth.

    `bare_rows` computes one row for each of the request's, as it is iterated. If that is refused
    after some rows, or the question on growth is, the table has the rows so far and the refusal,
    and neither a best row nor an answer.
    """
    rows, refusal = collect_until_refused(_label_and_compare(request, bare_rows))
    if refusal:
        return Table(rows, GrowthAnswer(), refusal)
    size_count = len(request.groups[0][0].instances)
    all_series = [
        as_series(rows[first : first + size_count]) for first in range(0, len(rows), size_count)
    ]
    try:
        growth = request.growth.answer(all_series)
    except InputError as error:  # such as a quantile that is too far out
        return Table(rows, GrowthAnswer(), error)
    return Table(best.mark_best_rows(rows), growth)


def as_series(rows: Sequence[Any]) -> Series:
    """Return one algorithm's rows as the growth check takes them.

    The rows may also come from a user's table of runtimes. Such rows have neither `series` nor
    `names`, the parameters that a bound may use.
    """
    name = getattr(rows[0], "series", rows[0].operator)
    return Series(name, rows, names=getattr(rows[0], "names", NO_USER_NAMES))


def moving_target_notes(request: RuntimesRequest) -> list[str]:
    """Return a note if the loss at which runs end differs between the points of a sweep.

    Their times are then those of different tasks.
    """
    largest_instances = [groups_at_point[0].instances[-1] for groups_at_point in request.groups]
    targets = [instance.target_loss for instance in largest_instances]
    losses = {round(target, 12) for target in targets if target is not None}
    if len(losses) < 2:
        return []
    size = values.format_integer(largest_instances[0].r)
    return [
        "The swept values do not share a target, so a shorter time may only mean an easier task. "
        f"At r = {size}, runs end at losses from {min(losses):.4g} to {max(losses):.4g}."
    ]


def _label_and_compare(request: RuntimesRequest, bare_rows: Iterable[Row]) -> Iterator[Row]:
    """Yield each row with its group's names, and its mean's ratio to the first algorithm's."""
    earlier_rows: list[Row] = []
    for row_request, bare_row in zip(request.rows, bare_rows, strict=True):
        group = row_request.group
        row = replace(
            bare_row,
            operator=group.name,
            sweep=group.point,
            label=group.label,
            names=group.user_names,
        )
        if row_request.compared_with is not None:
            row = _add_ratio(row, earlier_rows[row_request.compared_with])
        earlier_rows.append(row)
        yield row


def _add_ratio(row: Row, baseline: Row) -> Row:
    """Return the row with the ratio of its mean to the baseline's, and an interval if sampled."""
    row = replace(row, ratio=ratio_of_means(row, baseline))
    if isinstance(row, SimulationRow):
        return replace(row, ratio_ci=ratio_interval(row, baseline))
    return row
