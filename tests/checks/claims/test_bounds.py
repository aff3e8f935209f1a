"""Claims contribute bounds and times, and `verify` shows as proved only what is proved."""

import math

import pytest

import neurodrift
from neurodrift import InputError
from neurodrift.checks.claims.bounds import Contributor, merge_contributions, parse_measurement

CLAIMS = """
from dataclasses import replace

from neurodrift import Finding, claim
from neurodrift.theory import *

ALWAYS = bend.value >= 0
TIME = FIXED_ANGLE.time(ALWAYS)
SETTING = all_of(r >= 4, p >= 0, p <= 1, c > 0, c < 1)
UPPER = TIME <= either(r >= 16, 18, 9) + p
LOWER = TIME >= 0 - r
BOTH = Statement(
    given=[SETTING, FIXED_ANGLE.on_grid],
    then=all_of(UPPER, implies(r <= 16, LOWER), r >= 1),
    cases={r: [4], p: [1], c: [1 / (r + 1)], bend.value: [0]},
)
FACTS = [
    time_at_most(FIXED_ANGLE, SETTING, ALWAYS, 0 * r),
    time_at_least(FIXED_ANGLE, SETTING, ALWAYS, 0 * r),
]

def add(id, inequality=UPPER, parameters={p: 1}, size=8, formula=BOTH, theorem=None, **changes):
    def check(effort):
        proof = effort.prove(*FACTS) if formula else Finding("argued", "")
        times = [{"r": size, "time": 5}]
        shown = proof.with_bounds(inequality, parameters, "RLS", times, theorem=theorem)
        return replace(proof.backed_by(shown), **changes)
    globals()[id] = claim(id, formula=formula)(check)

add("upper")
add("larger", size=16, theorem="upper")
add("lower", LOWER, theorem="upper")
add("weak", size=32, theorem="upper", uses=("prose",))
add("edited", size=64, theorem="typo", bounds=({"r": 64, "upper": 1},))
add("not-concluded", TIME <= 1)
add("no-time", r >= 1)
add("too-small", size=3)
add("too-large", LOWER, size=17)
add("no-rate", parameters={})
add("informal", formula=None)
prose = claim("prose")(lambda effort: Finding("argued", ""))
"""
REFUSALS = {
    "not-concluded": "does not conclude",
    "no-time": "as a bound on an expected time",
    "too-small": "At r = 3, (r >= 4) is false",
    "too-large": "At r = 17, (r <= 16) is false",
    "no-rate": "needs values for p",
    "informal": "does not conclude",
}


@pytest.fixture(scope="module")
def verification(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "mine.py"
    path.write_text(CLAIMS, "utf-8")
    ids = ["upper", "larger", "lower", "weak", "edited", *REFUSALS]
    return neurodrift.verify(ids, claims=path, workers=1)


def test_a_bound_is_the_statements_own_and_counts_only_if_it_is_proved(verification):
    rows = verification.to_dict()["bounds"]
    assert rows[0] == {
        "claim": "upper",
        "setting": "RLS",
        "r": 8,
        "lower": None,  # it is negative
        "time": 5,
        "ci": None,
        "upper": 10,
        "lower_by": None,
        "upper_by": "upper",
    }
    assert {row["r"]: row["upper"] for row in rows} == {8: 10, 16: 19, 32: None, 64: 19}
    assert verification.notes == ("There are bounds for typo, and there is no such claim.",)


@pytest.mark.parametrize("id", REFUSALS)
def test_a_bound_that_the_statement_does_not_give_is_an_error(verification, id):
    (outcome,) = [outcome for outcome in verification.claims if outcome.id == id]
    assert outcome.verdict == "error"
    assert REFUSALS[id] in outcome.summary


def contributor(claim_id, verdict, *rows, setting="RLS"):
    defaults = {"theorem": "theorem", "setting": setting, "ci": None, "lower": None, "upper": None}
    return Contributor(claim_id, verdict, [defaults | row for row in rows])


def test_rows_merge_to_the_tightest_bounds_and_the_most_precise_time():
    simulated = {"r": 8, "time": 5.1, "ci": (4, 6), "lower": 1, "upper": 7}
    small, large, other_setting = merge_contributions(
        [
            contributor("a", "proved", simulated, {"r": 4, "time": 2}),
            contributor("b", "proved", {"r": 8, "time": 5, "lower": 2.5, "upper": 9}),
            contributor("c", "argued", {"r": 8, "time": 5, "lower": 4, "upper": 6}),
            contributor("d", "proved", {"r": 8, "time": 1, "upper": 2}, setting="EA"),
        ]
    )
    assert (small.r, small.lower, small.lower_by) == (4, None, None)
    assert (large.lower, large.time, large.ci, large.upper) == (2.5, 5, None, 7)
    assert (large.lower_by, large.upper_by) == ("b", "a")
    assert (other_setting.setting, other_setting.upper) == ("EA", 2)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"time": None}, "needs its size r and its time"),
        ({"time": math.inf}, "must be finite"),
        ({"upper": 3}, "upper"),
        ({"time": "r/2"}, "time must be a number"),
        ({"ci": (1, math.inf)}, "censored"),
        ({"ci": 3}, "two finite ends"),
    ],
)
def test_a_faulty_row_is_refused(changes, complaint):
    with pytest.raises(InputError, match=complaint):
        parse_measurement({"r": 8, "time": 5} | changes)
