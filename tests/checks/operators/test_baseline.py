"""A baseline records an algorithm's runtimes, and notices when they get worse."""

import pytest

from neurodrift import InputError
from neurodrift.checks.operators import baseline


def test_a_capped_mean_is_no_improvement_on_an_exact_baseline():
    recorded = [baseline.Timing(r=8, mean=2e6, error=0, runs=None)]
    measured = [baseline.Timing(r=8, mean=9e5, error=1e4, runs=100)]
    assert baseline.compare(recorded, measured).startswith("Improved")
    with pytest.raises(InputError, match="could hide a slowdown"):
        baseline.compare(recorded, measured, capped=[8])
