"""Turns what a claim's function returns into a `Finding`.

Besides a `Finding`, that may be the result of a command that has checked a bound: on the growth of
runtimes, or on the drift of a potential.
"""

from collections.abc import Sequence

from neurodrift.checks.claims.drift_finding import drift_finding
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.growth_finding import check_false_bounds, growth_finding
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.growth.question import GrowthResult


def as_finding(result: object) -> Finding:
    """Return the finding for a claim's result, or raise `TypeError` if it has no verdict."""
    if isinstance(result, Finding):
        return result
    if isinstance(result, GrowthResult) and result.growth:
        return growth_finding(result)
    if isinstance(result, Drift) and result.at_least:
        return drift_finding(result)
    raise TypeError(
        f"the claim returned {type(result).__name__}. Return a Finding, or give simulate or exact "
        "a `bound`, or drift an `at_least`"
    )


def judge_results(results: Sequence[object], false_bounds: Sequence[str]) -> list[Finding]:
    """Return the finding for each result, with the false bounds as controls on its runtimes."""
    if not false_bounds:
        return [as_finding(result) for result in results]
    if not any(isinstance(result, GrowthResult) for result in results):
        raise TypeError("`control` is a bound on runtimes. For any other, use `controlled_by`")
    findings = []
    for result in results:
        finding = as_finding(result)
        controls = (
            check_false_bounds(result, false_bounds) if isinstance(result, GrowthResult) else {}
        )
        findings.append(finding.controlled_by(controls))
    return findings
