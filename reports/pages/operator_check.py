"""The page of `operator check`: the answer, each check, and the runtimes beside those of others.

The command tests a user's mutation operator within a built-in algorithm, or a *process*, which is
a user's whole algorithm. A row has the mean runtime of one operator at one problem size r. That
mean comes from simulated runs, or, if the row has no count of `runs`, from the exact Markov chain.
"""

from neurodrift.reports.document import Document, Table, TableRow, Text
from neurodrift.reports.pages.shared.growth import growth_blocks
from neurodrift.reports.pages.shared.runtimes import runtime_table, shown_mean
from neurodrift.reports.pages.shared.titles import algorithm_title
from neurodrift.reports.schema.runtimes import CheckJson, ComparisonRowJson, OperatorCheckJson


def page(result: OperatorCheckJson) -> Document:
    """Return a sentence on whether the code passes, a table of the checks, and any times."""
    setting = result["setting"]
    if "process" in setting:
        subject = algorithm_title(setting)
        checks_title = ""
        times_title = "Its times (exact where no runs)"
    else:
        subject = f"The operator {setting['operator']}"
        checks_title = algorithm_title(setting)
        times_title = "Beside the built-in operators (exact where no runs)"

    answer = "passes" if result["passed"] else "is rejected"
    blocks: Document = [
        Text(f"{subject} {answer}.", style="lead"),
        Table("checks", checks_title, [_check_cells(check) for check in result["checks"]]),
    ]
    if result["rows"]:
        blocks.append(runtime_table(times_title, result["rows"], cells_of=_runtime_cells))
        blocks += growth_blocks(result, times_title)
    return blocks


def _check_cells(check: CheckJson) -> TableRow:
    return {
        "check": check["name"],
        "result": "passed" if check["passed"] else "FAILED",
        "detail": check["detail"],
    }


def _runtime_cells(row: ComparisonRowJson) -> TableRow:
    return {
        "r": row["r"],
        "runs": row["runs"],
        "censored": row["censored"],  # how many runs were cut off
        "mean": shown_mean(row),
        "ci": row["ci"],
        "ratio": row["ratio"],  # the mean, divided by that of the operator under test
    }
