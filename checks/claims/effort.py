"""How hard a claim should look, and the questions that it can ask."""

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from neurodrift.checks.claims import measuring, proving
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.drift import answer
from neurodrift.checks.drift.request import DriftRequest
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.growth.bound import Bound, Growth
from neurodrift.checks.growth.points import ExactMean, Measured
from neurodrift.checks.options.algorithms import DriftOptions, FormulaLike, SimulateOptions
from neurodrift.checks.options.shared import TimesLike
from neurodrift.checks.runtimes.request import SimulationRequest
from neurodrift.checks.runtimes.simulate import Simulation, run_simulation
from neurodrift.checks.stats.summary import Summary, summarise
from neurodrift.model.algorithms import AlgorithmLike, Compared
from neurodrift.model.instance import StateLike
from neurodrift.model.operators import OperatorLike
from neurodrift.model.runs.runner import Runner
from neurodrift.model.sweeps import SweepLike
from neurodrift.model.text.values import Number, Sizes
from neurodrift.theory.kernel.rules import Theorem
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused

PROFILES = ("quick", "standard", "deep")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Effort:
    """A claim's one argument. It runs with the seed, workers and run store of this `verify`.

    >>> import neurodrift
    >>> @neurodrift.claim("uniform-is-linear")
    ... def linear(effort: neurodrift.Effort):
    ...     sizes = effort.pick("2^4..2^10", "2^4..2^12", "2^4..2^16")
    ...     return effort.simulate(neurodrift.Setting(operator="uniform"), sizes, bound="r")
    """

    profile: str
    _runner: Runner = field(repr=False)
    _statement: Statement | None = field(default=None, repr=False, compare=False)

    @property
    def seed(self) -> int:
        return self._runner.seed

    @property
    def runs(self) -> int:
        """The usual number of runs at each size."""
        return self.pick(300, 2000, 20_000)

    @property
    def error_rate(self) -> float:
        """The chance that a true claim may have of being contradicted."""
        return measuring.ERROR_RATE

    def pick(self, quick: _Value, standard: _Value, deep: _Value) -> _Value:
        """The one of these that goes with the profile."""
        return (quick, standard, deep)[PROFILES.index(self.profile)]

    def rng(self, purpose: str) -> np.random.Generator:
        """A generator that depends on the seed and on `purpose` alone."""
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def simulate(
        self,
        setting: Compared,
        r: Sizes | None = None,
        *,
        n: Sizes | None = None,
        bound: str | None = None,
        quantile: Number | None = None,
        fit: bool = False,
        runs: int | None = None,
        cap: int | None = None,
        start: StateLike | None = None,
        operator: Sequence[OperatorLike] = (),
        sweep: SweepLike | None = None,
        at: TimesLike | None = None,
    ) -> Simulation:
        """Measure runtimes. The arguments mean what they do in `neurodrift.simulate`."""
        options = SimulateOptions(
            setting, r, n=n, bound=bound, quantile=quantile, fit=fit, runs=runs or self.runs,
            cap=cap, start=start, operator=operator, sweep=sweep, at=at,
        )  # fmt: skip
        return run_simulation(self._runner, SimulationRequest.parse(options))

    def drift(
        self,
        setting: AlgorithmLike,
        r: Sizes | None = None,
        potential: FormulaLike | None = None,
        *,
        n: Sizes | None = None,
        find: str | Sequence[str] | None = None,
        where: FormulaLike | None = None,
        at_least: str | None = None,
        samples: Number | None = None,
        points: Number | None = None,
    ) -> Drift:
        """Find a potential's drift. The arguments mean what they do in `neurodrift.drift`."""
        options = DriftOptions(
            setting, r, potential, n=n, find=find, where=where, at_least=at_least, samples=samples,
            points=points, at=(),
        )  # fmt: skip
        return answer.find_drift(self._runner, DriftRequest.parse(options))

    def judge(self, first: Any, *others: Any, control: str | Sequence[str] = ()) -> Finding:
        """The finding for a result that a claim could return, backed by those for the others.

        `control` is a false bound, such as "log r" or "Omega(r^2)", or several. The growth check
        must reject it on every result that has a bound, or else the verdict is "inconclusive".
        """
        controls = [control] if isinstance(control, str) else control
        lead, *rest = measuring.findings((first, *others), controls)
        return lead.backed_by(*rest)

    def prove(self, *facts: Theorem, order: Sequence[Theorem] = ()) -> Finding:
        """Have the kernel derive the claim's `formula` from these theorems, in one linear step.

        `order` has lemmas that the report should show first.
        """
        if self._statement is None:
            raise Refused("There is nothing to prove. Give the claim a Statement as its `formula`.")
        return proving.proved(self._statement, facts, order)

    def growth(self, bound: str, means: Sequence[Summary] | Mapping[int, float]) -> Growth:
        """Hold `means`, rows of `simulate` or exact values by size, against `bound`."""
        rows: Sequence[Measured] = (
            [_Exact(*row) for row in sorted(means.items())] if isinstance(means, Mapping) else means
        )
        return Bound(bound).check(rows)

    def ratios(
        self,
        pairs: Sequence[tuple[str, Summary, Summary]],
        low: float,
        high: float = math.inf,
        of: str = "mean",
    ) -> Finding:
        """Whether, for each (label, row, other row), the ratio of means is from `low` to `high`.

        `of` is what the summary calls the means.
        """
        return measuring.ratios_within(pairs, low, high, of)

    def summarise(self, r: int, sample: ArrayLike) -> Summary:
        """A row, as `simulate` gives them, for any sample taken at the size r."""
        return summarise(r, sample)


@dataclass(frozen=True)
class _Exact(ExactMean):
    r: int
    mean: float
