"""Holds each claim against those that it uses: it is no stronger than the weakest of them.

A claim uses those that its proof cites, and those that its finding names in `uses`. A digest is a
short hash of a statement. Here it shows whether a proof is of the statement that it is taken for.

Verdicts are ordered by `severity`, from "proved", the strongest, to "error", the weakest.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from neurodrift.checks.claims.finding import FAILING, Finding, ordered_union, severity
from neurodrift.checks.claims.proof_evidence import statement_digest
from neurodrift.checks.claims.registry import Claim, ClaimList
from neurodrift.checks.claims.workers import TimedFinding
from neurodrift.reports.schema.proofs import ClaimProofJson
from neurodrift.reports.schema.verdict import Verdict

_ClaimKey = tuple[Path, str]  # a claim's file or folder, and its id


class Dependencies:
    """Checks the chosen claims, and then, round by round, all that those turn out to use.

    Args:
        chosen: the claims that were asked for, and all that were loaded beside them.
        check: runs the functions of some claims, and returns their findings in the same order.

    Attributes:
        checked_claims: the chosen claims, and after them the claims that they use.
    """

    def __init__(
        self, chosen: ClaimList, check: Callable[[Sequence[Claim]], list[TimedFinding]]
    ) -> None:
        self._loaded_claims = chosen.loaded
        self._results: dict[_ClaimKey, TimedFinding] = {}  # before any verdict is weakened
        self.checked_claims: list[Claim] = []
        next_round = list(chosen.claims)
        while next_round:
            self.checked_claims += next_round
            for claim, result in zip(next_round, check(next_round), strict=True):
                self._results[_key(claim)] = result
            next_round = self._unchecked_claims_used_by(next_round)

    def result(self, claim: Claim) -> TimedFinding:
        """Return a checked claim's finding, no stronger than any claim that it rests on."""
        finding = self._final_finding(claim, users=())
        return TimedFinding(finding, self._results[_key(claim)].seconds)

    def _unchecked_claims_used_by(self, claims: Sequence[Claim]) -> list[Claim]:
        unchecked: dict[_ClaimKey, Claim] = {}
        for claim in claims:
            for id in self._results[_key(claim)].finding.uses:
                used = self._look_up(id, user=claim)
                if used is not None and _key(used) not in self._results:
                    unchecked[_key(used)] = used
        return list(unchecked.values())

    def _look_up(self, id: str, user: Claim) -> Claim | None:
        """Return the claim that the claim `user` refers to by this id, or None if there is none.

        A claim from the same file or folder as `user` comes first, even if another file has a claim
        that replaces it. Failing that, the claim that was loaded last is meant.
        """
        candidates = [claim for claim in reversed(self._loaded_claims) if claim.id == id]
        for claim in candidates:
            if claim.origin == user.origin:
                return claim
        return candidates[0] if candidates else None

    def _final_finding(self, claim: Claim, users: tuple[_ClaimKey, ...]) -> Finding:
        """Return the claim's finding, weakened by all the claims that it uses, at any depth.

        `users` is the chain of claims that led to this one, by which a circle is noticed. A circle,
        an unknown id, a misquoted claim or a proof of another statement each give "error".
        """
        finding = self._results[_key(claim)].finding
        path = (*users, _key(claim))
        proof = _kernel_proof(finding)
        if proof and proof["digest"] != _claim_digest(claim):
            finding = _as_error(finding, "But that is a proof of another statement.")
        for id in finding.uses:
            used = self._look_up(id, user=claim)
            if used is None:
                finding = _as_error(finding, f"It uses {id}, and there is no such claim.")
            elif _key(used) in path:
                finding = _as_error(finding, f"It uses {id}, which leads in a circle.")
            elif proof and _is_misquoted(used, proof):
                finding = _as_error(finding, f"It cites something that {id} does not say.")
            else:
                finding = _rest_on(finding, id, self._final_finding(used, path))
        return finding


def _key(claim: Claim) -> _ClaimKey:
    return claim.origin, claim.id


def _kernel_proof(finding: Finding) -> ClaimProofJson | None:
    """Return the description of the finding's machine-checked proof, or None if it has none.

    Such a proof always has solver queries. Without them, the key "proof" is just other evidence.
    """
    return finding.evidence.get("proof") if finding.queries else None


def _claim_digest(claim: Claim) -> str | None:
    """Return the digest of the claim's formal statement, or None if it is stated only in words."""
    return statement_digest(claim.formal) if claim.formal else None


def _is_misquoted(used: Claim, proof: ClaimProofJson) -> bool:
    """Return whether the proof cites, under the used claim's id, another statement than its own."""
    citations = [step for step in proof.get("steps", ()) if step["claim"] == used.id]
    return any(step["digest"] != _claim_digest(used) for step in citations)


def _rest_on(finding: Finding, used_id: str, used: Finding) -> Finding:
    """Return the finding, no stronger than the used one. A used claim that fails gives "error".

    The finding inherits what the used one takes on trust: textbook theorems and steps in prose.
    """
    # A false lemma breaks the proof. It does not show that the claim is false.
    verdict = Verdict.ERROR if used.verdict in FAILING else Verdict(used.verdict)
    state = "could not be checked" if used.verdict == Verdict.ERROR else f"is {used.verdict}"
    return replace(
        _weaken(finding, verdict, f"It uses {used_id}, which {state}."),
        assumes=ordered_union(finding.assumes, used.assumes),
        argued=ordered_union(finding.argued, used.argued),
    )


def _as_error(finding: Finding, reason: str) -> Finding:
    return _weaken(finding, Verdict.ERROR, reason)


def _weaken(finding: Finding, verdict: Verdict, reason: str) -> Finding:
    """Return the finding with this verdict and its reason, unless its own is at least as bad."""
    if severity(verdict) <= severity(finding.verdict):
        return finding
    return replace(finding.saying(reason), verdict=verdict)
