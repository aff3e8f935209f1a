"""Each bug is planted in a copy of the package, and an ordinary test or `verify` must fail.

It must fail because it sees a wrong value, and not because the copy crashes. The bugs are listed in
tests/support/planted_bugs.py.
"""

import pytest
from planted_bugs import CAUGHT_BY_CLAIMS, CAUGHT_BY_TESTS
from planting import run_pytest, verify_claims

# What pytest prints for a failed assertion, and for an expected exception that was not raised.
SIGNS_OF_A_WRONG_VALUE = ("assert", "AssertionError", ": Failed: ")


@pytest.mark.parametrize("name", CAUGHT_BY_TESTS)
def test_an_ordinary_test_catches_the_bug(name, tmp_path):
    bug = CAUGHT_BY_TESTS[name]
    process = run_pytest(bug.edit, bug.judge, tmp_path)
    assert process.returncode == pytest.ExitCode.TESTS_FAILED, process.stdout
    assert any(sign in process.stdout for sign in SIGNS_OF_A_WRONG_VALUE), process.stdout


@pytest.mark.parametrize("name", CAUGHT_BY_CLAIMS)
def test_a_claim_catches_the_bug(name, tmp_path):
    bug = CAUGHT_BY_CLAIMS[name]
    (outcome,) = verify_claims(bug.edit, [bug.judge], tmp_path)
    assert outcome["verdict"] in ("refuted", "contradicted", "error")
    assert "The check raised" not in outcome["summary"]
