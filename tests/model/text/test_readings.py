"""An expression has one reading or is refused, and a user's names come before ours."""

import math
from fractions import Fraction as F
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import neurodrift
from neurodrift import InputError, Process, Setting, drift, exact
from neurodrift.checks.growth.bound import Bound
from neurodrift.model import algorithms
from neurodrift.model.parameters import names_for_sizes
from neurodrift.model.text import precise, values
from neurodrift.model.text.expressions import Expression, Rounded
from neurodrift.model.text.names import UserNames

LN_16 = math.log(16)  # the expressions are evaluated at the size 16


def read(text, **parameters):
    """Return the expression's value at the size 16, for a user who defines these parameters."""
    user = UserNames(parameters={name: F(value) for name, value in parameters.items()})
    return float(Expression(text, "x", ["r", "n"], user=user).value(16))


@pytest.mark.parametrize(
    ("text", "parameters", "expected"),
    [
        ("r n", {"r": 3}, 48),
        ("r n", {"n": 3}, 48),
        ("e n", {"e": 5}, 80),
        ("pi + π", {"pi": 5}, 5 + math.pi),
        ("2 H n", {"H": 3}, 96),
        ("ln(n) + 2log", {"log": 3}, LN_16 + 6),
        ("max(max, 2)", {"max": 7}, 7),
        ("exp + φ", {"exp": 3, "φ": 4}, 7),
        ("ab", {"a": 2, "b": 3, "ab": 7}, 7),
        ("n(n - k)", {"k": 1}, 240),
        ("log^k(n)", {"k": 2}, LN_16**2),
        ("1e-1 + 5e-2 + 2e1", {}, 20.15),
        ("H(4) + 2H(n - 16)", {}, 25 / 12),
        ("H(1/2)", {}, 2 - 2 * math.log(2)),
        ("n^2logn", {}, 256 * LN_16),
        ("n^2(n + 1)", {}, 256 * 17),
        ("n log n / 2", {}, 8 * LN_16),
        ("log n/log log n", {}, LN_16 / math.log(LN_16)),
        ("2^-n", {}, 2**-16),
        ("n**2", {}, 256),
    ],
)
def test_an_expression_has_its_one_reading(text, parameters, expected):
    assert read(text, **parameters) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "parameters", "words"),
    [
        ("3e2", {"e2": 1}, r"Write 3\*e2"),
        ("3e2n", {"e2": 1}, "may be one number"),
        ("1e-3", {"e": 1}, "may be one number"),
        ("n/(2e-1)", {}, "may be one number"),
        ("H(n + 1)", {"H": 2}, "name of yours"),
        ("log(n + 1)", {"log": 2}, "name of yours"),
        ("n log n", {"log": 2}, "name of yours"),
        ("log^2 n", {"log": 2}, "name of yours"),
        ("k(n)", {"k": 2}, "looks like a function"),
        ("pi(n)", {}, "looks like a function"),
        ("abc", {"a": 1, "ab": 2, "bc": 3, "c": 4}, "may be a bc or ab c"),
        ("pi", {"p": 1, "i": 2}, "may be π or p i"),
        ("free", {"f": 1}, "Unknown name"),
        ("nlog2n", {}, "two readings"),
        ("ln n/2", {}, "ambiguous"),
        ("ln 2*n", {}, "ambiguous"),
        ("log 2 n", {}, "ambiguous"),
        ("√2n", {}, "ambiguous"),
        ("2^2n", {}, "ambiguous"),
        ("2^nk", {"k": 2}, "ambiguous"),
        ("2^n(n + 1)", {}, "ambiguous"),
        ("n^1/2", {}, "ambiguous"),
        ("H", {}, "lacks its argument"),
        ("H(-1)", {}, "negative"),
        ("n2", {}, r"cmd.exe drops a \^"),
        ("'n2'", {}, "double quotes"),
    ],
)
def test_two_readings_are_refused(text, parameters, words):
    with pytest.raises(InputError, match=words):
        read(text, **parameters)


@pytest.mark.parametrize("text", ["H (X + 1)", "H^2(X + 1)"])
def test_the_harmonic_number_of_the_size_needs_a_sign_before_a_bracket(text):
    with pytest.raises(InputError, match="ambiguous"):
        Expression(text, "x", ["H", "X"])


@pytest.mark.parametrize("count", [1, 7, 256, 257, 3000])
def test_harmonic_numbers_are_right_in_floats_and_precisely(count):
    expression = Expression("H(r)", "x", ["r"])
    true = sum(F(1, term) for term in range(1, count + 1))
    value, error = expression.evaluate_in_floats(lambda _: Rounded(np.float64(count), 0.0))
    assert abs(F(float(value)) - true) <= error < 1e-12
    difference = precise.apply("-", expression.evaluate_precisely(lambda _: F(count), ""), true)
    assert precise.sign(difference) == 0
    assert precise.sign(precise.apply("+", difference, F(1, 10**70))) == 1


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("n^3/2", {}),
        ("n ^ 3/2", {}),
        ("Omega(2**n/2)", {}),
        ("theta(n + 1)", {"theta": 2}),
        ("n", {"r": 1, "n": 2}),
    ],
)
def test_a_bound_with_two_readings_is_refused(text, parameters):
    with pytest.raises(InputError, match=r"ambiguous|yours"):
        Bound(text, names=UserNames(parameters=parameters))
    assert Bound("n^2/2").evaluate(4) == 8


@pytest.mark.parametrize(
    ("text", "words"),
    [("26..214", r"like 2\*\*6..2\*\*14"), ("102..105", r"10\*\*2"), ("16,2,048", "Write 2048")],
)
def test_sizes_that_look_mangled_are_refused(text, words):
    with pytest.raises(InputError, match=words):
        values.parse_sizes(text)


def test_sizes_can_be_written_so_that_they_survive_every_shell():
    assert values.parse_sizes("2**6..2 ** 8") == (64, 128, 256)
    assert values.parse_sizes("20..200") == (20, 40, 80, 160)


def collect(missing, draw, n, r=3):
    """Take a step of a coupon collector, who gets each missing coupon with the chance 1/(r n).

    The expected time is r n H(n). Here r is a parameter, and not the size.
    """
    return missing - 1 if draw.chance(missing / (r * n)) else missing


def all_missing(draw, n):
    return n


def none_missing(missing, n):
    return missing == 0


def itself(missing, n):
    return missing


COUPONS = Process(all_missing, collect, none_missing, {"missing": itself})


def test_a_parameter_named_r_is_the_parameter():
    result = exact(COUPONS, n="8..128", bound="Theta(r n H(n))", fit=True, at="r n")
    assert result.growth.ratios == pytest.approx([1] * 5)
    assert result.growth.verdict == "consistent"
    assert result.fit.best.text == "n log n"
    assert result.rows[0].at[0].t == 24


def test_a_harmonic_number_can_be_a_potential():
    (row,) = drift(COUPONS, 8, "H(missing)", at_least="1/(r n)").rows
    assert row.holds
    assert row.bounds[1].bound == pytest.approx(row.bounds[1].exact_time)
    (row,) = drift(COUPONS, 8, lambda state: state.r * state.n * state.missing).rows
    assert row.min_drift == pytest.approx(1)


@pytest.mark.parametrize("name", ["n", "e", "pi", "H", "log", "Z"])
def test_a_variable_may_have_one_of_our_names(name):
    process = Process(all_missing, collect, none_missing, {name: itself})
    (row,) = drift(process, 8, f"2{name}", at_least=f"{name}/12").rows
    assert (row.holds, row.min_drift) == (True, pytest.approx(1 / 12))


def test_a_bound_refuses_a_variable_of_the_state():
    process = Process(all_missing, collect, none_missing, {"e": itself, "log": itself})
    with pytest.raises(InputError, match="changes during a run"):
        exact(process, 8, bound="e n")
    assert exact(process, 8, bound="log n").growth.values == pytest.approx([math.log(8)])


# Processes that have a value called r, each in another way.
WAYS = """
from functools import partial
from neurodrift import Process

r = 9

def process(step, done=lambda x, n: x == 0):
    return Process(lambda draw, n: n, step, done)

def plain(x, draw, n=5, r=2, log=False):
    return x - 1

def made(r=5):
    share = 1 / r
    return process(lambda x, draw, n: x - draw.chance(share))

def enclosing(r):
    return process(lambda x, draw, n: x - draw.chance(1 / r))

by_default = process(plain)
by_partial = process(partial(plain, r=6))
by_closure = enclosing(7)
by_global = process(lambda x, draw, n: x - draw.chance(1 / r))
twice = process(plain, lambda x, n, r=3: x == 0)
"""


def bound_of(source, text):
    """Read a bound with the names of one of the processes of `WAYS`, at the size 10."""
    Path("ways.py").write_text(WAYS)
    instance = algorithms.parse_instance(f"ways.py:{source}", 10)
    return Bound(text, names=names_for_sizes(instance))


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("by_default", 2),
        ("by_default:r=4", 4),
        ("by_partial", 6),
        ("by_closure", 7),
        ("made", 5),
        ("made:r=8", 8),
    ],
)
def test_a_bound_sees_a_parameter_however_it_is_given(source, value):
    assert bound_of(source, "r n log n").evaluate(10) == pytest.approx(value * 10 * math.log(10))


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("source", "words"),
    [("by_global", "global r"), ("twice", "different values"), ("by_default:r=x", "no finite")],
)
def test_a_name_without_one_value_is_refused(source, words):
    with pytest.raises(InputError, match=words):
        bound_of(source, "r n")
    assert bound_of(source, "n").evaluate(10) == 10


def test_an_operators_parameter_cannot_hide_a_variable_of_the_setting():
    setting = Setting(operator=lambda step, r, c=1.0: 1 / (step + c))
    with pytest.raises(InputError, match="also a parameter"):
        drift(setting, 8, "loss", where="f > 1 - c")


def test_a_sweep_and_a_partial_cannot_both_set_a_parameter():
    with_r_bound = Process(all_missing, partial(collect, r=5), none_missing)
    with pytest.raises(InputError, match="r = 5 bound in its step"):
        exact(with_r_bound, 8, sweep="r=2,3")

    def weight(step, r, shift=0.0, bias=0.0):
        return 1 / (step + shift + bias)

    with pytest.raises(InputError, match="shift = 1 bound"):
        exact(Setting(operator=partial(weight, shift=1)), 8, sweep="shift=2,3")
    with pytest.raises(InputError, match="could mean"):
        exact(Setting(operator=partial(weight, bias=1)), 8, sweep="bias=0,1/2")


def test_a_bound_names_a_swept_parameter_called_r():
    result = neurodrift.exact(COUPONS, n="4,8", sweep="r=2,5", bound="r n")
    assert [growth.values for growth in result.growths] == [(8, 16), (20, 40)]
    assert list(result.to_frame()["r"]) == [4, 8, 4, 8]


def test_r_is_ambiguous_if_the_label_of_saved_runs_sets_it():
    runs = {"operator": ["ea:r=4"] * 2, "r": [8, 16], "time": [30, 70]}
    with pytest.raises(InputError, match="the size or the parameter"):
        neurodrift.check_bound(runs, "r n")
    assert neurodrift.check_bound(runs, "4 n").growth.values == (32, 64)
