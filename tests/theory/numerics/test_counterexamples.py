"""A test on numbers finds a clear counterexample, and never makes one up by rounding."""

from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_terms import N, X, number_terms, small_fractions

from neurodrift.theory import (
    FIXED_ANGLE, Function, H, Statement, bend, c, ceiling, cos, exp, floor, implies, indicator, ln,
    p, pi, power, r, sin, sqrt, value,
)  # fmt: skip
from neurodrift.theory.kernel import functions
from neurodrift.theory.numerics.enclosures import is_surely_false
from neurodrift.theory.numerics.trials import try_statement

TINY = F(1, 10**150)
third_in_floats = Function("f", "", lambda x: float(x) / 3)


def find_counterexample(formula, cases):
    return try_statement(Statement(then=formula, cases=cases)).counterexample


@given(term=number_terms, x=small_fractions, n=st.integers(-2, 2))
def test_intervals_are_exact_on_rationals(term, x, n):
    case = {X: x, N: n}
    assert is_surely_false(term != value(term, case), case)
    assert not is_surely_false(term == value(term, case), case)


@given(term=number_terms, x=small_fractions, n=st.integers(-2, 2))
def test_an_interval_holds_the_true_value(term, x, n):
    """x is written in a form that is rounded, with the error blown up to about 1."""
    disguised_x = x + (sqrt(2) ** 2 - 2) * 10**119
    true_value = value(term, {X: x, N: n})
    assert not is_surely_false(term.at({X: disguised_x}) == true_value, {N: n})


@pytest.mark.parametrize("title", functions.TEXTBOOK)
@settings(max_examples=15)
@given(x=small_fractions, y=small_fractions, z=small_fractions)
def test_intervals_refute_no_textbook_theorem(title, x, y, z):
    case = {functions.x: x, functions.y: y, functions.z: z}
    assert not is_surely_false(functions.TEXTBOOK[title], case)


def test_rounding_does_not_refute_a_tight_time():
    """From this start, the expected time is exactly 1/p."""
    time = FIXED_ANGLE.time(FIXED_ANGLE.loss <= c)
    cases = {r: [1], c: [F(1, 4)], p: [F(1, 3), F(1, 7), F(2, 11)], bend.value: [1]}
    assert find_counterexample(time <= 1 / p, cases) is None
    assert find_counterexample(time <= F(99, 100) / p, cases) is not None


@pytest.mark.parametrize(
    "formula",
    [
        floor(1 - TINY * X) == 0,
        ceiling(TINY * X) == 1,
        implies(X + TINY <= X, X == 7),
        implies(exp(-1000 * X) <= 0, X == 7),
        indicator(exp(-1000 * X) > 0) == 1,
        1 / exp(-1000 * X) > 1,
        ln(exp(-1000 * X)) == -1000,
        sin(10**140 * X * pi) == 0,
        3 * third_in_floats(X) == X,
    ],
    ids=repr,
)
def test_a_true_statement_has_no_counterexample(formula):
    assert find_counterexample(formula, {X: [1]}) is None


@pytest.mark.parametrize(
    "formula",
    [
        sin(X) > cos(X - 1),
        power(-X - 1, 3) > -7,
        floor(pi * X) == 4,
        H.at({r: 300}) < ln(300 * X),
        third_in_floats(sqrt(2 * X)) > 1,
    ],
    ids=repr,
)
def test_a_clear_failure_in_irrational_numbers_is_a_counterexample(formula):
    assert find_counterexample(formula, {X: [1]}) == {X: 1}
