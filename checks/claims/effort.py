"""How hard a claim should look, and the means to do so."""

import zlib
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from neurodrift.checks.inputs import values
from neurodrift.checks.runs import simulation
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.setting import Setting

PROFILES = ("quick", "standard", "deep")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Effort:
    """A claim's one argument."""

    profile: str
    _runner: Runner = field(repr=False)

    @property
    def seed(self) -> int:
        return self._runner.seed

    @property
    def runs(self) -> int:
        return self.pick(300, 2000, 20_000)

    def pick(self, quick: _Value, standard: _Value, deep: _Value) -> _Value:
        return (quick, standard, deep)[PROFILES.index(self.profile)]

    def rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def simulate(
        self,
        setting: Setting,
        r: values.Sizes,
        *,
        bound: str | None = None,
        runs: int | None = None,
        cap: int | None = None,
    ) -> simulation.Simulation:
        """`neurodrift.simulate`, with the seed, workers and run store of this `verify`."""
        return simulation.simulate(self._runner, [setting], r, runs or self.runs, cap, None, bound)


def runner_of(effort: Effort) -> Runner:
    return effort._runner
