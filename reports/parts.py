"""Blocks that several kinds of report share."""

from collections.abc import Iterable
from typing import Any

from neurodrift.reports.document import Data, Document, Figure, Table, Text, cell, numbered


def picked(row: Data, keys: Iterable[str]) -> dict[str, Any]:
    return {key: row.get(key) for key in keys}


def operators(rows: Iterable[Data]) -> set[str]:
    return {row["operator"] for row in rows if row.get("operator")}


def setting_title(result: Data) -> str:
    """Without what differs from row to row."""
    setting, rows = dict(result["setting"]), result.get("rows") or [{}]
    swept, are_several = rows[0].get("sweep") or {}, len(operators(rows)) > 1
    if "process" in setting:
        name = rows[0]["operator"] if swept else setting["process"]
        return "Processes" if are_several else f"The process {name}"
    name = f"{setting.pop('algorithm').upper()} on {setting.pop('problem')}"
    usual = {"neurons": 1, "dimension": 2, "angle": "free", "evaluation": "standard"}
    if swept:
        setting |= dict.fromkeys(swept.keys() & setting.keys()) | {"operator": rows[0]["operator"]}
    if swept.keys() & {"neurons", "dimension"}:  # the printed rate follows them
        setting["rate"] = None
    if are_several:
        del setting["operator"]
    options = {k: v for k, v in setting.items() if v is not None and v != usual.get(k)}
    return f"{name}: {cell(options)}"


def statistic(quantile: float | None) -> str:
    return {None: "mean", 0.5: "median"}.get(quantile) or f"{quantile:.4g}-quantile"


def series_name(row: Data) -> Any:
    """What tells the rows of one algorithm from the others."""
    return row.get("label") or row["operator"]


def measured(picture: Data) -> tuple[str, dict[str, list[Data]]]:
    """The key of what a picture of growth is about, and each operator's rows that have it."""
    key, rows = "mean", picture["rows"]
    if picture.get("quantiles"):
        key, rows = "quantile", picture["quantiles"]
    groups: dict[str, list[Data]] = {}
    for row in rows:
        groups.setdefault(series_name(row), []).append(row)
    return key, groups


def growth_blocks(name: str, picture: Data, with_verdicts: bool = True) -> Document:
    """Each bound beside the measured values, each order that fits, and one figure of them all."""
    blocks: Document = []
    key, groups = measured(picture)
    what = statistic(picture.get("quantile"))
    for own_name, growth in numbered(name, picture["growths"]):
        rows = groups[growth["operator"]]
        keys = ["r", "runs", *["censored"] * any(row.get("censored") for row in rows), key, "ci"]
        table = [
            picked(row, keys) | {"bound": value, f"{key}_over_bound": ratio}
            for row, value, ratio in zip(rows, growth["values"], growth["ratios"], strict=True)
        ]
        subject = f" for {growth['operator']}" if len(picture["growths"]) > 1 else ""
        bound = f"{growth.get('relation', 'O')}({growth['bound']})"  # format 1 began with O alone
        lead = "Against" if key == "mean" else f"The {what} against"
        title = f"{lead} {bound}{subject}" if with_verdicts else picture["title"] + subject
        blocks.append(Table(own_name, title, table))
        if with_verdicts:
            verdict = growth["verdict"] + ", and loose" * growth["loose"]
            blocks.append(
                Text(f"{bound}{subject} is {verdict}. {growth['reason']}", growth["verdict"])
            )
    if key == "quantile" and not picture["growths"]:
        keys = [*["operator"] * (len(groups) > 1), "r", "runs", "censored", key, "ci"]
        table = [picked(row, keys) for row in picture["quantiles"]]
        blocks.append(Table("quantiles", f"The {what} of T", table))
    for fit in picture.get("fits", ()):
        blocks.append(Text(f"For {fit['operator']}: " * (len(groups) > 1) + fit["reason"]))
    return [*blocks, Figure(name, picture)]
