"""The blocks on how a runtime grows with the size r: bounds, quantiles, fits, and their figure.

A *series* is the runtimes of one algorithm at all sizes, and the key `operator` holds its name. A
*growth* is the verdict on an asymptotic bound for one series, and a *fit* says which orders of
growth suit a series. A *picture* is the data of the figure. Its times are means, or if it has
`quantiles`, the quantiles of the level `quantile`.
"""

from neurodrift.reports.charts import GrowthChart
from neurodrift.reports.document import Document, Figure, Table, TableRow, Text, with_file_names
from neurodrift.reports.schema.growth import GrowthJson
from neurodrift.reports.schema.pictures import GrowthPicture
from neurodrift.reports.schema.runtimes import BoundJson, ExactJson, OperatorCheckJson, SimulateJson
from neurodrift.reports.series import measurements_by_series, statistic_name


def growth_blocks(
    result: SimulateJson | ExactJson | BoundJson | OperatorCheckJson, title: str
) -> Document:
    """Return each bound's table and verdict, each order that fits, and one figure of them all."""
    chart = GrowthChart(
        kind="growth",
        title=title,
        rows=list(result["rows"]),
        growths=result["growths"],
        quantile=result["quantile"],
        quantiles=result["quantiles"],
        fits=result["fits"],
    )
    lead = f"The {statistic_name(chart['quantile'])} against" if chart["quantiles"] else "Against"
    blocks: Document = []
    for table_name, growth in with_file_names("growth", chart["growths"]):
        bound = f"{growth['relation']}({growth['bound']}){_series_clause(chart, growth)}"
        blocks.append(Table(table_name, f"{lead} {bound}", _rows_beside_bound(chart, growth)))
        looseness = ", and loose" if growth["loose"] else ""  # the bound seems not to be tight
        words = f"{bound} is {growth['verdict']}{looseness}. {growth['reason']}"
        blocks.append(Text(words, style=growth["verdict"]))
    blocks += _quantile_blocks(chart)

    has_several_series = len(measurements_by_series(chart)) > 1
    for fit in chart["fits"]:
        subject = f"For {fit['operator']}: " if has_several_series else ""
        blocks.append(Text(subject + fit["reason"]))
    return [*blocks, Figure("growth", chart)]


def growth_picture_blocks(name: str, picture: GrowthPicture) -> Document:
    """Return the tables and the figure of a picture that the check of a claim stored.

    Their files are named after `name`. They come without verdicts, which the claim's summary gives.
    """
    blocks: Document = []
    for table_name, growth in with_file_names(name, picture["growths"]):
        title = picture["title"] + _series_clause(picture, growth)
        blocks.append(Table(table_name, title, _rows_beside_bound(picture, growth)))
    chart: GrowthChart = {**picture, "fits": []}
    return [*blocks, *_quantile_blocks(picture), Figure(name, chart)]


def _series_clause(picture: GrowthPicture, growth: GrowthJson) -> str:
    """Return the words that say which series a verdict is about, or "" if there is only one."""
    return f" for {growth['operator']}" if len(picture["growths"]) > 1 else ""


def _rows_beside_bound(picture: GrowthPicture, growth: GrowthJson) -> list[TableRow]:
    """Return a table's rows with the measured times of one series, the bound, and their ratio."""
    measurements = measurements_by_series(picture)[growth["operator"]]
    time_column = "quantile" if picture["quantiles"] else "mean"
    has_censored_runs = any(measurement.censored for measurement in measurements)
    return [
        {
            "r": measurement.r,
            "runs": measurement.runs,
            "censored": measurement.censored if has_censored_runs else None,
            time_column: measurement.time,
            "ci": measurement.ci,
            "bound": bound,
            f"{time_column}_over_bound": ratio,
        }
        for measurement, bound, ratio in zip(
            measurements, growth["values"], growth["ratios"], strict=True
        )
    ]


def _quantile_blocks(picture: GrowthPicture) -> Document:
    """Return a table of the quantiles, unless there are none or the bounds' tables show them."""
    if picture["growths"] or not picture["quantiles"]:
        return []
    has_several_series = len(measurements_by_series(picture)) > 1
    table_rows = [
        {
            "operator": row["operator"] if has_several_series else None,
            "r": row["r"],
            "runs": row["runs"],
            "censored": row["censored"],
            "quantile": row["quantile"],
            "ci": row["ci"],
        }
        for row in picture["quantiles"]
    ]
    return [Table("quantiles", f"The {statistic_name(picture['quantile'])} of T", table_rows)]
