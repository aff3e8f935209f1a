"""The expected times in tests on numbers agree with the fast solver and with the simulator."""

from fractions import Fraction as F
from itertools import product

import pytest
from cases import ERROR_RATE
from scipy import stats

import neurodrift
from neurodrift.theory import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Refused, angle, b, bend, c, p, r,
    value,
)  # fmt: skip

phi = angle.value
theta = bend.value


@pytest.mark.parametrize(
    ("model", "options"),
    [(BINA, {}), (FIXED_ANGLE, {"angle": "optimal"}), (BIASED_BINA, {"bias": "1/2"})],
)
def test_offline_times_are_those_of_the_fast_solver(model, options):
    size = 7
    setting = neurodrift.Setting(tolerance="1/r", rate="1/2", **options)
    expected = neurodrift.exact(setting, size).rows[0].times.ravel()

    constants = {r: size, c: F(1, 4), p: F(1, 2), b: F(1, 2)}
    gene_ranges = [range(size if gene is angle else size + 1) for gene in model.genes]
    starts = [dict(zip(model.state, state, strict=True)) for state in product(*gene_ranges)]
    times = [float(value(model.time(model.loss <= 1), constants | start)) for start in starts]
    assert times == pytest.approx(expected)
    assert value(model.is_finite(model.loss < 0), constants | starts[0]) is False


@pytest.mark.parametrize(
    ("model", "operator"), [(ONLINE_NA, "harmonic"), (ONLINE_LOCAL_NA, "local")]
)
def test_online_times_are_those_of_the_simulator(model, operator):
    setting = neurodrift.Setting(
        algorithm="na", problem="half", operator=operator, evaluation="online"
    )
    row = neurodrift.simulate(setting, 16, runs=20_000, start=[11]).rows[0]
    sampled = value(model.time(model.loss <= 0), {r: 16, p: F(1, 2), phi: 11})
    standard_error = row.sd / 190**0.5  # of 200 runs, with a little room for the row's own
    assert abs(sampled - row.mean) <= stats.norm.isf(ERROR_RATE / 2) * standard_error


@pytest.mark.parametrize("rate", [F(1, 10**14), F(1, 10**40)])
def test_rare_moves_count_in_a_time(rate):
    """At r = 1 the bend has two values, and each mutation swaps them."""
    case = {r: 1, c: F(1, 4), p: rate, theta: 1}
    time = value(FIXED_ANGLE.time(FIXED_ANGLE.loss <= c), case)
    assert float(time * rate) == pytest.approx(1, rel=1e-12)


def test_a_rate_too_small_for_floats_is_refused():
    case = {r: 1, c: F(1, 4), p: F(1, 10**400), theta: 1}
    with pytest.raises(Refused, match="not tested at a rate"):
        value(FIXED_ANGLE.is_finite(FIXED_ANGLE.loss <= c), case)


def test_selection_tells_losses_apart_that_floats_cannot():
    """The bend 1 is the worse one by a hair, so it is never accepted."""
    case = {r: 1, c: F(1, 2) - F(1, 10**150), p: F(1, 2), theta: 0}
    assert not value(FIXED_ANGLE.is_finite(theta == 1), case)
    assert value(FIXED_ANGLE.is_finite(theta == 1), case | {c: F(1, 2)})
