"""Reads the cells of a table as numbers or as yes and no, and tells which cells mean the same.

The decimal mark may be `.` or `,`, and the other of the two may group digits. A column is read with
one mark throughout.
"""

import math
import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress

from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_DECIMAL_MARKS = ".,"
# A space of some kind, an apostrophe or an underscore before a group of three digits.
_GROUP_SPACING = re.compile(r"(?<=\d)[ \u00a0\u202f\u2009'’_](?=\d{3}(?!\d))")
# For each decimal mark, a number whose digits the other mark groups. India writes 12,34,567.
_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_LINES_OF_PLAIN_NUMBERS = re.compile(r"[0-9.eE+\-\n]*")
_LARGEST_WHOLE = 2**60
_TOO_LARGE = 1e100  # for a time, so that its square and its cube are still floats
_MOST_DIGITS = 80  # a number this long is not passed straight to `int`

# Spreadsheets write these in the user's language.
_YES = ("1", "true", "t", "yes", "y", "wahr", "ja", "vrai", "oui", "verdadero")
_NO = ("0", "false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso")
_TRUTHS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
_ZERO_DECIMALS = re.compile(r"[.,]0+(e\+00)?$")  # as in 1.0, or numpy's 1.000e+00


class CellError(Exception):
    """A cell cannot be read. The table that catches this adds the cell's row and column."""

    def __init__(self, cell: str, cause: str) -> None:
        self.cell = cell
        self.cause = cause  # what follows the quoted cell in a message, without a full stop


# Which cells mean the same


def text_key(cell: str) -> str:
    """Return the cell's text without spaces around it, and with its accents in one encoding."""
    return unicodedata.normalize("NFC", cell.strip())


def value_key(cell: str) -> float | str:
    """Return a key that is equal for cells which surely hold the same value.

    `2` is `2.0`. But `1.1` and `1.10` may be two versions, so fractions are compared as text.
    """
    key = loose_key(cell)
    return key if isinstance(key, float) and key.is_integer() else text_key(cell)


def loose_key(cell: str) -> float | str:
    """Return a key that is equal for cells which may be meant as the same.

    It is the cell's number, or else its text in lower case, without spaces or a final full stop.
    """
    with suppress(ValueError):
        number = float(cell)
        if abs(number) < 2**53 and "_" not in cell:  # `float` rounds beyond, and reads 1_0 as 10
            return number
    folded = unicodedata.normalize("NFKC", cell).casefold()
    return "".join(folded.split()).rstrip(".")


def are_alike(word: str, cell: str) -> bool:
    """Return whether a word that a user gives means this cell, in any letter case."""
    return loose_key(word) == loose_key(cell)


def distinct_words(cells: list[str]) -> list[str]:
    """Return the distinct cells that end in no digit, in order. This passes over numbers fast."""
    return list(dict.fromkeys([cell for cell in cells if not cell[-1:].isdigit()]))


# Yes and no


def parse_truth(cell: str) -> bool | None:
    """Return whether the cell says yes, or None if it says neither yes nor no."""
    return _TRUTHS.get(_ZERO_DECIMALS.sub("", cell.strip().casefold()))


def read_truths(cells: Collection[str]) -> dict[str, bool]:
    """Return whether each cell says yes, or raise `CellError` if one says neither yes nor no."""
    truths = {}
    for cell in cells:
        truth = parse_truth(cell)
        if truth is None:
            raise CellError(cell, "is neither true nor false. Write true, false, 1 or 0")
        truths[cell] = truth
    return truths


# Numbers


def is_number(cell: str) -> bool:
    """Return whether the cell is a number under either decimal mark."""
    return any(_parse_number(cell, mark, whole=False) is not None for mark in _DECIMAL_MARKS)


def read_numbers(cells: Collection[str], delimiter: str, *, whole: bool) -> dict[str, float]:
    """Return the value of each of a column's distinct cells, or raise `CellError`.

    A value is 0 or more. With `whole` it is an `int` from 1 on, so that 2^60 − 1 keeps its digits.
    The table's `delimiter` helps to tell whether 1.234 has decimals.
    """
    by_point = _read_until_unreadable(cells, ".", whole)
    by_comma = _read_until_unreadable(cells, ",", whole)
    most_read = max(len(by_point), len(by_comma))
    if most_read < len(cells):
        wanted = "a whole number from 1 to 2^60" if whole else "a number, 0 or more"
        cause = f"is not {wanted}, written like the cells above it. Correct it"
        raise CellError(list(cells)[most_read], cause)
    if len(by_point) < len(cells):
        return by_comma
    if len(by_comma) < len(cells) or by_point == by_comma:
        return by_point

    # Both marks read every cell, and they disagree. Semicolons go with decimal commas. That custom
    # decides if commas delimit the table, or if every cell has the usual mark.
    usual_mark = "," if delimiter == ";" else "."
    if delimiter == "," or all(usual_mark in cell for cell in cells):
        return by_comma if usual_mark == "," else by_point
    ambiguous = next(cell for cell in cells if by_point[cell] != by_comma[cell])
    raise CellError(
        ambiguous,
        f"could mean {by_point[ambiguous]} or {by_comma[ambiguous]}. "
        "Save the file without thousands separators, or with more decimals",
    )


def _read_until_unreadable(cells: Collection[str], mark: str, whole: bool) -> dict[str, float]:
    """Return the cells' values under this decimal mark, until one is unreadable or out of range."""
    if not whole and mark == "." and (plain_values := _read_plain_floats(cells)):
        return plain_values
    value_by_cell: dict[str, float] = {}
    for cell in cells:
        value = _parse_number(cell, mark, whole)
        if value is None:
            break
        is_in_range = 1 <= value <= _LARGEST_WHOLE if whole else 0 <= value < _TOO_LARGE
        if not is_in_range:
            break
        value_by_cell[cell] = value
    return value_by_cell


def _read_plain_floats(cells: Collection[str]) -> dict[str, float] | None:
    """Return the cells' values if all are in range and written as Python would. This is fast."""
    if not _LINES_OF_PLAIN_NUMBERS.fullmatch("\n".join(cells)):
        return None
    with suppress(ValueError):
        floats = list(map(float, cells))
        if min(floats) >= 0 and max(floats) < _TOO_LARGE:
            return dict(zip(cells, floats, strict=True))
    return None


def _parse_number(cell: str, mark: str, whole: bool) -> float | None:
    """Return the cell's value under this decimal mark, or None if it is no (`whole`) number."""
    text = cell.strip().lstrip("'")  # a spreadsheet marks a number as text by an apostrophe
    if text.isascii() and text.isdigit() and len(text) < _MOST_DIGITS:
        return int(text)
    grouping_mark = "," if mark == "." else "."
    text = _GROUP_SPACING.sub("", text)
    if grouping_mark in text and not _GROUPED[mark].fullmatch(text):
        return None
    text = text.replace(grouping_mark, "").replace(mark, ".")
    if not whole and "_" not in text:
        try:
            value = float(text)
        except ValueError:
            pass  # it may still be a power or a fraction, such as 2^20
        else:
            return value if math.isfinite(value) else None
    try:
        exact = values.parse_number(text, "")
    except InputError:
        return None
    if not whole:
        return float(exact)
    return int(exact) if exact.denominator == 1 else None
