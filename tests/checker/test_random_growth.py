"""The growth check's error rates on random cases. The rule was tuned on other seeds."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from random_growth import MANY_DOUBLINGS, draw_exponential, draw_polynomial, format_order

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.fit import fit_growth
from neurodrift.checks.growth.points import mean_point
from neurodrift.model.text import values

SEED = 271828
CASES = 2000
PLAINLY_FALSE = "false, by log n or more at the largest size"


@pytest.fixture(scope="module")
def polynomials():
    rng = np.random.default_rng(SEED)
    return [draw_polynomial(rng) for _ in range(CASES)]


def collect_verdicts(polynomials):
    """Return the verdicts on true and on false bounds, in a list for each kind of bound."""
    rng = np.random.default_rng(SEED + 1)
    verdicts = defaultdict(list)

    def check(kind, case, power, logs, relation="O"):
        verdict = Bound(f"{relation}({format_order(power, logs)})").check(case.rows).verdict
        verdicts[kind].append(verdict)
        if relation == "O" and not kind.startswith("true") and case.outgrows(power, logs):
            verdicts[PLAINLY_FALSE].append(verdict)
        return verdict

    for index, case in enumerate(polynomials):
        power, logs = case.order
        gap = rng.choice([0.5, 1])
        check("true and tight", case, power, logs)
        if index % 2:
            check("true and loose", case, power + gap, 0)
        else:
            check("true and loose", case, power, logs + 1)
        verdict = check("lacks a logarithm", case, power, logs - 1)
        steps = "doubling" if case.rows[2].r == 2 * case.rows[1].r else "in equal steps"
        verdicts[f"lacks a logarithm, on sizes {steps}"].append(verdict)
        check("lacks a power", case, power - gap, logs)
        check("lacks a power, with more logarithms", case, power - gap, logs + rng.integers(1, 4))
        check("Ω, true and tight", case, power, logs, "Ω")
        check("Ω, a logarithm too large", case, power, logs + 1, "Ω")
        check("Ω, a power too large", case, power + gap, logs, "Ω")
    for _ in range(CASES // 4):
        check("a power against an exponential", draw_exponential(rng), rng.integers(1, 9), 0)
    return verdicts


def test_true_bounds_are_seldom_contradicted_and_false_ones_seldom_consistent(figure, polynomials):
    consistent = {}
    contradicted = {}
    for kind, verdicts in collect_verdicts(polynomials).items():
        consistent[kind] = verdicts.count("consistent") / len(verdicts)
        contradicted[kind] = verdicts.count("contradicted") / len(verdicts)
        shares = f"consistent {consistent[kind]:.2%}, contradicted {contradicted[kind]:.2%}"
        figure(f"{kind}, {len(verdicts)} cases", shares)
    for kind in ("true and tight", "true and loose", "Ω, true and tight"):
        assert contradicted[kind] <= 0.003
        assert consistent[kind] >= 0.55
    assert consistent[PLAINLY_FALSE] <= 0.01
    assert contradicted["lacks a logarithm"] >= 0.4
    assert contradicted["lacks a power"] >= 0.88


def fit_case(case):
    return fit_growth([mean_point(row) for row in case.rows])


def test_the_fit_keeps_the_true_order(figure, polynomials):
    is_kept = []
    is_constant_covered = []  # for each case whose true order is named as the best
    for case in polynomials:
        fit = fit_case(case)
        is_kept.append(case.order in fit.orders)
        if fit.best and fit.orders[0] == case.order:
            low, high = fit.best.ci
            is_constant_covered.append(low <= case.constant <= high)
    best_share = len(is_constant_covered) / CASES
    figure("fit: the true order is kept, is best", f"{np.mean(is_kept):.1%}, {best_share:.1%}")
    figure("fit: the interval then has the constant", f"{np.mean(is_constant_covered):.1%}")
    assert np.mean(is_kept) >= 0.95


def test_many_doublings_leave_few_orders_and_an_exponential_none(figure):
    rng = np.random.default_rng(SEED + 2)
    wide_cases = [draw_polynomial(rng, sizes, runs=300) for sizes in MANY_DOUBLINGS * 100]
    exponentials = [draw_exponential(rng, powers=[1]) for _ in range(300)]
    orders_left = Counter(len(fit_case(case).orders) for case in wide_cases)
    share_without_order = np.mean([not fit_case(case).orders for case in exponentials])
    figure("fit: orders left on doublings over 2^16", dict(sorted(orders_left.items())))
    figure("fit: no order for b^n", f"{share_without_order:.1%}")
    assert orders_left[1] + orders_left[2] >= 0.9 * orders_left.total()
    assert share_without_order >= 0.9


def test_following_the_advice_mostly_gives_the_right_verdict(figure, polynomials):
    outcomes = defaultdict(list)
    for index, case in enumerate(polynomials):
        power, logs = case.order
        missing_logs = index % 2
        bound = Bound(format_order(power, logs - missing_logs))
        right_verdict = "contradicted" if missing_logs else "consistent"
        growth = bound.check(case.rows)
        if growth.verdict != "inconclusive":
            continue
        sizes = [row.r for row in case.rows]
        runs = case.rows[0].runs
        outcomes["is given"].append("probably" in growth.reason)
        if size_advice := re.search(r"up to r = ([\d^]+)", growth.reason):
            doublings = round(math.log2(values.parse_size(size_advice[1]) / sizes[-1]))
            further_sizes = [sizes[-1] * 2**k for k in range(1, doublings + 1)]
            rows = case.rows + case.draw_rows(further_sizes, runs)
            outcomes["on sizes works"].append(bound.check(rows).verdict == right_verdict)
        run_advice = re.search(r"(\d+) times the runs", growth.reason)
        if run_advice and int(run_advice[1]) <= 100:
            rows = case.draw_rows(sizes, runs * int(run_advice[1]))
            outcomes["on runs works"].append(bound.check(rows).verdict == right_verdict)
    for name, successes in outcomes.items():
        figure(f"advice {name}", f"{np.mean(successes):.1%} of {len(successes)}")
        assert np.mean(successes) >= 0.7
