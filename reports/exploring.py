"""The blocks on a sweep, and on how runs stand at fixed times."""

from collections.abc import Sequence
from typing import Any

from neurodrift.reports.document import Data, Document, Figure, Table, Text, cell
from neurodrift.reports.parts import operators, picked

_MOST_NAMED, _MOST_SENTENCES = 6, 3


def shown(row: Data, rows: Sequence[Data], keys: Sequence[str]) -> dict[str, Any]:
    """These keys of a row, after what tells it from the other rows."""
    own = picked(row, keys) | ({"mean": "∞"} if "mean" in keys and row["mean"] is None else {})
    operator = {"operator": row["operator"]} if len(operators(rows)) > 1 else {}
    return operator | _apart(row.get("sweep") or {}, {*own, *operator}) | own


def sweep_blocks(result: Data, title: str, digits: int) -> Document:
    if not (best := result.get("best")):
        return []
    rows = result["rows"]
    table = [
        shown(row, rows, ("r", "mean", "ci")) | {"may_be_as_good": _named(row["rivals"]) or None}
        for row in best
        if row["mean"] is not None and not row.get("censored")
    ]
    # Where there are many, the table has said it all for a clear winner.
    remarked = [
        row
        for row in best
        if len(best) <= _MOST_SENTENCES or row["at_edge"] or row.get("censored") or not row["mean"]
    ]
    picture = {"kind": "sweep", "title": f"{title}: the mean time", "rows": rows}
    return [
        Table("best", "The least mean at each size", table, digits),
        *(Text(_judged(row, len(operators(rows)) > 1)) for row in remarked),
        Figure("sweep", picture),
    ]


def _named(points: Sequence[Data]) -> str:
    return "; ".join(map(cell, points)) if len(points) <= _MOST_NAMED else f"{len(points)} others"


def time_blocks(rows: Sequence[Data], digits: int) -> Document:
    if not rows[0].get("at"):
        return []
    table = [shown(row, rows, ["r"]) | _moment(each) for row in rows for each in row["at"]]
    means = dict.fromkeys(name for row in rows for name in row["curves"]["means"])
    title = "At fixed times: the chance that a run is not done"
    title += f", and the expected {', '.join(means)}" if means else ""
    picture = {"kind": "over time", "rows": rows, "title": "P(T > t)", "of": None}
    figures = [Figure("tail", picture)]
    for number, name in enumerate(means, start=1):
        own = picture | {"title": f"The expected {name} over time", "of": name}
        figures.append(Figure("loss" if name == "loss" else f"variable-{number}", own))
    return [Table("at", title, table, digits), *figures]


def _moment(moment: Data) -> dict[str, Any]:
    own = picked(moment, ("t", "tail", "tail_ci"))
    if moment["variables"] is None:
        return own | picked(moment, ("loss", "loss_ci"))
    for name, mean in moment["variables"].items():
        interval = (moment["variables_ci"] or {}).get(name)
        own |= {f"mean {name}": mean, f"mean {name}_ci": interval}
    return own


def _apart(point: Data, taken: set[str]) -> dict[str, Any]:
    """A user's parameter may be called like one of our columns."""
    return {f"swept {name}" if name in taken else name: value for name, value in point.items()}


def _judged(row: Data, names_operator: bool) -> str:
    place = f"For {row['operator']} at" if names_operator else "At"
    place += f" r = {cell(row['r'], 'r')}"
    if row["mean"] is None:
        return f"{place}, every mean is infinite, so none is the best."
    if row.get("censored"):
        return f"{place}, every value has censored runs, so the best is not known. Raise the cap."
    rivals, is_exact = row["rivals"], "runs" not in row
    named = _named(rivals)
    if rivals:
        verdict = f"It ties with {named}." if is_exact else f"The runs cannot tell it from {named}."
    else:
        verdict = "Every other is slower" + ("." if is_exact else ", with 95% confidence.")
    edge = " and ".join(row["at_edge"])
    edge = edge and f" It lies at an end of the range of {edge} that was tried."
    return f"{place}, the best of those tried is {cell(row['sweep'])}. {verdict}{edge}"
