"""What the report of `verify` says, given made-up outcomes: claims with their verdicts."""

import json
import re
import runpy
import shutil
from html import unescape
from pathlib import Path

import pytest
from outcomes import STEPS, argued_outcome, bounds_rows, outcome, verify_result

import neurodrift
from neurodrift.reports.bundle import report_files
from neurodrift.reports.formats import text
from neurodrift.reports.pages import assembly

ROOT = Path(__file__).parents[2]
CONTROL = {"control": "the bound log r", "verdict": "contradicted", "summary": "It is too small."}
LOSS_FORMULA = outcome("loss-formula", "proved", ours=True)


def visible_text(page):
    """Return the text of an HTML page's body, without its tags."""
    return unescape(re.sub("<[^>]*>", "", page[page.index("<main>") :]))


def first_page(*outcomes):
    """Return the visible text of a report on these outcomes, up to the table of all verdicts."""
    page = report_files(verify_result(*outcomes))["report.html"]
    return visible_text(page).split("All verdicts")[0]


def test_a_proof_is_its_lemmas_in_order():
    files = report_files(verify_result(argued_outcome(), supporting=[LOSS_FORMULA]))
    page = visible_text(files["report.html"])
    lemma_numbers = re.findall(r"^Lemma (\d+)\b", page, re.M)
    assert list(map(int, lemma_numbers)) == list(range(1, len(STEPS)))  # the last is the conclusion
    for sentence in (
        "Conclusion.",
        "By Lemmas 2, 8 and 9.",
        "Lemma 17 (harm). argued in prose",
        "Steps in prose: harm (Lemma 17).",
        "Textbook theorems: geometric waiting time (Lemma 11); multiplicative drift (Lemma 22).",
        "Claims used: loss-formula proved.",
        "take r=8 and",
        "tested on 96 cases",
    ):
        assert sentence in page
    assert 'href="proofs/theorem/02-1.smt2"' in files["report.html"]
    assert r"If $r \ge 1$, then" in files["report.md"]
    assert {"figures/theorem-proof.svg", "figures/what-rests-on-what.svg"} <= set(files)


@pytest.mark.parametrize("supporting", [[LOSS_FORMULA], []])
def test_every_link_has_one_target(supporting):
    result = verify_result(argued_outcome(), argued_outcome("other"), supporting=supporting)
    files = report_files(result)
    for page in (files["report.html"], files["report.md"]):
        anchors = re.findall(r' id="(.*?)"', page)
        assert len(set(anchors)) == len(anchors)
        assert ("loss-formula" in anchors) == bool(supporting)
        targets = set(re.findall(r'(?:href="|\]\()#([^")]*)', page))
        assert len(targets) > 40
        assert targets <= set(anchors)


def test_the_contents_list_each_part_and_each_section_leads_back():
    result = verify_result(outcome("evidence", "verified"), outcome("b", "refuted"))
    page = report_files(result)["report.md"]
    (contents,) = re.findall(r"^\*\*Contents.*", page, re.M)
    anchors_of_parts = re.findall(r'<a id="(.*)"></a>\n\n## ', page)
    assert len(anchors_of_parts) == page.count("\n## ") == 4
    assert re.findall(r"\(#(.*?)\)", contents) == ["part_contents", *anchors_of_parts]
    assert page.count("Back to the [contents](#part_contents)") == 2


@pytest.mark.parametrize("verdict", ["contradicted", "refuted"])
def test_an_open_question_whose_answer_is_no_is_counted_apart(verdict):
    result = verify_result(
        outcome("question", verdict, expected="open"),
        outcome("experiment", "contradicted", expected="open", fault="an experiment"),
    )
    lead = "Of 2 statements checked, 1 disagrees with our measurements and 1 is an open question"
    assert lead in first_page(*result["claims"])
    terminal = text.render(assembly.summary(result))
    assert "\n1 contradicted, 1 open question answered by no.\n" in terminal


def test_the_first_page_goes_from_what_is_established_to_what_is_not():
    page = first_page(
        outcome("misprint", "refuted", expected="fails", fault="a misprint", effect="Harmless."),
        outcome("sharper", "verified", ours=True),
        outcome(
            "table", "consistent", effect="Only with two errors.", evidence={"controls": [CONTROL]}
        ),
        argued_outcome(headline=True),
    )
    phrases = [
        "of the 1 checked, 1 argued",
        "some steps are prose",
        "which is no proof",
        "rejects a control: table (with a caveat)",
        "Beyond the paper: our own results, not peer-reviewed",
        "What sharper says.",
        "Only with two errors.",
        "Harmless.",
    ]
    assert sorted(phrases, key=page.index) == phrases


def test_a_suspected_fault_that_is_not_found_is_no_caveat():
    claim = outcome("a", "verified", expected="open", fault="a misprint", effect="Harmless.")
    assert "Harmless" not in first_page(claim)


@pytest.mark.parametrize(
    ("verdict", "evidence", "lack"),
    [
        ("proved", {}, "no kernel proof"),
        ("argued", {"proof": "by inspection"}, "no kernel proof"),
        ("consistent", {"controls": []}, "no control"),
    ],
)
def test_a_verdict_with_nothing_behind_it_says_so(verdict, evidence, lack):
    result = verify_result(outcome("mine", verdict, evidence=evidence, headline=True))
    overview, sections = visible_text(report_files(result)["report.html"]).split("The evidence")
    assert f"{lack} stands behind it" in overview
    assert f"{lack} stands behind it" in sections
    assert "kernel derived" not in overview + sections
    assert lack in text.render(assembly.summary(result))


@pytest.mark.parametrize(
    "key", ["statement", "proof", "steps", "also", "controls", "tables", "pictures"]
)
def test_a_users_evidence_under_one_of_our_names_is_listed_as_a_fact(key):
    result = verify_result(outcome("mine", "verified", evidence={key: 12}))
    assert f"{key.capitalize()}: 12." in report_files(result)["report.md"]


def test_controls_are_shown():
    files = report_files(
        verify_result(outcome("a", "consistent", evidence={"controls": [CONTROL]}))
    )
    assert "the bound log r,contradicted,It is too small." in files["tables/a-controls.csv"]
    assert "no control" not in files["report.html"]


def test_a_surprise_is_conspicuous_in_plain_words():
    result = verify_result(
        outcome("fine", "refuted", expected="fails"),
        outcome("lemma", "refuted", surprising=True, headline=True),
    )
    files = report_files(result)
    terminal = text.render(assembly.summary(result))
    assert "although it was believed to be true" in first_page(*result["claims"])
    assert "LOOK INTO THIS" in terminal
    for page in (visible_text(files["report.html"]), files["report.md"], terminal):
        assert "expect" not in page.lower()


def test_one_refuted_claim_shows_its_sides():
    witness = {"n": 3, "left": 8, "relation": ">=", "right": 9}
    result = verify_result(outcome("a", "refuted", witness=witness))
    terminal = text.render(assembly.summary(result))
    assert re.search(r"n +3\n +left side +8\n +right side +9\n +claimed +left ≥ right", terminal)


def test_a_released_result_keeps_its_steps(tmp_path):
    shutil.copy(ROOT / "tests/app/format-1/verify.json", tmp_path / "results.json")
    page = visible_text(neurodrift.report(tmp_path).read_text("utf-8"))
    evidence = json.loads((tmp_path / "results.json").read_text())["claims"][0]["evidence"]
    for step in evidence["steps"]:
        assert step["says"] in page
        assert step["query"].strip() in page
    assert evidence["rests_on"][0] in page
    assert "no kernel proof stands behind it" in page


def test_the_findings_page_has_no_lemmas(tmp_path):
    result = verify_result(argued_outcome(), LOSS_FORMULA, bounds=bounds_rows("theorem"))
    (tmp_path / "results.json").write_text(json.dumps(result))
    neurodrift.report(tmp_path)
    (tmp_path / "docs").mkdir()
    script = shutil.copy(ROOT / "docs/findings.py", tmp_path / "docs")  # it writes beside itself
    runpy.run_path(script)["main"](tmp_path)
    page = (tmp_path / "docs/findings.md").read_text("utf-8")
    assert re.findall("^###+ (.*)", page, re.M) == ["theorem", "loss-formula"]
    assert "Lemma" not in page
    assert (tmp_path / "docs/figures/what-rests-on-what.svg").exists()
    assert (tmp_path / "docs/figures/bound-beside-measurement.svg").exists()
    assert set(re.findall(r"\]\(#(.*?)\)", page)) <= set(re.findall(' id="(.*?)"', page))
