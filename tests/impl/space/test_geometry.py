"""The fast losses, in floats and in whole units, agree with the exact geometry of `theory`."""

import math
from fractions import Fraction as F

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurodrift
from neurodrift import Setting
from neurodrift.impl import geometry as fast
from neurodrift.impl.space import optimum, sphere
from neurodrift.impl.space.loss import are_at_most, half_widths, losses
from neurodrift.model.algorithms import parse_setting_instance
from neurodrift.model.text.problems import parse_problem
from neurodrift.theory import geometry, reals

# An exact neuron has its angle and its bend in units of π.
bends = st.sampled_from([F(0), F(1), F(1, 2)]) | st.fractions(0, 1, max_denominator=24)
angles = bends.map(lambda bend: 2 * bend)
any_bias = cases.biases.map(F) | st.fractions(-5, 5, max_denominator=10)
neurons = st.builds(geometry.Neuron, angles, any_bias, bends)


def exact_loss(instance, genes):
    return geometry.loss(instance.space.arcs, instance.network(genes))


def fast_loss(instance, genes):
    """Return the compiled loss as an exact fraction."""
    (units,) = losses(instance.space, np.array([genes]))
    return instance.space.to_fraction(*units)


@given(neurons)
def test_covered_offsets_are_those_of_the_definition(neuron):
    offsets = fast.covered_offsets(float(neuron.bias), np.pi * float(neuron.bend))
    covered = 2 * np.diff(offsets).sum() / np.pi  # on both sides of the axis, in units of π
    expected = sum(float(end - start) for start, end in geometry.positive_arcs([neuron]))
    # Where an edge only touches the circle, rounding moves its ends by √ε.
    assert covered == pytest.approx(expected, abs=1e-7)


@given(neurons, st.integers(0, 100))
def test_a_cone_classifies_as_the_definition(neuron, index):
    position = F(2 * index, 101) + F(1, 1009)  # on no edge
    point = fast.direction(np.pi * float(position))
    angle = np.pi * float(neuron.angle)
    bend = np.pi * float(neuron.bend)
    expected = geometry.is_positive(neuron, position)
    assert fast.classify(point, angle, float(neuron.bias), bend) == expected


@given(st.data(), cases.settings(neurons=(1, 1, 2, 3), bias=st.just(0)))
def test_without_bias_the_compiled_loss_is_exact(data, setting):
    largest = 2**60 if setting.neurons == 1 else 2**32
    r = data.draw(st.sampled_from([largest, largest - 1, 2, 3]) | st.integers(2, 50))
    instance = parse_setting_instance(setting, r)
    genes = data.draw(cases.states(instance))
    assert fast_loss(instance, genes) == exact_loss(instance, genes)


@given(st.data(), cases.settings(neurons=(1, 1, 2)))
def test_with_bias_the_error_is_within_half_the_slack(data, setting):
    r = data.draw(st.sampled_from([2**32, 2**32 - 1]) | st.integers(2, 50))
    instance = parse_setting_instance(setting, r)
    genes = data.draw(cases.states(instance))
    error = abs(fast_loss(instance, genes) - reals.approximate(exact_loss(instance, genes)))
    grid = instance.space.grid
    assert error <= F(grid.slack, 2 * grid.circle)


def test_half_widths_are_within_a_quarter_of_the_slack_between_all_knots():
    r = 2**32
    rng = np.random.default_rng(0)
    space = parse_setting_instance(Setting(bias="free", angle="optimal"), r).space
    magnitudes = (2 ** rng.uniform(0, 31, (2, 4000))).astype(int)
    bias_offsets, bend_offsets = magnitudes * rng.choice([-1, 1], (2, 4000))
    steep = np.column_stack([bias_offsets % r, r // 2 + bend_offsets])  # b sin θ is close to ±1
    states = np.vstack([rng.integers(0, r + 1, (4000, 2)), steep])
    fast_widths = half_widths(space, states).tolist()
    mp = reals.mp
    for (bias, bend), fast_width in zip(states.tolist(), fast_widths, strict=True):
        theta = mp.pi * bend / r
        width = theta - mp.asin((mp.mpf(2 * bias) / r - 1) * mp.sin(theta))
        assert abs(fast_width - width / (2 * mp.pi) * space.grid.circle) <= space.grid.slack / 4


@pytest.mark.parametrize(
    ("setting", "r"),
    [
        (Setting(algorithm="na", bias="free"), 10),  # acos(3/5) + acos(4/5) = π/2
        (Setting(problem="half", bias="free", angle="optimal"), 12),
        (Setting(bias="free", angle="optimal"), 20),
        (Setting(bias=1), 9),
    ],
)
def test_ties_are_exactly_those_of_exact_arithmetic(setting, r):
    instance = parse_setting_instance(setting, r)
    states = instance.space.all_states()
    fast_losses = losses(instance.space, states)
    exact = np.array([reals.approximate(exact_loss(instance, genes)) for genes in states.tolist()])
    for units, loss in zip(fast_losses, exact, strict=True):
        expected = (exact <= loss + reals.TIE).tolist()
        assert are_at_most(instance.space, fast_losses, tuple(units)).tolist() == expected


def test_one_step_is_no_tie_at_the_largest_size_with_bias():
    space = parse_setting_instance(Setting(bias="1/2"), 2**32).space
    nearer, further = losses(space, np.array([[2**29, 2**28 + 1], [2**29, 2**28]]))
    assert not are_at_most(space, further[None], tuple(nearer))


@given(cases.small_instances(30_000))
def test_the_best_point_is_as_good_as_the_best_of_all(instance):
    best = optimum.best_point(instance.space)
    best_of_all = optimum.best_of_all(instance.space)
    assert are_at_most(instance.space, np.array([best.loss]), best_of_all.loss)


@pytest.mark.parametrize(("r", "loss"), [(2**60, 0), (20, F(1, 20)), (2**60 - 2, F(1, 2**61 - 4))])
def test_the_target_on_quarter_is_the_least_loss_of_the_grid(r, loss):
    instance = parse_setting_instance(Setting(), r)
    assert instance.space.to_fraction(*instance.landscape.target) == loss


@pytest.mark.parametrize("dimension", [3, 4, 5, 8])
@pytest.mark.parametrize(
    ("seed", "problem", "bias", "bend_divisor"),
    [
        (0, "quarter", 0, 1),
        (1, "two-quarters", 0.4, 1),
        (2, "fraction:4/5", -0.7, 1),
        (3, "arcs:300-30,100-110", -1.5, 4),  # narrow, or it would cover the whole sphere
    ],
)
def test_quadrature_agrees_with_sampling(dimension, seed, problem, bias, bend_divisor):
    rng = np.random.default_rng([dimension, seed])
    count = 400_000
    arcs = parse_problem(problem)
    axis = rng.uniform(0.8, 2.4, dimension - 1)
    cone = (axis, bias, rng.uniform(0.5, 2.5) / bend_divisor)
    points = rng.standard_normal((count, dimension))
    points /= np.linalg.norm(points, axis=1)[:, None]
    starts, ends = np.pi * np.array(arcs, float).T
    past_starts = (np.arctan2(points[:, -1], points[:, -2])[:, None] - starts) % (2 * np.pi)
    is_positive = (past_starts <= ends - starts).any(axis=1)
    is_wrong = fast.classify(points, *cone) != is_positive
    loss, _ = fast.sphere_loss(arcs, [cone])
    assert abs(is_wrong.mean() - loss) <= cases.Z * math.sqrt(loss * (1 - loss) / count)


@given(st.floats(0.01, 1), st.floats(0, 2 * math.pi), st.integers(3, 16))
def test_quadrature_gives_the_angle_between_two_hemispheres(spread, angle, dimension):
    lift = math.sqrt(1 - spread**2)
    loss = sphere.cap_loss(dimension, np.array([[0, math.pi]]), spread, lift, angle, math.pi / 2)
    along = spread * math.sin(angle)  # the part of the cap's axis along that of Half
    across = math.hypot(spread * math.cos(angle), lift)
    assert loss == pytest.approx(math.atan2(across, along) / math.pi, abs=sphere.QUADRATURE_ERROR)


@pytest.mark.parametrize("r", [2**16, 2**28, 2**32])
def test_a_hemisphere_a_few_steps_from_half_has_its_loss(r):
    instance = parse_setting_instance(Setting(problem="half", dimension=3, tolerance="2/r"), r)
    genes = [r // 2 - 8, r // 4 + 3, r // 2]  # the axis is off by 8π/r one way, and 6π/r the other
    (loss,) = instance.space.to_floats(losses(instance.space, np.array([genes])))
    tilt, turn = 8 * math.pi / r, 6 * math.pi / r
    between_axes = math.asin(math.hypot(math.sin(tilt), math.cos(tilt) * math.sin(turn)))
    assert loss == pytest.approx(between_axes / math.pi, abs=sphere.QUADRATURE_ERROR)


@given(st.floats(0.05, 1.5), st.floats(0.02, 0.98))
def test_quadrature_gives_the_area_of_a_spherical_segment(width, share):
    distance = share * width  # from the cap's centre to Half's edge
    # The share of the sphere in the cap and outside Half, by Gauss and Bonnet.
    inner = math.cos(width) * math.acos(math.tan(distance) / math.tan(width))
    outside = (math.acos(math.sin(distance) / math.sin(width)) - inner) / (2 * math.pi)
    expected = 1 / 2 - (1 - math.cos(width)) / 2 + 2 * outside
    loss = sphere.cap_loss(3, np.array([[0, math.pi]]), 1.0, 0.0, distance, width)
    assert loss == pytest.approx(expected, abs=sphere.QUADRATURE_ERROR)


@given(st.data(), st.integers(3, 5), st.integers(1, 2))
def test_the_loops_loss_on_the_sphere_is_that_of_fitness(data, dimension, count):
    setting = Setting(dimension=dimension, neurons=count, bias="free", problem="two-quarters")
    instance = parse_setting_instance(setting, 97)
    genes = data.draw(cases.states(instance))
    (loss,) = instance.space.to_floats(losses(instance.space, np.array([genes])))
    assert loss == pytest.approx(neurodrift.fitness(setting, 97, genes).loss, abs=1e-11)


@pytest.mark.parametrize("problem", ["arcs:10-10.1,10.2-10.3,10.4-200", "arcs:10-12,14-200"])
def test_the_loss_is_exact_where_ends_of_the_problem_lie_close_together(problem):
    instance = parse_setting_instance(Setting(problem=problem, algorithm="na"), 7200)
    states = np.arange(1990, 2100)[:, None]  # the arc starts from 9.5° to 15°
    fast_losses = [instance.space.to_fraction(*row) for row in losses(instance.space, states)]
    assert fast_losses == [exact_loss(instance, genes) for genes in states.tolist()]


@pytest.mark.parametrize(
    ("options", "r"),
    [
        ({"problem": "two-quarters", "neurons": 2}, 2**32),
        ({"problem": "two-quarters", "neurons": 5, "bias": "free"}, 1024),
        ({"problem": "two-quarters", "neurons": 4, "angle": "optimal"}, 1004),
        ({"problem": "two-quarters", "neurons": 4}, 1004),  # no one neuron fits an arc
        ({"problem": "fraction:3/4", "neurons": 2, "algorithm": "na"}, 2**20),
    ],
)
def test_a_perfect_point_of_several_neurons_is_built(options, r):
    instance = parse_setting_instance(Setting(**options), r)
    network = instance.network(instance.landscape.best.genes)
    assert geometry.loss(instance.space.arcs, network) == 0


def test_no_point_is_called_the_best_unless_it_is_perfect():
    assert (
        parse_setting_instance(Setting(problem="two-quarters", neurons=2), 1004).landscape.best
        is None
    )


@pytest.mark.parametrize(
    ("tolerance", "bias", "equivalent"),
    [("best_loss", 0, None), ("best_loss", "1/3", None), ("best_loss + 1/r", 0, "1/10")],
)
def test_a_tolerance_may_name_the_best_loss(tolerance, bias, equivalent):
    def target_states(tolerance):
        return (
            parse_setting_instance(Setting(tolerance=tolerance, bias=bias), 20)
            .chain()
            .on_target.tolist()
        )

    assert target_states(tolerance) == target_states(equivalent)
