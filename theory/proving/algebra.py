"""The basic steps of a proof: linear steps, lemmas, and facts about products and logarithms.

A linear step, `have`, takes each product of unknowns for a new unknown. So it has to be told the
nonlinear facts that it needs, which `algebra` and `times` derive in small queries of their own.

These steps call the rules of the kernel, the trusted proof checker. `follows(goal, *by)` has the
solver z3 derive the goal from the theorems `by`, or raises `Refused`. `theorem.at({x: t})` puts t
in the place of the variable x. `textbook(title)` is a fact in x, y and z, taken on trust.
"""

import inspect
from collections.abc import Callable, Iterable
from functools import cache, wraps

from neurodrift.theory.kernel.functions import ln
from neurodrift.theory.kernel.functions import x as _x
from neurodrift.theory.kernel.functions import y as _y
from neurodrift.theory.kernel.functions import z as _z
from neurodrift.theory.kernel.rules import Theorem, follows, label, textbook
from neurodrift.theory.kernel.terms import (
    CONNECTIVES, RELATIONS, Refused, Term, TermLike, all_of, apply, expand_name, implies, real,
    require,
)  # fmt: skip

Hypotheses = Term | Iterable[Term]  # one formula, or several that all hold

INEQUALITIES = ("<", "<=", ">=", ">")
_ALGEBRAIC_OPERATIONS = ("+", "-", "*", "/", "^", "minus", *RELATIONS, *CONNECTIVES)


def have(given: Hypotheses, then: Term, *by: Theorem) -> Theorem:
    """Derive that `given` implies `then`, from the theorems `by`, by linear arithmetic."""
    return follows(implies(given, then), *by)


def lemma(title: str) -> Callable[[Callable[..., Theorem]], Callable[..., Theorem]]:
    """Mark a function that returns a theorem. A report numbers it, and shows its docstring.

    The function runs once for the same arguments. If it has any, the title and the docstring are
    formatted with them.
    """

    def decorate(function: Callable[..., Theorem]) -> Callable[..., Theorem]:
        @cache
        @wraps(function)
        def prove(*args: object) -> Theorem:
            docstring = " ".join((inspect.getdoc(function) or "").split())
            full_title = title.format(*args) if args else title
            words = docstring.format(*args) if args else docstring
            try:
                return label(full_title, words, function(*args))
            except Refused as refusal:
                refusal.add_note(full_title)  # so that the verdict can name the lemma
                raise

        return prove

    return decorate


def algebra(given: Hypotheses, then: Term, *unknowns: Term) -> Theorem:
    """Derive a fact of real algebra, with products and quotients.

    The `unknowns`, and all parts that are not arithmetic, count as arbitrary real numbers. That
    keeps the query small.
    """
    unknown_parts = set(unknowns)
    variable_by_part: dict[Term, Term] = {}

    def generalise(term: Term) -> Term:
        """Return the term with a new real variable for each part that counts as arbitrary."""
        if term.op == "number":
            return term
        if term not in unknown_parts:
            if term.op == "defined":
                return generalise(expand_name(term))
            if term.op in _ALGEBRAIC_OPERATIONS:
                return apply(term.op, *map(generalise, term.args))
        return variable_by_part.setdefault(term, real(f"x_{{{len(variable_by_part)}}}"))

    formula = implies(given, then)
    general_fact = _prove_nonlinear(generalise(formula))
    fact = general_fact.at({variable: part for part, variable in variable_by_part.items()})
    if fact.formula is formula:
        return fact
    return follows(formula, fact)  # this brings back the names that were expanded


@cache
def _prove_nonlinear(formula: Term) -> Theorem:
    """Derive the formula from no premises, by nonlinear arithmetic."""
    return follows(formula, linear=False)


def times(first: Term, second: Term) -> Theorem:
    """Multiply two inequalities: times(w > 0, u <= v) tells a linear step that w·u ≤ w·v."""
    weak = implies([_x >= 0, _y >= 0], _x * _y >= 0)
    strict = implies([_x > 0, _y > 0], _x * _y > 0)
    return _prove_nonlinear(all_of(weak, strict)).at({_x: slack(first), _y: slack(second)})


def positive_inverse(term: Term) -> Theorem:
    """Derive that 1/term is positive if the term is."""
    return algebra(term > 0, 1 / term > 0, term)  # the last argument makes the term an unknown


def conjunction(given: Hypotheses) -> Term:
    """Return the hypotheses as one formula."""
    return given if isinstance(given, Term) else all_of(*given)


def is_lower_bound(inequality: Term) -> bool:
    """Return whether the inequality bounds its left side from below, by > or ≥."""
    return inequality.op in (">", ">=")


def slack(inequality: Term) -> Term:
    """Return the side of the inequality that should be larger, less the other side."""
    require(inequality.op in INEQUALITIES, "This needs an inequality.")
    left, right = inequality.args
    return left - right if is_lower_bound(inequality) else right - left


def known(title: str, x: TermLike = _x, y: TermLike = _y, z: TermLike = _z) -> Theorem:
    """Return the textbook theorem of this title, at these values of its variables."""
    return _cached_textbook(title).at({_x: x, _y: y, _z: z})


_cached_textbook = cache(textbook)


def tangent(at: TermLike, value: TermLike) -> Theorem:
    """Derive that ln 1 = 0, and ln(value) ≤ ln(at) + (value − at)/at if both are positive."""
    return known("The logarithm lies below its tangents", x=at, y=value)


def ln_is_monotone(low: TermLike, high: TermLike) -> Theorem:
    """Derive that ln 1 = 0, and ln(low) ≤ ln(high) if 0 < low ≤ high."""
    return _prove_ln_monotone().at({_x: low, _y: high})


@cache
def _prove_ln_monotone() -> Theorem:
    """Derive that ln 1 = 0, and ln x ≤ ln y if 0 < x ≤ y.

    By the tangent at y, ln x ≤ ln y + (x − y)/y ≤ ln y.
    """
    ordered = [_x > 0, _x <= _y]
    goal = (ln(1) == 0) & implies(ordered, ln(_x) <= ln(_y))
    return follows(goal, tangent(at=_y, value=_x), algebra(ordered, (_x - _y) / _y <= 0))
