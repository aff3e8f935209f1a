"""Blocks that several kinds of report share."""

from collections.abc import Iterable
from typing import Any

from neurodrift.reports.document import Data, Document, Figure, Table, Text, numbered


def picked(row: Data, keys: Iterable[str]) -> dict[str, Any]:
    return {key: row.get(key) for key in keys}


def growth_blocks(name: str, picture: Data, with_verdicts: bool = True) -> Document:
    """Each bound beside the measured means, and one figure of them all."""
    blocks: Document = []
    for own_name, growth in numbered(name, picture["growths"]):
        rows = [row for row in picture["rows"] if row["operator"] == growth["operator"]]
        keys = ["r", "runs", *["censored"] * any(row.get("censored") for row in rows), "mean", "ci"]
        table = [
            picked(row, keys) | {"bound": value, "mean_over_bound": ratio}
            for row, value, ratio in zip(rows, growth["values"], growth["ratios"], strict=True)
        ]
        subject = f" for {growth['operator']}" if len(picture["growths"]) > 1 else ""
        bound = f"O({growth['bound']})"
        title = f"Against {bound}{subject}" if with_verdicts else picture["title"] + subject
        blocks.append(Table(own_name, title, table))
        if with_verdicts:
            verdict = growth["verdict"] + ", and loose" * growth["loose"]
            blocks.append(
                Text(f"{bound}{subject} is {verdict}. {growth['reason']}", growth["verdict"])
            )
    return [*blocks, Figure(name, picture)]
