"""A prose step that is false only from some size on makes its claim an error.

The step's own cases must find the fault, at a size where it is one. The edits are listed in
tests/support/edited_prose.py.
"""

import re

import pytest
from edited_prose import PROSE_EDITS
from planting import verify_claims


@pytest.mark.parametrize("name", PROSE_EDITS)
def test_a_step_that_is_false_at_large_sizes_fails_there(name, tmp_path):
    edit, step, first_false = PROSE_EDITS[name]
    (outcome,) = verify_claims(edit, [step.claim_id], tmp_path)
    assert outcome["verdict"] == "error"
    assert f"The prose step “{step.title}” is at fault. It fails at" in outcome["summary"]
    failing_size = re.search(rf"\b{step.size} = (\d+)", outcome["summary"])
    assert int(failing_size[1]) >= first_false
