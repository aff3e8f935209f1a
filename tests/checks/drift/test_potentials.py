"""`drift --find` finds the best potential among some terms, or rules all of them out."""

import re
from fractions import Fraction

import examples
import numpy as np
import pytest

import neurodrift
from neurodrift import Process, Setting
from neurodrift.checks.claims.registry import run_claim
from neurodrift.checks.drift import obstruction
from neurodrift.checks.drift.find import Outcome, Search
from neurodrift.checks.drift.weights import KEPT_SHARE
from neurodrift.model.runs.runner import Runner

REGION = "f > 1 - c"


def drift(*arguments, where=REGION, **options):
    """Call `neurodrift.drift`, by default in the paper's region, and without the costly tails."""
    return neurodrift.drift(*arguments, where=where, at=(), **options)


def on_one_line(result):
    """Return a result as it is printed, without its line breaks."""
    return " ".join(str(result).split())


@pytest.mark.parametrize(
    ("terms", "best"), [("X, Y, max(X, Y)", 0.06162), ("X^2, Y^2, max(X, Y)^2", 0.07769)]
)
def test_the_best_drift_is_reached_with_small_numbers(terms, best):
    result = drift(Setting(), 64, find=terms)
    assert KEPT_SHARE * best <= result.rows[0].delta_H <= best * 1.0001
    assert max(map(int, re.findall(r"\d+", result.potential))) < 20
    assert drift(Setting(), 64, result.potential).rows[0].delta == result.rows[0].delta


@pytest.mark.parametrize(
    ("terms", "wide", "where"),
    [
        ("X, Y, loss", "2^max(X, Y)", None),
        ("X, loss", "2^X", None),
        ("X, Y, max(X, Y)", "10^-X", REGION),
    ],
)
def test_a_term_of_a_wide_range_does_no_harm(terms, wide, where):
    few = drift(Setting(), 64, find=terms, where=where)
    more = drift(Setting(), 64, find=f"{terms}, {wide}", where=where)
    assert few.is_best
    assert more.rows[0].delta >= KEPT_SHARE * few.rows[0].delta


def test_a_drift_without_a_best_is_not_called_the_best():
    result = drift(Setting(), 24, find="max(X, Y), -1", where=f"{REGION} and max(X, Y) == 4")
    assert result.is_best is False
    assert "maybe not of all" in on_one_line(result)


def test_an_obstruction_claims_only_what_it_shows():
    assert "at r = 16." in on_one_line(drift(Setting(), "8,16", find="X, Y"))
    shifted = drift(Setting(), 24, find="max(X, Y) - 4", where=f"{REGION} and X + Y > 4")
    assert "is positive and has" in on_one_line(shifted)


def test_all_sizes_count_and_delta_scales():
    assert drift(Setting(), 8, find="X, Y").potential == "X"
    assert drift(Setting(), "8,16", find="X, Y").potential is None
    result = drift(examples.onemax, "20,40", find="zeros, zeros^2, 1", where=None)
    assert result.scaling.power == pytest.approx(-1, abs=0.05)
    plain = drift(examples.onemax, 40, "zeros", where=None)
    assert result.rows[-1].delta >= KEPT_SHARE * plain.rows[0].delta


@pytest.mark.parametrize("terms", ["X, Y", "X, Y, -X, -Y", "-X - Y", "X - Y, 2Y"])
def test_an_obstruction_is_what_it_says(terms):
    result = drift(Setting(), 16, find=terms)
    assert (result.potential, result.failed) == (None, False)
    assert 0 < len(result.obstruction) <= len(result.terms) + 1
    for term in result.terms:
        drifts = drift(Setting(), 16, term).rows[0].drifts
        total = 0
        for state in result.obstruction:
            if state["of"] == "drift":
                assert state["terms"][term] == pytest.approx(drifts[*state["genes"][0].values()])
            total += state["weight"] * state["terms"][term]
        assert total == pytest.approx(result.obstruction_sums[term], abs=1e-12)
        assert result.obstruction_sums[term] <= 0


def test_a_false_obstruction_is_not_confirmed():
    rows = [[Fraction(-1), Fraction(1)], [Fraction(1), Fraction(-1) + Fraction(1, 10**30)]]
    assert obstruction.confirm(rows, guess=[1.0, 1.0]) is None


def test_a_drift_too_small_for_floats_is_no_obstruction():
    rare = Process(
        lambda draw, n: 0,
        lambda x, draw, n: x + draw.chance(2.0**-70),
        lambda x, n: x == 2,
        {"left": lambda x, n: 2 - x},
    )
    result = drift(rare, 2, find="left", where=None)
    assert (result.potential, result.rows[0].delta) == ("left", pytest.approx(2.0**-71, abs=0))


@pytest.mark.parametrize("terms", ["2X, Y/2, max(X, Y)", "X + Y, -min(X, Y)", "X, Y, (X - Y)^2, 1"])
def test_the_written_potential_is_the_one_that_was_found(terms):
    result = drift(Setting(), 16, find=terms)
    assert result.rows[0].delta > 0
    (searched_again,) = drift(Setting(), 16, find=[result.potential, *result.terms]).rows
    assert searched_again.delta <= result.rows[0].delta / KEPT_SHARE


def test_finding_nothing_fails_only_a_check(run):
    line = "drift -r 16 --where 'f > 1 - c' --find 'X, Y'"
    assert (run(line).status, run(f"{line} --at-least 0").status) == (0, 1)
    assert run(f"{line} --json").json["potential"] is None


def test_the_figure_of_a_process_has_its_least_drifts():
    (row,) = drift(examples.onemax, 10, "zeros", where=None).rows
    assert row.picture["potentials"] == tuple(np.arange(1.0, 11))
    assert row.picture["drifts"] == tuple(row.drifts[10 - zeros] for zeros in range(1, 11))


def test_a_wrong_search_does_not_refute_that_no_linear_potential_drifts(monkeypatch):
    monkeypatch.setattr(Search, "outcome", lambda _: Outcome("X + Y", True))
    (claim,) = neurodrift.claims("theorem-3.4-no-linear-potential").claims
    with Runner(workers=1) as runner:  # `verify` would go on to check engines-agree, which is slow
        finding = run_claim(claim, neurodrift.Effort("quick", runner))
    assert finding.verdict == "inconclusive"
