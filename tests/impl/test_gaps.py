import math
from fractions import Fraction as F

import cases
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodrift.checks.stats.laws import misfit
from neurodrift.impl import gaps as fast
from neurodrift.theory import gaps


@given(st.integers(1, 50) | st.integers(1, 10**5), st.floats(-5, 25))
def test_floats_against_exact_laws(t, shift):
    share = min(max((math.log(t) + shift) / t, 1e-9), 1)
    exact = float(gaps.largest_survival(t, F(share)))
    assert fast.largest_survival(t, share) == pytest.approx(exact, abs=1e-6)
    if 1e-200 < exact < 0.5:
        assert fast.largest_survival(t, share) == pytest.approx(exact, rel=1e-9, abs=0)


@given(st.integers(1, 2000), st.fractions(0, 1, max_denominator=100))
def test_one_gap_and_the_mean(t, share):
    assert fast.survival(t, float(share)) == pytest.approx(float(gaps.survival(t, share)), rel=1e-9)
    assert fast.largest_mean(t) == pytest.approx(float(gaps.largest_mean(t)), rel=1e-12)


@pytest.mark.parametrize("t", [2, 7, 60])
def test_samples_follow_the_laws(t):
    sample = fast.sample(np.random.default_rng(0), t, 30_000)
    edges = [F(k, 20) * min(1, F(8, t)) for k in range(20)]
    for values, law in (
        (sample[:, 0], gaps.survival),
        (sample.max(1), gaps.largest_survival_exactly),
    ):
        counts = np.histogram(values, [*map(float, edges), 1])[0]
        chances = -np.diff([float(law(t, x)) for x in edges], append=0)
        assert misfit(counts, chances).p_value > cases.ERROR_RATE
