"""An operator's runtimes on record, and whether today's are worse.

Format 1 is JSON: `format`, `setting` (without the operator or process), `cap`, and `rows` of `r`,
`mean`, `error` and `runs`. A row with `runs` null is exact. In the others, a censored run counts as
`cap`.
"""

import json
import math
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from neurodrift.checks.stats.summary import z_score
from neurodrift.impl.errors import InputError, OperatorError
from neurodrift.model.instance import Algorithm
from neurodrift.model.setting import Setting, frozen_options
from neurodrift.model.text import files, values

FORMAT = 1
FALSE_ALARM_RATE = 1e-4  # over all sizes
_ROUNDING = 1e-7


class Timing(NamedTuple):
    r: int
    mean: float
    error: float  # standard
    runs: int | None


def text(setting: Algorithm, cap: int, timings: Sequence[Timing]) -> str:
    rows = [
        row._replace(mean=float(f"{row.mean:.9g}"), error=float(f"{row.error:.4g}"))._asdict()
        for row in timings
    ]
    content = {"format": FORMAT, "setting": _without_operator(setting), "cap": cap, "rows": rows}
    return json.dumps(content, indent=2) + "\n"


def read(path: Path) -> tuple[dict[str, Any], list[Timing]]:
    if not path.exists():
        raise InputError(
            f"The baseline {path} does not exist. Write it first, by operator check with this "
            "`baseline` and `update`."
        )
    content = files.read_json(path, "baseline", FORMAT)
    try:
        rows = [
            Timing(values.size(row["r"]), float(row["mean"]), float(row["error"]), row["runs"])
            for row in content["rows"]
        ]
        if rows and all(0 <= row.mean < math.inf and 0 <= row.error < math.inf for row in rows):
            return dict(content["setting"], cap=content["cap"]), sorted(rows, key=lambda row: row.r)
    except (KeyError, TypeError, ValueError):
        pass
    raise files.damaged(path, "baseline", "its setting, cap or rows are missing or malformed")


def read_for(path: Path, setting: Algorithm, cap: int) -> list[Timing]:
    recorded, rows = read(path)
    for option, value in (_without_operator(setting) | {"cap": cap}).items():
        if recorded.get(option) != value:
            raise InputError(
                f"The baseline {path} was made with {option} = {recorded.get(option)}, not "
                f"{value}. Use the same setting, or write it anew with `update`."
            )
    return rows


def compare(before: Sequence[Timing], now: Sequence[Timing], capped: Collection[int] = ()) -> str:
    """Raises `OperatorError` if some size is slower. At the `capped` sizes, runs were censored."""
    z, recorded = z_score(FALSE_ALARM_RATE / len(now)), {row.r: row for row in before}
    slower: list[str] = []
    faster: list[str] = []
    margins = []
    for new in now:
        old = recorded[new.r]
        margin = z * math.hypot(old.error, new.error) + _ROUNDING * old.mean
        margins.append(margin / old.mean if old.mean else 0)
        share = f" ({new.mean / old.mean - 1:+.2%})" if old.mean else ""
        change = f"{old.mean:.7g} to {new.mean:.7g}{share} at r = {new.r}"
        if new.r in capped:
            change += ", with runs cut off at the cap"
            if old.runs is None and new.mean <= old.mean + margin:
                raise InputError(
                    f"At r = {new.r} the baseline is exact, and runs were cut off at the cap, so "
                    "their mean could hide a slowdown. Give smaller sizes."
                )
        if abs(new.mean - old.mean) > margin:
            (slower if new.mean > old.mean else faster).append(change)
    if slower:
        raise OperatorError(
            f"Slower than the baseline: the mean time went from {', and from '.join(slower)}. "
            "Undo the edit, or accept it by operator check with `update`."
        )
    if faster:
        return (
            f"Improved: the mean went from {', and from '.join(faster)}. Keep that with `update`."
        )
    if not any(row.error for row in (*before, *now)):
        return "The exact times are those of the baseline."
    scope = " in the times up to the cap" if capped else ""
    return (
        f"No change is seen{scope}. The margin is up to {max(margins):.1%} "
        f"(false alarms: {FALSE_ALARM_RATE:g})."
    )


def _without_operator(setting: Algorithm) -> dict[str, Any]:
    if not isinstance(setting, Setting):
        return {"algorithm": "process"}
    return {
        name: value for name, value in frozen_options(setting, "").items() if name != "operator"
    }
