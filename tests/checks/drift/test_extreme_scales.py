"""Numbers near the ends of the floats' range give the right drift, or are refused."""

from fractions import Fraction

import pytest

from neurodrift import InputError, Process, Setting, drift

REGION = "f > 1 - c"
LOCAL = Setting(operator="local")
FAR = f"X > 2 and Y > 2 and {REGION}"  # where no local step reaches the target

# It waits for an event of the chance 10^-23, and its variables are too small for a float.
rare_event = Process(
    start=lambda draw, n: 1,
    step=lambda waiting, draw, n: 0 if draw.chance(Fraction(1, 10**23)) else waiting,
    done=lambda waiting, n: waiting == 0,
    variables={"tiny": lambda waiting, n: Fraction(waiting, 10**400)},
)


@pytest.mark.parametrize("scale", ["10^-290", "10^290"])
def test_the_scale_of_a_potential_changes_no_bound(scale):
    (plain,) = drift(Setting(), 8, "2X + Y", where=REGION).rows
    (scaled,) = drift(Setting(), 8, f"(2X + Y) * {scale}", where=REGION).rows
    assert scaled.delta == pytest.approx(plain.delta)
    assert [theorem.bound for theorem in scaled.bounds] == pytest.approx(
        [theorem.bound for theorem in plain.bounds]
    )


@pytest.mark.parametrize("exponent", [-700, 700])
def test_sampled_intervals_scale_with_the_potential(exponent):
    (plain,) = drift(Setting(), 8, "2X + Y", where=REGION, samples=500).rows
    (scaled,) = drift(Setting(), 8, f"(2X + Y) * 2^({exponent})", where=REGION, samples=500).rows
    for expected, estimate in zip(plain.estimates, scaled.estimates, strict=True):
        assert [end / 2.0**exponent for end in estimate.ci] == pytest.approx(expected.ci)


@pytest.mark.parametrize(
    ("potential", "complaint"),
    [
        ("(2X + Y) / 10^305", "below 1e-300"),
        ("(2X + Y) / 10^322", "below 1e-300"),
        ("(2X + Y) * 10^-200 * 10^-200", "below 1e-300"),
        ("(2X + Y) * 10^305", "exceeds 1e300"),
    ],
)
def test_a_potential_beyond_the_range_is_refused(potential, complaint):
    with pytest.raises(InputError, match=complaint):
        drift(Setting(), 8, potential, where=REGION)


@pytest.mark.parametrize("side", ["X", "(X - Y + Y)", "0.1 X"])
def test_an_underflow_on_the_way_changes_no_region(side):
    detour = f"{side} * 10^-200 * 10^-200 * 10^300 * 10^300 > 1"
    (plain,) = drift(Setting(), 8, "X + Y", where="X > 0").rows
    (row,) = drift(Setting(), 8, "X + Y", where=detour).rows
    assert row.states == plain.states


def test_a_variable_that_is_too_small_for_a_float_is_not_taken_for_0():
    (row,) = drift(rare_event, 2, "tiny * 10^200 * 10^200", at=()).rows
    assert row.delta == pytest.approx(1e-23, abs=0, rel=1e-9)


def test_a_drift_that_is_too_small_for_a_float_gives_no_bound():
    (row,) = drift(rare_event, 2, "10^-299", at=()).rows
    assert not row.bounds
    assert "too small for floats" in row.no_bound_because


@pytest.mark.parametrize(
    "options",
    [
        {"potential": "2^400 + ln(1 + X)", "where": FAR, "at_least": "0"},
        {"potential": "2^400 + ln(1 + X)", "where": FAR, "samples": 100},
        {"potential": "(2^400 + ln(1 + X)) - 2^400"},
        {"potential": "X", "where": "2^400 + ln(1 + X) > 2^400"},
    ],
)
def test_a_difference_that_has_lost_all_digits_is_not_taken_for_0(options):
    with pytest.raises(InputError, match="90 digits cannot tell"):
        drift(LOCAL, 32, **options)


def test_a_large_constant_term_changes_no_drift_away_from_the_target():
    (plain,) = drift(LOCAL, 32, "ln(1 + X)", where=FAR).rows
    (shifted,) = drift(LOCAL, 32, "2^200 + ln(1 + X)", where=FAR).rows
    assert shifted.negative == plain.negative
    assert shifted.min_drift == pytest.approx(plain.min_drift)
