"""A bound such as O(n log n), Ω(n) or Θ(log² r), and its verdict on measured times."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from neurodrift.checks.growth import wording
from neurodrift.checks.growth.curves import ERROR_RATE, Order
from neurodrift.checks.growth.leading import NoOrderError, leading
from neurodrift.checks.growth.points import Measured, Point, mean_point
from neurodrift.checks.growth.verdict import Verdict, judge
from neurodrift.checks.results import Record
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.names import NO_USER_NAMES, UserNames
from neurodrift.reports.parts import statistic

# The second Ω is the ohm sign, which keyboards give for it.
_RELATIONS = {"O": "O", "Omega": "Ω", "Ω": "Ω", "\u2126": "Ω", "Theta": "Θ", "theta": "Θ", "Θ": "Θ"}
_LITTLE = ("o", "omega", "ω")
_DIVIDED_POWER = re.compile(r"(\^|\*\*) *(-?\w+)/(\d+)(?![\w.])")
_VERDICTS = ("contradicted", "inconclusive", "consistent")


@dataclass(frozen=True, kw_only=True)
class Growth(Record):
    verdict: str
    loose: bool = False  # whether the data speak against the opposite bound
    relation: str = "O"  # or Ω or Θ
    bound: str
    quantile: float | None = None  # if it is not about the mean
    reason: str
    slope: float | None = None  # mean / bound grows like (log r)^slope over the larger sizes
    slope_ci: tuple[float, float] | None = None
    power: float | None = None  # and the mean itself like r^power
    error_rate: float = ERROR_RATE
    values: tuple[float, ...]  # the bound at each size
    ratios: tuple[float, ...]  # mean / bound
    operator: str | None = None

    @property
    def statement(self) -> str:
        return f"{self.relation}({self.bound})"


class Bound:
    def __init__(
        self,
        text: object,
        columns: Mapping[str, Mapping[int, Fraction]] = {},
        names: UserNames = NO_USER_NAMES,
    ) -> None:
        """`columns` has the values of other variables at each size, and `names` the parameters."""
        user = replace(names, variables=tuple(columns))
        self.relation, text = _split(text, user) if isinstance(text, str) else ("O", text)
        if "r" in names and "n" in names:
            raise InputError(
                "A bound has no name for the size: r and n are both yours. Rename one."
            )
        self.expression = Expression(text, "The bound", ["r", "n"], user=user)
        self.text = self.expression.text
        _require_whole_exponents(self.text)
        self.columns = {c: columns[c] for c in self.expression.variables if c in columns}
        self._size_name = wording.size_name(names)

    def at(self, r: int) -> float:
        value = self._value(self.expression, r)
        if value <= 0:
            raise InputError(
                f"The bound {self.text!r} is {value:.4g} at r = {r}. "
                "A bound must be positive: change it, or leave that size out."
            )
        return value

    def check(self, rows: Sequence[Measured], operator: str | None = None) -> Growth:
        """On the means of `rows`, which are in order of size."""
        return self.check_points(list(map(mean_point, rows)), operator)

    def check_points(
        self, points: Sequence[Point], operator: str | None, quantile: float | None = None
    ) -> Growth:
        self._require_size_meant(operator or "")
        points = [replace(point, bound=self.at(point.r)) for point in points]
        order, simpler = self._leading(points)
        what, verdicts = statistic(quantile), []
        for side in ("O", "Ω") if self.relation == "Θ" else (self.relation,):
            found = judge(points, side, order, what)
            # n log n + 20 n is the same bound as n log n, though their ratio is far from level.
            if simpler and found.verdict != "consistent":
                other = judge(simpler, side, order, what)
                if _rank(other) > _rank(found):
                    reason = f"With the bound's leading term in its place: {other.reason}"
                    found = other._replace(reason=reason)
            if self.relation == "Θ" and found.verdict != "consistent":
                found = found._replace(reason=f"This is for its {side} side. {found.reason}")
            verdicts.append(found._replace(loose=found.loose and self.relation != "Θ"))
        decisive = min(verdicts, key=_rank)
        reason = wording.with_size_named(decisive.reason, self._size_name)
        return Growth(
            **decisive._replace(reason=reason)._asdict(),
            relation=self.relation,
            bound=self.text,
            quantile=quantile,
            values=tuple(point.bound for point in points),
            ratios=tuple(point.value / point.bound for point in points),
            operator=operator,
        )

    def _require_size_meant(self, label: str) -> None:
        """Refuse r for the size of saved runs whose label, such as ea:r=4, has an r of its own."""
        for name in self.expression.variables:
            if _is_size(self.columns.get(name, {})) and re.search(rf"[:(,] ?{name}=", label):
                raise InputError(
                    f"In the bound {values.shown(self.text)}, {name} may be the size or the "
                    f"parameter of {values.shown(label)}. Write the parameter's value, and the "
                    "size's other name."
                )

    def _value(self, expression: Expression, r: int) -> float:
        return float(expression.value(r, {name: own[r] for name, own in self.columns.items()}))

    def _leading(self, points: Sequence[Point]) -> tuple[Order, list[Point]]:
        """The bound's order, and the points under its leading term, if that is another one."""
        others = {name: by_size for name, by_size in self.columns.items() if not _is_size(by_size)}
        constants = {name: max(by_size.values()) for name, by_size in others.items()}
        try:
            order, term = leading(self.expression, constants)
        except NoOrderError:
            return Order(0, 0), []
        follows_size = any(len(set(by_size.values())) > 1 for by_size in others.values())
        if follows_size or term.tree == self.expression.tree:
            return order, []
        simpler = [replace(each, bound=self._value(term, each.r)) for each in points if each.r > 2]
        return order, simpler if all(each.bound > 0 for each in simpler) else []


def _is_size(column: Mapping[int, Fraction]) -> bool:
    return all(value == r for r, value in column.items())


def _require_whole_exponents(text: str) -> None:
    """Refuse `n^3/2` and `2^n/2`. A constant factor means nothing in a bound, and a root does."""
    for match in _DIVIDED_POWER.finditer(text):
        sign, exponent, divisor = match.groups()
        if exponent.isdecimal() and math.gcd(int(exponent), int(divisor)) > 1:
            continue  # nobody writes the exponent 1 as 2/2
        raise InputError(
            f"The bound {values.shown(text)} cannot be read: {match[0]} is ambiguous. "
            f"Write {sign}({exponent}/{divisor}) or {sign}({exponent})/{divisor}."
        )


def _split(text: str, user: UserNames) -> tuple[str, str]:
    """The relation, and the expression within it."""
    match = re.match(r"\s*\\?(\w+)\s*(\(.*)", text, re.DOTALL)
    if match and match[1] in (*_RELATIONS, *_LITTLE) and match[1] in user:
        raise InputError(
            f"The bound {values.shown(text)} cannot be read: {match[1]} is a name of yours, and "
            f"also a kind of bound. Write {match[1]}*(...) for the product, or rename yours."
        )
    if match and match[1] in _LITTLE:
        raise InputError(
            f"The bound {values.shown(text)} is a little-{match[1]} bound, which data cannot tell "
            "from a big one. Write O(...), Omega(...) or Theta(...)."
        )
    relation, text = (
        (_RELATIONS[match[1]], match[2]) if match and match[1] in _RELATIONS else ("O", text)
    )
    text = text.strip()
    depths = list(accumulate((mark == "(") - (mark == ")") for mark in text))
    is_wrapped = text[:1] == "(" and all(depths[:-1]) and not depths[-1]
    return relation, text[1:-1] if is_wrapped else text


def worst(growths: Sequence[Growth]) -> Growth:
    return min(growths, key=lambda growth: (_rank(growth), growth.loose))


def _rank(found: Growth | Verdict) -> int:
    return _VERDICTS.index(found.verdict)
