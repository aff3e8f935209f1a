"""The page of `simulate`: the table of runtimes, and then what the options asked for."""

from neurodrift.reports.document import Document, TableRow
from neurodrift.reports.pages.shared.runtimes import option_blocks, runtime_table, shown_mean
from neurodrift.reports.pages.shared.titles import algorithm_title
from neurodrift.reports.schema.runtimes import SimulateJson, SimulationRowJson


def page(result: SimulateJson) -> Document:
    """Return the table of runtimes, and any blocks on a sweep, on fixed times and on growth."""
    title = algorithm_title(result["setting"], result["rows"])
    return [runtime_table(title, result["rows"], _cells), *option_blocks(result, title)]


def _cells(row: SimulationRowJson) -> TableRow:
    """Return what the table of runtimes shows of the row."""
    return {
        "r": row["r"],
        "runs": row["runs"],
        "censored": row["censored"],
        "mean": shown_mean(row),
        "ci": row["ci"],
        "sd": row["sd"],
        "median": row["median"],
        "ratio": row["ratio"],
        "ratio_ci": row["ratio_ci"],
        "correct": row["correct"],
        "true_fitness": row["true_fitness"],
        "seconds": round(row["seconds"], 3),
    }
