"""`for_all` says no more than its cases show, and words a refutation as a sentence."""

from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
import sympy

from neurodrift import for_all, theory


def test_a_hypothesis_that_no_case_meets_is_inconclusive():
    finding = for_all(n=range(5), where=lambda n: n > 9, holds=lambda n: False)
    assert finding.verdict == "inconclusive"


def test_fractions_are_compared_exactly():
    assert for_all(n=[1], holds=lambda n: (F(1, 10**200), "==", 0)).verdict == "refuted"


def test_floats_refute_only_if_they_differ_clearly():
    assert for_all(n=[3], holds=lambda n: (n * 0.1, "==", n / 10)).verdict == "inconclusive"
    assert for_all(n=[3], holds=lambda n: (n * 0.1, "==", n / 9)).verdict == "refuted"


def test_a_statement_must_return_a_truth_value_or_a_comparison():
    with pytest.raises(TypeError, match="None"):
        for_all(n=[1], holds=lambda n: None)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ((sympy.exp(-1000), ">", 0), "verified"),
        ((sympy.sqrt(2), "<", sympy.sqrt(2)), "refuted"),
        ((sympy.pi, "<", 3), "refuted"),
        ((1 + sympy.exp(-1000), "==", 1), "refuted"),
        ((sympy.sin(1) ** 2 + sympy.cos(1) ** 2, "==", 1), "verified"),
        ((sympy.sin(1) ** 2 + sympy.cos(1) ** 2, ">", 1), "inconclusive"),
        ((theory.value(theory.sqrt(2) ** 2, {}), "==", 2), "verified"),
        ((theory.value(theory.exp(-1000), {}), ">", 0), "inconclusive"),
        ((theory.value(theory.sqrt(2) ** 2, {}), "==", np.int64(2)), "verified"),
        ((theory.value(theory.exp(-1000), {}), ">", np.int64(0)), "inconclusive"),
        ((mpmath.mpf("0.1") * 3, "==", mpmath.mpf("0.3")), "inconclusive"),
    ],
)
def test_for_all_refutes_nothing_by_rounding(answer, verdict):
    assert for_all(n=[1], holds=lambda n: answer).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (("A", 1, "==", "B", F(1, 2)), "A is 1, but B is 1/2"),
        (("A", 1, "!=", "B", 1), "A and B are both 1"),
        (("A", 2, "<=", "B", 1), "A is 2, which is more than B, 1"),
        (("A", 1, ">=", "B", 2), "A is 1, which is less than B, 2"),
        (("A", 1, "<", "B", 1), "A is 1, which is not less than B, 1"),
        ((1, ">", 1), "the left side is 1, which is not more than the right side, 1"),
        (False, "the statement is false"),
    ],
)
def test_a_refutation_is_a_sentence(answer, failure):
    assert for_all(n=[3], holds=lambda n: answer).summary == f"At n = 3, {failure}."


@pytest.mark.parametrize("answer", [(2**2000, "<", 1), (list(range(100)), "==", [])])
def test_a_very_long_side_still_refutes(answer):
    assert for_all(n=[1], holds=lambda n: answer).verdict == "refuted"
