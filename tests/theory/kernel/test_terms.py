"""A term means the same to the solver, to its own definition and to plain arithmetic."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_terms import N, X, number_terms, small_fractions

from neurodrift.theory import Refused, have, implies, integer, sum_over, value
from neurodrift.theory.kernel import functions
from neurodrift.theory.kernel.operators import expand_operator
from neurodrift.theory.kernel.rules import follows
from neurodrift.theory.display.typeset import latex

K = integer("k")


@given(term=number_terms, x=small_fractions, n=st.integers(-2, 2), linear=st.booleans())
def test_the_solver_is_told_what_a_term_means(term, x, n, linear):
    """No query may rule out a term's true value. With products, it must rule out all others."""
    in_this_case = (X == x) & (N == n)
    true_value = value(term, {X: x, N: n})
    with pytest.raises(Refused, match="does not follow"):
        follows(implies(in_this_case, term != true_value), linear=linear)
    assert follows(implies(in_this_case, term == true_value), linear=False)


@given(term=number_terms, x=small_fractions, n=st.integers(-2, 3))
def test_a_sum_unfolds_to_its_value(term, x, n):
    total = sum_over(K, 0, N, term.at({N: K - N}))
    case = {X: x, N: n}
    expected = sum(value(term, {X: x, N: k - n}) for k in range(n + 1))
    assert value(total, case) == value(expand_operator(total), case) == expected


def test_a_sum_captures_no_variable():
    total = sum_over(K, 1, 3, K * N).at({N: K})
    assert value(total, {K: 10}) == 60
    assert r"\tilde{k}\,k" in latex(total)
    with pytest.raises(Refused):
        have([], total == sum_over(K, 1, 3, K * K))


@pytest.mark.parametrize("title", functions.TEXTBOOK)
@given(x=small_fractions, y=small_fractions, z=small_fractions)
def test_a_textbook_theorem_holds_on_numbers(title, x, y, z):
    assert value(functions.TEXTBOOK[title], {functions.x: x, functions.y: y, functions.z: z})


def test_the_arcsine_is_flatter_towards_0_all_over_its_domain():
    """Few random points have all three variables within the domain."""
    theorem = functions.TEXTBOOK["The arcsine is flatter towards 0"]
    numbers = [Fraction(percent, 100) for percent in (-100, -99, -60, -1, 0, 2, 35, 90, 100)]
    for point in product(numbers, repeat=3):
        assert value(
            theorem, dict(zip((functions.x, functions.y, functions.z), point, strict=True))
        )
