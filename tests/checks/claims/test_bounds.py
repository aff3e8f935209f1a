"""Claims contribute bounds and times, and `verify` shows as proved only what is proved."""

import math
from fractions import Fraction

import pytest

import neurodrift
from neurodrift import Finding, InputError
from neurodrift.checks.claims.bounds import Contributor, merge_contributions

CLAIMS = """
from neurodrift import Finding, claim
from neurodrift.theory import Statement, r

TRIVIAL = Statement(given=[r >= 1], then=r >= 0, cases={r: [1]})

@claim("mine-upper", formula=TRIVIAL)
def upper(effort):
    rows = [{"r": 8, "time": 5, "upper": 9}]
    return effort.prove().backed_by(Finding("verified", "").with_bounds("RLS", rows))

@claim("mine-lower", formula=TRIVIAL)
def lower(effort):
    rows = [{"r": 8, "time": 5, "lower": 2}]
    proof = effort.prove().with_bounds("RLS", rows, theorem="mine-upper")
    return proof.backed_by(Finding("verified", "", uses=("mine-prose",)))

@claim("mine-prose")
def prose(effort):
    return Finding("argued", "").with_bounds("RLS", [{"r": 8, "time": 5}], theorem="mine-typo")
"""


def contributor(claim_id, verdict, *rows, setting="RLS"):
    finding = Finding(verdict, "").with_bounds(setting, rows, theorem="theorem")
    return Contributor(claim_id, finding.verdict, finding.bounds)


def test_a_bound_counts_only_if_the_final_verdict_is_proved(tmp_path):
    (tmp_path / "mine.py").write_text(CLAIMS)
    result = neurodrift.verify("mine-*", claims=tmp_path / "mine.py", workers=1)
    assert [outcome.verdict for outcome in result.claims] == ["proved", "argued", "argued"]
    assert result.to_dict()["bounds"][0] == {
        "claim": "mine-upper",
        "setting": "RLS",
        "r": 8,
        "lower": None,
        "time": 5,
        "ci": None,
        "upper": 9,
        "lower_by": None,
        "upper_by": "mine-upper",
    }
    assert result.notes == ("There are bounds for mine-typo, and there is no such claim.",)


def test_rows_merge_to_the_tightest_bounds_and_the_most_precise_time():
    simulated = {"r": 8, "time": 5.1, "ci": (4, 6), "lower": 1, "upper": 7}
    small, large, other_setting = merge_contributions(
        [
            contributor("a", "proved", simulated, {"r": 4, "time": 2, "lower": -1}),
            contributor("b", "proved", {"r": 8, "time": 5, "lower": Fraction(5, 2), "upper": 9}),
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
        ({"uper": 3}, "upper"),
        ({"lower": "r/2"}, "lower bound must be a number"),
        ({"upper": math.nan}, "upper bound must be a number"),
        ({"ci": (1, math.inf)}, "censored"),
        ({"ci": 3}, "two finite ends"),
    ],
)
def test_a_faulty_row_is_refused(changes, complaint):
    with pytest.raises(InputError, match=complaint):
        Finding("verified", "").with_bounds("RLS", [{"r": 8, "time": 5} | changes])
