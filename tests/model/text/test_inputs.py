"""Expressions, numbers, sizes and problems are read exactly, and bad ones are explained."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift import InputError, Setting
from neurodrift.model.text import precise, values
from neurodrift.model.text.expressions import Expression, Rounded
from neurodrift.model.text.problems import parse_problem

LN_16 = math.log(16)  # the expressions are evaluated at r = 16


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("log(r)^2", LN_16**2),
        ("log^2 r", LN_16**2),
        ("O(log² r)", LN_16**2),
        ("ln^2(r)", LN_16**2),
        ("log r log r", LN_16**2),
        ("r log r", 16 * LN_16),
        ("r·ln(r)", 16 * LN_16),
        ("rlogr", 16 * LN_16),
        ("log(r) r", 16 * LN_16),
        ("log r^2", 2 * LN_16),
        ("log 2r", math.log(32)),
        ("log log r", math.log(LN_16)),
        ("log2 r", 4),
        ("r^2 log r", 256 * LN_16),
        ("2r + 1", 33),
        ("r**2", 256),
        ("-r^2", -256),
        ("2^-2", 0.25),
        ("2^3^2", 512),
        ("1e3/r", 62.5),
        ("2/ln r", 2 / LN_16),
        ("e r - 1.5", 16 * math.e - 1.5),
        ("π√r", 4 * math.pi),
        ("max(1, r, 3) - min(2, abs(-1))", 15),
        ("(r + 1)(r - 1)", 255),
    ],
)
def test_expressions_read_as_a_theorist_means_them(text, expected):
    expression = Expression(text, "x", ["r"])
    assert float(expression.value(16)) == pytest.approx(expected)
    assert expression.evaluate_in_floats(
        lambda _: Rounded(np.float64(16), 0)
    ).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("2^r", "too large"),
        ("(1 + 1/r)^(r^2)", "too large"),
        ("__import__('os')", "Unknown name"),
        ("r.real", "Unknown name"),
        ("lgo(r)", "Did you mean 'log'"),
        ("1/2r", "ambiguous"),
        ("sqrt r pi", "ambiguous"),
        ("log(r", "bracket"),
        ("", "ends too early"),
        ("r > 1", "wrong kind"),
        ("1 + (r > 1)", "mixes"),
        ("1/(r - r)", "divides by zero"),
        ("sqrt(-r)", "negative"),
        ("(" * 100 + "r" + ")" * 100, "nested"),
        ("1e999999999", "not a number"),
    ],
)
def test_a_bad_expression_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Expression(text, "x", ["r"]).value(2**60)


@pytest.mark.parametrize("r", [10, 20_001, 10**9, 2**60])
def test_a_high_power_of_a_base_near_1_has_its_value(r):
    value = Expression("(1 - 1/r)^r", "x", ["r"]).value(r)
    assert value == pytest.approx(math.exp(r * math.log1p(-1 / r)), rel=1e-12)


_WORDS = [*"r()+-*/^,<=01.9e", " ", "log", "sqrt", "max", "pi", " and ", " not ", "²"]


@given(st.lists(st.sampled_from(_WORDS), max_size=12).map("".join) | st.text(max_size=12))
def test_any_text_gives_a_number_or_an_input_error(text):
    try:
        value = Expression(text, "x", ["r"]).value(10)
    except InputError:
        value = F(0)
    assert isinstance(value, F)


@given(st.fractions(F(1, 100), 100, max_denominator=1000))
def test_rounding_errors_are_bounded(x):
    expression = Expression("(r + 1/3)^2 - r^2 - log(r)/sqrt(r) + max(r, pi)", "x", ["r"])
    value, error = expression.evaluate_in_floats(
        lambda _: Rounded(np.float64(x), float(x) * 2**-52)
    )
    true_value = precise.to_fraction(expression.evaluate_precisely(lambda _: x, place=""))
    assert abs(F(value) - true_value) <= error < 1e-9


def test_comparisons_chain_and_join():
    expression = Expression("1 < r <= 3 and not r = 2 or r ≥ 5", "x", ["r"], condition=True)

    def holds_at(r):
        return expression.evaluate_precisely(lambda _: F(r), place="")

    assert [r for r in range(7) if holds_at(r)] == [3, 5, 6]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("1/3", F(1, 3)), ("0.1", F(1, 10)), (0.1, F(1, 10)), ("-0.5", F(-1, 2)), ("1e6", 10**6)],
)
def test_numbers_are_exact(typed, expected):
    assert values.parse_number(typed, "The number") == expected


def test_sizes_are_exact_distinct_and_in_order():
    assert values.parse_sizes("100, 64,2^20,64") == (64, 100, 2**20)
    assert values.parse_sizes("2^8..2^60:4") == tuple(2**k for k in range(8, 61, 4))
    assert values.parse_sizes([np.int64(3), "5..20"]) == (3, 5, 10, 20)
    assert values.parse_sizes(2**60 - 1) == (2**60 - 1,)


def test_arcs_are_merged_across_0():
    assert parse_problem("arcs:0-30,20-90,300-360,180-200") == ((1, F(10, 9)), (F(5, 3), F(5, 2)))
    assert parse_problem("arcs:-30-30") == parse_problem("arcs:330-30")
    assert parse_problem("fraction:1/2") == parse_problem("half")


@pytest.mark.parametrize(
    ("options", "rate"),
    [({}, "1/3"), ({"algorithm": "na"}, "1/2"), ({"neurons": 2}, "1/6"), ({"dimension": 3}, "1/4")],
)
def test_the_printed_rate_counts_fixed_genes(options, rate):
    all_options = Setting(**options).to_dict()
    assert all_options["rate"] == rate
    assert Setting(**all_options).to_dict() == all_options
