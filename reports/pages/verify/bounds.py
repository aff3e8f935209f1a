"""Bound beside measurement: a table and figures that show how close each theorem's bounds are.

A *row* has a theorem's proved bounds at one size r, and the expected time from the uniform start.
That time is exact if it has no interval `ci`. A *series* is the rows of one theorem in one setting.
The *theorems* are the claims marked as `headline`, and an *outcome* is a claim with its verdict.
"""

from collections.abc import Sequence

from neurodrift.reports.charts import BoundsChart, BoundsSeries
from neurodrift.reports.document import (
    Document,
    Figure,
    Inline,
    Line,
    Table,
    TableRow,
    Text,
    slug,
)
from neurodrift.reports.pages.shared.proofs import OutcomesById
from neurodrift.reports.pages.verify import navigation
from neurodrift.reports.phrases import join_inline
from neurodrift.reports.schema.claims import BoundsRowJson, OutcomeJson

OVERVIEW_FIGURE = "bound-beside-measurement"  # the name of the figure with all theorems

_TITLE = (
    "Bound beside measurement. Upper bounds hold from every start. Times and lower bounds are for "
    "the uniform start."
)
_MEANING_OF_A_DASH = "A dash stands where this run proved no bound, or no positive one."
_COLUMN_TITLES = {
    "lower": "proved lower",
    "time": "E[T]",
    "upper": "proved upper",
    "time_over_lower": "E[T] / lower",
    "upper_over_time": "upper / E[T]",
}
_SIZES_IN_TABLE = 3  # for each series
_DIGITS = 3


def leading_series(
    rows: Sequence[BoundsRowJson], outcomes_by_id: OutcomesById
) -> list[BoundsSeries]:
    """Return the series that a report opens with: those of the theorems, or else all there are."""
    all_series = _split_into_series(rows)
    theorem_ids = {id for id, outcome in outcomes_by_id.items() if outcome["headline"]}
    of_theorems = [series for series in all_series if series["claim"] in theorem_ids]
    return of_theorems or all_series


def overview_blocks(all_series: Sequence[BoundsSeries], outcomes_by_id: OutcomesById) -> Document:
    """Return the table, a figure with a panel for each series, and a note. Without series, []."""
    if not all_series:
        return []
    title = "Proved bounds beside exact and simulated times"
    return [
        _table(all_series, outcomes_by_id),
        Figure(OVERVIEW_FIGURE, BoundsChart(kind="bounds", title=title, series=all_series)),
        *_note_blocks(all_series, outcomes_by_id),
    ]


def summary_blocks(all_series: Sequence[BoundsSeries], outcomes_by_id: OutcomesById) -> Document:
    """Return the table for a terminal, after any words on its dashes. Without series, return []."""
    if not all_series:
        return []
    table = _table(all_series, outcomes_by_id)
    return [Text(_MEANING_OF_A_DASH), table] if _has_dashes(all_series) else [table]


def section_blocks(claim_id: str, rows: Sequence[BoundsRowJson]) -> Document:
    """Return the figure of this claim's bounds, or [] if none of the rows is about the claim."""
    all_series = _split_into_series([row for row in rows if row["claim"] == claim_id])
    if not all_series:
        return []
    title = f"{claim_id}: the expected time from the uniform start, beside any proved bounds"
    chart = BoundsChart(kind="bounds", title=title, series=all_series)
    return [Figure(f"{slug(claim_id)}-bounds", chart)]


def _split_into_series(rows: Sequence[BoundsRowJson]) -> list[BoundsSeries]:
    """Return the rows by theorem and setting, in the order of their sizes."""
    rows_by_subject: dict[tuple[str, str], list[BoundsRowJson]] = {}
    for row in rows:
        rows_by_subject.setdefault((row["claim"], row["setting"]), []).append(row)
    return [
        BoundsSeries(claim=claim, setting=setting, rows=sorted(rows, key=lambda row: row["r"]))
        for (claim, setting), rows in rows_by_subject.items()
    ]


def _table(all_series: Sequence[BoundsSeries], outcomes_by_id: OutcomesById) -> Table:
    """Return a table with a few sizes of each series, under its claim's verdict and statement."""
    rows = [
        _cells(row, outcomes_by_id.get(series["claim"]))
        for series in all_series
        for row in _rows_for_table(series["rows"])
    ]
    return Table(
        "bounds",
        _TITLE,
        rows,
        digits=_DIGITS,
        grouped_by=("claim", "verdict", "statement", "setting"),
        column_titles=_COLUMN_TITLES,
        words_for_none={"ci": "exact"},
    )


def _rows_for_table(rows: Sequence[BoundsRowJson]) -> Sequence[BoundsRowJson]:
    """Return three rows: the last exact one, one halfway from there, and the last of all.

    If no row is exact, or too few follow the last exact one, the choice begins at the first row.
    """
    if len(rows) <= _SIZES_IN_TABLE:
        return rows
    last = len(rows) - 1
    first = max((index for index, row in enumerate(rows) if row["ci"] is None), default=0)
    if last - first < _SIZES_IN_TABLE - 1:
        first = 0
    return [rows[first], rows[(first + last) // 2], rows[last]]


def _cells(row: BoundsRowJson, outcome: OutcomeJson | None) -> TableRow:
    """Return a row's cells. There is no outcome if only another claim spoke of the theorem."""
    return {
        "claim": row["claim"],
        "verdict": outcome["verdict"] if outcome else None,
        "statement": outcome["statement"] if outcome else None,
        "setting": row["setting"],
        "r": row["r"],
        "lower": row["lower"],
        "time": row["time"],
        "ci": row["ci"],
        "upper": row["upper"],
        "time_over_lower": _ratio(row["time"], row["lower"]),
        "upper_over_time": _ratio(row["upper"], row["time"]),
    }


def _ratio(dividend: float | None, divisor: float | None) -> float | None:
    """Return the quotient, or None if a number is missing or the divisor is 0."""
    if dividend is None or not divisor:
        return None
    return dividend / divisor


def _note_blocks(all_series: Sequence[BoundsSeries], outcomes_by_id: OutcomesById) -> Document:
    """Return a note on other claims that prove bounds and on dashes, or [] if there are none."""
    other_ids = dict.fromkeys(
        prover_id
        for series in all_series
        for row in series["rows"]
        for prover_id in (row["lower_by"], row["upper_by"])
        if prover_id in outcomes_by_id and prover_id != row["claim"]
    )
    parts: list[Inline] = []
    if other_ids:
        links = join_inline([navigation.link_to_claim(str(id))] for id in other_ids)
        parts += ["Bounds also come from ", *links, ". "]
    if _has_dashes(all_series):
        parts.append(_MEANING_OF_A_DASH)
    return [Line(parts, style="note")] if parts else []


def _has_dashes(all_series: Sequence[BoundsSeries]) -> bool:
    """Return whether a row of the table lacks a bound that another row has."""
    rows = [row for series in all_series for row in _rows_for_table(series["rows"])]
    has_lower = {row["lower"] is not None for row in rows}
    has_upper = {row["upper"] is not None for row in rows}
    return len(has_lower) > 1 or len(has_upper) > 1
