"""LaTeX is typeset as MathML that is complete, well spaced, breakable and inert."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import outcomes
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurodrift
from neurodrift.reports import bundle
from neurodrift.reports.document import Formula
from neurodrift.reports.formats import formulas, markdown

HOSTILE_TEXTS = [
    '"><script>alert(1)</script><img src=x onerror=alert(1)>',
    r"\text{</mtext></math><script>alert(1)</script>}",
    r"\text{&lt;script&gt; &#x3C;img src=x&#x3E;}",
    r"\href{javascript:alert(1)}{x}",
    r"\style{position:fixed}{x} \class{error}{y}",
    r'\color{red" onclick="alert(1)}{x} \hspace{9em" onclick="alert(1)}',
    r"x$ [a](javascript:alert(1)) $y",
    "[a](javascript:alert(1)) ![b](x)\n\n# c",
    r"\newcommand{\a}{\a\a}\a",
    "{" * 1500 + "x" + "}" * 1500,
]
LATEX_TOKENS = [
    *"{}^_()[]|<>&+-=,'x2 ", r"\left(", r"\right)", r"\left|", r"\right|", r"\frac", r"\sum",
    r"\max", r"\ln", r"\text", r"\mathrm", r"\quad", r"\le", r"\land", r"\bmod", r"\sqrt", "\\\\",
]  # fmt: skip


def visible_text(latex):
    """Return the characters that the typeset formula shows."""
    return "".join(ElementTree.fromstring(as_xml(latex)).itertext())


def as_xml(latex):
    """Return the formula's markup without the hints for line breaks, which are not XML."""
    return formulas.typeset(latex).replace("<wbr>", "")


@pytest.mark.parametrize("latex", [outcomes.BOUND, *outcomes.FORMULAS])
def test_the_kernels_notation_is_typeset(latex):
    assert "\\" not in visible_text(latex)


def test_cutting_a_formula_loses_nothing():
    assert visible_text(outcomes.FORMULAS[0]) == "L=min(max(|θ−cr|,Y),θ+cr,2r−θ−cr)"


def test_a_line_ends_at_the_weakest_joint_first():
    parts = ElementTree.fromstring(as_xml(r"a + b + c < d \;\Rightarrow\; x + y + z \le w + 1"))
    assert ["".join(part.itertext()) for part in parts] == ["a+b+c<d⇒", "x+y+z≤w+1"]


def test_spacing_is_that_of_tex():
    assert "<mi>ln</mi><mspace" in as_xml(r"\ln r")
    assert "mspace" not in as_xml(r"\ln\left(r\right)")
    assert '<mo form="prefix">−' in as_xml("a = -b")
    assert "prefix" not in as_xml("a - b")


@pytest.mark.parametrize("latex", [r"\nosuch x", r"\frac{", r"\href{x}{y}", r"\def\a{\a\a}\a"])
def test_what_cannot_be_typeset_is_shown_as_text(latex):
    assert formulas.typeset(latex) is None
    assert "$" not in markdown.render([Formula(latex)])


@given(st.lists(st.sampled_from(LATEX_TOKENS), max_size=40).map(" ".join))
def test_any_latex_gives_sound_markup_or_none(latex):
    if formulas.typeset(latex) is not None:
        tags = {node.tag for node in ElementTree.fromstring(as_xml(latex)).iter()}
        assert all(tag.startswith("m") or tag == "span" for tag in tags)  # MathML's begin with m


@pytest.mark.parametrize("paper", ["fww2024", "classics"])
def test_the_formula_of_every_claim_is_typeset(paper):
    claims = neurodrift.claims(paper=paper).claims
    assert [claim.id for claim in claims if not formulas.typeset(claim.formula or "")] == []


class InertPageChecker(HTMLParser):
    """Asserts that the HTML which it is fed runs nothing, loads nothing and links only inward."""

    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "img")
        for name, value in attributes:
            assert name not in ("style", "src", "onclick", "onerror")
            if name == "href":
                assert re.fullmatch(r"#[\w.-]+|proofs/theorem/[\w%.-]+|data:,", value)


def outcome_full_of(text):
    """Return a claim with a proof that has this text wherever it can have a formula or words."""
    outcome = outcomes.argued_outcome(effect=text, uses=[text], assumes=[text], argued=[text])
    evidence = outcome["evidence"]
    symbols = [{"symbol": text, "meaning": text, "definition": text}]
    for part in (evidence["statement"], *evidence["proof"]["steps"]):
        part |= {"given": [text], "then": [text], "symbols": symbols, "queries": [text]}
        part |= {"title": text, "words": text, "claim": text}
    evidence["proof"]["witness"] = [text]
    evidence["controls"] = [{"control": text, "verdict": text, "summary": text}]
    return outcome


@pytest.mark.parametrize("text", HOSTILE_TEXTS, ids=range(len(HOSTILE_TEXTS)))
def test_hostile_text_is_inert_anywhere_in_a_proof(text):
    files = bundle.report_files(outcomes.verify_result(outcome_full_of(text)))
    InertPageChecker().feed(files["report.html"])

    drawing = ElementTree.fromstring(files["figures/theorem-proof.svg"])
    svg_tags = {node.tag.split("}")[1] for node in drawing.iter()}  # after their namespace
    assert svg_tags <= {"svg", "g", "title", "rect", "path", "text"}

    page = re.sub(r'<a id="[\w.-]+"></a>', "", files["report.md"])
    assert "<" not in page
    assert not re.search(r"(?<!\\)\]\((?!#|proofs/|figures/)", page)  # a link to elsewhere
    assert not re.search(r"^# c", page, re.M)
    assert not re.search(r"(?<!\\)\\href", page)
