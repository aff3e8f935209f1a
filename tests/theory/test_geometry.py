"""Fitness from its definition is exact, and the closed forms agree with it."""

from fractions import Fraction as F

import mpmath
import pytest
import sympy
from cases import biases
from hypothesis import given
from hypothesis import strategies as st

from neurodrift.model.text.problems import parse_problem
from neurodrift.theory import formulas, geometry, reals
from neurodrift.theory.geometry import Neuron

half_turns = st.sampled_from([F(0), F(1), F(1, 2)]) | st.fractions(0, 1, max_denominator=24)


@pytest.mark.parametrize(
    ("problem", "network", "expected"),
    [
        ("quarter", [(F(1, 4), 0, F(1, 4))], 1),
        ("half", [(F(3, 2), 0, F(1, 4))], F(1, 4)),
        ("quarter", [(0, 0, 0)], F(3, 4)),
        ("quarter", [(0, 0, 1)], F(1, 4)),
        ("quarter", [(F(1, 4), 1, F(5, 8))], 1),
        ("quarter", [(F(1, 4), -1, F(1, 8))], 1),
        ("fraction:1/3", [(F(1, 3), F(1, 2), F(1, 2))], 1),
        ("two-quarters", [(F(1, 4), 0, F(1, 4)), (F(5, 4), 0, F(1, 4))], 1),
        ("half", [(0, 3, F(1, 4))], F(1, 2)),
        ("quarter", [(0, -3, F(1, 2))], F(1, 4)),
        ("arcs:300-30", [(F(-1, 12), 0, F(1, 4))], 1),
        # Two arcs of half-widths acos(3/5) and acos(4/5), which add up to π/2.
        ("arcs:0-359", [(F(1, 2), F(3, 5), F(1, 2)), (F(3, 2), F(4, 5), F(1, 2))], F(181, 360)),
    ],
)
def test_fitness_is_a_fraction_where_it_is_rational(problem, network, expected):
    neurons = [Neuron(F(angle), F(bias), F(bend)) for angle, bias, bend in network]
    fitness = geometry.fitness(parse_problem(problem), neurons)
    assert type(fitness) is F
    assert fitness == expected


def test_irrational_fitness_evaluates_to_any_precision():
    fitness = geometry.fitness(parse_problem("half"), [Neuron(F(1, 2), F(1, 2), F(2, 3))])
    expected = sympy.Rational(5, 6) + sympy.asin(sympy.sqrt(3) / 4) / sympy.pi
    assert abs((fitness - expected).evalf(500)) < sympy.Rational(1, 10**490)
    assert float(fitness) == pytest.approx(0.975883, abs=5e-7)


def test_a_sliver_of_the_circle_counts_in_the_fitness():
    sliver = F(1, 10**150)
    neuron = Neuron(F(1, 2), F(0), F(1, 2) + sliver)
    assert geometry.fitness(formulas.fraction_arcs(F(1, 2)), [neuron]) == 1 - sliver


def test_a_far_bias_covers_two_arcs():
    arcs = geometry.positive_arcs([Neuron(F(0), F(-4), F(1, 20))])
    covered = [geometry.contains(arcs, x) for x in (F(0), F(1, 2), F(1), F(3, 2))]
    assert covered == [True, False, True, False]


@given(st.fractions(F(1, 30), F(29, 30), max_denominator=30), half_turns, biases, half_turns)
def test_the_closed_form_agrees_with_the_definition(c, half_angle, bias, bend):
    neuron = Neuron(2 * half_angle, F(bias), bend)
    by_definition = geometry.loss(parse_problem(f"fraction:{c}"), [neuron])
    assert reals.compare(formulas.closed_loss(c, neuron), by_definition) == 0


def test_best_bend_takes_the_upper_branch():
    assert 180 * float(formulas.best_bend(F(1, 2), F(1, 2))) == pytest.approx(116.565, abs=1e-3)


def test_the_callers_precision_is_left_alone():
    before = mpmath.mp.prec
    geometry.fitness(parse_problem("half"), [Neuron(F(1, 7), F(1, 3), F(2, 7))])
    assert mpmath.mp.prec == before
