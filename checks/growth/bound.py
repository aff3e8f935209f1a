"""A bound such as O(n log n), Ω(n) or Θ(log² r), and its verdict on measured times."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from neurodrift.checks.growth import rule, wording
from neurodrift.checks.growth.curves import ERROR_RATE, FEWEST_SIZES, POWER, Order, Ratios
from neurodrift.checks.growth.points import Measured, Point, lacking, mean_point, ratios_of
from neurodrift.checks.results import Record
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Expression
from neurodrift.reports.parts import statistic

# The second Ω is the ohm sign, which keyboards give for it.
_RELATIONS = {"O": "O", "Omega": "Ω", "Ω": "Ω", "\u2126": "Ω", "Theta": "Θ", "theta": "Θ", "Θ": "Θ"}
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
    def __init__(self, text: object, columns: Mapping[str, Mapping[int, Fraction]] = {}) -> None:
        """`columns` has the values of other variables, at each size."""
        self.relation, text = _split(text) if isinstance(text, str) else ("O", text)
        self.expression = Expression(text, "The bound", dict.fromkeys(["r", "n", *columns]))
        self.text = self.expression.text
        self.columns = {c: columns[c] for c in self.expression.variables if c in columns}

    def at(self, r: int) -> float:
        value = float(self.expression.value(r, self._others(r)))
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
        points = [replace(point, bound=self.at(point.r)) for point in points]
        growth = Growth(
            verdict="inconclusive",
            relation=self.relation,
            bound=self.text,
            quantile=quantile,
            reason="",
            values=tuple(point.bound for point in points),
            ratios=tuple(point.value / point.bound for point in points),
            operator=operator,
        )
        what = statistic(quantile)
        if points and math.isinf(points[-1].value):
            verdict = "consistent" if self.relation == "Ω" else "contradicted"
            reason = f"The {what} of T is infinite at r = {points[-1].r}."
            return replace(growth, verdict=verdict, reason=reason)
        if not (lack := lacking(points)):
            return self._judged(growth, [point for point in points if point.is_usable], what)
        for part in open_to_contradiction(points) if self.relation != "Ω" else ():
            if rule.decide(ratios_of(part, self._order(part))).verdict == "contradicted":
                return self._judged(growth, part, what)
        return replace(growth, reason=lack)

    def _judged(self, growth: Growth, points: Sequence[Point], what: str) -> Growth:
        ratios = ratios_of(points, self._order(points))
        sides = {"O": ratios, "Ω": ratios.inverse()}
        decisions = {name: rule.decide(side) for name, side in sides.items()}
        asked = [name for name in sides if self.relation in (name, "Θ")]
        worse = min(asked, key=lambda name: _VERDICTS.index(decisions[name].verdict))
        verdict, count, doubt, _ = decisions[worse]
        smooth, times = ratios.with_scatter(), _times(points)
        slope, power = smooth.slope(count), times.slope(count, POWER)
        reason = wording.trend(smooth, count, power.value, what)
        if verdict == "contradicted":
            reason += ", which the assumed terms of lower order cannot explain."
        elif verdict == "inconclusive":
            open_sides = [sides[name] for name in asked if decisions[name].verdict == verdict]
            reason += f", {doubt}. {wording.advice(open_sides, points)}"
        else:
            reason += "."
        is_slack = any(decision.seems_to_grow for decision in decisions.values())
        return replace(
            growth,
            verdict=verdict,
            loose=verdict == "consistent" and is_slack,
            reason=reason,
            slope=slope.value,
            slope_ci=(slope.value - 1.96 * slope.error, slope.value + 1.96 * slope.error),
            power=power.value,
        )

    def _others(self, r: int) -> dict[str, Fraction]:
        return {name: by_size[r] for name, by_size in self.columns.items()}

    def _order(self, points: Sequence[Point]) -> Order:
        return Order(*self.expression.degrees(points[-1].r, self._others(points[-1].r)))


def open_to_contradiction(points: Sequence[Point]) -> list[list[Point]]:
    """The complete points, alone and with a larger censored one.

    Its true value is higher still, which could only add to a rise. Anywhere else it could fake one.
    """
    complete = [point for point in points if point.is_usable and not point.censored]
    if not complete or not any(point.censored for point in points):
        return []
    beyond = [point for point in points if point.is_usable and point.r > complete[-1].r]
    ends = [[max(beyond, key=lambda point: point.log_ratio)], beyond[:1], []] if beyond else [[]]
    return [complete + end for end in ends if len(complete + end) >= FEWEST_SIZES]


def _times(points: Sequence[Point]) -> Ratios:
    return ratios_of([replace(point, bound=1.0) for point in points], Order(0, 0))


def _split(text: str) -> tuple[str, str]:
    """The relation, and the expression within it."""
    match = re.match(r"\s*\\?(\w+)\s*(\(.*)", text, re.DOTALL)
    if match and match[1] in ("o", "omega", "ω"):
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
    return min(growths, key=lambda growth: (_VERDICTS.index(growth.verdict), growth.loose))
