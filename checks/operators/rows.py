"""What `operator check` answers. The fields of these records are the keys of its JSON."""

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
    censored: int  # how many of the runs were cut off at the cap
    mean: float
    ci: Interval | None  # 95%, if the mean is sampled
    ratio: float | None = None  # to the mean of the operator under test


@dataclass(frozen=True, repr=False, kw_only=True)
class OperatorCheck(GrowthResult):
    """The result of `operator check`. It has no rows if the operator is not sound."""

    command = "operator check"
    setting: Algorithm
    seed: int
    passed: bool
    checks: tuple[Check, ...]
    rows: tuple[Comparison, ...]
    baseline_text: str | None = field(metadata=HIDDEN)  # of a baseline that is to be written

    @property
    def failed(self) -> bool:
        return not self.passed
