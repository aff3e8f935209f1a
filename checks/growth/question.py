"""What `simulate`, `exact` and `bound` can be asked about growth, and their answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from neurodrift.checks.growth.bound import Bound, Growth, Measured, worst
from neurodrift.checks.results import HIDDEN, Result
from neurodrift.model.text import values


class Series(NamedTuple):
    """One experiment's rows, in order of size."""

    name: str | None
    rows: Sequence[Measured]
    columns: Mapping[str, Mapping[int, Fraction]] = {}  # that the bound names, at each size


@dataclass(frozen=True, repr=False, kw_only=True)
class Bounded(Result):
    """A result whose rows may have been held against a bound, for each operator."""

    growths: tuple[Growth, ...] = ()
    strict: bool = field(default=False, metadata=HIDDEN)

    @property
    def growth(self) -> Growth | None:
        """The least favourable of `growths`."""
        return worst(self.growths) if self.growths else None

    @property
    def failed(self) -> bool:
        failing = ("contradicted", "inconclusive") if self.strict else ("contradicted",)
        return any(each.verdict in failing for each in self.growths)

    def to_dict(self) -> dict[str, object]:
        return super().to_dict() | ({"growth": self.growth.to_dict()} if self.growth else {})


class GrowthQuestion:
    def __init__(
        self,
        bound: str | None = None,
        quantile: values.Number | None = None,
        fit: bool = False,
        strict: bool = False,
    ) -> None:
        self.bound, self.quantile, self.fit, self.strict = bound, quantile, fit, strict

    def columns_among(self, names: Collection[str]) -> list[str]:
        """Which of these columns, all other than the size, the bound names."""
        if self.bound is None:
            return []
        return Bound(self.bound, {name: {} for name in names}).columns

    def require_defined(self, sizes: Sequence[int]) -> None:
        for r in sizes if self.bound is not None else ():
            Bound(self.bound).at(r)

    def answer(self, experiments: Sequence[Series]) -> dict[str, Any]:
        """The fields of a `Bounded`."""
        growths = tuple(
            Bound(self.bound, each.columns).check(each.rows, each.name)
            for each in experiments
            if self.bound is not None
        )
        return {"growths": growths, "strict": self.strict}
