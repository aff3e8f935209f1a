"""A report as a list of blocks, which each output format renders in its own way."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Data = Mapping[str, Any]

_LABELS = {
    "ci": "95% interval",
    "mean_over_bound": "mean / bound",
    "delta": "least drift/Z",
    "delta_H": "least drift·H/Z",
    "delta_r": "least drift·r/Z",
    "tail": "P(T > t)",
    "in_units_of_H2": "in units of H²",
    "r_loss": "r·loss",
    "xi": "ξ",
    "n_p": "n·p",
    "effect": "what that changes",
}


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Text:
    text: str
    style: str = ""  # "lead", "note", or a verdict


@dataclass(frozen=True)
class Code:
    text: str
    folded_under: str = ""


@dataclass(frozen=True)
class Formula:
    """Displayed if it is a block, and inline if it is part of a line."""

    latex: str


@dataclass(frozen=True)
class Link:
    text: str
    target: str  # an anchor or a relative path, never a user's text as it came


@dataclass(frozen=True)
class Mark:
    text: str
    style: str = ""  # a verdict or "textbook". Without one, the text is only bold.


Inline = str | Formula | Link | Mark


@dataclass(frozen=True)
class Line:
    parts: Sequence[Inline]
    style: str = ""


@dataclass(frozen=True)
class Box:
    """Text that belongs together, such as a lemma. It holds no table or figure."""

    blocks: Sequence["Block"]
    style: str
    anchor: str = ""


@dataclass(frozen=True)
class Figure:
    name: str
    picture: Data


@dataclass(frozen=True)
class Table:
    name: str  # of its files. A table without a name is not exported.
    title: str
    rows: Sequence[Data]
    digits: int = 6

    @property
    def keys(self) -> list[str]:
        """The columns that hold anything."""
        keys = dict.fromkeys(key for row in self.rows for key in row)
        return [key for key in keys if any(row.get(key) is not None for row in self.rows)]

    @property
    def header(self) -> list[str]:
        return [
            _LABELS.get(key, "its interval" if key.endswith("_ci") else key.replace("_", " "))
            for key in self.keys
        ]

    @property
    def cells(self) -> list[list[str]]:
        keys = self.keys
        return [[cell(row.get(key), key, self.digits) for key in keys] for row in self.rows]

    @property
    def is_numeric(self) -> list[bool]:
        def numeric(value: Any) -> bool:
            inner = value[0] if isinstance(value, list) and value else value
            return not isinstance(inner, str | Mapping | bool) or inner == "∞"

        return [all(numeric(row.get(key)) for row in self.rows) for key in self.keys]


Block = Heading | Text | Line | Box | Code | Formula | Figure | Table
Document = list[Block]


def cell(value: Any, key: str = "", digits: int = 6) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        is_power = key == "r" and value > 4096 and value.bit_count() == 1
        return f"2^{value.bit_length() - 1}" if is_power else str(value)
    if isinstance(value, float):
        is_long = math.isfinite(value) and 10**digits <= abs(value) < 1e12
        return f"{value:.0f}" if is_long else f"{value:.{digits}g}"
    if isinstance(value, Mapping):
        return ", ".join(f"{name} {cell(item, '', digits)}" for name, item in value.items())
    if isinstance(value, list) and is_interval(key):
        low, high = (cell(end, "", digits - 1) for end in value)
        return f"[{'-∞' if value[0] is None else low}, {'∞' if value[1] is None else high}]"
    if isinstance(value, list) and key == "state":  # as `start` takes it
        return ",".join(map(str, value))
    if isinstance(value, list):
        return "; ".join(cell(item, "", digits) for item in value)
    return re.sub(r"[\x00-\x1f\x7f]+", " ", str(value))


def is_interval(key: str) -> bool:
    return key in ("ci", "quartiles") or key.endswith("_ci")


def slug(text: str, longest: int = 80) -> str:
    return re.sub(r"[^A-Za-z0-9.]+", "-", text).strip("-.")[:longest] or "unnamed"


def numbered(name: str, items: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    for index, item in enumerate(items, start=1):
        yield slug(name) + (f"-{index}" if len(items) > 1 else ""), item
