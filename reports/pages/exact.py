"""The page of `exact`: the table of runtimes, any means as fractions, and what options added."""

from neurodrift.reports.document import Code, Document, TableRow
from neurodrift.reports.pages.shared.runtimes import option_blocks, runtime_table, shown_mean
from neurodrift.reports.pages.shared.titles import algorithm_title
from neurodrift.reports.schema.runtimes import ExactJson, ExactRowJson
from neurodrift.reports.series import series_name

_DIGITS = 10  # exact values deserve more than the usual six


def page(result: ExactJson) -> Document:
    """Return the table of runtimes, any exact fractions, and the blocks that options added."""
    title = algorithm_title(result["setting"], result["rows"])
    table = runtime_table(title, result["rows"], _cells, _DIGITS)
    fractions = [
        Code(f"{series_name(row)}, r = {row['r']}: E[T] = {row['exact']}")
        for row in result["rows"]
        if row["exact"]
    ]
    return [table, *fractions, *option_blocks(result, title, _DIGITS)]


def _cells(row: ExactRowJson) -> TableRow:
    """Return what the table of runtimes shows of the row."""
    return {
        "r": row["r"],
        "states": row["states"],
        "success": row["success"],
        "mean": shown_mean(row),
        "sd": row["sd"],
        "ratio": row["ratio"],
    }
