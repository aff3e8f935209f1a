"""The kernel's models are the algorithms: they agree with the literal chain and the simulator."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from cases import ERROR_RATE
from hypothesis import given
from hypothesis import strategies as st

import neurodrift
from neurodrift.theory import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Neuron, all_of, angle, b, c,
    fraction_arcs, indicator, p, r, value,
)  # fmt: skip
from neurodrift.theory import algorithm, geometry, online
from neurodrift.theory.steps import power_weights

phi = angle.value
shares = st.sampled_from([F(1, 10), F(1, 4), F(1, 3), F(1, 2), F(4, 5)])
rates = st.sampled_from([F(1, 3), F(1, 2), F(9, 10), F(1)])


def decode_neuron(model, size, share, bias, state):
    """Return the neuron that a state of an offline model stands for."""
    return Neuron(
        angle=share if model is FIXED_ANGLE else F(2 * state[0], size),
        bias=bias if model is BIASED_BINA else F(0),
        bend=F(state[-1], size),
    )


@pytest.mark.parametrize("model", [BINA, FIXED_ANGLE, BIASED_BINA], ids=lambda model: model.name)
@given(size=st.integers(1, 4), share=shares, rate=rates, data=st.data())
def test_one_iteration_is_that_of_the_literal_algorithm(model, size, share, rate, data):
    bias = data.draw(st.sampled_from([F(-9, 10), F(1, 2)]))
    moduli = [size if gene is angle else size + 1 for gene in model.genes]
    state = tuple(data.draw(st.integers(0, size)) for _ in moduli)  # the angle r is the angle 0
    wrapped_state = tuple(gene % modulus for gene, modulus in zip(state, moduli, strict=True))
    successor = tuple(data.draw(st.integers(0, modulus - 1)) for modulus in moduli)

    def loss(genes):
        neuron = decode_neuron(model, size, share, bias, genes)
        return geometry.loss(fraction_arcs(share), [neuron])

    offspring = algorithm.independent_mutation(moduli, rate, power_weights(1, size))
    literal_law = algorithm.elitist_chain(size, moduli, offspring, loss).moves(wrapped_state)

    case = {r: size, c: share, p: rate, b: bias} | dict(zip(model.state, state, strict=True))
    matches = [
        (variable == gene) | (variable == gene + modulus)
        for variable, gene, modulus in zip(model.state, successor, moduli, strict=True)
    ]
    chance = model.next(indicator(all_of(*matches)))
    assert value(chance, case) == literal_law.get(successor, 0)
    assert value(model.loss, case) == pytest.approx(size * float(loss(state)), abs=1e-12)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 8])
def test_a_move_is_forced_just_if_every_sample_accepts_it(size):
    """A sample accepts a move if each of its points alone does. These lie one in each cell."""
    half = fraction_arcs(F(1, 2))
    points = [F(2 * k + 1, 4 * size) for k in range(4 * size)]
    networks = [[Neuron(F(2 * gene, size), F(0), F(1, 2))] for gene in range(size + 1)]
    for (old, parent), (new, child) in product(enumerate(networks), repeat=2):
        always_accepts = all(online.is_accepted(half, parent, child, [point]) for point in points)
        assert value(ONLINE_NA.accepted, {r: size, phi: old, angle.child: new}) == always_accepts
        assert value(ONLINE_NA.loss, {r: size, phi: old}) == size * geometry.loss(half, parent)


@pytest.mark.parametrize(
    ("model", "operator"), [(ONLINE_NA, "harmonic"), (ONLINE_LOCAL_NA, "local")]
)
def test_an_online_iteration_lies_between_its_best_and_its_worst_case(model, operator):
    size = 12
    runs = 20_000
    setting = neurodrift.Setting(
        algorithm="na", problem="half", operator=operator, evaluation="online"
    )
    margin = size * np.sqrt(np.log(2 * size / ERROR_RATE) / (2 * runs))  # Hoeffding's
    for start in (0, 1, 5, 9, 11):
        row = neurodrift.simulate(setting, size, runs=runs, cap=1, start=[start]).rows[0]
        simulated = size * row.final["loss"].mean()
        case = {r: size, p: F(1, 2), phi: start}
        best = value(model.best_next(model.loss), case)
        worst = value(model.next(model.loss), case)
        assert best - margin <= simulated <= worst + margin
        assert best < value(model.loss, case)


def test_the_local_mean_takes_unit_steps():
    (gene,) = ONLINE_LOCAL_NA.genes
    case = {r: 5, p: F(1, 3), phi: 0}
    chances = [value(gene.mean(indicator(gene.child == new)), case) for new in range(5)]
    assert chances == [F(2, 3), F(1, 6), 0, 0, F(1, 6)]
