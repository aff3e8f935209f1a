"""A bound such as O(n log n), Ω(n) or Θ(log² r): how it is read, and its verdict on measured times.

A bound calls the size r or n. It may also name parameters of the user's code, and columns of a
table of runtimes, as n^gap does. Its relation is O, Ω or Θ, and Θ has the other two as its sides.
Its order is the r^p (log r)^q that it grows like. A point holds the mean or a quantile of the time
at one size, and the bound's value there.
"""

import copy
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, Self

from neurodrift.checks.growth import wording
from neurodrift.checks.growth.judgement import Judgement, Side, judge
from neurodrift.checks.growth.leading import NoOrderError, leading_term
from neurodrift.checks.growth.order import CONSTANT, Order
from neurodrift.checks.growth.points import MeasuredMean, Point, mean_point
from neurodrift.checks.growth.ratios import ERROR_RATE
from neurodrift.checks.results import Record
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.names import NO_USER_NAMES, UserNames
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.reports.series import statistic_name

Relation = Literal["O", "Ω", "Θ"]
ColumnValues = Mapping[int, Fraction]  # a column's value at each size

_RELATIONS: dict[str, Relation] = {
    "O": "O",
    "Omega": "Ω",
    "Ω": "Ω",
    "\u2126": "Ω",  # the ohm sign, which keyboards give for Ω
    "Theta": "Θ",
    "theta": "Θ",
    "Θ": "Θ",
}
_LITTLE_RELATIONS = ("o", "omega", "ω")
_WORD_AND_BRACKET = re.compile(r"\s*\\?(\w+)\s*(\(.*)", re.DOTALL)  # as in O(n) or \Theta(n)
_DIVIDED_POWER = re.compile(r"(\^|\*\*) *(-?\w+)/(\d+)(?![\w.])")  # as in n^3/2
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.INCONCLUSIVE, Verdict.CONSISTENT)


@dataclass(frozen=True, kw_only=True)
class Growth(Record):
    """The verdict on a bound for one experiment, with the figures behind it."""

    verdict: Verdict
    loose: bool = False  # whether the bound is consistent, but seems not to be tight
    relation: Relation = "O"
    bound: str  # the expression within the relation's brackets
    quantile: float | None = None  # its level, if the bound is on a quantile in place of the mean
    reason: str
    slope: float | None = None  # mean / bound grows like (log r)^slope over the larger sizes
    slope_ci: tuple[float, float] | None = None
    power: float | None = None  # and the mean itself like r^power
    error_rate: float = ERROR_RATE
    values: tuple[float, ...]  # the bound at each size
    ratios: tuple[float, ...]  # mean / bound at each size
    operator: str | None = None  # the experiment's name

    @property
    def statement(self) -> str:
        """The bound with its relation, such as O(n log n)."""
        return f"{self.relation}({self.bound})"


def least_favourable(growths: Sequence[Growth]) -> Growth:
    """Return the growth with the worst verdict. Among equals, one that is not loose comes first."""
    return min(growths, key=lambda growth: (_favour(growth), growth.loose))


def _favour(outcome: Growth | Judgement) -> int:
    """Return a number that is higher for a better verdict."""
    return _WORST_FIRST.index(outcome.verdict)


class Bound:
    """A parsed bound. A bare expression means O(...)."""

    def __init__(
        self, text: object, names: UserNames = NO_USER_NAMES, columns: Collection[str] = ()
    ) -> None:
        """Read a bound that may use the `names` of the user's code, and these `columns`."""
        all_names = replace(names, variables=tuple(columns))
        self.relation: Relation = "O"
        if isinstance(text, str):
            self.relation, text = _split_off_relation(text, all_names)
        if "r" in names and "n" in names:
            raise InputError(
                "A bound has no name for the size: r and n are both yours. Rename one."
            )
        self.expression = Expression(text, "The bound", ["r", "n"], user=all_names)
        self.text = self.expression.text
        _require_unambiguous_exponents(self.text)
        self.named_columns = [name for name in self.expression.variables if name in columns]
        self._column_values: Mapping[str, ColumnValues] = {}
        self._size_name = wording.size_name(names)  # r, or n if the user's code has an r

    def bind_columns(self, column_values: Mapping[str, ColumnValues]) -> Self:
        """Return the bound for one experiment, in which the `named_columns` have these values."""
        bound = copy.copy(self)
        bound._column_values = column_values
        return bound

    def evaluate(self, r: int) -> float:
        """Return the bound's value at size r, or raise `InputError` if that is not positive."""
        value = self._evaluate_part(self.expression, r)
        if value <= 0:
            raise InputError(
                f"The bound {self.text!r} is {value:.4g} at r = {r}. "
                "A bound must be positive: change it, or leave that size out."
            )
        return value

    def _evaluate_part(self, part: Expression, r: int) -> float:
        """Return the value at size r of the bound or a part of it, with the columns filled in."""
        variables = {name: column[r] for name, column in self._column_values.items()}
        return float(part.value(r, variables))

    def check(self, rows: Sequence[MeasuredMean], operator: str | None = None) -> Growth:
        """Return the verdict on the means of `rows`, which are in order of size."""
        return self.check_points([mean_point(row) for row in rows], operator)

    def check_points(
        self, points: Sequence[Point], operator: str | None = None, quantile: float | None = None
    ) -> Growth:
        """Return the verdict on these means, or on these quantiles at the level `quantile`.

        The points are in order of size, and `operator` is their experiment's name.
        """
        self._require_unambiguous_size(operator or "")
        points = [replace(point, bound=self.evaluate(point.r)) for point in points]
        judgement = self._judge(points, statistic_name(quantile))
        return Growth(
            verdict=judgement.verdict,
            loose=judgement.loose,
            relation=self.relation,
            bound=self.text,
            quantile=quantile,
            reason=wording.rename_size(judgement.reason, self._size_name),
            slope=judgement.slope,
            slope_ci=judgement.slope_ci,
            power=judgement.power,
            values=tuple(point.bound for point in points),
            ratios=tuple(point.value / point.bound for point in points),
            operator=operator,
        )

    def _judge(self, points: Sequence[Point], statistic_name: str) -> Judgement:
        """Return the judgement on the bound, which for Θ is that of its worse side."""
        order, leading_points = self._order_and_leading_points(points)
        if self.relation != "Θ":
            return _judge_side(points, leading_points, self.relation, order, statistic_name)
        sides: tuple[Side, ...] = ("O", "Ω")
        judgements = []
        for side in sides:
            judgement = _judge_side(points, leading_points, side, order, statistic_name)
            reason = judgement.reason
            if judgement.verdict != Verdict.CONSISTENT:
                reason = f"This is for its {side} side. {reason}"
            judgements.append(judgement._replace(reason=reason, loose=False))
        return min(judgements, key=_favour)

    def _order_and_leading_points(self, points: Sequence[Point]) -> tuple[Order, list[Point]]:
        """Return the bound's order, and the points with its leading term as their bound.

        The list of points is empty if the bound is its own leading term, or has no usable one. A
        bound without an order, such as 2^n, is given the constant order.
        """
        parameters = {  # the columns that are not just the size
            name: column for name, column in self._column_values.items() if not _is_size(column)
        }
        constants = {name: max(column.values()) for name, column in parameters.items()}
        try:
            order, term = leading_term(self.expression, constants)
        except NoOrderError:  # such as for 2^n
            return CONSTANT, []
        # A parameter that follows the size, as λ = n/2 does, could make any term the leading one.
        has_varying_parameter = any(len(set(column.values())) > 1 for column in parameters.values())
        if has_varying_parameter or term.tree == self.expression.tree:
            return order, []
        leading_points = [
            replace(point, bound=self._evaluate_part(term, point.r))
            for point in points
            if point.r > 2  # at r ≤ 2, a term such as log log r is not positive
        ]
        if all(point.bound > 0 for point in leading_points):
            return order, leading_points
        return order, []

    def _require_unambiguous_size(self, label: str) -> None:
        """Raise `InputError` if the bound's name for the size is a parameter in the `label` too.

        The label is an experiment's name. For runs of `ea:r=4`, the r in a bound could mean either.
        """
        for name in self.expression.variables:
            means_size = name not in self._column_values or _is_size(self._column_values[name])
            if means_size and re.search(rf"[:(,] ?{name}=", label):
                raise InputError(
                    f"In the bound {values.quote(self.text)}, {name} may be the size or the "
                    f"parameter of {values.quote(label)}. Write the parameter's value, and the "
                    "size's other name."
                )


def _judge_side(
    points: Sequence[Point],
    leading_points: Sequence[Point],
    side: Side,
    order: Order,
    statistic_name: str,
) -> Judgement:
    """Return the better of the judgements on the whole bound, and on its leading term alone.

    n log n + 20 n is the same bound as n log n, though their ratio is far from level.
    `leading_points` are the `points` with the leading term as their bound, or empty if there is
    none to try.
    """
    whole = judge(points, side, order, statistic_name)
    if not leading_points or whole.verdict == Verdict.CONSISTENT:
        return whole
    leading = judge(leading_points, side, order, statistic_name)
    if _favour(leading) <= _favour(whole):
        return whole
    return leading._replace(reason=f"With the bound's leading term in its place: {leading.reason}")


def _is_size(column: ColumnValues) -> bool:
    """Return whether the column holds the size itself, under another name such as `dim`."""
    return all(value == r for r, value in column.items())


def _split_off_relation(text: str, names: UserNames) -> tuple[Relation, str]:
    """Return the relation, which is O if none is written, and the expression within its brackets.

    Raises `InputError` for a little-o or little-ω bound, or if the relation is among the `names`.
    """
    relation: Relation = "O"
    expression = text
    if match := _WORD_AND_BRACKET.match(text):
        word, rest = match.groups()
        if word in names and (word in _RELATIONS or word in _LITTLE_RELATIONS):
            raise InputError(
                f"The bound {values.quote(text)} cannot be read: {word} is a name of yours, and "
                f"also a kind of bound. Write {word}*(...) for the product, or rename yours."
            )
        if word in _LITTLE_RELATIONS:
            raise InputError(
                f"The bound {values.quote(text)} is a little-{word} bound, which data cannot tell "
                "from a big one. Write O(...), Omega(...) or Theta(...)."
            )
        if word in _RELATIONS:
            relation = _RELATIONS[word]
            expression = rest
    return relation, _strip_outer_brackets(expression.strip())


def _strip_outer_brackets(text: str) -> str:
    """Return `n + 1` for `(n + 1)`, but `(n) log(n)` as it is."""
    if not text.startswith("("):
        return text
    depth = 0
    for position, character in enumerate(text):
        if character == "(":
            depth += 1
        elif character == ")":
            depth -= 1
        if depth == 0:
            return text[1:-1] if position == len(text) - 1 else text
    return text


def _require_unambiguous_exponents(text: str) -> None:
    """Raise `InputError` for a power that is followed by a division, such as `n^3/2` or `2^n/2`.

    As written, that is a constant factor, which means nothing in a bound. So n^(3/2) may be meant.
    A fraction that is not in lowest terms, as in `n^2/2`, is let through.
    """
    for match in _DIVIDED_POWER.finditer(text):
        sign, exponent, divisor = match.groups()
        if exponent.isdecimal() and math.gcd(int(exponent), int(divisor)) > 1:
            continue  # n^2/2 must mean half of n², since nobody writes the exponent 1 as 2/2
        raise InputError(
            f"The bound {values.quote(text)} cannot be read: {match[0]} is ambiguous. "
            f"Write {sign}({exponent}/{divisor}) or {sign}({exponent})/{divisor}."
        )
