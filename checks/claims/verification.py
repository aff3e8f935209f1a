"""Runs claims, and holds each verdict against what is expected of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from neurodrift.checks.claims.dependencies import Dependencies
from neurodrift.checks.claims.finding import FAILING, HOLDING
from neurodrift.checks.claims.registry import Claim, ClaimList
from neurodrift.checks.claims.workers import Checked, Workers
from neurodrift.checks.replay import flags
from neurodrift.checks.results import HIDDEN, Result
from neurodrift.model.runs.runner import Runner
from neurodrift.theory.proving import typeset


@dataclass(frozen=True, kw_only=True)
class Outcome(Claim):
    verdict: str
    summary: str
    evidence: Mapping[str, Any]
    witness: Mapping[str, Any] | None
    uses: tuple[str, ...]
    assumes: tuple[str, ...]
    argued: tuple[str, ...]
    queries: tuple[tuple[str, str], ...] = field(metadata=HIDDEN, repr=False)
    surprising: bool  # opposite to what is expected, or an error
    replay: str
    seconds: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification(Result):
    command = "verify"
    profile: str
    seed: int
    passed: bool
    claims: tuple[Outcome, ...]
    supporting: tuple[Outcome, ...]  # claims that were not asked for, but that those use

    @property
    def failed(self) -> bool:
        return not self.passed

    def solver_queries(self) -> list[tuple[str, Iterable[tuple[str, str]]]]:
        return [(outcome.id, outcome.queries) for outcome in (*self.supporting, *self.claims)]


def verify(
    runner: Runner, profile: str, chosen: ClaimList, strict: bool, sources: str
) -> Verification:
    """`sources` are the flags that make the command line find these claims."""
    options = f"{flags({'profile': profile, 'seed': runner.seed})} {sources}".strip()
    with Workers(runner, profile) as workers:
        found = Dependencies(chosen, workers.check)
    everything = [
        _outcome(each, found.result(each), f"neurodrift verify {each.id} {options}")
        for each in found.checked
    ]
    outcomes = everything[: len(chosen.claims)]
    unsettled = [o for o in outcomes if o.verdict == "inconclusive"]
    blocking = strict and any(o.expected != "open" for o in unsettled)
    return Verification(
        profile=profile,
        seed=runner.seed,
        passed=not (blocking or any(o.surprising for o in outcomes)),
        claims=tuple(outcomes),
        supporting=tuple(everything[len(outcomes) :]),
        notes=(*chosen.notes, *(f"{o.id} is inconclusive. {o.summary}" for o in unsettled)),
    )


def _outcome(claim: Claim, result: Checked, replay: str) -> Outcome:
    finding = result.finding
    opposite = {"holds": FAILING, "fails": HOLDING, "open": ()}[claim.expected]
    found = {name: value for name, value in vars(finding).items() if name != "derivation"}
    formula = typeset.in_one_line(claim.formal.formula) if claim.formal else claim.formula
    return Outcome(
        **vars(replace(claim, formula=formula)),
        **found,
        surprising=finding.verdict in (*opposite, "error"),
        replay=replay,
        seconds=result.seconds,
    )
