"""Groups the rows of the data into experiments, and those of an experiment into samples.

A key is a column whose values tell experiments apart, such as `algorithm`. A variable is a column
that the bound names. A sample is the rows of one experiment at one size. Rows are numbered through
all tables, one table after the other.

Codes are an integer for each row, equal for rows that belong together. A cell is the text of one
entry in a table.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurodrift.checks.data import names, numbers
from neurodrift.checks.data.codes import encode_pairs, split_by_code, varies_within
from neurodrift.checks.data.table import Role, Table
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_MOST_SAMPLES = 10_000
_MOST_EXAMPLES = 3  # of a column's values, in a message


@dataclass(eq=False)
class Column:
    """A column other than the times, through all tables."""

    name: str
    role: Role | None  # None if nothing is known about it
    tables: Sequence[Table]

    @cached_property
    def cells(self) -> list[str]:
        """The cell of each row. It is blank where the row's table lacks this column."""
        cells: list[str] = []
        for table in self.tables:
            cells += table.columns.get(self.name) or [""] * len(table.lines)
        return cells

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct cells, in the order in which they first appear."""
        return list(dict.fromkeys(self.cells))

    @cached_property
    def codes(self) -> Ints:
        """For each row, the index of the first of the `spellings` that means the same value."""
        # Names are compared as text. In other columns, `2` and `2.0` are the same value.
        key_of = numbers.text_key if self._holds_names else numbers.value_key
        code_by_key: dict[float | str, int] = {}
        code_by_cell = {}
        for index, cell in enumerate(self.spellings):
            code_by_cell[cell] = code_by_key.setdefault(key_of(cell), index)
        return np.fromiter(map(code_by_cell.__getitem__, self.cells), np.int64, len(self.cells))

    @cached_property
    def is_present(self) -> Bools:
        """For each row, whether its table has this column."""
        is_in_table = [self.name in table.columns for table in self.tables]
        return np.repeat(is_in_table, [len(table.lines) for table in self.tables])

    @property
    def _holds_names(self) -> bool:
        """Whether its cells are names of experiments or files, even if they look like numbers."""
        return self.role in (Role.LABEL, Role.FILE)

    def has_name_like(self, pattern: re.Pattern[str]) -> bool:
        """Return whether the letters and digits of its name, in lower case, match the pattern."""
        return bool(pattern.fullmatch(names.normalise(self.name)))

    def has_at_most(self, count: int) -> bool:
        """Return whether it has at most this many distinct cells."""
        first_cells = self.cells[: 2 * count]  # these usually suffice to show that it has more
        return len(set(first_cells)) <= count and len(self.spellings) <= count

    def distinct_cells(self, rows: Ints) -> list[str]:
        """Return one cell for each distinct value in these rows."""
        return [self.spellings[code] for code in np.unique(self.codes[rows])]

    def find_lookalikes(self) -> list[str]:
        """Return two or more values that differ only as `EA` and `ea` or `0.5` and `0.50` do."""
        cells_by_key: dict[float | str, list[str]] = defaultdict(list)
        for code in np.unique(self.codes):
            cell = self.spellings[code]
            cells_by_key[numbers.loose_key(cell)].append(cell)
        return next((cells for cells in cells_by_key.values() if len(cells) > 1), [])

    def guess_numbers(self, rows: Ints) -> Floats | None:
        """Return the cells of these rows as numbers, or None if one is no finite number.

        A guess is enough to look for suspect columns, so any comma counts as a decimal mark.
        """
        cells = self.cells
        try:
            floats = np.array([float(cells[row].replace(",", ".")) for row in rows.tolist()])
        except ValueError:
            return None
        return floats if np.isfinite(floats).all() else None

    @cached_property
    def floats(self) -> Floats:
        """The number in each row. This raises `InputError` unless each row surely has one."""
        for table in self.tables:
            if self.name not in table.columns:
                raise InputError(
                    f"An expression names {values.quote(self.name)}, and {table.source} has no "
                    "such column. Add it there."
                )
        return np.concatenate([table.read_floats(self.name) for table in self.tables])

    def exact_number(self, row: int) -> Fraction:
        """Return the row's number as the simplest fraction that rounds to it, for an expression."""
        return values.parse_number(float(self.floats[row]), self.name)

    def label(self, row: int) -> str:
        """Return what this column adds to the name of the row's experiment: `RLS` or `gap=3`."""
        text = self.spellings[int(self.codes[row])].strip()
        if self._holds_names:
            return text
        without_zero_decimals = re.sub(r"^(\d+)\.0+$", r"\1", text)
        return f"{self.name}={without_zero_decimals}"

    def describe(self, rows: Ints) -> str:
        """Return the column's name and its first values in these rows, for a message."""
        cells = self.distinct_cells(rows)
        examples = [values.quote(cell) for cell in cells[:_MOST_EXAMPLES]]
        if len(cells) > _MOST_EXAMPLES:
            examples.append("…")
        return f"{values.quote(self.name)} ({', '.join(examples)})"


class Group(NamedTuple):
    """The rows of one experiment."""

    name: str  # empty if nothing tells experiments apart
    samples: list[Ints]  # the rows at each size, in order of size


def group_rows(
    sizes: Ints, keys: list[Column], variables: list[Column], source: str
) -> list[Group]:
    """Return the experiments, in the order in which the data first have them."""
    key_codes = np.zeros_like(sizes)
    for key in keys:
        key_codes = encode_pairs(key_codes, key.codes)
    sample_codes = encode_pairs(key_codes, sizes)
    for variable in variables:
        sample_codes = encode_pairs(sample_codes, variable.codes)
    if sample_codes.max() >= _MOST_SAMPLES:
        raise InputError(
            f"The data in {source} have more than {_MOST_SAMPLES} different sizes, counted over "
            "all experiments. Check that `size` is the size, and that neither `by` nor the bound "
            "names a column that changes from run to run."
        )
    samples = split_by_code(np.arange(len(sizes)), sample_codes)

    # From here on, the first row of each sample stands for all its rows.
    first_rows = np.sort([sample[0] for sample in samples])
    groups = []
    for rows in sorted(split_by_code(first_rows, key_codes[first_rows]), key=min):
        key_labels = [key.label(rows[0]) for key in keys]
        for labels, part in _split_by_variables(key_labels, rows, sizes, variables):
            rows_by_size = part[np.argsort(sizes[part])]
            name = ", ".join(label for label in labels if label)
            groups.append(Group(name, [samples[sample_codes[row]] for row in rows_by_size]))
    # Different labels can join to one name, as ("a", "") and ("", "a") do.
    unique_names = values.number_namesakes(group.name for group in groups)
    return [Group(name, group.samples) for name, group in zip(unique_names, groups, strict=True)]


def _split_by_variables(
    labels: list[str], rows: Ints, sizes: Ints, variables: list[Column]
) -> Iterator[tuple[list[str], Ints]]:
    """Yield the labels and the rows of each experiment into which the variables split these rows.

    A variable splits them, unless it has one value at each size, as λ = n/2 has.
    """
    splitting = [column for column in variables if varies_within(column.codes[rows], sizes[rows])]
    if not splitting:
        yield labels, rows
        return
    # The variable with the fewest values goes first, since the others may merely follow it.
    coarsest = min(splitting, key=lambda column: len(set(column.codes[rows])))
    for part in split_by_code(rows, coarsest.codes[rows]):
        yield from _split_by_variables([*labels, coarsest.label(part[0])], part, sizes, variables)
