"""A measured claim's words must name the bounds that it checks, and the settings that it runs."""

import json

import pytest

import neurodrift
from neurodrift import Finding, Setting
from neurodrift.checks.claims.finding import Check
from neurodrift.papers.fww2024.shared.words import disagreements

ONLINE_NA = Setting(algorithm="na", problem="half", evaluation="online").to_dict()


@pytest.mark.parametrize(
    ("words", "bound", "complaint"),
    [
        ("The NA without bias takes O(log² r) on online Half.", "O(log^2 r)", None),
        ("The NA is slow.\n\nRead as: it takes Ω(r²).", "Ω(r^2)", None),
        ("The NA is slow.\n\nRead as: it takes Ω(r²).", "Ω(r)", "checks Ω(r), which"),
        ("The drift is at least Z/(18H).", "Z/(81H)", "checks Z/(81H), which"),
        ("It takes O(log r).\n\nThat implies O(r).", "O(r)", "say O(log r), which"),
        ("BINA takes O(r).", "O(r)", "say “BINA”"),
        ("The NA with a free\nbias takes O(r).", "O(r)", "say “free bias”"),
        ("The NA takes O(r) on Quarter.", "O(r)", "say “Quarter”"),
    ],
)
def test_words_are_held_against_the_checks(words, bound, complaint):
    finding = Finding("consistent", "", checked=(Check(bound, ONLINE_NA),))
    found = list(disagreements(words, finding))
    assert len(found) == (complaint is not None)
    assert all(complaint in sentence for sentence in found)


def test_each_claim_that_measures_an_order_has_its_words_checked(quick_results):
    results = json.loads((quick_results / "results.json").read_text(encoding="utf-8"))
    measuring_ids = {
        finding["id"]
        for finding in results["claims"]
        if "growth" in finding["evidence"] and "proof" not in finding["evidence"]
    }
    checked_ids = {
        claim.id
        for claim in neurodrift.claims().claims
        if claim.check.__code__.co_filename.endswith("words.py")
    }
    assert len(measuring_ids) > 10
    assert measuring_ids <= checked_ids
