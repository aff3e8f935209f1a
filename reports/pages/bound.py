"""The part of a report on `bound`: a user's runtimes, and how they grow with the problem size r.

A row sums up one group of runs at one size. Its key `operator` names the group, `censored` counts
the runs that were cut off, and `ci` is the mean's confidence interval.
"""

from neurodrift.reports.document import Document, TableRow
from neurodrift.reports.pages.shared.growth import growth_blocks
from neurodrift.reports.pages.shared.runtimes import runtime_table, shown_mean
from neurodrift.reports.schema.runtimes import BoundJson, DataRowJson
from neurodrift.reports.series import operator_names


def page(result: BoundJson) -> Document:
    """Return the table of the runtimes, then any verdicts on a bound, any fits, and a figure."""
    title = f"Runtimes in {result['data']}"
    group_names = operator_names(result["rows"])
    if len(group_names) == 1:  # several names would get a column of the table instead
        title += f": {group_names.pop()}"
    return [runtime_table(title, result["rows"], cells_of=_cells), *growth_blocks(result, title)]


def _cells(row: DataRowJson) -> TableRow:
    """Return what the table of runtimes shows of the row."""
    return {
        "r": row["r"],
        "runs": row["runs"],
        "censored": row["censored"],
        "mean": shown_mean(row),
        "ci": row["ci"],
        "sd": row["sd"],
        "median": row["median"],
    }
