"""`drift --prove` proves a claimed drift for every r, and never one that is false."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import examples
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from neurodrift import Setting, drift
from neurodrift.checks.drift.proof import attempt_proof
from neurodrift.checks.drift.request import DriftRequest
from neurodrift.checks.options.algorithms import DriftOptions
from neurodrift.model.papers import paper_folder
from neurodrift.model.runs.runner import Runner

REGION = "f > 1 - c"  # in which the lemmas apply
PROVE = f"drift -r 8 --where '{REGION}' --prove --json"


def test_a_proof_comes_with_its_hypotheses_and_queries(run):
    answer = run(f"{PROVE} -r 8,20 --potential 'X + Y + 7 max(X, Y)' --at-least '2Z/(81H)' --out o")
    proof = answer.json["proof"]
    assert (answer.status, proof["verdict"], proof["uncovered"]) == (0, "proved", [20])
    assert "cr is an even integer" in " ".join(proof["hypotheses"])
    assert proof["uses"] == ["loss-formula-without-bias"]
    names = [name for step in proof["steps"] for name in step["queries"]]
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
    assert answer.status == 2
    assert "--prove covers BINA" in answer.err


def test_a_region_becomes_a_hypothesis_even_if_small_grids_lack_it():
    where = f"{REGION} and X > Y and X >= 4"
    proof = drift(Setting(), 32, "X", where=where, at_least="Z/(9H)", at=(), prove=True).proof
    assert proof.verdict == "proved"
    assert proof.hypotheses[-2:] == ("it has (X > Y)", "it has (X >= 4)")


def unguarded_proof(setting, potential, at_least):
    """Try a proof without the exact drift, which stops a false bound before the kernel sees it."""
    without_rows = replace(drift(setting, 8, potential, where=REGION, at=()), rows=())
    options = DriftOptions(setting, 8, potential, where=REGION, at_least=at_least)
    with Runner() as runner:
        return attempt_proof(runner, DriftRequest.parse(options), without_rows, paper_folder())


SMALL = st.integers(0, 3)
POTENTIALS = st.builds(
    "{} X + {} Y + {} max(X, Y) + {} max({} X, Y) + {} min(X, 2) + {}".format,
    *(SMALL, SMALL, st.integers(5, 60), SMALL, SMALL, SMALL, SMALL),
)
SIZES_BY_PROBLEM = {"quarter": "8,16,40", "half": "4,24", "fraction:1/3": "6,30"}


@settings(max_examples=max(3, settings.default.max_examples // 40))
@given(POTENTIALS, st.sampled_from(["1/5", "1/3", "1/2"]))
@example("2X + Y + 20 max(X, Y)", "1/3")
def test_no_proved_bound_is_broken_at_any_size(potential, rate):
    """The bound is the very best that the lemmas give, so that any slip in them would show."""
    greedy = unguarded_proof(Setting(rate=rate), potential, "Z/H")
    assert greedy.verdict == "inconclusive"
    if share := re.search(r"give (\d+/\d+) of", greedy.summary):
        bound = f"({share[1]}) Z/H"
        assert unguarded_proof(Setting(rate=rate), potential, bound).verdict == "proved"
        for problem, sizes in SIZES_BY_PROBLEM.items():
            setting = Setting(problem=problem, rate=rate)
            rows = drift(setting, sizes, potential, where=REGION, at_least=bound, at=()).rows
            assert all(row.holds for row in rows)
    if potential == "2X + Y + 20 max(X, Y)":
        assert Fraction(share[1]) >= Fraction(1, 69)
