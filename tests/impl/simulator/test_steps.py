"""Step lengths follow their operator's law at every size, and a faulty operator is explained."""

import dataclasses
import math
from functools import cache, partial
from itertools import pairwise, product

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift import AdaptiveOperator, InputError, Operator, Setting, simulate
from neurodrift.checks.stats.histograms import find_worst_misfit
from neurodrift.impl.operators import BUILT_IN, next_size
from neurodrift.impl.simulator import cells
from neurodrift.impl.simulator.lengths import offspring_source
from neurodrift.model.operators import resolve
from neurodrift.theory.reals import mp

DRAWS = 300_000


def power_sum(beta, first, last):
    """Return Σ ℓ^−β for ℓ from `first` to `last`, in mpmath's precision."""
    if beta == 0:
        return last - first + 1
    if beta == 1:
        return mp.harmonic(last) - mp.harmonic(first - 1)
    return mp.zeta(beta, first) - mp.zeta(beta, last + 1)


@cache
def power_law_bins(beta, r):
    """Return the edges of bins of every scale that cover 1..r, and the weight of each bin."""
    scales = {min(r + 1, odd << power) for odd, power in product((1, 3, 5, 7), range(61))}
    edges = sorted(scales | {r, r + 1})
    return edges, [float(power_sum(beta, start, end - 1)) for start, end in pairwise(edges)]


def assert_follows_power_law(operator, beta, r):
    edges, weights = power_law_bins(beta, r)
    drawn = offspring_source(resolve(operator), r).draw(DRAWS, key=1)
    assert 1 <= drawn.min() <= drawn.max() <= r
    counts = np.bincount(np.searchsorted(edges, drawn, "right") - 1, minlength=len(weights))
    assert find_worst_misfit(counts, np.array(weights)).p_value > cases.ERROR_RATE


@given(st.integers(2, 5000) | st.integers(2, 2**60))
def test_cells_tile_1_to_r_in_order_of_distance(r):
    low, width, octave = cells.outline(r)
    order = np.argsort(low)
    starts = low[order].tolist()
    past_ends = (low + width)[order].tolist()
    assert [*starts, r + 1] == [1, *past_ends]
    for ends in (low, low + width - 1):
        assert [min(end, r - end).bit_length() for end in ends.tolist()] == octave.tolist()
    assert (np.diff(octave) >= 0).all()
    assert not (width & (width - 1)).any()  # each is a power of two
    assert len(low) < 18 * 60


@pytest.mark.parametrize("beta", [0, 0.5, 1, 2, 16])
def test_cell_masses_are_those_of_the_hurwitz_zeta_function(beta):
    law = cells.power_law_cells(beta, 2**60 - 5)
    all_cells = list(zip(law.low.tolist(), law.width.tolist(), law.mass, strict=True))
    for low, width, mass in all_cells[::37]:
        with mp.workdps(400):
            expected = float(power_sum(beta, low, low + width - 1))
        assert mass == pytest.approx(expected, rel=1e-12, abs=0)


@pytest.mark.parametrize("r", [2, 7, 64, 1000, 2**60])
@pytest.mark.parametrize(
    ("name", "beta"), [("harmonic", 1), ("uniform", 0), ("power-law:1.5", 1.5)]
)
def test_built_in_operators_follow_their_laws(name, beta, r):
    assert_follows_power_law(name, beta, r)


@pytest.mark.parametrize("r", [64, 2**60])
@pytest.mark.parametrize("weight", [lambda step, r: step**-2, lambda step, r: 1 / step**2])
def test_integer_powers_keep_their_meaning(weight, r):
    assert_follows_power_law(weight, 2, r)
    assert offspring_source(resolve(weight), r).slow_because is None


def test_a_spiky_weight_is_drawn_exactly():
    def powers_of_two(step, r):
        return 1.0 if math.log2(step) % 1 == 0 else 0.0

    drawn = offspring_source(resolve(powers_of_two), 2**16).draw(DRAWS, key=0)
    lengths, counts = np.unique(drawn, return_counts=True)
    assert lengths.tolist() == [2**k for k in range(17)]
    assert find_worst_misfit(counts, np.ones(17)).p_value > cases.ERROR_RATE


def test_a_rising_weight_is_drawn_at_any_size():
    drawn = offspring_source(resolve(lambda step, r: step), 2**40).draw(DRAWS, key=0)
    counts = np.bincount((drawn - 1) >> 37)  # in eight equal ranges
    assert find_worst_misfit(counts, np.diff(np.arange(9.0) ** 2)).p_value > cases.ERROR_RATE


@pytest.mark.parametrize("r", [2**22 + 10, 2**50])
def test_a_spike_is_found_where_the_weights_cannot_be_tabulated(r):
    def spiked(step, r):
        return step**-2 + (1.0 if 0 <= step - r // 7 < 3 else 0.0)

    drawn = offspring_source(resolve(spiked), r).draw(DRAWS, key=0)
    on_spike = np.array([np.sum(drawn == r // 7 + offset) for offset in range(3)])
    counts = np.append(on_spike, DRAWS - on_spike.sum())
    assert find_worst_misfit(counts, np.array([1, 1, 1, math.pi**2 / 6])).p_value > cases.ERROR_RATE


def _damped(step):
    return math.log(step + 1) ** 2


@pytest.mark.parametrize(
    "weight",
    [
        lambda step, r: 1 / step,
        lambda step, r: 1 / (step * _damped(step)),
        lambda step, r: step / (1 + step**2),
        lambda step, r: 1 / min(step, r + 1 - step),
        lambda step, r: max(0, 1 - step / 10**6),
        lambda step, r: np.exp(-step / math.sqrt(r)),
        lambda step, r: 0.5 ** math.floor(math.log2(step)),
        lambda step, r: 1 / (1 + abs(step - r / 3)),
        lambda step, r: (step < 100) + np.float64(2) / step,
    ],
)
def test_cells_without_a_table_bound_every_weight(weight):
    lengths = offspring_source(resolve(weight), 2**22 + 3)
    low, width, ceiling, floor, _, _ = lengths.cells
    weights = lengths.all_weights()
    for cell in range(len(low)):
        inside = weights[low[cell] - 1 :][: width[cell]]
        assert floor[cell] * (1 - 1e-12) <= inside.min()
        assert inside.max() <= ceiling[cell] * (1 + 1e-12)
        inside[:] = 0
    assert not weights.any()  # so every length with a weight is in some cell


@pytest.mark.parametrize(
    ("weight", "cause"),
    [
        (lambda step, r: 1 / step + (step % 10**6 == 0), "it uses %"),
        (lambda step, r: {12345.0: 9.0}.get(step, 1 / step), "it uses a table"),
        (lambda step, r: 2 + math.sin(step), "not known to rise or to fall"),
        (lambda step, r: 1 + (step - 2 * (step // 2)), "changes more than"),
    ],
)
def test_a_weight_whose_shape_cannot_be_shown_is_refused_above_the_table(weight, cause):
    with pytest.raises(InputError, match=f"cannot be shown: .*{cause}.*bring a sampler"):
        simulate(Setting(operator=weight), 2**30)


def test_what_does_not_compile_runs_interpreted_with_a_note():
    table = {1.0: 2.0}
    result = simulate(Setting(operator=lambda step, r: table.get(step, 1 / step)), 32, runs=5)
    assert "interpreted" in result.notes[0]
    assert "of test_steps.py" in result.notes[0]


def test_python_computes_a_weight_that_overflows_when_compiled():
    def overflowing(step, r):
        return 1 / int(step) ** 2

    assert "of test_steps.py" in offspring_source(resolve(overflowing), 2**60).slow_because
    assert_follows_power_law(overflowing, 2, 2**60)


def test_a_tuple_state_behaves_the_same_compiled_and_interpreted():
    def update(state, outcome, r):
        return min(max(state[0] * (2.0 if outcome >= 0 else 0.8), 2.0), r / 2), state[1] + 1

    def step(state, u, r):
        return 1 + u * state[0]

    def simulate_with(update):
        operator = AdaptiveOperator(lambda r: (r / 4, 0.0), step, update)
        return simulate(Setting(operator=operator), 64, runs=30)

    uncompilable = {"update": update}
    compiled = simulate_with(update)
    interpreted = simulate_with(lambda *arguments: uncompilable["update"](*arguments))
    assert (len(compiled.notes), len(interpreted.notes)) == (0, 1)
    assert compiled.rows[0].times.tolist() == interpreted.rows[0].times.tolist()


@pytest.mark.parametrize("evaluation", ["standard", "online"])
def test_self_adjusting_runs_as_it_would_for_a_user_who_copied_it(evaluation):
    def times(operator):
        (row,) = simulate(Setting(operator=operator, evaluation=evaluation), 256, runs=50).rows
        return row.times.tolist()

    # The `partial` hides that the function is the built-in one, which is part of the loop.
    copy = dataclasses.replace(BUILT_IN["self-adjusting"], update=partial(next_size))
    assert times("self-adjusting") == times(copy)


def test_a_sampler_that_fails_late_is_explained():
    def sample(rng, r):
        if rng.random() < 1e-4:
            raise ValueError("unlucky")
        return 1

    with pytest.raises(InputError, match="raised ValueError: unlucky"):
        simulate(Setting(operator=Operator(lambda step, r: step == 1, sample)), 64)


@pytest.mark.parametrize("r", [2**53, 2**54, 2**60 - 1, 2**60])
def test_an_operator_with_state_may_step_by_r(r):
    longest = AdaptiveOperator(
        lambda r: 0.0, lambda state, u, r: r, lambda state, outcome, r: state
    )
    assert offspring_source(resolve(longest), r).draw(3, key=0).tolist() == [r] * 3
