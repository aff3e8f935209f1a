"""The growth check's error rates on random cases. The rule was tuned on other seeds."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
import random_growth
from random_growth import text

from neurodrift.checks.growth.bound import Bound
from neurodrift.checks.growth.fit import fit
from neurodrift.checks.growth.points import mean_point

SEED, CASES = 271828, 2000


@pytest.fixture(scope="module")
def drawn():
    rng = np.random.default_rng(SEED)
    return [random_growth.polynomial(rng) for _ in range(CASES)]


def shares(verdicts):
    counts = Counter(verdicts)
    return {verdict: counts[verdict] / len(verdicts) for verdict in ("consistent", "contradicted")}


def test_verdicts(figure, drawn):
    rng, verdicts = np.random.default_rng(SEED + 1), defaultdict(list)

    def check(kind, case, power, logs, relation="O"):
        verdict = Bound(f"{relation}({text(power, logs)})").check(case.rows).verdict
        verdicts[kind].append(verdict)
        if relation == "O" and not kind.startswith("true") and case.outgrows(power, logs):
            verdicts["false, by log n or more at the largest size"].append(verdict)

    for index, case in enumerate(drawn):
        power, logs = case.order
        gap = rng.choice([0.5, 1])
        check("true and tight", case, power, logs)
        check("true and loose", case, *[(power, logs + 1), (power + gap, 0)][index % 2])
        check("lacks a logarithm", case, power, logs - 1)
        steps = "doubling" if case.rows[2].r == 2 * case.rows[1].r else "in equal steps"
        verdicts[f"lacks a logarithm, on sizes {steps}"].append(verdicts["lacks a logarithm"][-1])
        check("lacks a power", case, power - gap, logs)
        check("lacks a power, with more logarithms", case, power - gap, logs + rng.integers(1, 4))
        check("Ω, true and tight", case, power, logs, "Ω")
        check("Ω, a logarithm too large", case, power, logs + 1, "Ω")
        check("Ω, a power too large", case, power + gap, logs, "Ω")
    for _ in range(CASES // 4):
        check(
            "a power against an exponential", random_growth.exponential(rng), rng.integers(1, 9), 0
        )

    found = {kind: shares(each) for kind, each in verdicts.items()}
    for kind, own in found.items():
        listed = ", ".join(f"{verdict} {share:.2%}" for verdict, share in own.items())
        figure(f"{kind}, {len(verdicts[kind])} cases", listed)
    for kind in ("true and tight", "true and loose", "Ω, true and tight"):
        assert found[kind]["contradicted"] <= 0.003
        assert found[kind]["consistent"] >= 0.55
    assert found["false, by log n or more at the largest size"]["consistent"] <= 0.01
    assert found["lacks a logarithm"]["contradicted"] >= 0.4
    assert found["lacks a power"]["contradicted"] >= 0.88


def fitted(case):
    return fit([mean_point(row) for row in case.rows], None, None)


def test_the_fit_keeps_the_true_order(figure, drawn):
    fits = [(case, fitted(case)) for case in drawn]
    kept = np.mean([case.order in found.orders for case, found in fits])
    named = [(case, found) for case, found in fits if found.best]
    right = [(case, found.best) for case, found in named if found.orders[0] == case.order]
    covered = np.mean([best.ci[0] <= case.constant <= best.ci[1] for case, best in right])
    figure("fit: the true order is kept, is best", f"{kept:.1%}, {len(right) / CASES:.1%}")
    figure("fit: the interval then has the constant", f"{covered:.1%}")
    assert kept >= 0.95


def test_the_fit_on_wide_doublings_and_exponentials(figure):
    rng = np.random.default_rng(SEED + 2)
    wide = (random_growth.polynomial(rng, sizes, 300) for sizes in random_growth.WIDE * 100)
    left = Counter(len(fitted(case).orders) for case in wide)
    none = np.mean([not fitted(random_growth.exponential(rng, [1])).orders for _ in range(300)])
    figure("fit: orders left on doublings over 2^16", dict(sorted(left.items())))
    figure("fit: no order for b^n", f"{none:.1%}")
    assert left[1] + left[2] >= 0.9 * left.total()
    assert none >= 0.9


def test_following_the_advice(figure, drawn):
    outcomes = defaultdict(list)
    for index, case in enumerate(drawn):
        (power, logs), lacks = case.order, index % 2
        bound, right = Bound(text(power, logs - lacks)), ("consistent", "contradicted")[lacks]
        growth, sizes, runs = bound.check(case.rows), [r.r for r in case.rows], case.rows[0].runs
        if growth.verdict != "inconclusive":
            continue
        outcomes["is given"].append("probably" in growth.reason)
        if found := re.search(r"up to r = (2\^)?(\d+)", growth.reason):
            largest = 2 ** int(found[2]) if found[1] else int(found[2])
            more = [sizes[-1] << k for k in range(1, round(math.log2(largest / sizes[-1])) + 1)]
            rows = case.rows + case.sample(more, runs)
            outcomes["on sizes works"].append(bound.check(rows).verdict == right)
        if (found := re.search(r"(\d+) times the runs", growth.reason)) and int(found[1]) <= 100:
            rows = case.sample(sizes, runs * int(found[1]))
            outcomes["on runs works"].append(bound.check(rows).verdict == right)
    for name, each in outcomes.items():
        figure(f"advice {name}", f"{np.mean(each):.1%} of {len(each)}")
        assert np.mean(each) >= 0.7
