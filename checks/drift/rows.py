"""What `drift` answers. The fields of these records are the keys of its JSON.

Z is the potential, its drift is E[Z(now) − Z(next)], and H is the harmonic number of the size r. T
is the time until a run is on the target. A state is admitted if it is off the target and meets the
condition `where`. The claimed drift `at_least` is a bound that the drift must reach, and δ is the
minimum of drift/Z.

The algorithm is a setting, which is built in, or a user's own process. A field that is marked
`HIDDEN` is left out of the JSON.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from neurodrift.checks.pictures import Picture
from neurodrift.checks.results import HIDDEN, Record, Result
from neurodrift.checks.stats.summary import Interval
from neurodrift.model.instance import Algorithm
from neurodrift.reports.schema.drift import DriftWitnessJson, ObstructingStateJson
from neurodrift.reports.schema.proofs import StatementJson, StepJson
from neurodrift.reports.schema.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class RuntimeBound(Record):
    """A drift theorem's bound on E[T], and the exact E[T] from the slowest admitted state."""

    theorem: str  # "multiplicative" or "additive"
    bound: float
    exact_time: float


@dataclass(frozen=True, kw_only=True)
class TailBound(Record):
    """The multiplicative drift theorem's bound on P(T > t), and the exact value."""

    t: int
    bound: float
    tail: float | None  # from the slowest admitted state. None if costly, and not asked for.


@dataclass(frozen=True, kw_only=True)
class Scaling(Record):
    """Between these two sizes, `delta` goes like r^power, or like H^harmonic_power."""

    sizes: tuple[int, int]
    power: float
    harmonic_power: float


@dataclass(frozen=True, kw_only=True)
class Proof(Record):
    """The attempt to prove the claimed drift for every r. Only a success fills all fields."""

    verdict: Verdict  # proved or inconclusive
    summary: str
    hypotheses: tuple[str, ...] = ()
    uncovered: tuple[int, ...] = ()  # those of the given sizes that miss the hypotheses
    statement: StatementJson | None = None
    steps: tuple[StepJson, ...] = field(default=(), repr=False)
    witness: tuple[str, ...] = ()  # values that meet the hypotheses, such as "r = 8"
    cases: int = 0  # on how many concrete cases the statement was also tested
    queries: int = 0  # how many queries were put to the SMT solver
    uses: tuple[str, ...] = ()  # the ids of the claims that it rests on
    assumes: tuple[str, ...] = ()  # the textbook theorems that it calls on
    # The file name and the text of each query.
    files: tuple[tuple[str, str], ...] = field(default=(), metadata=HIDDEN, repr=False)


@dataclass(frozen=True, kw_only=True)
class Estimate(Record):
    """The drift in one state, as the mean over sampled steps."""

    genes: list[dict[str, int]] | None = None  # the state of a setting
    state: int | tuple[int, ...] | None = None  # or that of a process
    # Why it was chosen. "run": a run came through it. "scale": it is at a chosen distance from the
    # optimum. "chain": the exact Markov chain shows that it falls short of `at_least`.
    origin: str
    potential: float
    drift: float
    ci: Interval  # 95%, for this state alone
    exact: float | None  # the exact drift, where that was quick to compute
    at_least: float | None


@dataclass(frozen=True, kw_only=True)
class DriftRow(Record):
    """The drift at one size, over all admitted states or over a sample of them."""

    r: int
    states: int  # how many were looked at
    negative: int | None  # how many surely have a negative drift. None if there is no potential.
    min_drift: float | None = None
    delta: float | None = None  # the minimum of drift/Z where Z > 0
    delta_H: float | None = None  # `delta` times H
    delta_r: float | None = None  # `delta` times r
    witness: DriftWitnessJson | None = None  # the state that has `delta`
    worst: DriftWitnessJson | None = None  # the state that has `min_drift`
    holds: bool | None = None  # None without `at_least`, or if undecided. Samples never give True.
    violations: int | None = None  # how many states surely fall short of `at_least`
    violation: DriftWitnessJson | None = None  # the state that falls furthest short
    undecided: int = 0  # how many states could not be told from 0 or from `at_least`
    bounds: tuple[RuntimeBound, ...] = ()
    tails: tuple[TailBound, ...] = ()
    no_bound_because: str | None = None  # which hypothesis of the drift theorems fails
    points: int | None = None  # on how many random points a step selected, if not on all
    estimates: tuple[Estimate, ...] = ()
    picture: Picture | None = None
    # The exact drift, indexed by state. It is NaN in those that are not admitted.
    drifts: Any = field(default=None, metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class Drift(Result):
    """The result of `drift`: what was asked, and a row for each size."""

    command = "drift"
    setting: Algorithm
    potential: str | None  # None if no combination of `terms` was found
    where: str | None
    at_least: str | None
    samples: int | None = None  # steps from each state, or None if the drift is exact
    seed: int | None = None
    rows: tuple[DriftRow, ...]
    scaling: Scaling | None = None
    terms: tuple[str, ...] = ()  # the formulas whose best weighted sum was sought as a potential
    is_best: bool | None = None  # whether no combination of them can have a δ that is 1.5% larger
    obstruction: tuple[ObstructingStateJson, ...] | None = None  # states that rule them all out
    # Each term's weighted sum over those states. No such sum is positive.
    obstruction_sums: dict[str, float] | None = None
    proof: Proof | None = None

    @property
    def failed(self) -> bool:
        """Whether `at_least` is violated, or no potential was found that could meet it."""
        lacks_a_potential = self.potential is None and self.at_least is not None
        return lacks_a_potential or any(row.holds is False for row in self.rows)

    def solver_queries(self) -> list[tuple[str, Iterable[tuple[str, str]]]]:
        """Return the proof's queries as file names and texts, under the name "drift"."""
        return [("drift", self.proof.files)] if self.proof else []
