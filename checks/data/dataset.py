"""All tables as one set of runs, with their columns chosen and their experiments told apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from neurodrift.checks.data import columns, groups, names, numbers, runs, sources
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.columns import Layout
from neurodrift.checks.data.groups import Column, Group
from neurodrift.checks.data.runs import Runs
from neurodrift.checks.data.sources import DataLike
from neurodrift.checks.data.table import Role, Table
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import grammar, values
from neurodrift.model.text.expressions import Expression

_RESERVED = (*grammar.FUNCTIONS, *grammar.LOGIC)
_MOST_BUDGETS = 10_000


@dataclass(frozen=True)
class Dataset:
    source: str  # what messages call it
    tables: list[Table]
    layouts: list[Layout]  # one for each table
    runs: Runs
    groups: list[Group]
    keys: list[Column]  # the labels, and those that `by` keeps apart
    variables: list[Column]  # those that the bound names
    pooled: list[Column]  # those that `by` pools
    unexplained: list[Column]  # those of which neither the format nor the user says anything

    @cached_property
    def cells(self) -> list[Ints]:
        """The rows of each experiment at each size."""
        return [cell for group in self.groups for cell in group.cells]

    @cached_property
    def cell_codes(self) -> Ints:
        """For each row, the place of its cell among the `cells`."""
        codes = np.zeros(len(self.runs.sizes), np.int64)
        for code, cell in enumerate(self.cells):
            codes[cell] = code
        return codes

    @cached_property
    def group_codes(self) -> Ints:
        """For each row, the place of its experiment among the `groups`."""
        lengths = [len(group.cells) for group in self.groups]
        return np.repeat(np.arange(len(lengths)), lengths)[self.cell_codes]

    @cached_property
    def has_spread(self) -> bool:
        """Whether the times of some cell differ."""
        return any(np.ptp(self.runs.times[cell]) for cell in self.cells)

    def is_unique_at_each_size(self, column: Column) -> bool:
        return bool(groups.crossed(self.cell_codes, column.codes).max() + 1 == len(column.cells))


def read(data: DataLike, choices: Choices, question: GrowthQuestion) -> Dataset:
    source, tables = sources.read(data, choices)
    _spell_labels_alike(tables)
    _require_marks(tables, choices, source)
    layouts = [columns.choose(table, choices) for table in tables]
    allows_bare_means = question.fit and question.bound is None
    pairs = list(zip(tables, layouts, strict=True))
    all_runs = Runs.joined([runs.read(table, layout, allows_bare_means) for table, layout in pairs])

    others = _other_columns(pairs, choices)
    keys, pooled = _keys_and_pooled(others, choices.by_texts, source)
    usable = [name for name in others if name.isidentifier() and name not in _RESERVED]
    variables = [others[name] for name in question.columns_among(usable)]
    if both := [column.name for column in variables if column in pooled]:
        raise InputError(
            f"The bound names {values.shown(both[0])}, so the runs cannot be pooled over it. "
            "Take it out of the bound, or out of `by`."
        )
    found = groups.group(all_runs.sizes, keys, variables, source)

    explained = [*keys, *variables, *pooled]
    if choices.budget is not None and str(choices.budget).strip().casefold() != "none":
        budget = Expression(choices.budget, "`budget`", ["n", "r", *usable])
        named = [others[name] for name in budget.variables if name in others]
        all_runs = all_runs.cut_off_at(_budgets(budget, named, all_runs))
        explained += named
    unexplained = [
        column
        for column in others.values()
        if column.role in (None, Role.FILE) and column not in explained
    ]
    return Dataset(source, tables, layouts, all_runs, found, keys, variables, pooled, unexplained)


def _spell_labels_alike(tables: Sequence[Table]) -> None:
    """One file's `Algorithm` is another's `algorithm`."""
    spellings: dict[str, str] = {}
    for table in tables:
        for name in list(table.columns):
            if names.role(name) == "label" and name not in table.roles:
                usual = spellings.setdefault(names.plain(name), name)
                if usual not in table.columns:
                    table.columns[usual] = table.columns.pop(name)


def _require_marks(tables: Sequence[Table], choices: Choices, source: str) -> None:
    """Refuses a `finished` or a `censored` that names a column or a word which no table has."""
    header = list(dict.fromkeys(name for table in tables for name in table.columns))
    for option, text in choices.marks.items():
        name, words = columns.split_mark(text, header)
        if not (found := names.called(header, name)):
            raise values.unknown(name, f"column of {source} for `{option}`:", header)
        cells = Column(found[0], None, tables).spellings
        for word in words:
            if not any(numbers.are_alike(word, cell) for cell in cells):
                known = [cell[:80] for cell in cells[:100]]
                raise values.unknown(word, f"value of column {values.shown(found[0])}:", known)


def _other_columns(pairs: Sequence[tuple[Table, Layout]], choices: Choices) -> dict[str, Column]:
    """By name, the columns that may split the runs or serve in an expression."""
    tables = [table for table, _ in pairs]
    roles: dict[str, Role | None] = {}
    for table, layout in pairs:
        taken = {layout.time, *(layout.statistics or {}).values()}
        # A `status` that was found by its name may have further words, which need a look.
        taken.update(mark.column for mark in layout.marks if choices.marks or not mark.words)
        if layout.size in ("n", "r"):  # any other name for the size may serve in a bound
            taken.add(layout.size)
        for name in (name for name in table.columns if name not in taken):
            role = _role(table, layout, name)
            # What one table leaves unexplained stays so, whatever another's format says.
            roles[name] = role if roles.get(name, role) is not None else None
    if len(tables) > 1:
        name = "data file" if "file" in roles else "file"
        roles[name] = Role.FILE
        for table in tables:
            table.columns[name] = [table.source] * len(table.lines)
    if any(table.has_blocks for table in tables):
        name = "data block" if "block" in roles else "block"
        roles[name] = Role.FILE
        for table in tables:
            table.columns[name] = table.block_names()
    return {name: Column(name, role, tables) for name, role in roles.items()}


def _role(table: Table, layout: Layout, name: str) -> Role | None:
    if name == layout.size:
        return Role.SIZE
    if name in table.roles:
        return table.roles[name]
    if names.role(name) == "label":
        return Role.LABEL
    if layout.statistics is not None and names.describes_spread(name):
        return Role.DETAIL
    # pandas and R number the rows in a column without a name.
    cells = table.columns[name][:100]
    is_counting = all(map(str.isdigit, cells)) and all(a != b for a, b in pairwise(cells))
    return Role.DETAIL if names.is_blank(name) and is_counting else None


def _keys_and_pooled(
    others: dict[str, Column], by: list[str], source: str
) -> tuple[list[Column], list[Column]]:
    """The columns that tell experiments apart, and those that the user pools."""
    known = [name for name, column in others.items() if column.role != Role.SIZE]
    keys = [name for name in known if others[name].role == Role.LABEL]
    pooled: list[str] = []
    for text in by:
        is_pooled = text.startswith("not ") and text not in known
        name = text.removeprefix("not ") if is_pooled else text
        if not (found := names.called(known, name)):
            rest = "" if known else " These data have none but the sizes and the times."
            error = values.unknown(name, f"column of {source} for `by`:", known)
            raise InputError(f"{error}{rest}")
        (pooled if is_pooled else keys).extend(found)
    apart = [others[name] for name in dict.fromkeys(keys) if name not in pooled]
    return apart, [others[name] for name in pooled]


def _budgets(budget: Expression, named: list[Column], all_runs: Runs) -> Floats:
    """The budget of each row. `named` are the columns in its expression."""
    if not all_runs.are_single:
        raise InputError(
            "`budget` needs the single runs, and these data only sum them up. Give the number "
            "of runs that were cut off in a column 'censored'."
        )
    codes = groups.ranked(all_runs.sizes)
    for column in named:
        codes = groups.crossed(codes, column.codes)
    if codes.max() >= _MOST_BUDGETS:
        raise InputError(
            f"`budget` {values.shown(budget.text)} has more than {_MOST_BUDGETS} values. Mark "
            "the runs that were cut off in a column 'censored'."
        )
    budgets = np.zeros(len(codes))
    for rows in groups.split(np.arange(len(codes)), codes):
        size = int(all_runs.sizes[rows[0]])
        value = budget.value(size, {column.name: column.number(rows[0]) for column in named})
        if value <= 0:
            raise InputError(
                f"`budget` {values.shown(budget.text)} is {float(value):.4g} at r = {size}. "
                "Give a positive budget, or `budget=none`."
            )
        budgets[rows] = float(value)
    return budgets
