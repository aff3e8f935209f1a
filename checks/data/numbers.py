"""A column's cells to truths, or to numbers, whichever of `.` and `,` is their decimal mark."""

import math
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_SPACING = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'’_](?=\d{3}(?!\d))")
_PLAIN = re.compile(r"[0-9.eE+\-\n]*")
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_TRUTH = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero"], True),
    **dict.fromkeys(
        ["0", "false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso"], False
    ),
}


class CellError(Exception):
    def __init__(self, cell: str, cause: str) -> None:
        self.cell = cell
        self.cause = cause


def truth(cell: str) -> bool | None:
    return _TRUTH.get(re.sub(r"[.,]0+(e\+00)?$", "", cell.strip().casefold()))


def meaning(cell: str) -> object:
    """What cells are compared by. `2` is `2.0`, but `1.1` and `1.10` may be two versions."""
    found = look(cell)
    return found if isinstance(found, float) and found.is_integer() else wording(cell)


def wording(cell: str) -> str:
    """Its text, without spaces around it, however the accents are encoded."""
    return unicodedata.normalize("NFC", cell.strip())


def look(cell: str) -> object:
    """What cells share that may be meant as the same: their number, or else their letters."""
    with suppress(ValueError):
        if abs(number := float(cell)) < 2**53 and "_" not in cell:
            return number
    return "".join(unicodedata.normalize("NFKC", cell).casefold().split()).rstrip(".")


def are_alike(word: str, cell: str) -> bool:
    """Whether a word that a user gives means this cell, in any letter case."""
    return look(word) == look(cell)


def read_truths(cells: Collection[str]) -> dict[str, bool]:
    for cell in cells:
        if truth(cell) is None:
            raise CellError(cell, "is neither true nor false. Write true, false, 1 or 0")
    return {cell: bool(truth(cell)) for cell in cells}


def is_number(cell: str) -> bool:
    return any(_number(cell.strip().lstrip("'"), mark, False) is not None for mark in ".,")


def read_column(cells: Collection[str], delimiter: str, whole: bool) -> dict[str, float]:
    """The value of each distinct cell. A whole number stays an `int`, so that 2^60 + 1 is kept."""
    readings = {mark: _reading(cells, mark, whole) for mark in ".,"}
    complete = [mark for mark, reading in readings.items() if len(reading) == len(cells)]
    if not complete:
        cell = list(cells)[max(map(len, readings.values()))]
        wanted = "a whole number from 1 to 2^60" if whole else "a number, 0 or more"
        raise CellError(cell, f"is not {wanted}, written like the cells above it. Correct it")
    if len(complete) == 1 or readings["."] == readings[","]:
        return readings[complete[0]]
    usual = "," if delimiter == ";" else "."  # what goes with the delimiter
    if delimiter == "," or all(usual in cell for cell in cells):
        return readings[usual]
    cell = next(cell for cell in cells if readings["."][cell] != readings[","][cell])
    raise CellError(
        cell,
        f"could mean {readings['.'][cell]} or {readings[','][cell]}. "
        "Save the file without thousands separators, or with more decimals",
    )


def _reading(cells: Collection[str], mark: str, whole: bool) -> dict[str, float]:
    """As far as the cells can be read with this decimal mark."""
    if not whole and mark == "." and _PLAIN.fullmatch("\n".join(cells)):  # at once, for speed
        with suppress(ValueError):
            if min(plain := list(map(float, cells))) >= 0 and max(plain) < 1e100:
                return dict(zip(cells, plain, strict=True))
    reading: dict[str, float] = {}
    for cell in cells:
        value = _number(cell.strip().lstrip("'"), mark, whole)
        if value is None or not (1 <= value <= 2**60 if whole else 0 <= value < 1e100):
            break
        reading[cell] = value
    return reading


def _number(text: str, mark: str, whole: bool) -> float | None:
    if text.isascii() and text.isdigit() and len(text) < 80:
        return int(text)
    other = "," if mark == "." else "."
    text = _SPACING.sub("", text)
    if other in text and not _GROUPED[mark].fullmatch(text):
        return None
    text = text.replace(other, "").replace(mark, ".")
    if not whole and "_" not in text:
        try:
            return value if math.isfinite(value := float(text)) else None
        except ValueError:
            pass
    try:
        exact = values.number(text, "")
    except InputError:
        return None
    if not whole:
        return float(exact)
    return int(exact) if exact.denominator == 1 else None
