"""Parses the options with which a user tells `bound` and `conform` how to read a table.

A table has a row for each run. A mark is a column that says which runs finished, or which were
censored: cut off before they ended. A header is the names of the columns.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from neurodrift.checks.options.data import DataOptions
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

MarkOption = Literal["finished", "censored"]


class MarkChoice(NamedTuple):
    """The option `finished` or `censored`, which is `COLUMN` or `COLUMN=WORD,WORD`."""

    option: MarkOption
    text: str  # as the user gave it
    column: str
    words: tuple[str, ...]  # the cells that count as a yes. Empty for a yes/no column.

    @classmethod
    def parse(cls, option: MarkOption, text: str) -> Self:
        column, equals_sign, words = _require_text(text).partition("=")
        return cls(option, text, column, tuple(words.split(",")) if equals_sign else ())

    def resolve(self, header: Collection[str]) -> Self:
        """Return the choice, with its whole text as the column if the header has such a name."""
        return self._replace(column=self.text, words=()) if self.text in header else self


class ByChoice(NamedTuple):
    """An entry of the option `by`. `COLUMN` keeps runs apart, and `not COLUMN` pools them."""

    text: str  # as the user gave it
    column: str
    pools: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text, _require_text(text).removeprefix("not "), pools=text.startswith("not "))

    def resolve(self, header: Collection[str]) -> Self:
        """Return the choice, with its whole text as the column if the header has such a name."""
        return self._replace(column=self.text, pools=False) if self.text in header else self


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the user says about the data. Whatever is None or empty is inferred from the data."""

    size: str | None  # the name of the column of sizes
    time: str | None  # the name of the column of times
    marks: list[MarkChoice]
    by: list[ByChoice]  # the columns that tell experiments apart, or that must not
    # The time at which runs were cut off. It may name columns, so it is parsed once they are known.
    budget: values.NumberLike | None
    is_budget_settled: bool  # whether the user gave a budget, or denied one with `budget=none`
    target: values.NumberLike | None  # the value that counts as success, for IOHexperimenter's logs

    @classmethod
    def parse(cls, options: DataOptions) -> Self:
        """Return the choices in these options, or raise `InputError` if a name is no text."""
        size = None if options.size is None else _require_text(options.size)
        time = None if options.time is None else _require_text(options.time)
        marks = []
        if options.finished is not None:
            marks.append(MarkChoice.parse("finished", options.finished))
        if options.censored is not None:
            marks.append(MarkChoice.parse("censored", options.censored))
        has_no_budget = str(options.budget).strip().casefold() == "none"
        return cls(
            size=size,
            time=time,
            marks=marks,
            by=[ByChoice.parse(text) for text in _as_list(options.by)],
            budget=None if has_no_budget else options.budget,
            is_budget_settled=options.budget is not None,
            target=options.target,
        )


def _as_list(by: str | Sequence[str] | None) -> list[str]:
    if by is None:
        return []
    if isinstance(by, Sequence) and not isinstance(by, str):
        return list(by)
    return [by]


def _require_text(name: object) -> str:
    if not isinstance(name, str):
        raise InputError(f"{values.quote(name)} is no column's name. Give it as text.")
    return name
