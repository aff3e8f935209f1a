"""What the built-in claims find in the paper: witnesses, figures and tables."""

import math
from fractions import Fraction as F

import pytest

import neurodrift
from neurodrift import theory
from neurodrift.checks.claims.reasoning import shown
from neurodrift.theory.proving import numbers

FAILING = [claim.id for claim in neurodrift.claims().claims if claim.expected == "fails"]


def outcome(id):
    (found,) = neurodrift.verify(id, profile="quick").claims
    return found


@pytest.mark.parametrize("id", FAILING)
def test_a_refutation_is_fair_and_replays(id, run):
    found = outcome(id)
    assert found.verdict == "refuted"
    assert found.fault
    assert found.effect
    if "fitness" in found.witness:
        inspected = run(found.witness["inspect"].removeprefix("neurodrift") + " --json").json
        assert inspected["exact"] == found.to_dict()["witness"]["fitness"]
    if "drift" not in found.witness:
        printed = " ".join(run(found.witness["replay"].removeprefix("neurodrift")).out.split())
        assert f"is {shown(found.witness['left'])}, " in printed
        assert f" {shown(found.witness['right'])}. " in printed
        assert "left side" not in found.summary
    else:
        (row,) = run(found.witness["replay"].removeprefix("neurodrift") + " --json").json["rows"]
        assert row["violation"] == found.to_dict()["witness"]


@pytest.mark.parametrize("id", FAILING)
def test_a_refuted_claim_shows_a_statement_that_fails_on_its_own_cases(id):
    """There is no exception: the term language can say each of them."""
    (claim,) = neurodrift.claims(id).claims
    assert claim.formal is not None
    assert numbers.tried(claim.formal).counterexample is not None


@pytest.mark.parametrize(
    "id", ["theorem-3.4-bend-drift", "theorem-3.4-potential", "theorem-4.2-drift"]
)
def test_the_drift_engines_witness_refutes_the_shown_statement(id):
    (claim,) = neurodrift.claims(id).claims
    statement, witness = claim.formal, outcome(id).witness
    genes = {getattr(theory, name).value: gene for name, gene in witness["genes"][0].items()}
    (case,) = (
        case
        for case in numbers.cases(statement)
        if case[theory.r] == witness["r"] and all(case[gene] == genes[gene] for gene in genes)
    )
    drift, bound = (float(theory.value(side, case)) for side in statement.then.args)
    assert drift < bound
    assert [drift, bound] == pytest.approx([witness["drift"], witness["at_least"]])


def test_lemma_3_2s_witness():
    found = outcome("lemma-3.2")
    witness = found.witness
    assert (witness["setting"]["problem"], witness["r"]) == ("half", 4)
    assert (witness["genes"], witness["left"], witness["right"]) == (
        ({"angle": 3, "bend": 1},),
        F(1, 4),
        0,
    )
    assert "1295 of the 2112" in found.summary


def bend_error(bias):
    """In units of π/8, at the bend π/4 on Quarter."""
    return abs(2 - 8 / math.pi * math.atan2(math.sqrt(0.5), math.sqrt(0.5) - bias))


@pytest.mark.parametrize(
    ("id", "place", "left", "right"),
    [
        ("fraction-definition", {"c": F(1, 2)}, 3 / 4, 1),
        ("gap-law", {"t": 2, "share": F(1, 2)}, 1 / 2, 1 / 4),
        ("theorem-4.1-distance", {"r": 8, "genes": ({"angle": 6},)}, 3, 4),
        ("theorem-4.2-target", {"r": 16, "i": 4}, 4 - 32 / (math.pi * math.log(16)), 2),
        (
            "bias-move",
            {"r": 8, "genes": ({"angle": 1, "bias": 1, "bend": 2},), "new_bias": 6},
            bend_error(1 / 2),
            bend_error(-3 / 4),
        ),
    ],
)
def test_smallest_witnesses(id, place, left, right):
    witness = outcome(id).witness
    assert {key: witness[key] for key in place} == place
    assert [float(witness["left"]), float(witness["right"])] == pytest.approx([left, right])


@pytest.mark.parametrize(
    ("id", "figure"),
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
def test_independently_computed_figures(id, figure):
    assert figure in outcome(id).summary


@pytest.mark.parametrize(
    ("id", "table", "column", "expected"),
    [
        ("theorem-3.4-entry-corrected", 0, "in_units_of_H2", {0: 3.22, 2: 1.89}),
        ("theorem-4.1-gap-bound", 0, "failure", {1: 0.438, 2: 0.083}),
        ("straight-bend-preference", 1, "r_loss", {0: 0.279, 1: 0.162, 2: 0.047, 3: 0}),
        ("free-bias-runtime", 0, "mean", {0: 159, 1: 974, 2: 3392}),
    ],
)
def test_independently_computed_tables(id, table, column, expected):
    rows = outcome(id).evidence["tables"][table]["rows"]
    for index, value in expected.items():
        assert round(rows[index][column], len(str(value).partition(".")[2])) == value
