"""Anyone's data, as the experiments that they hold and the doubts about each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from neurodrift.checks.data import dataset
from neurodrift.checks.data.choices import Choices
from neurodrift.checks.data.dataset import Dataset
from neurodrift.checks.data.diagnoses import (
    blind_spots,
    budgets,
    clocks,
    failures,
    mixtures,
    repeats,
)
from neurodrift.checks.data.diagnoses.signs import Doubt
from neurodrift.checks.data.groups import Group
from neurodrift.checks.data.runs import Runs
from neurodrift.checks.data.sources import DataLike as DataLike
from neurodrift.checks.growth.points import ExactMean
from neurodrift.checks.growth.question import GrowthQuestion, Series
from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import Summary
from neurodrift.model.text import values

_MOST_NAMED = 10


@dataclass(frozen=True, kw_only=True)
class Mean(ExactMean, Record):
    """A mean that is taken as exact."""

    r: int
    mean: float


class Alternative(NamedTuple):
    """Another reading of an experiment. A verdict stands only if it holds under this one too."""

    doubt: str  # the sign, and the option that settles it
    series: Series
    spares_contradictions: bool = False


class Experiment(NamedTuple):
    rows: Sequence[Summary | Mean]  # as the data have them
    series: Series  # what is judged
    alternatives: Sequence[Alternative] = ()


class Measurements(NamedTuple):
    label: str
    notes: list[str]
    experiments: list[Experiment]


def read(
    source: DataLike, choices: Choices, question: GrowthQuestion, for_law: bool = False
) -> Measurements:
    """Refuses data on which no verdict is safe. With `for_law`, what is judged is T itself."""
    data = dataset.read(source, choices, question)
    repeats.require_distinct_runs(data)
    failures.require_explained(data)
    settings = mixtures.possible_settings(data)
    mixtures.require_alike(data, settings)
    unchosen = data.unexplained if choices.time is None else []
    rivals = [column for column in unchosen if clocks.could_be_the_time(data, column)]
    # An export of ours is judged on the times that `simulate` judged.
    is_about_t = for_law or (choices.budget is None and all(t.is_export for t in data.tables))
    experiments = []
    for group in data.groups:
        doubts = clocks.doubts(data, group, rivals)
        if choices.budget is None:
            doubts += budgets.doubts(data, group)
        if not for_law:  # a test of the law states its own power
            doubts += blind_spots.doubts(data, group, settings)
        experiments.append(_experiment(data, group, doubts, is_about_t))
    return Measurements(data.source, _notes(data, is_about_t), experiments)


def _experiment(data: Dataset, group: Group, doubts: list[Doubt], is_about_t: bool) -> Experiment:
    variables = {
        column.name: {int(data.runs.sizes[cell[0]]): column.number(cell[0]) for cell in group.cells}
        for column in data.variables
    }

    def judged(cells: list[Runs]) -> Series:
        rows = [_row(cell.as_iterations() if is_about_t else cell) for cell in cells]
        return Series(group.name or None, rows, variables)

    cells = [data.runs.at(cell) for cell in group.cells]
    rows = [_row(cell) for cell in cells]
    series = judged(cells) if is_about_t else Series(group.name or None, rows, variables)
    alternatives = [Alternative(text, judged(cells), spares) for text, cells, spares in doubts]
    return Experiment(rows, series, alternatives)


def _row(cell: Runs) -> Summary | Mean:
    if cell.is_exact[0] and not cell.censored[0]:
        return Mean(r=int(cell.sizes[0]), mean=float(cell.times[0]))
    return cell.summary()


def _notes(data: Dataset, is_about_t: bool) -> list[str]:
    """What was taken for what."""
    notes = []
    for table, layout in zip(data.tables, data.layouts, strict=True):
        notes += [layout.description(), *table.notes]
    if is_about_t and data.runs.counts_start.any():
        notes.append("What is judged is T, which leaves out the evaluation of the start.")
    if data.runs.is_exact.any():
        notes.append("The means have no errors, so only their scatter about a curve counts as one.")
    if unused := [values.shown(column.name) for column in data.unexplained]:
        unused[_MOST_NAMED:] = ["…"] if len(unused) > _MOST_NAMED else []
        notes.append(f"The runs are pooled over {', '.join(unused)}.")
    for column in data.keys:
        if twins := column.spellings_that_look_alike():
            notes.append(
                f"{' and '.join(map(values.shown, twins))} in column {values.shown(column.name)} "
                "are checked apart. If they mean the same, spell them in one way."
            )
    if censored := data.runs.censored.sum():
        notes.append(f"{censored} runs are censored: their rows' means are lower bounds.")
    return list(dict.fromkeys(notes))
