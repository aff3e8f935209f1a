"""The bounds that the paper's theorems report are those of their statements, where these apply."""

import json
from types import SimpleNamespace

import pytest

import neurodrift
from neurodrift.papers.fww2024.shared.explicit_bounds import check_and_report_bound
from neurodrift.theory import FIXED_ANGLE, H, Statement, all_of, either, implies, p, r

TIME = FIXED_ANGLE.time(r >= 1)
UPPER_BOUND = TIME <= either(r >= 16, 100, 50) * H.at({r: 2}) / p
LOWER_BOUND = TIME >= r - 8
STATEMENT = Statement(
    given=[r >= 8, FIXED_ANGLE.on_grid],
    then=all_of(UPPER_BOUND, implies(r <= 16, LOWER_BOUND)),
    cases={},
)
SETTING = neurodrift.Setting(angle="optimal")


def check(inequality):
    effort = SimpleNamespace(error_rate=1e-6)
    simulation = neurodrift.simulate(SETTING, 32, runs=50, workers=1)
    return check_and_report_bound(
        effort, STATEMENT, inequality, {p: 1}, simulation, exact_sizes=[4, 8, 16]
    )


def test_a_bound_is_reported_only_at_the_sizes_that_meet_its_hypotheses():
    rows = check(UPPER_BOUND).bounds
    assert {row["r"]: row["upper"] for row in rows} == {8: 75, 16: 150, 32: 150}
    assert rows[0]["setting"] == "BINA on Quarter, rate 1/3, optimal angle"
    assert rows[0]["time"] == neurodrift.exact(SETTING, 8).rows[0].mean  # not the worst start's
    assert {row["r"]: row["lower"] for row in check(LOWER_BOUND).bounds} == {8: None, 16: 8}


def test_a_bound_that_the_statement_lacks_is_refused():
    with pytest.raises(ValueError, match="does not conclude"):
        check(TIME <= 1000)


def test_each_theorem_has_its_times_between_its_bounds(quick_results):
    result = json.loads((quick_results / "results.json").read_text("utf-8"))
    verdicts = {claim["id"]: claim["verdict"] for claim in result["claims"] if claim["headline"]}
    rows = [row for row in result["bounds"] if row["claim"] in verdicts]
    assert {row["claim"] for row in rows} == set(verdicts)
    assert any(row["lower"] for row in rows)
    for row in rows:
        low, high = row["ci"] or (row["time"], row["time"])
        assert (row["lower"] or 0) <= high
        if verdicts[row["claim"]] == "proved":
            assert low <= row["upper"]
