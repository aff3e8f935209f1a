"""A typeset formula reads as what its term means."""

import math
import re
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodrift.theory import (
    BINA, ONLINE_NA, H, angle, c, integer, ln, power, r, real, sum_over, value,
)  # fmt: skip
from neurodrift.theory.kernel import terms
from neurodrift.theory.proving import typeset

X, N, K = real("x"), integer("n"), integer("k")
AS_PYTHON = [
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
NAMES = {"F": F, "floor": math.floor, "ceil": math.ceil, "quotient": lambda u, v: v and u / F(v)}


def larger(parts):
    return st.one_of(
        st.builds(terms.apply, st.sampled_from(["+", "-", "*", "/", "min", "max"]), parts, parts),
        st.builds(terms.apply, st.sampled_from(["minus", "abs", "floor", "ceiling"]), parts),
        st.builds(lambda part: part**2, parts),
    )


small = st.fractions(-4, 4, max_denominator=10)
leaves = st.sampled_from([X, N]) | small.map(terms.as_term)


@settings(max_examples=400)
@given(term=st.recursive(leaves, larger, max_leaves=6), x=small, n=st.integers(-3, 3))
def test_arithmetic_has_its_value_when_it_is_read_back(term, x, n):
    text = typeset.latex(term)
    for pattern, plain in AS_PYTHON:
        text = re.sub(pattern, plain, text)
    assert eval(text, NAMES | {"x": x, "n": n}) == value(term, {X: x, N: n})


TEXTS = {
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


def test_online_the_next_value_is_a_worst_case_and_no_expectation():
    means = BINA.next(X), ONLINE_NA.next(X), ONLINE_NA.best_next(X)
    heads = [typeset.latex(mean).partition("_")[0] for mean in means]
    assert heads == [r"\mathrm{E}", r"\mathrm{worst}", r"\mathrm{best}"]


@pytest.mark.parametrize("text", TEXTS)
def test_logic_and_names_are_plain(text):
    assert typeset.latex(TEXTS[text]) == text
