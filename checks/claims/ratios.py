"""Checks that ratios of measured mean runtimes lie in a range, such as "at least 2"."""

import math
from collections.abc import Sequence

from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.stats.summary import Summary, ratio_interval
from neurodrift.model.text.values import format_integer
from neurodrift.reports.schema.verdict import Verdict

ERROR_RATE = 0.001  # the largest chance that random runs contradict one true claim


def check_ratios(
    pairs: Sequence[tuple[str, Summary, Summary]], low: float, high: float, statistic: str
) -> Finding:
    """Return the finding on whether each ratio of means is from `low` to `high`.

    Each of `pairs` is (label, numerator, denominator), where a `Summary` describes the runs at one
    problem size r.

    Each ratio gets a confidence interval, and these share the error rate equally. The finding is
    "contradicted" if an interval lies wholly outside of the range, "consistent" if all lie
    wholly inside, and else "inconclusive". `statistic` is the finding's word for the means.
    """
    table = []
    violations = []
    undecided = 0
    for label, numerator, denominator in pairs:
        least, most = ratio_interval(numerator, denominator, ERROR_RATE / len(pairs))
        ratio = numerator.mean / denominator.mean
        usual_interval = ratio_interval(numerator, denominator)  # at 95%, only to be shown
        table.append({"comparison": label, "r": numerator.r, "ratio": ratio, "ci": usual_interval})
        if most < low or least > high:
            violations.append(f"At r = {format_integer(numerator.r)}, {label} is {ratio:.2f}.")
        elif least < low or most > high:
            undecided += 1

    inside, outside = _describe_range(low, high)
    ratios = f"{len(pairs)} ratios"
    if violations:
        verdict = Verdict.CONTRADICTED
        summary = f"{len(violations)} of {ratios} of {statistic} times are {outside}."
        summary += f" {violations[0]}"
    elif undecided:
        verdict = Verdict.INCONCLUSIVE
        summary = f"{undecided} of {ratios} may or may not be {inside}. It takes more runs."
    else:
        verdict = Verdict.CONSISTENT
        summary = f"All {ratios} of {statistic} times are {inside}."
    finding = Finding(verdict, summary, {"error_rate": ERROR_RATE})
    return finding.with_table(f"Ratios of {statistic} times", table)


def _describe_range(low: float, high: float) -> tuple[str, str]:
    """Return the words for a ratio inside of the range, and for one outside of it."""
    if math.isinf(high):
        return f"at least {low:.3g}", f"below {low:.3g}"
    if low == 0:
        return f"at most {high:.3g}", f"above {high:.3g}"
    return f"between {low:.3g} and {high:.3g}", f"outside {low:.3g} to {high:.3g}"
