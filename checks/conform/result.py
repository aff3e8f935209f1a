"""What `conform` returns: whether a user's runtimes T follow an algorithm's law.

An experiment is a group of the user's runs with the same parameters. The law is exact, or is
sampled by runs that neurodrift makes itself.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from neurodrift.checks.results import Record, Result
from neurodrift.model.instance import Algorithm


@dataclass(frozen=True, kw_only=True)
class ConformRow(Record):
    """The test of one experiment's runs at size r."""

    experiment: str | None  # its name, if the data give one
    r: int
    runs: int
    censored: int  # how many of the runs were cut off
    mean: float  # a lower bound if runs are censored
    expected: float | None  # the law's mean. None if some of neurodrift's own runs were cut off.
    own_runs: int | None  # how many runs neurodrift made to sample the law. None if it is exact.
    p_value: float
    passed: bool
    # The least share by which all times could be shorter, or longer, and be seen 9 times in 10.
    # None if even a factor of 100 could hide.
    sees_shorter: float | None
    sees_longer: float | None
    mismatch: str | None  # a sentence on where the runs are furthest from the law, if they fail
    curves: Mapping[str, object] = field(repr=False)  # P(T > t) of the runs and of the law

    @property
    def is_telling(self) -> bool:
        """Whether the test would have noticed if all times were doubled, and if all were halved."""
        if not self.sees_longer or not self.sees_shorter:
            return False
        return self.sees_longer <= 1 and self.sees_shorter <= 1 / 2


@dataclass(frozen=True, kw_only=True)
class Cause(Record):
    """A mistake that would explain a mismatch."""

    name: str
    p_value: float  # of the runtimes under the law of an implementation with this mistake


@dataclass(frozen=True, kw_only=True)
class Experiment(Record):
    """The outcome for one experiment, over all its sizes."""

    name: str | None
    passed: bool
    verdict: str  # in sentences
    explanation: str  # what a pass is worth, or what may be behind a mismatch
    causes: tuple[Cause, ...]  # that fit at every size, the best first


@dataclass(frozen=True, repr=False, kw_only=True)
class Conformance(Result):
    """The result of `conform`."""

    command = "conform"
    setting: Algorithm  # whose law the runtimes should follow
    data: str  # a short name for the sources
    seed: int  # of neurodrift's own runs
    passed: bool
    false_alarm_rate: float  # a right implementation fails with at most this probability
    experiments: tuple[Experiment, ...]
    rows: tuple[ConformRow, ...]  # by experiment, then by size

    @property
    def failed(self) -> bool:
        """Whether some size does not follow the law, or was not tested."""
        return not self.passed
