"""What `drift` answers."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from neurodrift.checks.pictures import Picture
from neurodrift.checks.results import HIDDEN, Record, Result
from neurodrift.checks.stats.summary import Interval
from neurodrift.model.instance import Algorithm


@dataclass(frozen=True, kw_only=True)
class RuntimeBound(Record):
    """What a drift theorem gives from the region's worst state, beside the truth."""

    theorem: str
    bound: float
    exact_time: float


@dataclass(frozen=True, kw_only=True)
class TailBound(Record):
    """P(T > t) from the region's worst state, and what multiplicative drift says of it."""

    t: int
    bound: float
    tail: float | None  # None where it would take long, and was not asked for


@dataclass(frozen=True, kw_only=True)
class Scaling(Record):
    """Between these two sizes, `delta` goes like r^power, or like H^harmonic_power."""

    sizes: tuple[int, int]
    power: float
    harmonic_power: float


@dataclass(frozen=True, kw_only=True)
class Proof(Record):
    verdict: str  # "proved" or "inconclusive"
    summary: str
    hypotheses: tuple[str, ...] = ()
    uncovered: tuple[int, ...] = ()  # those of the given sizes that miss the hypotheses
    statement: dict[str, Any] | None = None  # these as in a claim and its evidence
    steps: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    witness: tuple[str, ...] = ()
    cases: int = 0
    queries: int = 0
    uses: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    files: tuple[tuple[str, str], ...] = field(default=(), metadata=HIDDEN, repr=False)


@dataclass(frozen=True, kw_only=True)
class Estimate(Record):
    genes: list[dict[str, int]] | None = None  # for a setting,
    state: Any = None  # or for a process
    origin: str  # "scale", "run", or "chain" for a violation that the exact chain shows
    potential: float
    drift: float
    ci: Interval  # 95%, for this state alone
    exact: float | None
    at_least: float | None


@dataclass(frozen=True, kw_only=True)
class DriftRow(Record):
    r: int
    states: int
    negative: int | None  # None if there is no potential
    min_drift: float | None = None
    delta: float | None = None
    delta_H: float | None = None  # these two are `delta` times H, and times r
    delta_r: float | None = None
    witness: dict[str, Any] | None = None  # where `delta` is
    worst: dict[str, Any] | None = None  # where `min_drift` is
    holds: bool | None = None  # None without `at_least`, or if undecided. Samples never give True.
    violations: int | None = None
    violation: dict[str, Any] | None = None  # where the drift falls furthest short
    undecided: int = 0
    bounds: tuple[RuntimeBound, ...] = ()
    tails: tuple[TailBound, ...] = ()
    no_bound_because: str | None = None
    points: int | None = None  # under online evaluation
    estimates: tuple[Estimate, ...] = ()
    picture: Picture | None = None
    # The exact drift in each state, and NaN in those that are not admitted.
    drifts: Any = field(default=None, metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class Drift(Result):
    command = "drift"
    setting: Algorithm
    potential: str | None  # None if no combination of `terms` was found
    where: str | None
    at_least: str | None
    samples: int | None = None
    seed: int | None = None
    rows: tuple[DriftRow, ...]
    scaling: Scaling | None = None
    terms: tuple[str, ...] = ()
    is_best: bool | None = None  # whether no combination of them can have a δ that is 1.5% larger
    obstruction: tuple[dict[str, Any], ...] | None = None  # states that rule out all combinations
    obstruction_sums: dict[str, float] | None = None  # by term. None of them is positive.
    proof: Proof | None = None

    @property
    def failed(self) -> bool:
        lacks_a_potential = self.potential is None and self.at_least is not None
        return lacks_a_potential or any(row.holds is False for row in self.rows)

    def solver_queries(self) -> list[tuple[str, Iterable[tuple[str, str]]]]:
        return [("drift", self.proof.files)] if self.proof else []
