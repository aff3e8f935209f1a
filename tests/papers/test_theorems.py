"""The paper's theorems are proved on its own range, with bounds that are close to the truth."""

import json
import re
from fractions import Fraction

import pytest

import neurodrift
from neurodrift.papers.fww2024.shared.symbols import QUARTER_AT_PRINTED_RATE
from neurodrift.papers.fww2024.two_phases.runtime import time_bound
from neurodrift.papers.fww2024.two_phases.without_bias import WITHOUT_BIAS
from neurodrift.theory import c, p, problem_name, r, value

CLAIMS = neurodrift.claims().claims
THEOREMS = [claim for claim in CLAIMS if claim.headline]


@pytest.fixture(scope="module")
def findings(quick_results):
    """Each claim's entry in results.json, by id."""
    results = json.loads((quick_results / "results.json").read_text(encoding="utf-8"))
    return {finding["id"]: finding for finding in results["claims"]}


def test_the_theorems_and_the_fixed_bias_need_no_prose(findings):
    ids = [theorem.id for theorem in THEOREMS]
    assert ids == ["theorem-3.3", "theorem-3.4", "theorem-4.1", "theorem-4.2"]
    for claim_id in [*ids, "loss-formula", "fixed-bias-runtime"]:
        assert findings[claim_id]["verdict"] == "proved"
        assert findings[claim_id]["argued"] == []


def test_each_theorem_names_the_papers_range():
    assert all(theorem.formal.covers for theorem in THEOREMS)


def test_each_formal_statement_declares_the_orders_that_its_words_name():
    undeclared = [
        claim.id
        for claim in CLAIMS
        if claim.formal and re.search(r"\b[OΩΘ]\(", claim.statement) and not claim.formal.orders
    ]
    assert undeclared == []


@pytest.mark.parametrize("size", [16, 24, 72, 128])
def test_theorem_3_4_is_within_a_factor_of_5_on_quarter(size):
    (row,) = neurodrift.exact(neurodrift.Setting(problem="quarter"), size).rows
    bound = value(time_bound(WITHOUT_BIAS), {r: size, **QUARTER_AT_PRINTED_RATE})
    assert 1 < bound / row.times.max() < 5


@pytest.mark.parametrize("share", [Fraction(1, 10), Fraction(3, 7), Fraction(1, 2)])
@pytest.mark.parametrize("rate", [Fraction(1, 20), Fraction(9, 10)])
def test_theorem_3_4_bounds_the_exact_time_at_other_shares_and_rates(share, rate):
    setting = neurodrift.Setting(problem=problem_name(share), rate=str(rate))
    for row in neurodrift.exact(setting, [2, 3, 5, 10, 11, 23]).rows:
        bound = value(time_bound(WITHOUT_BIAS), {r: row.r, c: share, p: rate})
        assert row.times.max() <= bound * (1 + 1e-9)


def test_theorem_4_1_is_within_a_factor_of_3_from_the_farthest_start(findings):
    tables = findings["theorem-4.1"]["evidence"]["tables"]
    (rows,) = [table["rows"] for table in tables if "farthest start" in table["title"]]
    assert {row["r"] % 4 for row in rows} == {0, 1, 2, 3}
    for row in rows:
        _, high = row["ci"]
        assert row["mean"] < row["bound"] < 3 * high
