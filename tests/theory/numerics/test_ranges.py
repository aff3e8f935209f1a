"""The ranges in a statement's cases: `whole_numbers`, and the seeded samples of `log_spread`."""

import math
import subprocess
import sys
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift.theory import Refused, Statement, integer, log_spread, whole_numbers
from neurodrift.theory.numerics.trials import admissible_cases, try_statement

n = integer("n")
k = integer("k")
limits = st.integers(-(10**20), 10**20) | st.integers(-20, 20)


def values(domain):
    return [case[n] for case in admissible_cases(Statement(then=n == n, cases={n: domain}))]


@given(first=limits, last=limits, draws=st.integers(0, 12))
def test_a_spread_has_both_limits_and_distinct_draws_in_order(first, last, draws):
    sample = values(log_spread(first, last, draws))
    assert (sample[0], sample[-1]) == (first, last)
    assert sample == sorted(set(sample), reverse=first > last)
    assert len(sample) == min(draws + 2, abs(last - first) + 1)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_spread_tries_every_order_of_magnitude_from_its_first_limit(sign):
    _, *drawn, _ = values(log_spread(500, 500 + sign * 10**9, draws=9))
    assert [math.floor(math.log10(abs(number - 500))) for number in drawn] == list(range(9))


def test_limits_are_rounded_inwards():
    assert values(log_spread(F(1, 2), F(7, 2), draws=5)) == [1, 2, 3]
    assert values(log_spread(F(7, 2), F(1, 2), draws=5)) == [3, 2, 1]
    assert values(log_spread(F(1, 3), F(2, 3), draws=5)) == []


def test_a_list_mixes_terms_and_ranges():
    assert values([7, whole_numbers(1, 2), log_spread(10, 99, draws=0)]) == [7, 1, 2, 10, 99]


def test_another_interpreter_draws_the_same_sample():
    code = (
        "from neurodrift.theory import Statement, integer, log_spread\n"
        "from neurodrift.theory.numerics.trials import admissible_cases\n"
        "n = integer('n')\n"
        "statement = Statement(then=n == n, cases={n: log_spread(1, 10**9, 6)})\n"
        "print([case[n] for case in admissible_cases(statement)])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == str(values(log_spread(1, 10**9, 6)))


def test_limits_in_earlier_variables_reach_a_late_counterexample():
    cases = {n: log_spread(1, 10**6, draws=6), k: log_spread(n, 0, draws=2)}
    counterexample = try_statement(Statement(then=n + k < 10**6, cases=cases)).counterexample
    assert counterexample[n] + counterexample[k] >= 10**6


@pytest.mark.parametrize("domain", [log_spread(0, k, draws=3), [1, whole_numbers(k, 3)]])
def test_a_limit_must_not_use_a_later_variable(domain):
    with pytest.raises(Refused, match="must come after"):
        try_statement(Statement(then=n <= k, cases={n: domain, k: [1]}))


@pytest.mark.parametrize("draws", [-1, 2.5, k])
def test_the_number_of_draws_is_a_whole_number(draws):
    with pytest.raises(Refused, match="`draws`"):
        log_spread(1, 10, draws)
