"""A few runs far beyond a law that is known only through our own runs.

An exact law says how rare such a time is. Against a sample, the test of the law sees only ranks,
and a few of the highest hardly move it.
"""

import math

from neurodrift.checks.conform.law import own_runs
from neurodrift.checks.stats.runtimes import Law, Sample
from neurodrift.model.instance import Instance
from neurodrift.model.runs.runner import Runner

SHARE = 0.1  # of a size's false-alarm rate, where the law is sampled
FAR = 3  # times our longest run
_MOST_RUNS = 100_000


def count(sample: Sample, law: Law, factor: int = FAR) -> int:
    """How many runs took more than `factor` times as long as any of ours."""
    if not isinstance(law, Sample) or law.is_censored.any():
        return 0
    return int((sample.times > factor * law.times.max()).sum())


def p_value(runner: Runner, instance: Instance, sample: Sample, cap: int) -> float:
    """The chance that so many of the longest runs are theirs, among as many of ours as can be made.

    Ties and censoring can only make them fewer.
    """
    own = own_runs(runner, instance, _MOST_RUNS, cap)
    theirs, total = len(sample.times), len(sample.times) + len(own.times)
    return math.prod((theirs - i) / (total - i) for i in range(count(sample, own, factor=1)))
