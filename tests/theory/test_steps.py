"""The exact laws of a step's length, and of the shift of a gene."""

import math
from fractions import Fraction as F

import sympy

from neurodrift.theory import steps


def test_the_exponent_gives_harmonic_local_or_uniform_steps():
    assert steps.step_law(F(1), 3) == [F(6, 11), F(3, 11), F(2, 11)]
    assert steps.step_law(math.inf, 3) == [1, 0, 0]
    assert steps.step_law(F(0), 4) == [F(1, 4)] * 4


def test_weights_and_harmonic_numbers_are_exact():
    assert steps.power_weights(F(1, 2), 2)[1] == 1 / sympy.sqrt(2)
    assert steps.harmonic_number(4) == F(25, 12)


def test_a_step_of_r_wraps_to_0_for_the_angle_and_to_1_for_the_bend():
    only_length_3 = [F(0), F(0), F(1)]
    assert steps.shift_counts(only_length_3, rate=F(1), modulus=3) == [2, 0, 0]
    assert steps.shift_counts(only_length_3, rate=F(1, 2), modulus=4) == [2, 1, 0, 1]


def test_the_harmonic_number_of_0_is_the_empty_sum():
    assert steps.harmonic_number(0) == 0
