"""Bound beside measurement: a theorem's proved bounds on an expected time, beside that time.

A *contribution* is what one claim says of one theorem, in one setting and at one size r: the time
from the uniform start, and a lower or an upper bound. A claim contributes to its own theorem, or on
behalf of another claim. A time is exact, or else a simulated mean with its 95% interval `ci`.

`verify` merges the contributions into one `BoundsRow` for each theorem, setting and size. A bound
counts only if the claim that contributes it is "proved" in the end, with all that it uses.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from neurodrift.checks.results import Record
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.reports.schema.verdict import Verdict


class Contribution(TypedDict):
    """One claim's numbers at one size. They are plain data, so a worker process can send them."""

    theorem: str | None  # the id of the claim that it is about, or None for the contributing claim
    setting: str  # in words
    r: int
    lower: float | None  # positive
    time: float
    ci: Sequence[float] | None  # None if the time is exact
    upper: float | None


class Contributor(NamedTuple):
    """A checked claim, with its final verdict and its contributions."""

    id: str
    verdict: Verdict
    contributions: Sequence[Contribution]


@dataclass(frozen=True, kw_only=True)
class BoundsRow(Record):
    """A theorem's proved bounds at one size, beside the expected time from the uniform start."""

    claim: str  # the theorem's id
    setting: str  # in words
    r: int
    lower: float | None  # None if this run proved no positive one
    time: float
    ci: Sequence[float] | None  # None if the time is exact
    upper: float | None  # None if this run proved none
    lower_by: str | None  # the id of the claim that proves the lower bound
    upper_by: str | None


class Measurement(NamedTuple):
    """An expected time from the uniform start, at one size."""

    r: int
    time: float
    ci: list[float] | None  # None if the time is exact


def parse_measurement(row: Mapping[str, Any]) -> Measurement:
    """Return a time that a claim gave as a dictionary, or raise `InputError` if it is faulty."""
    for key in row:
        if key not in Measurement._fields:
            raise values.unknown_name_error(
                key, "key of a time beside a bound", Measurement._fields
            )
    if row.get("r") is None or row.get("time") is None:
        raise InputError("Each row of bounds needs its size r and its time.")
    time = _parse_float(row["time"], "time")
    if not 0 <= time < math.inf:
        raise InputError(f"The time beside a bound must be finite and at least 0, and is {time}.")
    return Measurement(values.parse_size(row["r"]), time, _parse_interval(row.get("ci")))


def merge_contributions(contributors: Sequence[Contributor]) -> tuple[BoundsRow, ...]:
    """Return a row for each theorem, setting and size, with the tightest bounds that are proved.

    Theorems come in the order in which they are first spoken of, and sizes in ascending order.
    """
    entries_by_subject: dict[tuple[str, str], dict[int, list[_Entry]]] = {}
    for contributor in contributors:
        for contribution in contributor.contributions:
            theorem = contribution["theorem"] or contributor.id
            entries_by_size = entries_by_subject.setdefault((theorem, contribution["setting"]), {})
            entries = entries_by_size.setdefault(contribution["r"], [])
            entries.append(_Entry(contributor, contribution))

    return tuple(
        _merge_row(theorem, entries_by_size[size])
        for (theorem, _), entries_by_size in entries_by_subject.items()
        for size in sorted(entries_by_size)
    )


def notes_on_unknown_theorems(rows: Iterable[BoundsRow], known_ids: Iterable[str]) -> list[str]:
    """Return a note on each id that has rows, although no claim has it."""
    unknown_ids = {row.claim for row in rows}.difference(known_ids)
    return [f"There are bounds for {id}, and there is no such claim." for id in sorted(unknown_ids)]


class _Entry(NamedTuple):
    """A contribution, with the claim that made it."""

    contributor: Contributor
    contribution: Contribution


def _merge_row(theorem: str, entries: Sequence[_Entry]) -> BoundsRow:
    """Return the row for entries of one setting and size. It has the most precise of the times."""
    lower_bounds: list[tuple[float, str]] = []
    upper_bounds: list[tuple[float, str]] = []
    for contributor, contribution in entries:
        if contributor.verdict != Verdict.PROVED:
            continue
        if contribution["lower"] is not None:
            lower_bounds.append((contribution["lower"], contributor.id))
        if contribution["upper"] is not None:
            upper_bounds.append((contribution["upper"], contributor.id))
    lower, lower_by = max(lower_bounds, default=(None, None))
    upper, upper_by = min(upper_bounds, default=(None, None))

    most_precise = min((entry.contribution for entry in entries), key=_uncertainty)
    return BoundsRow(
        claim=theorem,
        setting=most_precise["setting"],
        r=most_precise["r"],
        lower=lower,
        time=most_precise["time"],
        ci=most_precise["ci"],
        upper=upper,
        lower_by=lower_by,
        upper_by=upper_by,
    )


def _uncertainty(contribution: Contribution) -> float:
    """Return the width of the time's interval, and for an exact time less than any width."""
    if contribution["ci"] is None:
        return -math.inf
    low, high = contribution["ci"]
    return high - low


def _parse_interval(interval: Any) -> list[float] | None:
    """Return the two finite ends of a mean's interval, or None if there is no interval."""
    if interval is None:
        return None
    is_iterable = isinstance(interval, Iterable) and not isinstance(interval, str)
    ends = [_parse_float(end, "end of an interval") for end in interval] if is_iterable else []
    if len(ends) != 2 or not -math.inf < ends[0] <= ends[1] < math.inf:
        raise InputError(
            f"The interval beside a bound needs two finite ends in order, and is {interval!r}. "
            "Leave out any size with censored runs."
        )
    return ends


def _parse_float(number: Any, what: str) -> float:
    """Return the number as a float, which may be infinite but is not NaN."""
    try:
        result = float(number)
    except (TypeError, ValueError):
        result = math.nan
    if math.isnan(result):
        raise InputError(f"In a row of bounds, the {what} must be a number, and is {number!r}.")
    return result
