"""The page of `conform`, which tests whether a user's runtimes have the right distribution.

That is the *law* of the runtime T, computed exactly or estimated from runs of our own. An
*experiment* is one group of the user's runs, and a *row* is its test at one problem size r.
"""

from neurodrift.reports.charts import SurvivalChart
from neurodrift.reports.document import Document, Figure, Table, Text
from neurodrift.reports.pages.shared.titles import algorithm_title
from neurodrift.reports.schema.conform import ConformJson


def page(result: ConformJson) -> Document:
    """Return the table of tests, each experiment's verdict, and a figure of P(T > t)."""
    blocks: Document = [_table_of_tests(result)]
    for experiment in result["experiments"]:
        verdict = experiment["verdict"]
        if len(result["experiments"]) > 1:
            verdict = f"For {experiment['name']}: {verdict}"
        blocks += [Text(verdict, style="lead"), Text(experiment["explanation"])]

    false_alarms = (
        f"A right implementation fails at most once in {1 / result['false_alarm_rate']:.0f} "
        "times, over all sizes together."
    )
    chart = SurvivalChart(kind="survival", title="P(T > t)", rows=result["rows"])
    return [*blocks, Text(false_alarms), Figure("survival", chart)]


def _table_of_tests(result: ConformJson) -> Table:
    """Return a table with a row for each experiment and size.

    A `Table` leaves out a column that is None in every row.
    """
    has_several_experiments = len(result["experiments"]) > 1
    has_censored_runs = any(row["censored"] for row in result["rows"])
    table_rows = []
    for row in result["rows"]:
        # By what share all times would have to be off for the test to fail 9 times in 10.
        shorter = _as_percentage(row["sees_shorter"], sign="-")
        longer = _as_percentage(row["sees_longer"], sign="+")
        table_rows.append(
            {
                "experiment": row["experiment"] if has_several_experiments else None,
                "r": row["r"],
                "runs": row["runs"],
                "censored": row["censored"] if has_censored_runs else None,
                "mean": row["mean"],
                "expected": row["expected"],  # the law's mean
                "law": f"{row['own_runs']} runs" if row["own_runs"] else "exact",
                "would_see": f"{shorter}, {longer}",
                "p_value": float(f"{row['p_value']:.2g}"),
                "passed": row["passed"],
            }
        )
    title = f"Runtimes in {result['data']}. {algorithm_title(result['setting'])}"
    return Table("conformance", title, table_rows)


def _as_percentage(share: float | None, sign: str) -> str:
    return "–" if share is None else f"{sign}{100 * share:.1f}%"
