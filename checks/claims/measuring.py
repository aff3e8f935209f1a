"""Turns what a claim's function returns into a `Finding`, which is a verdict with its evidence.

The function may return a `Finding` itself, or the result of a command that has checked a bound: a
`GrowthResult` for an asymptotic bound on runtimes, or a `Drift` for a bound on a potential's drift.

A control is a bound that is known to be false, such as O(log r) for a time that is linear in r. It
is put to the same check, on the same runtimes. If the check does not reject it, then passing that
check shows nothing, and a finding in favour of the claim becomes "inconclusive".
"""

from collections.abc import Sequence

from neurodrift.checks.claims.drift_finding import drift_finding
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.growth_finding import check_false_bounds, growth_finding
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.growth.question import GrowthResult


def as_finding(result: object) -> Finding:
    """Return the finding for a claim's result, or raise `TypeError` if it checked no bound."""
    if isinstance(result, Finding):
        return result
    if isinstance(result, GrowthResult) and result.growth:  # the verdict on its bound
        return growth_finding(result)
    if isinstance(result, Drift) and result.at_least:  # the lower bound on the drift
        return drift_finding(result)
    raise TypeError(
        f"the claim returned {type(result).__name__}. Return a Finding, or give simulate or exact "
        "a `bound`, or drift an `at_least`"
    )


def judge_results(results: Sequence[object], false_bounds: Sequence[str]) -> list[Finding]:
    """Return the finding for each result. The false bounds are controls for each `GrowthResult`.

    Raise `TypeError` if there are false bounds, and no result has runtimes to try them on.
    """
    if not false_bounds:
        return [as_finding(result) for result in results]
    if not any(isinstance(result, GrowthResult) for result in results):
        raise TypeError("`control` is a bound on runtimes. For any other, use `controlled_by`")
    findings = []
    for result in results:
        finding = as_finding(result)
        has_runtimes = isinstance(result, GrowthResult)
        control_verdicts = check_false_bounds(result, false_bounds) if has_runtimes else {}
        findings.append(finding.controlled_by(control_verdicts))
    return findings
