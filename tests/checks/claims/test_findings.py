"""Findings for measured runtimes and drift, and what backing and controls do to a verdict.

A control is a false statement that is put through the same check, which must reject it.
"""

import json

import pytest

import neurodrift
from neurodrift import Effort, Finding, Setting
from neurodrift.checks.claims.measuring import as_finding
from neurodrift.model.runs.runner import Runner
from neurodrift.reports.schema.verdict import Verdict


@pytest.fixture
def effort():
    return Effort("quick", Runner(seed=0))


def test_a_verdict_is_given_and_compared_as_a_word():
    finding = Finding("verified", "")
    assert finding.verdict is Verdict.VERIFIED
    assert finding.verdict == "verified"
    with pytest.raises(neurodrift.InputError, match="Did you mean 'verified'"):
        Finding("verifed", "")


def test_a_failing_backing_takes_the_verdict():
    proof = Finding("proved", "")
    assert proof.verdict == proof.backed_by(Finding("consistent", "")).verdict == "proved"
    assert proof.backed_by(Finding("contradicted", "")).verdict == "contradicted"


def test_censored_runs_settle_no_lower_bound(effort):
    rows = neurodrift.simulate(Setting(), "2^8..2^60:4", runs=20, cap=500).rows
    assert effort.growth("Omega(log^2 r)", rows).verdict == "inconclusive"


def test_a_loose_bound_reports_the_order_that_fits(effort):
    finding = effort.judge(effort.simulate(Setting(), "2^8..2^60:4", bound="log^3 r"))
    assert finding.evidence["fit"]["best"]["text"] == "log^2 r"
    assert "loose. The order that fits the mean best is log^2 r" in finding.summary


def test_a_claim_on_several_operators_names_the_one_that_decides():
    operators = ["harmonic", "uniform"]
    result = neurodrift.simulate(Setting(), "2^4..2^10", operator=operators, bound="log^2 r")
    finding = as_finding(result)
    assert finding.verdict == "contradicted"
    assert "with uniform" in finding.summary


def test_sampled_drift_must_confirm_most_states():
    def sample_drift(samples):
        setting = Setting(angle="optimal")
        return neurodrift.drift(setting, 2**15, "X", at_least="Z/(6H)", samples=samples)

    with_few_samples = sample_drift(10)
    assert as_finding(with_few_samples).verdict == "inconclusive"
    assert "Raise `samples`" in with_few_samples.notes[0]
    assert as_finding(sample_drift(100_000)).verdict == "consistent"


def test_controls_are_held_against_the_same_quantile(effort):
    runs = effort.simulate(Setting(), "2^8..2^32:4", bound="Θ(log^2 r)", quantile=0.25, cap=2800)
    assert runs.rows[-1].censored
    assert effort.judge(runs, control=["log r", "Ω(log^3 r)"]).verdict == "consistent"
    assert effort.judge(runs, control=["log r", "Ω(log r)"]).verdict == "inconclusive"


@pytest.mark.parametrize("control_verdict", ["inconclusive", "error", "verified"])
def test_only_a_rejected_control_counts(control_verdict):
    controls = {"one": Finding("refuted", ""), "another": Finding(control_verdict, "")}
    finding = Finding("consistent", "It fits.").controlled_by(controls)
    assert finding.verdict == "inconclusive"
    assert finding.summary.endswith("another.")
    assert Finding("proved", "").backed_by(finding).verdict == "inconclusive"


def test_every_consistent_claim_has_rejected_controls(quick_results):
    claims = json.loads((quick_results / "results.json").read_text("utf-8"))["claims"]
    consistent = [claim for claim in claims if claim["verdict"] == "consistent"]
    assert len(consistent) > 10
    for claim in consistent:
        control_verdicts = {control["verdict"] for control in claim["evidence"].get("controls", ())}
        assert control_verdicts, claim["id"]
        assert control_verdicts <= {"contradicted", "refuted"}, claim["id"]
