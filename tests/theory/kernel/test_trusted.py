"""What the kernel trusts, held against the exact chain and against plain arithmetic."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from cases import ERROR_RATE
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import neurodrift
from neurodrift import theory
from neurodrift.theory import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Neuron, Refused, algorithm, angle,
    b, c, geometry, integer, online, p, r, real, value,
)  # fmt: skip
from neurodrift.theory.kernel import functions, rules, terms
from neurodrift.theory.kernel.operators import by_definition, sum_over
from neurodrift.theory.proving.enclosures import is_surely_false
from neurodrift.theory.proving.numbers import tried
from neurodrift.theory.steps import power_weights

phi = angle.value
shares = st.sampled_from([F(1, 10), F(1, 4), F(1, 3), F(1, 2), F(4, 5)])
rates = st.sampled_from([F(1, 3), F(1, 2), F(9, 10), F(1)])


def neuron(model, size, share, bias, state):
    turn = share if model is FIXED_ANGLE else F(2 * state[0], size)
    return Neuron(turn, bias if model is BIASED_BINA else F(0), F(state[-1], size))


@pytest.mark.parametrize("model", [BINA, FIXED_ANGLE, BIASED_BINA], ids=lambda model: model.name)
@given(size=st.integers(1, 4), share=shares, rate=rates, data=st.data())
def test_one_iteration_is_that_of_the_literal_algorithm(model, size, share, rate, data):
    bias = data.draw(st.sampled_from([F(-9, 10), F(1, 2)]))
    moduli = [size + (gene is not angle) for gene in model.genes]
    state = tuple(data.draw(st.integers(0, size)) for _ in moduli)  # the angle r is the angle 0
    wrapped = tuple(gene % modulus for gene, modulus in zip(state, moduli, strict=True))
    goal = tuple(data.draw(st.integers(0, modulus - 1)) for modulus in moduli)

    def loss(genes):
        return geometry.loss(theory.fraction_arcs(share), [neuron(model, size, share, bias, genes)])

    offspring = algorithm.independent_steps(moduli, rate, power_weights(1, size))
    law = algorithm.chain(size, moduli, offspring, loss).moves(wrapped)
    case = {r: size, c: share, p: rate, b: bias, **dict(zip(model.state, state, strict=True))}
    is_goal = theory.all_of(
        *((x == at) | (x == at + n) for x, at, n in zip(model.state, goal, moduli, strict=True))
    )
    assert value(model.next(theory.indicator(is_goal)), case) == law.get(goal, 0)
    assert value(model.loss, case) == pytest.approx(size * float(loss(state)), abs=1e-12)


@pytest.mark.parametrize(
    ("model", "options"),
    [(BINA, {}), (FIXED_ANGLE, {"angle": "optimal"}), (BIASED_BINA, {"bias": "1/2"})],
)
def test_times_are_those_of_the_fast_solver(model, options):
    setting, size = neurodrift.Setting(tolerance="1/r", rate="1/2", **options), 7
    expected = neurodrift.exact(setting, size).rows[0].times.ravel()
    states = product(*(range(size + (gene is not angle)) for gene in model.genes))
    case, time = {r: size, c: F(1, 4), p: F(1, 2), b: F(1, 2)}, model.time(model.loss <= 1)
    found = [float(value(time, case | dict(zip(model.state, x, strict=True)))) for x in states]
    assert found == pytest.approx(expected)
    assert value(model.is_finite(model.loss < 0), case | dict.fromkeys(model.state, 0)) is False


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 8])
def test_a_move_is_forced_just_if_every_sample_accepts_it(size):
    """A sample accepts a move if each of its points alone does. These lie one in each cell."""
    half, points = theory.fraction_arcs(F(1, 2)), [F(2 * k + 1, 4 * size) for k in range(4 * size)]
    for old, new in product(range(size + 1), repeat=2):
        parent, child = ([Neuron(F(2 * x, size), F(0), F(1, 2))] for x in (old, new))
        always = all(online.accepts(half, parent, child, [point]) for point in points)
        assert value(ONLINE_NA.accepted, {r: size, phi: old, angle.child: new}) == always
        assert value(ONLINE_NA.loss, {r: size, phi: old}) == size * geometry.loss(half, parent)


@pytest.mark.parametrize(
    ("model", "operator"), [(ONLINE_NA, "harmonic"), (ONLINE_LOCAL_NA, "local")]
)
def test_an_online_iteration_lies_between_its_two_means(model, operator):
    size, runs = 12, 20_000
    setting = neurodrift.Setting(
        algorithm="na", problem="half", operator=operator, evaluation="online"
    )
    margin = size * np.sqrt(np.log(2 * size / ERROR_RATE) / (2 * runs))  # Hoeffding's
    for start in (0, 1, 5, 9, 11):
        row = neurodrift.simulate(setting, size, runs=runs, cap=1, start=[start]).rows[0]
        case, mean = {r: size, p: F(1, 2), phi: start}, size * row.final["loss"].mean()
        best, worst = (value(each(model.loss), case) for each in (model.best_next, model.next))
        assert best - margin <= mean <= worst + margin
        assert best < value(model.loss, case)


@pytest.mark.parametrize(
    ("model", "operator"), [(ONLINE_NA, "harmonic"), (ONLINE_LOCAL_NA, "local")]
)
def test_online_times_are_those_of_the_simulator(model, operator):
    setting = neurodrift.Setting(
        algorithm="na", problem="half", operator=operator, evaluation="online"
    )
    row = neurodrift.simulate(setting, 16, runs=20_000, start=[11]).rows[0]
    sampled = value(model.time(model.loss <= 0), {r: 16, p: F(1, 2), phi: 11})
    assert abs(sampled - row.mean) <= stats.norm.isf(ERROR_RATE / 2) * row.sd / 190**0.5


def test_the_local_mean_takes_unit_steps():
    (gene,) = ONLINE_LOCAL_NA.genes
    chances = [
        value(gene.mean(theory.indicator(gene.child == new)), {r: 5, p: F(1, 3), phi: 0})
        for new in range(5)
    ]
    assert chances == [F(2, 3), F(1, 6), 0, 0, F(1, 6)]


small = st.fractions(-4, 4, max_denominator=6)


@pytest.mark.parametrize("title", functions.TEXTBOOK)
@given(x=small, y=small)
def test_a_textbook_theorem_holds_on_numbers(title, x, y):
    assert value(functions.TEXTBOOK[title], {functions.x: x, functions.y: y})


X, N, K = real("x"), integer("n"), integer("k")


def larger(parts):
    comparisons = st.builds(terms.apply, st.sampled_from(terms.RELATIONS), parts, parts)
    conditions = comparisons | st.builds(
        terms.apply, st.sampled_from(["and", "or", "implies", "iff"]), comparisons, comparisons
    )
    return st.one_of(
        st.builds(terms.apply, st.sampled_from(["+", "-", "*", "/", "min", "max"]), parts, parts),
        st.builds(terms.apply, st.sampled_from(["minus", "abs", "floor", "ceiling"]), parts),
        st.builds(lambda part: part**2, parts),
        st.builds(lambda part, other: part * other / part, parts, parts),
        st.builds(lambda condition, part: terms.indicator(~condition) * part, conditions, parts),
        st.builds(terms.either, conditions, parts, parts),
        st.builds(lambda part: terms.define("D", "", part).at({X: N + 1, N: N - 1}), parts),
    )


numbers = st.recursive(st.sampled_from([X, N]) | small.map(terms.as_term), larger, max_leaves=8)


@given(term=numbers, x=small, n=st.integers(-2, 2), linear=st.booleans())
def test_the_solver_is_told_what_a_term_means(term, x, n, linear):
    """No query may rule out a term's true value. With products, it must rule out all others."""
    here, true_value = (X == x) & (N == n), value(term, {X: x, N: n})
    with pytest.raises(Refused, match="does not follow"):
        rules.follows(terms.implies(here, term != true_value), linear=linear)
    assert rules.follows(terms.implies(here, term == true_value), linear=False)


@given(term=numbers, x=small, n=st.integers(-2, 3))
def test_a_sum_unfolds_to_its_value(term, x, n):
    total, case = sum_over(K, 0, N, term.at({N: K - N})), {X: x, N: n}
    expected = sum(value(term, {X: x, N: k - n}) for k in range(n + 1))
    assert value(total, case) == value(by_definition(total), case) == expected


def test_rounding_does_not_refute_a_tight_time():
    time = FIXED_ANGLE.time(FIXED_ANGLE.loss <= c)
    cases = {r: [1], c: [F(1, 4)], p: [F(1, 3), F(1, 7), F(2, 11)], theory.bend.value: [1]}
    tight, too_low = (
        tried(theory.Statement(then=time <= factor / p, cases=cases)) for factor in (1, F(99, 100))
    )
    assert (tight.counterexample is None, too_low.counterexample is None) == (True, False)


@given(term=numbers, x=small, n=st.integers(-2, 2))
def test_intervals_are_exact_on_rationals(term, x, n):
    case = {X: x, N: n}
    assert is_surely_false(term != value(term, case), case)
    assert not is_surely_false(term == value(term, case), case)


@given(term=numbers, x=small, n=st.integers(-2, 2))
def test_an_interval_holds_the_true_value(term, x, n):
    """The same number in a form that is rounded, with the error blown up to about 1."""
    disguised = x + (theory.sqrt(2) ** 2 - 2) * 10**119
    true_value = value(term, {X: x, N: n})
    assert not is_surely_false(term.at({X: disguised}) == true_value, {N: n})


@pytest.mark.parametrize("title", functions.TEXTBOOK)
@settings(max_examples=15)
@given(x=small, y=small)
def test_intervals_refute_no_textbook_theorem(title, x, y):
    assert not is_surely_false(functions.TEXTBOOK[title], {functions.x: x, functions.y: y})


TINY = F(1, 10**150)
THIRD = theory.Function("f", "", lambda x: float(x) / 3)


@pytest.mark.parametrize(
    "formula",
    [
        theory.floor(1 - TINY * X) == 0,
        theory.ceiling(TINY * X) == 1,
        theory.implies(X + TINY <= X, X == 7),
        theory.implies(theory.exp(-1000 * X) <= 0, X == 7),
        theory.indicator(theory.exp(-1000 * X) > 0) == 1,
        1 / theory.exp(-1000 * X) > 1,
        theory.ln(theory.exp(-1000 * X)) == -1000,
        theory.sin(10**140 * X * theory.pi) == 0,
        3 * THIRD(X) == X,
    ],
    ids=repr,
)
def test_a_true_statement_has_no_counterexample(formula):
    assert tried(theory.Statement(then=formula, cases={X: [1]})).counterexample is None


@pytest.mark.parametrize(
    "formula",
    [
        theory.sin(X) > theory.cos(X - 1),
        theory.power(-X - 1, 3) > -7,
        theory.floor(theory.pi * X) == 4,
        theory.H.at({r: 300}) < theory.ln(300 * X),
        THIRD(theory.sqrt(2 * X)) > 1,
    ],
    ids=repr,
)
def test_a_clear_failure_in_irrational_numbers_is_a_counterexample(formula):
    assert tried(theory.Statement(then=formula, cases={X: [1]})).counterexample == {X: 1}


@pytest.mark.parametrize("rate", [F(1, 10**14), F(1, 10**40)])
def test_rare_moves_count_in_a_time(rate):
    """At r = 1 the bend has two values, and each mutation swaps them."""
    case = {r: 1, c: F(1, 4), p: rate, theory.bend.value: 1}
    time = value(FIXED_ANGLE.time(FIXED_ANGLE.loss <= c), case)
    assert float(time * rate) == pytest.approx(1, rel=1e-12)


def test_a_rate_too_small_for_floats_is_refused():
    case = {r: 1, c: F(1, 4), p: F(1, 10**400), theory.bend.value: 1}
    with pytest.raises(Refused, match="not tested at a rate"):
        value(FIXED_ANGLE.is_finite(FIXED_ANGLE.loss <= c), case)


def test_selection_tells_losses_apart_that_floats_cannot():
    """The bend 1 is the worse one by a hair, so it is never accepted."""
    case = {r: 1, c: F(1, 2) - TINY, p: F(1, 2), theory.bend.value: 0}
    assert not value(FIXED_ANGLE.is_finite(theory.bend.value == 1), case)
    assert value(FIXED_ANGLE.is_finite(theory.bend.value == 1), case | {c: F(1, 2)})


def test_a_sliver_of_the_circle_counts_in_the_fitness():
    neuron = Neuron(F(1, 2), F(0), F(1, 2) + TINY)
    assert theory.fitness(theory.fraction_arcs(F(1, 2)), [neuron]) == 1 - TINY
