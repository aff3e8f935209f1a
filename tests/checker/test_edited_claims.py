"""An edit to a statement, a proof or their grounds lowers the verdict of each claim resting on it.

The claim's check must see the fault, and not just crash. The edits are listed in
tests/support/edited_claims.py.
"""

import pytest
from edited_claims import CLAIM_EDITS
from planting import verify_claims


@pytest.mark.parametrize("name", CLAIM_EDITS)
def test_an_edit_lowers_the_verdicts_that_rest_on_it(name, tmp_path):
    edit, claim_ids, verdict = CLAIM_EDITS[name]
    outcomes = verify_claims(edit, claim_ids, tmp_path)
    verdicts = {outcome["id"]: outcome["verdict"] for outcome in outcomes}
    assert verdicts == dict.fromkeys(claim_ids, verdict)
    assert not any("The check raised" in outcome["summary"] for outcome in outcomes)
