"""The blocks of a report on how runs stand at the fixed times that `--at` gave.

A *row* is about the runtime T of one algorithm at one problem size r. Its key "at" has a *snapshot*
for each such time t: P(T > t), and the expected loss of a built-in algorithm or the expected value
of each variable of a user's own. Its key "curves" has the same at many more times.
"""

from collections.abc import Sequence

from neurodrift.reports.charts import OverTimeChart
from neurodrift.reports.document import Document, Figure, Table, TableRow
from neurodrift.reports.pages.shared.identity import prepend_identity
from neurodrift.reports.schema.runtimes import ComputedRowJson, SnapshotJson
from neurodrift.reports.series import has_several_operators


def fixed_time_blocks(rows: Sequence[ComputedRowJson], digits: int) -> Document:
    """Return a table of all snapshots, and figures over time, or [] without snapshots."""
    if not rows[0]["at"]:
        return []
    variables = _variable_names(rows)
    title = "At fixed times: the chance that a run is not done"
    if variables:
        title += f", and the expected {', '.join(variables)}"

    tail_chart = OverTimeChart(kind="over time", title="P(T > t)", rows=rows, variable=None)
    blocks: Document = [Table("at", title, _table_rows(rows), digits), Figure("tail", tail_chart)]
    for number, variable in enumerate(variables, start=1):
        title = f"The expected {variable} over time"
        chart = OverTimeChart(kind="over time", title=title, rows=rows, variable=variable)
        file_name = "loss" if variable == "loss" else f"variable-{number}"
        blocks.append(Figure(file_name, chart))
    return blocks


def _variable_names(rows: Sequence[ComputedRowJson]) -> list[str]:
    """Return "loss" or the names of the variables that any row has, in order and each once."""
    names: list[str] = []
    for row in rows:
        if row["curves"]:
            names += row["curves"]["means"].keys()
    return list(dict.fromkeys(names))


def _table_rows(rows: Sequence[ComputedRowJson]) -> list[TableRow]:
    """Return a table's row for each snapshot of each row of runtimes."""
    names_operator = has_several_operators(rows)
    table_rows: list[TableRow] = []
    for row in rows:
        # These cells say which row is meant: by its operator, varied parameters and size.
        identity = prepend_identity(row, {"r": row["r"]}, names_operator=names_operator)
        table_rows += [{**identity, **_snapshot_cells(snapshot)} for snapshot in row["at"]]
    return table_rows


def _snapshot_cells(snapshot: SnapshotJson) -> TableRow:
    """Return the time, P(T > t), and the expected loss or variables, each with its interval."""
    cells: dict[str, object] = {
        "t": snapshot["t"],
        "tail": snapshot["tail"],
        "tail_ci": snapshot["tail_ci"],
    }
    if snapshot["variables"] is None:  # a built-in algorithm
        return cells | {"loss": snapshot["loss"], "loss_ci": snapshot["loss_ci"]}
    intervals = snapshot["variables_ci"] or {}
    for name, mean in snapshot["variables"].items():
        cells[f"mean {name}"] = mean
        cells[f"mean {name}_ci"] = intervals.get(name)
    return cells
