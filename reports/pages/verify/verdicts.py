"""The words for a claim's verdict, for what stands behind it, and for what qualifies it.

An *outcome* is a claim with its verdict. The *kernel* is the trusted program that checks proofs,
and a *control* is a false statement that a check by measurement has to reject. A kernel proof is
the *backing* of "proved" and "argued", and a control is the backing of "consistent".
"""

from collections import Counter
from collections.abc import Sequence

from neurodrift.reports.pages.verify import evidence
from neurodrift.reports.schema.claims import OutcomeJson
from neurodrift.reports.schema.verdict import Verdict

HOLDING = (Verdict.PROVED, Verdict.ARGUED, Verdict.VERIFIED, Verdict.CONSISTENT)  # strongest first
FAILING = (Verdict.CONTRADICTED, Verdict.REFUTED)
BY_PROOF = (Verdict.PROVED, Verdict.ARGUED)

NO_KERNEL_PROOF = "no kernel proof"
NO_CONTROL = "no control"

_MEANINGS = {
    Verdict.PROVED: "the kernel derived this very statement from the model's definitions and named "
    "textbook theorems, with no prose step",
    Verdict.ARGUED: "derived as a proof is, but some steps are prose, each a formal statement "
    "tested on numbers",
    Verdict.VERIFIED: "it holds at every point of a stated finite range, which is no proof",
    Verdict.CONSISTENT: "only measured; the data agree, and the same check rejects a control",
    Verdict.INCONCLUSIVE: "the data cannot tell",
    Verdict.CONTRADICTED: "measured data disagree",
    Verdict.REFUTED: "there is an exact counterexample",
    Verdict.ERROR: "the check itself broke",
}
_MEANINGS_WITHOUT_BACKING = {
    NO_KERNEL_PROOF: "its own check says so, but no kernel proof stands behind it",
    NO_CONTROL: "only measured; the data agree, but no control stands behind it",
}


def missing_backing(outcome: OutcomeJson) -> str:
    """Return `NO_KERNEL_PROOF` or `NO_CONTROL` if the verdict lacks its backing, or else ""."""
    if outcome["verdict"] in BY_PROOF and not evidence.kernel_proof(outcome):
        return NO_KERNEL_PROOF
    if outcome["verdict"] == Verdict.CONSISTENT and not evidence.has_controls(outcome):
        return NO_CONTROL
    return ""


def meaning(outcome: OutcomeJson) -> str:
    """Return what the verdict means, given what stands behind it."""
    if missing := missing_backing(outcome):
        return _MEANINGS_WITHOUT_BACKING[missing]
    return _MEANINGS[outcome["verdict"]]


def is_answered_by_no(outcome: OutcomeJson) -> bool:
    """Return whether the claim is an open question whose answer is no.

    A question asserts nothing, so that answer contradicts nobody. An open claim that names a
    `fault` is an assertion in doubt, such as an experiment that may not be reproduced.
    """
    is_question = outcome["expected"] == "open" and not outcome["fault"]
    return is_question and outcome["verdict"] in FAILING


def count_verdicts(outcomes: Sequence[OutcomeJson]) -> Counter[Verdict]:
    """Return how many claims have each verdict, without the open questions whose answer is no."""
    return Counter(outcome["verdict"] for outcome in outcomes if not is_answered_by_no(outcome))


def caveat(outcome: OutcomeJson) -> str:
    """Return the reservation with which the claim holds, or "" if it has none or does not hold."""
    # A claim's author sets `expected` to "holds", "fails" or "open". A claim in doubt may name the
    # `fault` to blame ("a misprint"), and its `effect` then says what a failure changes ("Harmless:
    # the exponent is t − 1."). In any other claim, `effect` is the reservation.
    was_fault_suspected = outcome["fault"] and outcome["expected"] != "holds"
    if outcome["verdict"] not in HOLDING or was_fault_suspected:
        return ""
    return outcome["effect"] or ""


def surprise(outcome: OutcomeJson) -> str:
    """Return why the verdict is a surprise, or "" if it is not surprising."""
    if not outcome["surprising"]:
        return ""
    if outcome["verdict"] == Verdict.ERROR:
        return "its check broke"
    if outcome["verdict"] in HOLDING:
        return "it was believed to be false"
    return "it was believed to be true"
