"""Findings that rest on exact computation: a finite search, or a proof."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from numbers import Rational, Real
from typing import Any

import sympy

from neurodrift.checks import pictures, replay
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.results import plain
from neurodrift.model import algorithms
from neurodrift.model.setting import Setting
from neurodrift.model.text.expressions import RELATIONS
from neurodrift.theory import reals
from neurodrift.theory.grid import Grid, Point, problem_name

_UNNAMED = ("the left side", "the right side")
_FAILURES = {  # of each relation: the two sides' names, and their values
    "==": "{0} is {2}, but {1} is {3}",
    "!=": "{0} and {1} are both {2}",
    "<=": "{0} is {2}, which is more than {1}, {3}",
    ">=": "{0} is {2}, which is less than {1}, {3}",
    "<": "{0} is {2}, which is not less than {1}, {3}",
    ">": "{0} is {2}, which is not more than {1}, {3}",
}


def for_all(
    holds: Callable[..., Any], where: Callable[..., Any] | None = None, **domains: Iterable[Any]
) -> Finding:
    """Try a statement on every combination of the domains' values for which `where` is true.

    Rationals are compared exactly, and sympy expressions to 100 digits. Floats and rounded values
    that agree to nine digits refute nothing.

    Args:
        holds: takes one value of each domain by name. It returns a truth value, or better
            `(left, relation, right)`, so that a witness shows both sides. With
            `(name, left, relation, name, right)`, the summary also calls them by these names.
        where: takes the same, and says whether the case meets the hypothesis.
        domains: the values to try, by name.

    >>> for_all(n=range(1, 6), holds=lambda n: (2**n, ">", n**2)).witness["n"]
    2
    >>> for_all(n=[3], holds=lambda n: ("2^n", 2**n, ">=", "n²", n**2)).summary
    'At n = 3, 2^n is 8, which is less than n², 9.'
    """
    lists = {name: list(domain) for name, domain in domains.items()}
    count, failures, doubtful, first, kinds = 0, 0, 0, None, set[str]()
    for values in product(*lists.values()):
        case = dict(zip(lists, values, strict=True))
        if where is None or where(**case):
            names, answer = _named(holds(**case))
            truth, sides, kind = _decided(answer)
            count += 1
            kinds.add(kind)
            if truth is None:
                doubtful += 1
            elif not truth:
                failures += 1
                first = first or (case, names, sides)
    scope = " and ".join(
        _described(grid)
        if isinstance(grid := domains[name], Grid)
        else f"{name} = {_listed(values)}"
        for name, values in lists.items()
    )
    evidence = {"range": scope, "cases": count, "arithmetic": ", ".join(sorted(kinds))}
    if not count:
        return Finding("inconclusive", "No case meets the hypothesis. Widen the range.", evidence)
    if first is None and doubtful:
        summary = f"In {doubtful} cases it fails by no more than rounding could. Use Fractions."
        return Finding("inconclusive", summary, evidence)
    if first is None:
        proviso = ", wherever its hypothesis does" * (where is not None)
        cases = f" ({count} cases)" * (count > 1)
        return Finding("verified", f"It holds for {scope}{proviso}{cases}.", evidence)
    return _refuted(*first, evidence | {"failures": failures})


def shown(value: Any) -> str:
    """A short fraction as it is, and any other number to six digits."""
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        return str(value)
    if len(str(plain(value))) <= 9:
        return str(plain(value))
    if isinstance(value, Fraction | int) and not 1e-300 < abs(Fraction(value)) < 1e300:
        return str(reals.mp.nstr(reals.to_mpf(value), 6))
    return f"{float(value):.6g}"


def _named(answer: Any) -> tuple[tuple[str, str], Any]:
    """The names of the two sides, and the answer without them."""
    if isinstance(answer, tuple) and len(answer) == 5:
        return (answer[0], answer[3]), (answer[1], answer[2], answer[4])
    return _UNNAMED, answer


def _decided(answer: Any) -> tuple[bool | None, dict[str, Any], str]:
    """Whether it holds, its sides and its arithmetic. None if rounding could be why it fails."""
    if not (isinstance(answer, tuple) and len(answer) == 3 and answer[1] in RELATIONS):
        if answer not in (True, False):
            raise TypeError(
                f"`holds` returned {answer!r}: return a bool or (left, relation, right), with one "
                f"of {' '.join(RELATIONS)} as the relation"
            )
        return bool(answer), {}, "that of the statement"
    left, relation, right = answer
    pair = [reals.simplest(side) for side in (left, right)]
    sides = {"left": left, "relation": relation, "right": right}
    if all(map(reals.is_exact, pair)):
        return RELATIONS[relation](*pair), sides, "exact"
    if all(reals.is_exact(side) or reals.is_symbolic(side) for side in pair):
        return _symbolic_truth(pair[0], relation, pair[1]), sides, "100 digits"
    if any(isinstance(side, float) and math.isnan(side) for side in pair):
        raise ValueError("a side of the statement is NaN")
    if all(isinstance(side, Fraction | sympy.Expr) for side in pair):
        truth = RELATIONS[relation](reals.compare(*pair), 0)
        kind = "100 digits"
    elif any(isinstance(side, Real) and not isinstance(side, Rational) for side in pair):
        truth = bool(RELATIONS[relation](left, right))
        kind = "floating point"
    else:  # no numbers, or integers of numpy
        return bool(RELATIONS[relation](left, right)), sides, "exact"
    tie = reals.TIE if kind == "100 digits" else 0
    if not truth and math.isclose(left, right, abs_tol=tie):
        return None, sides, kind
    return truth, sides, kind


def _symbolic_truth(left: reals.Real, relation: str, right: reals.Real) -> bool | None:
    """Sides that sympy cannot tell apart count as equal. If it fails by that, it is None."""
    difference = reals.symbolic(left) - reals.symbolic(right)
    try:
        sign = int(sympy.sign(difference.evalf(maxn=reals.DIGITS, strict=True)))
    except sympy.PrecisionExhausted:
        return RELATIONS[relation](reals.compare(left, right), 0) or None
    return bool(RELATIONS[relation](sign, 0))


def _refuted(
    case: dict[str, Any], names: tuple[str, str], sides: dict[str, Any], evidence: dict[str, Any]
) -> Finding:
    point = next((value for value in case.values() if isinstance(value, Point)), None)
    others = {name: value for name, value in case.items() if value is not point}
    sides = {k: v if len(str(plain(v))) < 200 else float(v) for k, v in sides.items()}
    failure = "the statement is false"
    if sides:
        values = (shown(sides[side]) for side in ("left", "right"))
        failure = _FAILURES[sides["relation"]].format(*names, *values)
    summary = f"{_place(point, others)}, {failure}."
    if evidence["cases"] > 1:
        summary += f" The statement fails in {evidence['failures']} of {evidence['cases']} cases."
    if point is None:
        return Finding("refuted", summary, evidence, others | sides)
    instance = algorithms.of_setting(
        Setting(problem=problem_name(point.c), **_options(point)), point.r
    )
    witness = replay.witness(instance, point.genes, fitness=point.fitness, **others, **sides)
    picture = pictures.circle(instance.space.arcs, [point.neuron], f"The witness: {point}")
    return Finding("refuted", summary, evidence, witness).with_picture(picture)


def _place(point: Point | None, others: dict[str, Any]) -> str:
    given = [f"{name.replace('_', ' ')} = {shown(value)}" for name, value in others.items()]
    if point is None:
        return f"At {' and '.join(given)}" if given else "Here"
    genes = f"({', '.join(point.free)}) = {point.genes}"
    if len(point.genes) == 1:
        genes = f"{point.free[0]} = {point.genes[0]}"
    return f"On {problem_name(point.c)} at r = {point.r}, with {' and '.join([genes, *given])}"


def _options(points: Point | Grid) -> dict[str, Any]:
    """The options of the setting that has these free genes."""
    algorithm = {} if "bend" in points.free else {"algorithm": "na"}
    return algorithm | ({"bias": "free"} if "bias" in points.free else {})


def _described(grid: Grid) -> str:
    options = [f"{name} {value}" for name, value in _options(grid).items()]
    subject = ", ".join([*map(problem_name, grid.shares), *options])
    return f"every state of {subject} at r = {_listed(grid.sizes)}"


def _listed(values: Sequence[Any]) -> str:
    if values and isinstance(values[0], Point):
        grids = (f"{problem_name(p.c)} at r = {p.r}" for p in values)
        return f"states of {', '.join(dict.fromkeys(grids))}"
    texts = [shown(value) for value in (values if len(values) <= 8 else [*values[:2], values[-1]])]
    return ", ".join(texts) if len(values) <= 8 else f"{texts[0]}, {texts[1]}, …, {texts[2]}"
