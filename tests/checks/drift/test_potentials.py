"""Finding a potential, ruling all out, and proving a drift for every r."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import examples
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import neurodrift
from neurodrift import Process, Setting
from neurodrift.checks.drift import obstruction, proof
from neurodrift.checks.drift.find import Outcome, Search
from neurodrift.checks.drift.question import Question
from neurodrift.checks.drift.weights import KEPT_SHARE
from neurodrift.model import algorithms
from neurodrift.model.papers import paper_folder
from neurodrift.model.runs.runner import Runner

BOX = "f > 1 - c"
PROVE = "drift -r 8 --where 'f > 1 - c' --prove --json"


def drift(*arguments, where=BOX, at=(), **options):
    return neurodrift.drift(*arguments, where=where, at=at, **options)


@pytest.mark.parametrize(
    ("terms", "best"), [("X, Y, max(X, Y)", 0.06162), ("X^2, Y^2, max(X, Y)^2", 0.07769)]
)
def test_the_best_drift_is_reached_with_small_numbers(terms, best):
    found = drift(Setting(), 64, find=terms)
    assert KEPT_SHARE * best <= found.rows[0].delta_H <= best * 1.0001
    assert max(map(int, re.findall(r"\d+", found.potential))) < 20
    assert drift(Setting(), 64, found.potential).rows[0].delta == found.rows[0].delta


@pytest.mark.parametrize(
    ("terms", "wide", "where"),
    [
        ("X, Y, loss", "2^max(X, Y)", None),
        ("X, loss", "2^X", None),
        ("X, Y, max(X, Y)", "10^-X", BOX),
    ],
)
def test_a_term_of_a_wide_range_does_no_harm(terms, wide, where):
    few, more = (drift(Setting(), 64, find=t, where=where) for t in (terms, f"{terms}, {wide}"))
    assert few.is_best
    assert more.rows[0].delta >= KEPT_SHARE * few.rows[0].delta


def test_a_drift_without_a_best_is_not_called_the_best():
    found = drift(Setting(), 24, find="max(X, Y), -1", where=f"{BOX} and max(X, Y) == 4")
    assert (found.is_best, "maybe not of all" in " ".join(str(found).split())) == (False, True)


def test_an_obstruction_claims_only_what_it_shows():
    assert "at r = 16." in " ".join(str(drift(Setting(), "8,16", find="X, Y")).split())
    shifted = drift(Setting(), 24, find="max(X, Y) - 4", where=f"{BOX} and X + Y > 4")
    assert "is positive and has" in " ".join(str(shifted).split())


def test_all_sizes_count_and_delta_scales():
    assert drift(Setting(), 8, find="X, Y").potential == "X"
    assert drift(Setting(), "8,16", find="X, Y").potential is None
    found = drift(examples.onemax, "20,40", find="zeros, zeros^2, 1", where=None)
    assert found.scaling.power == pytest.approx(-1, abs=0.05)
    plain = drift(examples.onemax, 40, "zeros", where=None)
    assert found.rows[-1].delta >= KEPT_SHARE * plain.rows[0].delta


@pytest.mark.parametrize("terms", ["X, Y", "X, Y, -X, -Y", "-X - Y", "X - Y, 2Y"])
def test_an_obstruction_is_what_it_says(terms):
    found = drift(Setting(), 16, find=terms)
    assert (found.potential, found.failed) == (None, False)
    assert 0 < len(found.obstruction) <= len(found.terms) + 1
    for term in found.terms:
        drifts, total = drift(Setting(), 16, term).rows[0].drifts, 0
        for state in found.obstruction:
            if state["of"] == "drift":
                assert state["terms"][term] == pytest.approx(drifts[*state["genes"][0].values()])
            total += state["weight"] * state["terms"][term]
        assert total == pytest.approx(found.obstruction_sums[term], abs=1e-12)
        assert found.obstruction_sums[term] <= 0


def test_a_false_obstruction_is_not_confirmed():
    rows = [[Fraction(-1), Fraction(1)], [Fraction(1), Fraction(-1) + Fraction(1, 10**30)]]
    assert obstruction.confirmed(rows, [1.0, 1.0]) is None


def test_a_drift_too_small_for_floats_is_no_obstruction():
    rare = Process(
        lambda draw, n: 0,
        lambda x, draw, n: x + draw.chance(2.0**-70),
        lambda x, n: x == 2,
        {"left": lambda x, n: 2 - x},
    )
    found = drift(rare, 2, find="left", where=None)
    assert (found.potential, found.rows[0].delta) == ("left", pytest.approx(2.0**-71, abs=0))


@pytest.mark.parametrize("terms", ["2X, Y/2, max(X, Y)", "X + Y, -min(X, Y)", "X, Y, (X - Y)^2, 1"])
def test_the_written_potential_is_the_one_that_was_found(terms):
    found = drift(Setting(), 16, find=terms)
    assert found.rows[0].delta > 0
    assert drift(Setting(), 16, find=[found.potential, *found.terms]).rows[0].delta <= (
        found.rows[0].delta / KEPT_SHARE
    )


def test_finding_nothing_fails_only_a_check(run):
    line = "drift -r 16 --where 'f > 1 - c' --find 'X, Y'"
    assert (run(line).status, run(f"{line} --at-least 0").status) == (0, 1)
    assert run(f"{line} --json").json["potential"] is None


def test_a_proof_with_its_hypotheses_and_queries(run):
    answer = run(f"{PROVE} -r 8,20 --potential 'X + Y + 7 max(X, Y)' --at-least '2Z/(81H)' --out o")
    found = answer.json["proof"]
    assert (answer.status, found["verdict"], found["uncovered"]) == (0, "proved", [20])
    assert "cr is an even integer" in " ".join(found["hypotheses"])
    assert found["uses"] == ["loss-formula-without-bias"]
    names = [name for step in found["steps"] for name in step["queries"]]
    assert sorted(path.name for path in Path("o/proofs/drift").iterdir()) == sorted(names)
    assert "The slopes, where the bend is higher" in Path("o/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--potential 'X + Y + 7 max(X, Y)' --at-least 'Z/(40H)'", 0, "80/81 of that bound"),
        ("--potential 'X + Y' --at-least 'Z/H'", 1, "the bound fails at r = 8"),
        ("--potential 'X^2' --at-least=-9/H", 0, "piecewise linear"),
        ("--potential X --at-least 'Z/(99r)'", 0, "over H"),
        ("--potential X --at-least=-9/H --where 'f >= 1 - c'", 0, "Restrict the region"),
        ("--potential X --at-least=-9/H --where 'f > 1 - c or X < 9'", 0, "Restrict the region"),
    ],
)
def test_no_proof_is_no_refutation(run, options, status, words):
    answer = run(f"{PROVE} {options}")
    assert (answer.status, answer.json["proof"]["verdict"]) == (status, "inconclusive")
    assert words in answer.json["proof"]["summary"]


@pytest.mark.parametrize(
    "options",
    [
        "--bias 1/2", "--algorithm na", "--problem two-quarters", "--problem fraction:2/3",
        "--problem arcs:10-100", "--operator local", "--rate 1", "--tolerance 1/r",
        "--angle optimal", "--operator my.py:harmonic", f"--process {examples.__file__}:onemax",
    ],
)  # fmt: skip
def test_other_settings_are_told_what_is_covered(run, options):
    Path("my.py").write_text("def harmonic(step, r):\n    return 1.0\n")
    answer = run(f"{PROVE} --potential X --at-least 0 {options}")
    assert (answer.status, "--prove covers BINA" in answer.err) == (2, True)


def test_a_region_becomes_a_hypothesis_even_if_small_grids_lack_it():
    where = f"{BOX} and X > Y and X >= 4"
    found = drift(Setting(), 32, "X", where=where, at_least="Z/(9H)", prove=True).proof
    assert (found.verdict, found.hypotheses[-2:]) == (
        "proved",
        ("it has (X > Y)", "it has (X >= 4)"),
    )


def unguarded_proof(setting, potential, at_least):
    """Without the exact drift, which would stop a false bound before the kernel sees it."""
    result = replace(drift(setting, 8, potential), rows=())
    question = Question.of(algorithms.at_size(setting, 8), potential, BOX, at_least)
    with Runner() as runner:
        return proof.proof(runner, result, question, paper_folder())


_small = st.integers(0, 3)
_potentials = st.builds(
    "{} X + {} Y + {} max(X, Y) + {} max({} X, Y) + {} min(X, 2) + {}".format,
    *(_small, _small, st.integers(5, 60), _small, _small, _small, _small),
)


@settings(max_examples=max(3, settings.default.max_examples // 40))
@given(_potentials, st.sampled_from(["1/5", "1/3", "1/2"]))
@example("2X + Y + 20 max(X, Y)", "1/3")
def test_no_proved_bound_is_broken_at_any_size(potential, rate):
    """The bound is the very best that the lemmas give, so that any slip in them would show."""
    greedy = unguarded_proof(Setting(rate=rate), potential, "Z/H")
    assert greedy.verdict == "inconclusive"
    if share := re.search(r"give (\d+/\d+) of", greedy.summary):
        bound = f"({share[1]}) Z/H"
        assert unguarded_proof(Setting(rate=rate), potential, bound).verdict == "proved"
        for problem, sizes in {
            "quarter": "8,16,40",
            "half": "4,24",
            "fraction:1/3": "6,30",
        }.items():
            rows = drift(Setting(problem=problem, rate=rate), sizes, potential, at_least=bound).rows
            assert all(row.holds for row in rows)
    if potential == "2X + Y + 20 max(X, Y)":
        assert Fraction(share[1]) >= Fraction(1, 69)


def test_the_figure_of_a_process_has_its_least_drifts():
    (row,) = drift(examples.onemax, 10, "zeros", where=None).rows
    assert row.picture["potentials"] == tuple(np.arange(1.0, 11))
    assert row.picture["drifts"] == tuple(row.drifts[10 - zeros] for zeros in range(1, 11))


def test_a_wrong_search_does_not_refute_that_no_linear_potential_drifts(monkeypatch):
    monkeypatch.setattr(Search, "outcome", lambda _: Outcome("X + Y", True))
    claim = "theorem-3.4-no-linear-potential"
    (outcome,) = neurodrift.verify(claim, profile="quick", workers=1).claims
    assert outcome.verdict == "inconclusive"
