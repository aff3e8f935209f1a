"""What the built-in claims find in the paper: witnesses, figures and tables.

The findings are read from the results.json of one quick `verify`, which has fractions as text.
"""

import json
import math
from fractions import Fraction

import pytest

import neurodrift
from neurodrift import theory
from neurodrift.checks.claims.search import format_value
from neurodrift.theory.numerics import trials

CLAIMS = {claim.id: claim for claim in neurodrift.claims().claims}
EXPECTED_TO_FAIL = [claim.id for claim in CLAIMS.values() if claim.expected == "fails"]


@pytest.fixture(scope="module")
def findings(quick_results):
    """Each claim's entry in results.json, by id."""
    results = json.loads((quick_results / "results.json").read_text(encoding="utf-8"))
    return {finding["id"]: finding for finding in results["claims"]}


@pytest.mark.parametrize("claim_id", EXPECTED_TO_FAIL)
def test_a_refutation_is_fair_and_replays(claim_id, findings, run):
    finding = findings[claim_id]
    assert finding["verdict"] == "refuted"
    assert finding["fault"]
    assert finding["effect"]

    witness = finding["witness"]
    if "fitness" in witness:
        inspected = run(witness["inspect"].removeprefix("neurodrift") + " --json").json
        assert inspected["exact"] == witness["fitness"]

    replay = witness["replay"].removeprefix("neurodrift")
    if "drift" in witness:
        (row,) = run(f"{replay} --json").json["rows"]
        assert row["violation"] == witness
    else:
        printed = " ".join(run(replay).out.split())
        assert f"is {format_value(Fraction(witness['left']))}, " in printed
        assert f" {format_value(Fraction(witness['right']))}. " in printed
        assert "left side" not in finding["summary"]


@pytest.mark.parametrize("claim_id", EXPECTED_TO_FAIL)
def test_a_refuted_claim_shows_a_statement_that_fails_on_its_own_cases(claim_id):
    statement = CLAIMS[claim_id].formal
    assert statement is not None
    assert trials.try_statement(statement).counterexample is not None


@pytest.mark.parametrize(
    "claim_id", ["theorem-3.4-bend-drift", "theorem-3.4-potential", "theorem-4.2-drift"]
)
def test_the_drift_engines_witness_refutes_the_shown_statement(claim_id, findings):
    statement = CLAIMS[claim_id].formal
    witness = findings[claim_id]["witness"]
    state = {theory.r: witness["r"]}
    for name, gene in witness["genes"][0].items():
        state[getattr(theory, name).value] = gene

    def is_the_witness(case):
        return all(case[variable] == number for variable, number in state.items())

    (case,) = filter(is_the_witness, trials.admissible_cases(statement))
    drift, bound = (float(theory.value(side, case)) for side in statement.then.args)
    assert drift < bound
    assert [drift, bound] == pytest.approx([witness["drift"], witness["at_least"]])


def test_lemma_3_2_fails_on_half_at_the_resolution_4(findings):
    finding = findings["lemma-3.2"]
    witness = finding["witness"]
    assert witness["setting"]["problem"] == "half"
    assert witness["r"] == 4
    assert witness["genes"] == [{"angle": 3, "bend": 1}]
    assert witness["left"] == "1/4"
    assert witness["right"] == "0"
    assert "1295 of the 2112" in finding["summary"]


def bend_error(bias):
    """Return how far the bend π/4 is from the best one on Quarter at this bias, in units of π/8."""
    best_bend = math.atan2(math.sqrt(0.5), math.sqrt(0.5) - bias)
    return abs(2 - 8 / math.pi * best_bend)


@pytest.mark.parametrize(
    ("claim_id", "place", "left", "right"),
    [
        ("fraction-definition", {"c": "1/2"}, 3 / 4, 1),
        ("gap-law", {"t": 2, "share": "1/2"}, 1 / 2, 1 / 4),
        ("theorem-4.1-distance", {"r": 8, "genes": [{"angle": 6}]}, 3, 4),
        ("theorem-4.2-target", {"r": 16, "i": 4}, 4 - 32 / (math.pi * math.log(16)), 2),
        (
            "bias-move",
            {"r": 8, "genes": [{"angle": 1, "bias": 1, "bend": 2}], "new_bias": 6},
            bend_error(1 / 2),
            bend_error(-3 / 4),
        ),
    ],
)
def test_a_search_reports_its_smallest_witness(claim_id, place, left, right, findings):
    witness = findings[claim_id]["witness"]
    assert {key: witness[key] for key in place} == place
    sides = [float(Fraction(witness[side])) for side in ("left", "right")]
    assert sides == pytest.approx([left, right])


@pytest.mark.parametrize(
    ("claim_id", "text"),
    [
        ("optimum-at-any-bias", "0.975883"),
        ("two-quarters-far-bias", "0.905076"),
        ("bend-optimum", "116.57°"),
        ("unique-optimum", "8 best points"),
        ("theorem-3.4-angle-drift", "X = 4 and Y = 2"),
        ("theorem-3.4-potential", "0.077264"),
        ("theorem-3.4-entry", "(2, 5)"),
    ],
)
def test_a_summary_has_the_independently_computed_figure(claim_id, text, findings):
    assert text in findings[claim_id]["summary"]


@pytest.mark.parametrize(
    ("claim_id", "table", "column", "expected"),
    [
        ("theorem-3.4-entry-corrected", 0, "in_units_of_H", {0: 10.9, 2: 9.0}),
        ("theorem-4.1-gap-bound", 0, "failure", {1: 0.438, 2: 0.083}),
        ("straight-bend-preference", 1, "r_loss", {0: 0.279, 1: 0.162, 2: 0.047, 3: 0}),
        ("free-bias-exact-optimum", 0, "mean", {0: 159, 1: 974, 2: 3392}),
    ],
)
def test_a_table_has_the_independently_computed_cells(claim_id, table, column, expected, findings):
    rows = findings[claim_id]["evidence"]["tables"][table]["rows"]
    for index, number in expected.items():
        _, _, decimals = str(number).partition(".")
        assert round(rows[index][column], len(decimals)) == number
