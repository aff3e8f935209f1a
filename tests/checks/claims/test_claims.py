import ast
import shutil
from fractions import Fraction as F
from pathlib import Path

import mpmath
import pytest
import sympy

import neurodrift
from neurodrift import Effort, Finding, Setting, for_all, theory
from neurodrift.checks.claims.measuring import as_finding
from neurodrift.model.runs.runner import Runner

USER_CLAIMS = '''
import neurodrift as nd

@nd.claim("mine-true")
def true(effort):
    """Squares are not negative."""
    return nd.for_all(n=range(-3, 4), holds=lambda n: (n * n, ">=", 0))

@nd.claim("mine-raises")
def raises(effort):
    print("noise")
    return 1 / 0

@nd.claim("mine-false")
def false(effort):
    return effort.simulate(nd.Setting(), "2^8..2^60:4", bound="log r")

@nd.claim("mine-unsure")
def unsure(effort):
    return effort.simulate(nd.Setting(), "8,16", bound="log r")

@nd.claim("mine-open", expected="open")
def open_(effort):
    return nd.Finding("inconclusive", "Who knows.")

@nd.claim("mine-drift")
def drifts(effort):
    return nd.drift(nd.Setting(angle="optimal"), 16, "X", at_least="Z/(6H)")

@nd.claim("mine-nothing")
def nothing(effort):
    return True
'''


def test_for_all_never_says_more_than_it_tried():
    assert (
        for_all(n=range(5), where=lambda n: n > 9, holds=lambda n: False).verdict == "inconclusive"
    )
    assert for_all(n=[1], holds=lambda n: (F(1, 10**200), "==", 0)).verdict == "refuted"
    assert for_all(n=[3], holds=lambda n: (n * 0.1, "==", n / 10)).verdict == "inconclusive"
    assert for_all(n=[3], holds=lambda n: (n * 0.1, "==", n / 9)).verdict == "refuted"
    with pytest.raises(TypeError, match="None"):
        for_all(n=[1], holds=lambda n: None)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ((sympy.exp(-1000), ">", 0), "verified"),
        ((sympy.sqrt(2), "<", sympy.sqrt(2)), "refuted"),
        ((sympy.pi, "<", 3), "refuted"),
        ((1 + sympy.exp(-1000), "==", 1), "refuted"),
        ((sympy.sin(1) ** 2 + sympy.cos(1) ** 2, "==", 1), "verified"),
        ((sympy.sin(1) ** 2 + sympy.cos(1) ** 2, ">", 1), "inconclusive"),
        ((theory.value(theory.sqrt(2) ** 2, {}), "==", 2), "verified"),
        ((theory.value(theory.exp(-1000), {}), ">", 0), "inconclusive"),
        ((mpmath.mpf("0.1") * 3, "==", mpmath.mpf("0.3")), "inconclusive"),
    ],
)
def test_for_all_refutes_nothing_by_rounding(answer, verdict):
    assert for_all(n=[1], holds=lambda n: answer).verdict == verdict


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (("A", 1, "==", "B", F(1, 2)), "A is 1, but B is 1/2"),
        (("A", 1, "!=", "B", 1), "A and B are both 1"),
        (("A", 2, "<=", "B", 1), "A is 2, which is more than B, 1"),
        (("A", 1, ">=", "B", 2), "A is 1, which is less than B, 2"),
        (("A", 1, "<", "B", 1), "A is 1, which is not less than B, 1"),
        ((1, ">", 1), "the left side is 1, which is not more than the right side, 1"),
        (False, "the statement is false"),
    ],
)
def test_a_refutation_is_a_sentence(answer, failure):
    assert for_all(n=[3], holds=lambda n: answer).summary == f"At n = 3, {failure}."


def test_censored_runs_settle_no_lower_bound():
    rows = neurodrift.simulate(Setting(), "2^8..2^60:4", runs=20, cap=500).rows
    assert Effort("quick", Runner(0)).growth("Omega(log^2 r)", rows).verdict == "inconclusive"


def test_a_loose_bound_reports_the_order_that_fits():
    effort = Effort("quick", Runner(0))
    finding = effort.judge(effort.simulate(Setting(), "2^8..2^60:4", bound="log^3 r"))
    assert finding.evidence["fit"]["best"]["text"] == "log^2 r"
    assert "loose. The order that fits the mean best is log^2 r" in finding.summary


def test_controls_are_held_against_the_same_quantile():
    effort = Effort("quick", Runner(0))
    runs = effort.simulate(Setting(), "2^8..2^32:4", bound="Θ(log^2 r)", quantile=0.25, cap=2800)
    assert runs.rows[-1].censored
    assert effort.judge(runs, control=["log r", "Ω(log^3 r)"]).verdict == "consistent"
    assert effort.judge(runs, control=["log r", "Ω(log r)"]).verdict == "inconclusive"


def test_a_failing_backing_takes_the_verdict():
    proof = Finding("proved", "")
    assert proof.verdict == proof.backed_by(Finding("consistent", "")).verdict == "proved"
    assert proof.backed_by(Finding("contradicted", "")).verdict == "contradicted"


def test_users_claims_share_the_report_and_survive_each_other(run):
    Path("mine.py").write_text(USER_CLAIMS)
    answer = run("verify 'mine-*' gap-law --claims mine.py --profile quick --json")
    assert answer.status == 1
    assert {claim["id"]: claim["verdict"] for claim in answer.json["claims"]} == {
        "gap-law": "refuted",
        "mine-true": "verified",
        "mine-raises": "error",
        "mine-false": "contradicted",
        "mine-unsure": "inconclusive",
        "mine-open": "inconclusive",
        "mine-drift": "verified",
        "mine-nothing": "error",
    }
    assert "ZeroDivisionError" in Path("results/report.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "status"),
    [("mine-unsure", 0), ("mine-unsure --strict", 1), ("mine-open --strict", 0), ("mine-false", 1)],
)
def test_exit_status(run, arguments, status):
    Path("mine.py").write_text(USER_CLAIMS)
    assert run(f"verify {arguments} --claims mine.py --profile quick").status == status


def test_a_claim_on_several_operators_names_the_one_that_decides():
    operators = ["harmonic", "uniform"]
    result = neurodrift.simulate(Setting(), "2^4..2^10", operator=operators, bound="log^2 r")
    finding = as_finding(result)
    assert (finding.verdict, "with uniform" in finding.summary) == ("contradicted", True)


@pytest.mark.parametrize(
    ("bound", "control", "verdict", "said"),
    [
        ("log^2 r", "log r", "consistent", "contradicted"),
        ("log^3 r", "log^2 r", "inconclusive", "consistent"),
        ("log r", "log^2 r", "contradicted", "consistent"),
    ],
)
def test_a_control_that_passes_takes_the_verdict(run, bound, control, verdict, said):
    Path("mine.py").write_text(
        "from neurodrift import Setting, claim\n"
        "@claim('mine')\n"
        "def mine(effort):\n"
        f"    runs = effort.simulate(Setting(), '2^8..2^60:4', bound='{bound}')\n"
        f"    return effort.judge(runs, control='{control}')\n"
    )
    (found,) = run("verify mine --claims mine.py --profile quick --json").json["claims"]
    (row,) = found["evidence"]["controls"]
    assert (found["verdict"], row["verdict"]) == (verdict, said)
    assert f"O({control})" in row["control"]


@pytest.mark.parametrize("said", ["inconclusive", "error", "verified"])
def test_only_a_rejected_control_counts(said):
    controls = {"one": Finding("refuted", ""), "another": Finding(said, "")}
    finding = Finding("consistent", "It fits.").controlled_by(controls)
    assert (finding.verdict, finding.summary.endswith("another.")) == ("inconclusive", True)
    assert Finding("proved", "").backed_by(finding).verdict == "inconclusive"


def test_sampled_drift_must_confirm_most_states():
    question = {"potential": "X", "at_least": "Z/(6H)"}
    few, many = (
        neurodrift.drift(Setting(angle="optimal"), 2**15, **question, samples=samples)
        for samples in (10, 100_000)
    )
    assert [as_finding(each).verdict for each in (few, many)] == ["inconclusive", "consistent"]
    assert "Raise `samples`" in few.notes[0]


def test_the_classics_hold_and_cite_their_own_sources(run):
    answer = run("verify --paper classics --profile quick --strict --json")
    verdicts = {claim["verdict"] for claim in answer.json["claims"]}
    assert (answer.status, verdicts) == (0, {"verified", "consistent"})
    for claim in answer.json["claims"]:
        assert claim["verdict"] != "consistent" or claim["evidence"]["controls"], claim["id"]
    assert all(claim["replay"].endswith("--paper classics") for claim in answer.json["claims"])
    report = Path("results/report.md").read_text("utf-8")
    assert ("Hwang, A. Panholzer" in report, "GECCO" in report) == (True, False)


@pytest.mark.parametrize(("ids", "is_cited"), [("mine-true", False), ("mine-true gap-law", True)])
def test_a_report_cites_the_paper_only_for_its_claims(run, ids, is_cited):
    Path("mine.py").write_text(USER_CLAIMS)
    assert run(f"verify {ids} --claims mine.py --profile quick").status == 0
    assert ("GECCO" in Path("results/report.md").read_text("utf-8")) == is_cited


def test_a_copy_of_a_paper_loads_as_a_users_folder(run):
    shutil.copytree(Path(neurodrift.__file__).parent / "papers" / "classics", "copy")
    assert run("verify onemax --claims copy --profile quick").status == 0
    assert "Hwang" in Path("results/report.md").read_text("utf-8")


def test_papers_use_no_private_name():
    """import-linter sees modules, and not the names that are taken from them."""
    for path in (Path(neurodrift.__file__).parent / "papers").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute):
                assert not node.attr.startswith("_"), path
                assert getattr(node.value, "id", "") != "theory" or node.attr in theory.__all__
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("neurodrift"):
                public = {*neurodrift.__all__, "theory", *theory.__all__}
                assert {each.name for each in node.names} <= public, path


def test_a_users_claim_keeps_its_id_and_its_words(run):
    Path("mine.py").write_text(
        "from neurodrift import claim, for_all\n"
        "@claim('lemma-3.2')\n"
        "def mine(effort):\n"
        "    'The `time` grows.'\n"
        "    return for_all(n=[1], holds=lambda n: (n, '>', 0))\n"
    )
    answer = run("verify lemma-3.2 --claims mine.py --json")
    assert [claim["verdict"] for claim in answer.json["claims"]] == ["verified"]
    assert "replaces the built-in claim" in answer.err
    assert "The `time` grows." in run("claims lemma-3.2 --claims mine.py").out
    assert "is taken" in run("claims --claims mine.py --claims mine.py").err


def test_a_claim_may_call_the_size_n(run):
    Path("mine.py").write_text(
        "from neurodrift import claim\n"
        "from examples import onemax\n"
        "@claim('mine')\n"
        "def mine(effort):\n"
        "    runs = effort.simulate(onemax, n='2^4..2^10', bound='n^2')\n"
        "    drift = effort.drift(onemax, n=20, potential='zeros', at_least='Z/(e n)')\n"
        "    return effort.judge(runs, drift)\n"
    )
    assert run("verify mine --claims mine.py --json").json["claims"][0]["verdict"] == "consistent"
