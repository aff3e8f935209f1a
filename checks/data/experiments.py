"""Anyone's data, as the experiments that they hold."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from neurodrift.checks.data import budgets, names, pooling, records, sources
from neurodrift.checks.data.records import Column, Records
from neurodrift.checks.data.sources import DataLike as DataLike
from neurodrift.checks.growth.question import GrowthQuestion, Series
from neurodrift.checks.stats.summary import Summary, moments_interval, summarise
from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.text import grammar, values

_MOST_ROWS = 10_000
_COMPARED = 12  # runs that show two files to repeat each other
_RESERVED = (*grammar.FUNCTIONS, *grammar.CONSTANTS, *grammar.LOGIC)


class Measurements(NamedTuple):
    label: str
    notes: list[str]
    experiments: list[Series]  # their rows are `Summary`s


def read(
    data: DataLike,
    question: GrowthQuestion,
    size: str | None = None,
    time: str | None = None,
    by: str | Sequence[str] | None = None,
    target: values.Number | None = None,
) -> Measurements:
    chosen = [by] if isinstance(by, str) else list(by) if isinstance(by, Sequence) else [by]
    for name in (size, time, *chosen):
        if not isinstance(name, str | None):
            raise InputError(f"{values.shown(name)} is no column's name. Give it as text.")
    notes: list[str] = []
    label, tables = sources.read(data, size, time, target)
    rows, columns = records.read(tables, size, time, notes)
    keys, pooled = _chosen(columns, [name for name in chosen if name is not None], label)
    usable = [name for name in columns if name.isidentifier() and name not in _RESERVED]
    variables = [columns[name] for name in question.columns_among(usable)]
    if both := [column.name for column in variables if column.name in pooled]:
        raise InputError(
            f"The bound names {values.shown(both[0])}, so the runs cannot be pooled over it. "
            "Take it out of the bound, or out of `by`."
        )
    experiments = _experiments(rows, keys, variables, label)

    used = {column.name for column in (*keys, *variables)}
    others = [
        c for c in columns.values() if c.name not in used and c.role not in ("size", "row number")
    ]
    groups = np.zeros(len(rows.sizes), np.int64)
    for number, (_, cells) in enumerate(experiments):
        groups[np.concatenate(cells)] = number
    # What goes with a column that is pooled at will is no news.
    groups = reduce(pooling.crossed, (columns[name].codes for name in pooled), groups)
    suspects = [c for c in others if c.role != "of a run" and c.name not in pooled]
    notes += _column_notes(keys, others) + pooling.require_alike(rows, groups, suspects)
    for files in (column for column in others if column.role == "file"):
        _refuse_copies(rows, experiments, files)
    _mark_budgets(rows, experiments, notes)
    if censored := rows.censored.sum():
        notes.append(f"{censored} runs are censored: their rows' means are lower bounds.")
    series = [
        Series(
            name or None,
            [_summary(rows.at(cell)) for cell in cells],
            {
                column.name: {int(rows.sizes[cell[0]]): column.number(cell[0]) for cell in cells}
                for column in variables
            },
        )
        for name, cells in experiments
    ]
    return Measurements(label, list(dict.fromkeys(notes)), series)


class _Experiment(NamedTuple):
    name: str
    cells: list[Ints]  # its rows at each size, in order


def _chosen(columns: dict[str, Column], by: list[str], label: str) -> tuple[list[Column], set[str]]:
    """The columns that tell experiments apart, and the names of those that are pooled at will."""
    keys, pooled = [name for name, column in columns.items() if column.role == "label"], set[str]()
    known = [name for name, column in columns.items() if column.role != "size"]
    for text in by:
        is_pooled = text.startswith("not ") and not names.called(known, text)
        name = text.removeprefix("not ") if is_pooled else text
        if not (found := names.called(known, name)):
            rest = "" if known else " These data have none but the sizes and the times."
            raise InputError(f"{values.unknown(name, f'column of {label} for `by`:', known)}{rest}")
        if is_pooled:
            pooled.update(found)
        else:
            keys += found
    return [columns[name] for name in dict.fromkeys(keys) if name not in pooled], pooled


def _experiments(
    rows: Records, keys: list[Column], variables: list[Column], label: str
) -> list[_Experiment]:
    """In the order in which the data first have them."""
    groups = reduce(pooling.crossed, (key.codes for key in keys), np.zeros_like(rows.sizes))
    cells = reduce(pooling.crossed, (rows.sizes, *(each.codes for each in variables)), groups)
    if cells.max() >= _MOST_ROWS:
        raise InputError(
            f"The data in {label} have more than {_MOST_ROWS} different sizes, counted over all "
            "experiments. Check that `size` is the size, and that neither `by` nor the bound "
            "names a column that changes from run to run."
        )
    members = _split(np.arange(len(cells)), cells)
    firsts = np.sort([each[0] for each in members])  # one row stands for each cell
    experiments = []
    for group in sorted(_split(firsts, groups[firsts]), key=min):
        whole = ", ".join(filter(None, (_part(key, group[0]) for key in keys)))
        for name, own in _by_variables(whole, group, rows.sizes, variables):
            in_order = own[np.argsort(rows.sizes[own])]
            experiments.append(_Experiment(name, [members[cells[row]] for row in in_order]))
    return experiments


def _by_variables(
    name: str, rows: Ints, sizes: Ints, variables: list[Column]
) -> Iterator[tuple[str, Ints]]:
    """A variable splits an experiment, unless it has one value at each size, like λ = n/2."""
    count = len(set(sizes[rows]))
    free = [c for c in variables if len(set(zip(sizes[rows], c.codes[rows], strict=True))) > count]
    if not free:
        yield name, rows
        return
    column = min(free, key=lambda c: len(set(c.codes[rows])))  # the others may follow this one
    for part in _split(rows, column.codes[rows]):
        own = ", ".join(filter(None, [name, _part(column, part[0])]))
        yield from _by_variables(own, part, sizes, variables)


def _split(rows: Ints, codes: Ints) -> list[Ints]:
    order = np.argsort(codes, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(codes[order])) + 1)


def _part(column: Column, row: int) -> str:
    label = column.label(row)
    return label if column.role in ("label", "file") else f"{column.name}={label}"


def _column_notes(keys: list[Column], others: list[Column]) -> list[str]:
    notes = []
    if unused := [values.shown(column.name) for column in others if column.role != "file"]:
        notes.append(f"Not used: {', '.join(unused[:10] + ['…'] * (len(unused) > 10))}.")
    for column in keys:
        first: dict[object, str] = {}
        for cell in (" ".join(each.split()) for each in column.spellings):
            if (usual := first.setdefault(records.meaning(cell), cell)) != cell:
                notes.append(f"{values.shown(cell)} is taken as {values.shown(usual)}.")
    return notes


def _refuse_copies(rows: Records, experiments: list[_Experiment], files: Column) -> None:
    """A program that is started twice with one seed makes the same runs twice."""
    for cell in (cell for each in experiments for cell in each.cells):
        seen: dict[tuple[float, ...], int] = {}
        for own in _split(cell, files.codes[cell]):
            start = tuple(rows.times[own[:_COMPARED]])
            if len(set(start)) > _COMPARED / 2 and seen.setdefault(start, own[0]) != own[0]:
                raise InputError(
                    f"{files.label(seen[start])} and {files.label(own[0])} begin with the same "
                    f"times at size {rows.sizes[own[0]]}, so these runs would count twice. Drop "
                    f"one, use another seed, or keep them apart with {pooling.option(files.name)}."
                )


def _mark_budgets(rows: Records, experiments: list[_Experiment], notes: list[str]) -> None:
    if len(unmarked := np.flatnonzero(~rows.is_marked)) == 0:
        return
    doubts: list[str] = []
    at_cap = unmarked[budgets.at_one_cap(rows.at(unmarked), doubts)]
    rows.censored[at_cap] = 1
    for name, cells in experiments:
        own = [cell[~rows.is_marked[cell]] for cell in cells if not rows.is_marked[cell].all()]
        found: list[str] = []
        cut = budgets.at_a_budget(rows, own, found) if own else unmarked[:0]
        rows.censored[cut] = rows.runs[cut]
        notes += [f"For {name}, {note}" if len(experiments) > 1 else note for note in found]
    if len(at_cap) or not rows.censored[unmarked].any():
        notes += doubts


def _summary(rows: Records) -> Summary:
    size = int(rows.sizes[0])
    if rows.runs.max() == 1:
        return summarise(size, rows.times, rows.censored > 0)
    runs, mean, sd = rows.moments()
    low, high = moments_interval(runs, mean, sd)
    censored = int(rows.censored.sum())
    first, median, third = rows.quartiles[0].tolist() if len(rows.runs) == 1 else [math.nan] * 3
    return Summary(
        r=size,
        runs=runs,
        censored=censored,
        mean=mean,
        sd=sd,
        median=median,
        quartiles=(first, third),
        ci=(max(low, 0.0), math.inf if censored else high),
    )
