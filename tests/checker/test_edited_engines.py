"""An edit to an engine contradicts engines-agree, and a measured claim falls with it.

The claim must see the fault, and not just crash. A true implementation must pass under other seeds
too. The edits are listed in tests/support/edited_engines.py.
"""

import pytest
from edited_engines import ENGINE_EDITS
from planting import verify_claims

import neurodrift

SEEDS = range(1, 11)


@pytest.mark.parametrize("name", ENGINE_EDITS)
def test_an_edit_contradicts_engines_agree(name, tmp_path):
    edit, words = ENGINE_EDITS[name]
    measured, engines = verify_claims(edit, ["na-half-harmonic", "engines-agree"], tmp_path)
    assert engines["verdict"] == "contradicted"
    assert any(words in summary for summary in [engines["summary"], *engines["evidence"]["also"]])
    assert measured["verdict"] == "error"
    assert "It uses engines-agree" in measured["summary"]


def test_true_engines_pass_and_scaled_times_fail_under_other_seeds(figure):
    rejections = []
    for seed in SEEDS:
        (outcome,) = neurodrift.verify("engines-agree", profile="quick", seed=seed).claims
        assert outcome.verdict == "consistent"
        for row in outcome.evidence["tables"][0]["rows"]:
            if row["detectable_error"] is not None and row["detectable_error"] <= 0.1:
                rejections.append(row["rejects_10_percent"])
    figure("trials that reject both 1.1 and 0.9", f"{sum(rejections)} of {len(rejections)}")
    assert sum(rejections) >= 0.98 * len(rejections)
