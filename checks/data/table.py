"""A table of text with named columns, which is what every source of measured runtimes becomes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from neurodrift.checks.data import numbers
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_Scalar = TypeVar("_Scalar", bound=np.generic)


class Role(Enum):
    """What a column is known to hold."""

    SIZE = auto()
    TIME = auto()
    CENSORED = auto()  # whether the run was cut off
    LABEL = auto()  # the name of an experiment
    FILE = auto()  # the file that the row comes from, or its block of rows in a file
    DETAIL = auto()  # something to ignore, such as a run's number or its final state


@dataclass
class Table:
    """Columns of equal length, whose cells are text."""

    source: str  # what messages call the table
    columns: dict[str, list[str]]
    lines: Sequence[int]  # what messages call each row: in a file, its line number
    delimiter: str = ","
    header_line: int = 0  # 0 unless the table comes from a file
    notes: list[str] = field(default_factory=list)  # for the user, on how it was read
    roles: dict[str, Role] = field(default_factory=dict)  # for columns that its format defines
    counts_start: bool = False  # whether its times count the first evaluation as an iteration
    is_export: bool = False  # whether it is an IOHexperimenter folder that `simulate` wrote

    @property
    def has_blocks(self) -> bool:
        """Whether blank lines, comments or repeated headers stand between some of its rows.

        A gap after every other row or more is a way of spacing the file, and makes no blocks.
        """
        gaps = np.count_nonzero(np.diff(self.lines) > 1)
        return bool(0 < gaps < len(self.lines) / 2)

    def block_names(self) -> list[str]:
        """Return for each row a name that says where its block of adjacent rows begins."""
        block_names = []
        name = ""
        next_line = None
        for line in self.lines:
            if line != next_line:
                name = f"{self.source} from row {line}"
            block_names.append(name)
            next_line = line + 1
        return block_names

    def read_floats(self, name: str) -> Floats:
        """Return a column as numbers that are 0 or more, or raise `InputError`."""
        read_cells = partial(numbers.read_numbers, delimiter=self.delimiter, whole=False)
        return self.read_column(name, read_cells, np.float64)

    def read_whole_numbers(self, name: str) -> Ints:
        """Return a column as whole numbers from 1 to 2^60, or raise `InputError`."""
        read_cells = partial(numbers.read_numbers, delimiter=self.delimiter, whole=True)
        return self.read_column(name, read_cells, np.int64)

    def read_column(
        self,
        name: str,
        read_cells: Callable[[Collection[str]], Mapping[str, object]],
        dtype: type[_Scalar],
    ) -> NDArray[_Scalar]:
        """Return a column as an array. `read_cells` gives the value of each distinct cell."""
        cells = self.columns[name]
        try:
            value_by_cell = read_cells(dict.fromkeys(cells))
        except numbers.CellError as error:
            raise self.cell_error(cells.index(error.cell), name, error.cause) from None
        return np.fromiter(map(value_by_cell.__getitem__, cells), dtype, len(cells))

    def cell_error(self, row: int, name: str, cause: str) -> InputError:
        """Return an error that says where a cell is, quotes it, and goes on with the `cause`."""
        return InputError(
            f"Row {self.lines[row]}, column {values.quote(name)} of {self.source}: "
            f"{values.quote(self.columns[name][row])} {cause}."
        )
