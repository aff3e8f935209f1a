"""Which runs belong to one experiment, as the labels, `by` and the bound's variables say."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_MOST_CELLS = 10_000


@dataclass(eq=False)
class Column:
    """A column other than the times, through all tables."""

    name: str
    role: Role | None
    tables: Sequence[Table]

    @cached_property
    def cells(self) -> list[str]:
        parts = (table.columns.get(self.name) or [""] * len(table.lines) for table in self.tables)
        return list(chain.from_iterable(parts))

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct cells."""
        return list(dict.fromkeys(self.cells))

    @cached_property
    def codes(self) -> Ints:
        """For each row, the place of the first of the `spellings` that means the same."""
        meaning = numbers.wording if self.role in (Role.LABEL, Role.FILE) else numbers.meaning
        first: dict[object, int] = {}
        spellings = enumerate(self.spellings)
        code_of = {cell: first.setdefault(meaning(cell), code) for code, cell in spellings}
        return np.fromiter(map(code_of.__getitem__, self.cells), np.int64, len(self.cells))

    @cached_property
    def is_present(self) -> Bools:
        """For each row, whether its table has this column."""
        has_it = [self.name in table.columns for table in self.tables]
        return np.repeat(has_it, [len(table.lines) for table in self.tables])

    def spellings_that_look_alike(self) -> list[str]:
        """Two or more values that differ only as `EA` and `ea` or `0.5` and `0.50` do, if any."""
        by_look: dict[object, list[str]] = defaultdict(list)
        for code in np.unique(self.codes):
            by_look[numbers.look(self.spellings[code])].append(self.spellings[code])
        return next((twins for twins in by_look.values() if len(twins) > 1), [])

    def is_called(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(names.plain(self.name)))

    def has_at_most(self, count: int) -> bool:
        """Whether it has so few distinct cells. For a column that has not, this is quick."""
        return len(set(self.cells[: 2 * count])) <= count and len(self.spellings) <= count

    def values_in(self, rows: Ints) -> list[str]:
        """One cell for each distinct value in these rows."""
        return [self.spellings[code] for code in np.unique(self.codes[rows])]

    def numbers_in(self, rows: Ints) -> Floats | None:
        """The cells of these rows as numbers, for a diagnosis. None if some cell is no number."""
        try:
            found = np.array([float(self.cells[row].replace(",", ".")) for row in rows.tolist()])
        except ValueError:
            return None
        return found if np.isfinite(found).all() else None

    @cached_property
    def as_numbers(self) -> Floats:
        """Raises `InputError` unless every table has this column, with numbers."""
        for table in self.tables:
            if self.name not in table.columns:
                raise InputError(
                    f"An expression names {values.shown(self.name)}, and {table.source} has no "
                    "such column. Add it there."
                )
        return np.concatenate([table.numbers(self.name) for table in self.tables])

    def number(self, row: int) -> Fraction:
        return values.number(float(self.as_numbers[row]), self.name)

    def label(self, row: int) -> str:
        """What this column adds to the name of the row's experiment."""
        text = self.spellings[int(self.codes[row])].strip()
        if self.role in (Role.LABEL, Role.FILE):
            return text
        return self.name + "=" + re.sub(r"^(\d+)\.0+$", r"\1", text)

    def examples(self, rows: Ints) -> str:
        """Its name and its first values in these rows, for a message."""
        shown = [values.shown(cell) for cell in self.values_in(rows)[:4]]
        if len(shown) > 3:
            shown[3] = "…"
        return f"{values.shown(self.name)} ({', '.join(shown)})"


class Group(NamedTuple):
    """The rows of one experiment."""

    name: str
    cells: list[Ints]  # a cell is its rows at one size. They are in order of size.


def group(sizes: Ints, keys: list[Column], variables: list[Column], source: str) -> list[Group]:
    """The experiments, in the order in which the data first have them."""
    key_codes = reduce(crossed, (key.codes for key in keys), np.zeros_like(sizes))
    cell_codes = reduce(crossed, (sizes, *(column.codes for column in variables)), key_codes)
    if cell_codes.max() >= _MOST_CELLS:
        raise InputError(
            f"The data in {source} have more than {_MOST_CELLS} different sizes, counted over all "
            "experiments. Check that `size` is the size, and that neither `by` nor the bound "
            "names a column that changes from run to run."
        )
    cells = split(np.arange(len(sizes)), cell_codes)
    firsts = np.sort([cell[0] for cell in cells])  # one row stands for each cell
    groups = []
    for rows in sorted(split(firsts, key_codes[firsts]), key=min):
        labels = [key.label(rows[0]) for key in keys]
        for all_labels, part in _by_variables(labels, rows, sizes, variables):
            in_order = part[np.argsort(sizes[part])]
            name = ", ".join(filter(None, all_labels))
            groups.append(Group(name, [cells[cell_codes[row]] for row in in_order]))
    return groups


def _by_variables(
    labels: list[str], rows: Ints, sizes: Ints, variables: list[Column]
) -> Iterator[tuple[list[str], Ints]]:
    """A variable splits an experiment, unless it has one value at each size, like λ = n/2."""
    free = [column for column in variables if divides(column.codes[rows], sizes[rows])]
    if not free:
        yield labels, rows
        return
    coarsest = min(free, key=lambda column: len(set(column.codes[rows])))  # the rest may follow it
    for part in split(rows, coarsest.codes[rows]):
        yield from _by_variables([*labels, coarsest.label(part[0])], part, sizes, variables)


def split(rows: Ints, codes: Ints) -> list[Ints]:
    """The rows that have each code, in the order of the codes."""
    order = np.argsort(codes, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(codes[order])) + 1)


def ranked(codes: Ints | Floats) -> Ints:
    """For each entry, how many distinct entries are smaller."""
    ranks: Ints = np.unique(codes, return_inverse=True)[1]
    return ranks


def crossed(first: Ints, second: Ints | Floats) -> Ints:
    """A number from 0 for each distinct pair, in their order. `first` must be codes."""
    ranks = ranked(second)
    return ranked(first * (ranks.max(initial=0) + 1) + ranks)


def divides(codes: Ints, wholes: Ints) -> bool:
    """Whether some rows have the same entry in `wholes`, and different codes."""
    return len(np.unique(crossed(codes, wholes))) > len(np.unique(wholes))


def means_by(quantities: Floats, counts: Ints, codes: Ints) -> Floats:
    """For each row, the mean over all runs with its code."""
    means: Floats = (np.bincount(codes, counts * quantities) / np.bincount(codes, counts))[codes]
    return means
