"""A typeset formula reads as what its term means."""

import math
import re
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_terms import N, X, arithmetic_on

from neurodrift.theory import (
    BINA, ONLINE_NA, H, angle, c, integer, ln, power, r, sum_over, value,
)  # fmt: skip
from neurodrift.theory.kernel import terms
from neurodrift.theory.display import typeset

K = integer("k")
# Substitutions that, in this order, turn the LaTeX of arithmetic into Python on fractions.
LATEX_TO_PYTHON = [
    (r"\\left\\lfloor", "floor("),
    (r"\\left\\lceil", "ceil("),
    (r"\\left\|", "abs("),
    (r"\\right(\\rfloor|\\rceil|\||\))", ")"),
    (r"\\left\(", "("),
    (r"\\(min|max)", r"\1"),
    (r"\\,|\\cdot", "*"),
    (r"\^", "**"),
    (r"[\d.]+", r"F('\g<0>')"),
    (r"\\frac\{", "quotient("),
    (r"\}\{", ", "),
    (r"\{", "("),
    (r"\}", ")"),
]

fractions = st.fractions(-4, 4, max_denominator=10)
leaves = st.sampled_from([X, N]) | fractions.map(terms.as_term)
arithmetic_terms = st.recursive(leaves, lambda parts: st.one_of(arithmetic_on(parts)), max_leaves=6)


def quotient(dividend, divisor):
    return dividend / F(divisor) if divisor else 0


def evaluate_latex(text, **variables):
    """Return the number that a reader would make of the LaTeX."""
    for pattern, replacement in LATEX_TO_PYTHON:
        text = re.sub(pattern, replacement, text)
    functions = {"F": F, "floor": math.floor, "ceil": math.ceil, "quotient": quotient}
    return eval(text, functions | variables)


@settings(max_examples=400)
@given(term=arithmetic_terms, x=fractions, n=st.integers(-3, 3))
def test_arithmetic_has_its_value_when_it_is_read_back(term, x, n):
    assert evaluate_latex(typeset.latex(term), x=x, n=n) == value(term, {X: x, N: n})


TERMS_BY_LATEX = {
    r"0 < x \leq 1": (X > 0) & (X <= 1),
    r"x \geq n": ~(X < N),
    r"\lnot \left(x < 0 \;\lor\; n < 0\right)": ~((X < 0) | (N < 0)),
    r"\left(x < 0 \;\lor\; n < 0\right) \;\land\; x < n": ((X < 0) | (N < 0)) & (X < N),
    r"\ln x \cdot n": ln(X) * N,
    r"\left(\ln \left(x\,n\right)\right)^{2}": ln(X * N) ** 2,
    r"\left(\sum_{k=1}^{n} \left(k + 1\right)\right)\,x": sum_over(K, 1, N, K + 1) * X,
    r"\left(x + 1\right)^2": terms.define("<x>^2", "", X * X).at({X: X + 1}),
    r"100000000000000000.1": terms.as_term(F(10**18 + 1, 10)),
    r"f\left(x\right)": terms.Function("f", "", abs)(X),
    r"f(n;\ x)": terms.Function("f(<1>)", "", max)(X, N),
    r"\ln \left(\left(x\right)^{n}\right)": ln(power(X, N)),
    r"H_{n - 1}": H.at({r: N - 1}),
    r"L\left(\varphi', c = 1\right)": BINA.loss.at({angle.value: angle.child, c: 1}),
}


@pytest.mark.parametrize("text", TERMS_BY_LATEX)
def test_logic_and_names_are_written_as_a_paper_would(text):
    assert typeset.latex(TERMS_BY_LATEX[text]) == text


def test_online_the_next_value_is_a_worst_case_and_no_expectation():
    means = BINA.next(X), ONLINE_NA.next(X), ONLINE_NA.best_next(X)
    heads = [typeset.latex(mean).partition("_")[0] for mean in means]
    assert heads == [r"\mathrm{E}", r"\mathrm{worst}", r"\mathrm{best}"]
