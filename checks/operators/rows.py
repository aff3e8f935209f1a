"""What `operator check` answers. The fields of these records are the keys of its JSON.

The command tests a mutation operator, or a user's whole algorithm, at some sizes r. The operator is
sound if it passes all checks but those on its speed. A baseline is a file of its runtimes on
record.
"""

from dataclasses import dataclass, field

from neurodrift.checks.growth.question import GrowthResult
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.checks.stats.summary import Interval
from neurodrift.model.instance import Algorithm


@dataclass(frozen=True)
class Check(Record):
    """The outcome of one check, such as "weights" or "reachability"."""

    name: str
    passed: bool
    detail: str  # what was shown, or what is wrong and how to mend it


@dataclass(frozen=True, kw_only=True)
class Comparison(Record):
    """The mean runtime at one size: of what is under test, or of a built-in operator."""

    operator: str
    r: int
    runs: int | None  # None if the mean is exact
    censored: int  # how many of the runs were cut off at the limit on iterations
    mean: float
    ci: Interval | None  # 95%, if the mean is sampled
    ratio: float | None = None  # of a built-in operator's mean to the mean of what is under test


@dataclass(frozen=True, repr=False, kw_only=True)
class OperatorCheck(GrowthResult):
    """The result of `operator check`. It has no rows if the operator is not sound."""

    command = "operator check"
    setting: Algorithm
    seed: int
    passed: bool
    checks: tuple[Check, ...]
    rows: tuple[Comparison, ...]
    baseline_text: str | None = field(metadata=HIDDEN)  # to be written. It is not in the JSON.

    @property
    def failed(self) -> bool:
        return not self.passed
