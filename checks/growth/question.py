"""What `simulate`, `exact` and `bound` can be asked about growth, and their answer."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Self, TypedDict

from neurodrift.checks.growth import wording
from neurodrift.checks.growth.bound import Bound, Growth, worst
from neurodrift.checks.growth.fit import Fit, fit
from neurodrift.checks.growth.points import Measured, mean_point
from neurodrift.checks.growth.quantiles import QuantileRow, quantile_of
from neurodrift.checks.options.shared import GrowthOptions
from neurodrift.checks.results import HIDDEN, FrozenDict, Result, plain
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.names import NO_USER_NAMES, UserNames

Columns = Mapping[str, Mapping[int, Fraction]]  # what else a bound names, at each size


class Series(NamedTuple):
    """One experiment's rows, in order of size."""

    name: str | None
    rows: Sequence[Measured]
    columns: Columns = FrozenDict()
    names: UserNames = NO_USER_NAMES  # of the algorithm's code


@dataclass(frozen=True, repr=False, kw_only=True)
class Bounded(Result):
    """A result whose rows may have been held against a bound, or fitted, for each operator."""

    growths: tuple[Growth, ...] = ()
    fits: tuple[Fit, ...] = ()
    quantile: float | None = None
    quantiles: tuple[QuantileRow, ...] = ()
    strict: bool = field(default=False, metadata=HIDDEN)

    @property
    def growth(self) -> Growth | None:
        """The least favourable of `growths`."""
        return worst(self.growths) if self.growths else None

    @property
    def fit(self) -> Fit | None:
        """The first of `fits`."""
        return self.fits[0] if self.fits else None

    @property
    def failed(self) -> bool:
        failing = ("contradicted", "inconclusive") if self.strict else ("contradicted",)
        return any(each.verdict in failing for each in self.growths)

    def to_dict(self) -> dict[str, object]:
        answers = {"growth": self.growth, "fit": self.fit}
        return super().to_dict() | {key: plain(each) for key, each in answers.items() if each}


class GrowthAnswer(TypedDict, total=False):
    """The fields of a `Bounded`."""

    growths: tuple[Growth, ...]
    fits: tuple[Fit, ...]
    quantile: float | None
    quantiles: tuple[QuantileRow, ...]
    strict: bool


class GrowthQuestion:
    @classmethod
    def parse(cls, options: GrowthOptions) -> Self:
        return cls(options.bound, options.quantile, options.fit, options.strict)

    def __init__(
        self,
        bound: str | None = None,
        quantile: values.Number | None = None,
        fit: bool = False,
        strict: bool = False,
    ) -> None:
        self.bound, self.fit, self.strict = bound, fit, strict
        self.quantile = None if quantile is None else values.number(quantile, "`quantile`")
        if self.quantile is not None and not 1e-6 <= self.quantile <= 1 - 1e-6:
            raise InputError(
                f"`quantile` is {values.shown(quantile)}. Give a share above 0 and below 1, such "
                "as 1/2 for the median."
            )
        if strict and bound is None:
            raise InputError("`strict` is about a bound's verdict. Add `bound`, or drop it.")

    def columns_among(self, names: Collection[str]) -> list[str]:
        """Which of these columns, all other than the size, the bound names."""
        if self.bound is None:
            return []
        return list(Bound(self.bound, {name: {} for name in names}).columns)

    def require_defined(self, sizes: Sequence[int], names: UserNames) -> None:
        for r in sizes if self.bound is not None else ():
            Bound(self.bound, names=names).at(r)

    def answer(self, experiments: Sequence[Series]) -> GrowthAnswer:
        level = None if self.quantile is None else float(self.quantile)
        growths, fits, shown = [], [], []
        for name, rows, columns, names in experiments:
            if self.quantile is None:
                points = [mean_point(row) for row in rows]
            else:
                measured = [quantile_of(row, self.quantile, name) for row in rows]
                points = [point for point, _ in measured]
                shown += [row for _, row in measured]
            if self.bound is not None:
                bound = Bound(self.bound, columns, names)
                growths.append(bound.check_points(points, name, level))
            if self.fit:
                fits.append(fit(points, name, level, wording.size_name(names)))
        return GrowthAnswer(
            growths=tuple(growths),
            fits=tuple(fits),
            quantile=level,
            quantiles=tuple(shown),
            strict=self.strict,
        )
