"""What a user says about the data."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

from neurodrift.checks.options.data import DataOptions
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The options of `bound` and `conform` that are about reading. None leaves one open."""

    size: str | None = None
    time: str | None = None
    finished: str | None = None
    censored: str | None = None
    budget: values.Number | None = None
    by: str | Sequence[str] | None = None
    target: values.Number | None = None

    @classmethod
    def parse(cls, options: DataOptions) -> Self:
        return cls(**{field.name: getattr(options, field.name) for field in fields(cls)})

    def __post_init__(self) -> None:
        for name in (self.size, self.time, self.finished, self.censored, *self.by_texts):
            if not isinstance(name, str | None):
                raise InputError(f"{values.shown(name)} is no column's name. Give it as text.")

    @property
    def by_texts(self) -> list[str]:
        """Each entry of `by`, such as "gap" or "not seed"."""
        if self.by is None:
            return []
        if isinstance(self.by, str) or not isinstance(self.by, Sequence):
            return [self.by]
        return list(self.by)

    @property
    def marks(self) -> dict[str, str]:
        """Those of `finished` and `censored` that are given."""
        both = {"finished": self.finished, "censored": self.censored}
        return {option: text for option, text in both.items() if text is not None}
