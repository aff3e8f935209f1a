"""An instance's law of T, as far as it takes to judge a sample."""

import math
from typing import NamedTuple

from neurodrift.checks import reference
from neurodrift.checks.reference import Solved
from neurodrift.checks.stats.runtimes import Curve, Law, Sample
from neurodrift.model.instance import Instance
from neurodrift.model.runs.runner import Runner

_ITERATIONS = 10**8  # of our own runs at one size, and a third of it for a user's program
_LEAST_CAP = 10**5
_FEWEST_RUNS, _RUNS_FOR_EACH = 5000, 20  # more would hardly sharpen the test
_WORK, _STEP_OVERHEAD = 3 * 10**9, 30_000  # of an exact curve, in multiplications


class Known(NamedTuple):
    law: Law
    mean: float | None  # None if some of our own runs were cut off


def law_for(runner: Runner, instance: Instance, sample: Sample, cap: int) -> Known:
    solved, longest = reference.quickly(instance), float(sample.times.max())
    if solved and (steps := _horizon(solved, longest)) is not None:
        return Known(Curve.of(solved.chain.survival(steps)), solved.row.mean)
    if sample.is_censored.any():  # then runs may stall, and ours would use up the budget on that
        cap = min(cap, max(math.ceil(10 * longest), _LEAST_CAP))
    own = own_runs(runner, instance, runs_for(sample), cap)
    if solved:
        return Known(own, solved.row.mean)
    return Known(own, None if own.is_censored.any() else float(own.times.mean()))


def runs_for(sample: Sample) -> int:
    return max(_FEWEST_RUNS, _RUNS_FOR_EACH * len(sample.times))


def own_runs(runner: Runner, instance: Instance, wanted: int, cap: int) -> Sample:
    budget = _ITERATIONS // (3 if instance.runs_a_program else 1)
    count = min(wanted, reference.affordable_runs(runner, instance, budget, cap))
    # The purpose keeps them independent of data that `simulate` made from the same seed.
    runs = runner.run(instance.job(runner.seed, cap, purpose="conform"), count, store=False)
    return Sample(runs.times, runs.censored)


def _horizon(solved: Solved, longest: float) -> int | None:
    """How far to follow the chain. None if its bulk lies too far out."""
    from neurodrift.impl.chain.sparse import SparseChain  # scipy.sparse is slow to import

    _, chain, row = solved
    moves = chain.moves.nnz if isinstance(chain, SparseChain) else 2 * row.states**1.5
    most = _WORK / (moves + _STEP_OVERHEAD)
    bulk = row.mean + 6 * row.sd if math.isfinite(row.mean) else longest
    spare = min(4 * bulk, most / 10)  # to tell what longer runs would have shown
    return math.ceil(min(max(bulk, longest, spare), most)) if bulk <= most else None
