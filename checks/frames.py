"""Results as the columns of a data frame."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.reports.document import is_interval

_SPREAD = ("sweep", "variables", "variables_ci")  # dictionaries whose keys become columns
_NESTED = ("label", "at", "curves", "picture", "estimates", "evidence")
_NAMING = ("operator", "sweep", "r")


def frame(result: Any, of: str) -> Any:
    try:
        import pandas as pd
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "to_frame() needs pandas. Install it with `pip install pandas`, or use to_dict().",
            name="pandas",
        ) from error

    rows = next(
        (getattr(result, name) for name in ("rows", "moves", "claims") if hasattr(result, name)),
        [result],
    )
    kind = values.choice(of, "frame", ("rows", "runs", "at"))
    if kind == "runs":
        return pd.concat([pd.DataFrame(_runs(row)) for row in rows], ignore_index=True)
    if kind == "at" and not getattr(rows[0], "at", ()):
        raise InputError("This result has no fixed times. Give simulate or exact some, as `at`.")
    if kind == "at":
        records = [_flat(_name(row) | _fields(moment)) for row in rows for moment in row.at]
    else:
        records = [_flat(_name(row) | _fields(row)) for row in rows]
    return pd.DataFrame(records)


def _name(row: Any) -> dict[str, Any]:
    return {key: getattr(row, key) for key in _NAMING if getattr(row, key, None) is not None}


def _fields(record: Any) -> dict[str, Any]:
    shown = (f.name for f in dataclasses.fields(record) if not f.metadata.get("hidden"))
    return {name: getattr(record, name) for name in shown if name not in _NESTED}


def _flat(fields: Mapping[str, Any]) -> dict[str, Any]:
    return dict(
        column for name, value in fields.items() for column in _columns(name, value, fields)
    )


def _columns(name: str, value: Any, taken: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    if name in _SPREAD and value is not None:
        suffix = "_ci" * name.endswith("_ci")
        for key, own in value.items():
            # A user's name may be one of ours. A variable called loss is that column already.
            prefix = f"{name.removesuffix('_ci')}_" * (key in taken and key != "loss")
            yield from _columns(prefix + key + suffix, own, {})
    elif is_interval(name) and isinstance(value, tuple):
        yield from zip((f"{name}_low", f"{name}_high"), value, strict=True)
    elif value is not None:
        yield name, value


def _runs(row: Any) -> dict[str, Any]:
    if getattr(row, "is_censored", None) is None:
        raise InputError("This result has no single runs. Those of simulate and check_bound do.")
    own = {"run": np.arange(row.runs), "time": row.times, "censored": row.is_censored}
    return _flat(_name(row) | own | getattr(row, "final", {}))
