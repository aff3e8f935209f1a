"""The command `verify`: runs claims, and compares each verdict with what is expected of it.

A claim is a statement with a function that checks it. It is expected to hold, to fail, or to be
open. A verdict is surprising if it says the opposite or is an error, and then the run fails.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from neurodrift.checks import replay
from neurodrift.checks.claims.bounds import (
    BoundsRow,
    Contributor,
    merge_contributions,
    notes_on_unknown_theorems,
)
from neurodrift.checks.claims.dependencies import Dependencies
from neurodrift.checks.claims.finding import FAILING, HOLDING
from neurodrift.checks.claims.registry import Claim, ClaimList
from neurodrift.checks.claims.request import VerificationRequest
from neurodrift.checks.claims.workers import TimedFinding, Workers
from neurodrift.checks.results import HIDDEN, Result
from neurodrift.model.runs.runner import Runner
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.display import typeset

_SURPRISING_VERDICTS = {  # by what is expected of a claim
    "holds": (*FAILING, Verdict.ERROR),
    "fails": (*HOLDING, Verdict.ERROR),
    "open": (Verdict.ERROR,),
}


@dataclass(frozen=True, kw_only=True)
class Outcome(Claim):
    """A claim that was checked, with the fields of its `Finding`."""

    verdict: Verdict
    summary: str
    evidence: Mapping[str, Any]
    witness: Mapping[str, Any] | None  # the counterexample, if there is one
    uses: tuple[str, ...]  # the ids of the claims that it rests on
    assumes: tuple[str, ...]  # the textbook theorems that it takes as known
    argued: tuple[str, ...]  # the steps that it rests on and that no tool confirmed
    # The file name and the text of each query that its proof put to the solver.
    queries: tuple[tuple[str, str], ...] = field(metadata=HIDDEN, repr=False)
    surprising: bool  # whether the verdict is the opposite of what is expected, or an error
    replay: str  # the command that checks it again
    seconds: float  # that its check took


@dataclass(frozen=True, repr=False, kw_only=True)
class Verification(Result):
    """What `verify` answers."""

    command = "verify"
    profile: str  # how hard it looked: "quick", "standard" or "deep"
    seed: int
    passed: bool  # no verdict is surprising, and under `strict` only open claims are inconclusive
    claims: tuple[Outcome, ...]
    supporting: tuple[Outcome, ...]  # claims that were not asked for, but that `claims` use
    bounds: tuple[BoundsRow, ...]  # the proved bounds on expected times, beside those times

    @property
    def failed(self) -> bool:
        """Whether the run did not pass."""
        return not self.passed

    def solver_queries(self) -> list[tuple[str, Iterable[tuple[str, str]]]]:
        """Return each claim's id, with the file names and texts of its queries to the solver."""
        return [(outcome.id, outcome.queries) for outcome in (*self.supporting, *self.claims)]


def run_verification(
    runner: Runner, request: VerificationRequest, chosen: ClaimList
) -> Verification:
    """Check the chosen claims and all that they use. Only the chosen ones can fail the run."""
    with Workers(runner, request.profile) as workers:
        # This runs the chosen claims and all that they use. The chosen ones are listed first.
        dependencies = Dependencies(chosen, workers.check)

    run_flags = replay.format_flags({"profile": request.profile, "seed": runner.seed})
    flags = " ".join([run_flags, *request.source_flags]).strip()
    all_outcomes = []
    contributors = []
    for claim in dependencies.checked_claims:
        result = dependencies.result(claim)
        outcome = _make_outcome(claim, result, f"neurodrift verify {claim.id} {flags}")
        all_outcomes.append(outcome)
        contributors.append(Contributor(claim.id, outcome.verdict, result.finding.bounds))
    bounds = merge_contributions(contributors)
    outcomes = all_outcomes[: len(chosen.claims)]
    supporting = all_outcomes[len(chosen.claims) :]

    inconclusive = [outcome for outcome in outcomes if outcome.verdict == Verdict.INCONCLUSIVE]
    has_surprise = any(outcome.surprising for outcome in outcomes)
    fails_strictly = request.strict and any(outcome.expected != "open" for outcome in inconclusive)
    notes = [f"{outcome.id} is inconclusive. {outcome.summary}" for outcome in inconclusive]
    notes += notes_on_unknown_theorems(bounds, known_ids=[claim.id for claim in chosen.loaded])
    return Verification(
        profile=request.profile,
        seed=runner.seed,
        passed=not (has_surprise or fails_strictly),
        claims=tuple(outcomes),
        supporting=tuple(supporting),
        bounds=bounds,
        notes=(*chosen.notes, *notes),
    )


def _make_outcome(claim: Claim, result: TimedFinding, replay_command: str) -> Outcome:
    """Return the claim together with its finding, and whether that is surprising."""
    finding = result.finding
    if claim.formal:  # show the very statement that was checked, even if the claim was edited
        claim = replace(claim, formula=typeset.one_line_latex(claim.formal.formula))
    return Outcome(
        **vars(claim),
        verdict=Verdict(finding.verdict),
        summary=finding.summary,
        evidence=finding.evidence,
        witness=finding.witness,
        uses=finding.uses,
        assumes=finding.assumes,
        argued=finding.argued,
        queries=finding.queries,
        surprising=finding.verdict in _SURPRISING_VERDICTS[claim.expected],
        replay=replay_command,
        seconds=result.seconds,
    )
