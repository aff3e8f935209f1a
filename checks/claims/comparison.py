"""Decides whether a statement holds in one case, in the best arithmetic that its numbers allow.

It serves `for_all`, which tries a statement on many cases. A side is exact if it is an integer or
a fraction, and symbolic if it is a sympy expression without floats. It is rounded if it is a float,
a sympy expression with a float, or a `reals.Rounded`: a `Fraction` that only approximates a number.
Exact sides are compared exactly. Otherwise a failure counts only if rounding cannot be its cause.

`reals.compare` gives the sign of left − right, and takes a difference below `reals.TIE`, which is
10^−100, for 0.
"""

import math
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple

import sympy

from neurodrift.model.text.expressions import RELATIONS
from neurodrift.theory import reals


class Comparison(NamedTuple):
    """Two sides, and the relation that should hold between them. The sides need not be numbers."""

    left: Any
    relation: str  # such as "<="
    right: Any
    left_name: str  # what a summary calls the left side
    right_name: str


class Decision(NamedTuple):
    """Whether a statement holds in one case."""

    holds: bool | None  # None if it fails by no more than rounding could
    arithmetic: str  # the words for how it was decided, such as "exact"
    comparison: Comparison | None = None  # None if the statement gave only a truth value


def decide(answer: object) -> Decision:
    """Return whether the statement holds, given the `answer` of its function `holds` in one case.

    The answer is a truth value, `(left, relation, right)`, or with a name for each side
    `(name, left, relation, name, right)`.
    """
    left_name = "the left side"
    right_name = "the right side"
    if isinstance(answer, tuple) and len(answer) == 5:
        left_name, left, relation, right_name, right = answer
        answer = (left, relation, right)
    if isinstance(answer, tuple) and len(answer) == 3 and answer[1] in RELATIONS:
        left, relation, right = answer
        return _decide_comparison(Comparison(left, relation, right, left_name, right_name))
    if answer not in (True, False):
        raise TypeError(
            f"`holds` returned {answer!r}: return a bool or (left, relation, right), with one "
            f"of {' '.join(RELATIONS)} as the relation"
        )
    return Decision(bool(answer), arithmetic="that of the statement")


def _decide_comparison(comparison: Comparison) -> Decision:
    """Return whether the relation holds, and the arithmetic in which the sides were compared.

    If a side is rounded, a failure is left undecided where the sides agree to nine digits. That is
    so even in the arithmetic "100 digits", since such a side may have far fewer correct ones.
    """
    relate = RELATIONS[comparison.relation]
    sides = [_as_fraction_if_exact(comparison.left), _as_fraction_if_exact(comparison.right)]
    if all(map(reals.is_exact, sides)):
        return Decision(relate(*sides), "exact", comparison)
    if all(reals.is_exact(side) or reals.is_symbolic(side) for side in sides):
        return Decision(_decide_symbolically(comparison.relation, *sides), "100 digits", comparison)
    if any(isinstance(side, float) and math.isnan(side) for side in sides):
        raise ValueError("a side of the statement is NaN")

    # At least one side is a `Rounded`, or a sympy expression with a float.
    if all(isinstance(side, Fraction | sympy.Expr) for side in sides):
        holds = relate(reals.compare(*sides), 0)
        return Decision(_excuse_rounding(holds, comparison, reals.TIE), "100 digits", comparison)

    # At least one side has another type: a float, or no number, such as a list.
    # That type need not compare with a `Fraction`, so the sides are compared as they were given.
    holds = bool(relate(comparison.left, comparison.right))
    has_a_float = any(isinstance(side, Real) and not isinstance(side, Rational) for side in sides)
    if has_a_float:
        return Decision(_excuse_rounding(holds, comparison), "floating point", comparison)
    return Decision(holds, "exact", comparison)  # one side is no number


def _as_fraction_if_exact(side: Any) -> Any:
    """Return an integer of any library, or a sympy rational, as a `Fraction`. All else stays."""
    if isinstance(side, Integral):
        return Fraction(int(side))
    return reals.to_fraction_if_rational(side)


def _excuse_rounding(holds: bool, comparison: Comparison, tie: Fraction | int = 0) -> bool | None:
    """Return `holds`, but None for a failure whose sides agree to nine digits or within `tie`."""
    if not holds and math.isclose(comparison.left, comparison.right, abs_tol=tie):
        return None
    return holds


def _decide_symbolically(relation: str, left: reals.Real, right: reals.Real) -> bool | None:
    """Return whether the relation holds between exact real numbers.

    Sides that sympy cannot tell apart are compared to 100 digits. If the relation then fails, the
    result is None.
    """
    relate = RELATIONS[relation]
    difference = reals.to_sympy(left) - reals.to_sympy(right)
    try:
        sign = int(sympy.sign(difference.evalf(maxn=reals.DIGITS, strict=True)))
    except sympy.PrecisionExhausted:
        return True if relate(reals.compare(left, right), 0) else None
    return bool(relate(sign, 0))
