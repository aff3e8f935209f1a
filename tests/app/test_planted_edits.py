"""The faults that `tox -e checker` plants in the source still fit the source, tests and claims.

Each fault replaces a quoted text, and names a test or some claims that must notice. Planting them
all takes long, so these quick tests tell at once when a change has outdated a quote or a name.
"""

import ast

import pytest
from edited_claims import CLAIM_EDITS
from edited_engines import ENGINE_EDITS
from edited_prose import PROSE_EDITS
from planted_bugs import CAUGHT_BY_CLAIMS, CAUGHT_BY_TESTS
from planting import ROOT

import neurodrift

FAULTS = [*CAUGHT_BY_TESTS.items(), *CAUGHT_BY_CLAIMS.items(), *CLAIM_EDITS.items()]
FAULTS += [*PROSE_EDITS.items(), *ENGINE_EDITS.items()]


@pytest.mark.parametrize("edit", [pytest.param(fault.edit, id=name) for name, fault in FAULTS])
def test_an_edit_replaces_exactly_one_text_and_leaves_valid_python(edit):
    assert edit.wrong != edit.right
    ast.parse(edit.faulty_source())  # which asserts that the right text occurs exactly once


@pytest.mark.parametrize("name", CAUGHT_BY_TESTS)
def test_the_test_that_must_notice_exists(name):
    file, _, test_name = CAUGHT_BY_TESTS[name].judge.partition("::")
    assert (ROOT / file).is_file()
    if test_name:
        assert f"\ndef {test_name}(" in (ROOT / file).read_text("utf-8")


def test_the_claims_that_must_notice_exist():
    named_ids = {bug.judge for bug in CAUGHT_BY_CLAIMS.values()}
    for claim_edit in CLAIM_EDITS.values():
        named_ids.update(claim_edit.claim_ids)
    assert named_ids <= {claim.id for claim in neurodrift.claims().claims}
