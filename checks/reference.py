"""What an instance's runtimes are compared with: its chain if that is quick, or else its runs."""

from typing import NamedTuple

import numpy as np

from neurodrift.checks.runtimes import exact
from neurodrift.checks.runtimes.rows import ExactRow
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import NoChainError
from neurodrift.impl.operators import AdaptiveOperator
from neurodrift.impl.usercode.explorer import QUICK
from neurodrift.model.instance import Instance
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance

INTERPRETED_STEPS = 10**5  # of a user's program
_INTERPRETED_ITERATIONS = 4 * 10**6  # with a user's step lengths


class Solved(NamedTuple):
    instance: Instance
    chain: Chain
    row: ExactRow


def quickly(instance: Instance) -> Solved | None:
    if isinstance(instance, SettingInstance) and (
        not is_small(instance) or isinstance(instance.operator, AdaptiveOperator)
    ):
        return None
    try:
        chain = instance.chain(QUICK)
        return Solved(instance, chain, exact.solve_chain(instance, chain))
    except NoChainError:
        return None


def is_small(instance: SettingInstance) -> bool:
    return instance.space.states <= QUICK.states and instance.r <= 4096


def affordable_runs(runner: Runner, instance: Instance, budget: int, cap: int) -> int:
    """How many runs take about `budget` iterations in all."""
    if instance.slow_because:
        most = INTERPRETED_STEPS if instance.runs_a_program else _INTERPRETED_ITERATIONS
        budget = min(budget, most)
    pilot = runner.run(instance.job(runner.seed, cap, purpose="pilot"), 5, store=False)
    return int(np.clip(budget / (pilot.times.mean() + 1), 30, 100_000))
