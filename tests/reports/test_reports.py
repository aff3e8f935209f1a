import csv
import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import neurodrift
from neurodrift.reports import formulas, html, manuscript, markdown, text
from neurodrift.reports.document import Code, Formula, Heading, Table, Text

NAMES = ["<b>50%_a&b</b>", "=1+1", "a|b $x$ \\ [y](z) `q`"]
TABLE = Table("t", NAMES[0], [{"name": name, "r": 2**60 - 1, "ci": [1.5, None]} for name in NAMES])


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.addresses, self.texts = set(), [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_text_stays_text_in_html():
    name = NAMES[0]
    page = Page(
        html.render([Heading(name), Text(name), Code(name), Formula(name + "\\"), TABLE], {})
    )
    assert "b" not in page.tags
    assert set(NAMES) <= set(page.texts)


def test_text_stays_text_in_markdown():
    rendered = markdown.render([TABLE])
    assert r"&lt;b&gt;50%\_a&amp;b&lt;/b&gt;" in rendered
    assert r"a\|b \$x\$ \\ [y\](z) \`q\`" in rendered


def test_text_stays_text_in_latex():
    rendered = manuscript.latex(TABLE)
    assert r"\ensuremath{<}b\ensuremath{>}50\%\_a\&b\ensuremath{<}/b\ensuremath{>} &" in rendered
    assert r"$[1.5, \infty]$" in rendered


def test_text_stays_text_in_csv():
    header, *rows = csv.reader(io.StringIO(manuscript.csv_of(TABLE)))
    assert header == ["name", "r", "ci_low", "ci_high"]
    assert [row[0] for row in rows] == [NAMES[0], "'=1+1", NAMES[2]]


@pytest.mark.parametrize("render", [text.render, markdown.render, html.fragment])
def test_a_large_size_is_not_rounded(render):
    assert str(2**60 - 1) in render([TABLE])


@pytest.mark.parametrize("paper", ["fww2024", "classics"])
def test_every_formula_is_typeset(paper):
    assert [
        c.id for c in neurodrift.claims(paper=paper).claims if not formulas.typeset(c.formula or "")
    ] == []


@pytest.mark.parametrize(
    "command",
    [
        "verify lemma-3.2 theorem-3.4 largest-gap --profile quick",
        "simulate -r 8..64 --operator harmonic --operator local --cap 200 --bound 'log r'",
        "exact -r 8,16 --algorithm na --problem arcs:0-150,200-300 --operator local --bound r",
        "drift -r 16 --potential '2X + Y' --at-least Z/H",
        "drift -r 16 --potential '2X + Y' --samples 50",
        "exact -r 8 --sweep rate=1/4,1/2 --at 9 --quantile 0.9",
        "drift -r 8,16 --find X,Y --at 9",
        "conform data.csv",
        "bound data.csv --bound n",
        "operator check uniform -r 8",
    ],
)
def test_a_report_is_whole_and_renders_again_the_same(run, command):
    Path("data.csv").write_text("algorithm,n,time\n$\\bad{$,4,1\n_b,8,0\n")
    assert run(f"{command} --out out").status in (0, 1)
    made = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    assert json.loads(made[Path("out/results.json")])["format"] == 1
    addresses = Page(made[Path("out/report.html")].decode()).addresses
    assert all(address.startswith(("data:", "#", "proofs/")) for address in addresses)
    for figure in re.findall(r"\]\((figures/.*)\.svg\)", made[Path("out/report.md")].decode()):
        assert b"<svg" in made[Path(f"out/{figure}.svg")]
        if not figure.endswith(("-proof", "what-rests-on-what")):
            assert made[Path(f"out/{figure}.pdf")].startswith(b"%PDF")
    assert {path.suffix for path in Path("out/tables").iterdir()} == {".tex", ".csv"}

    for path in made:
        if path.stem == "report" or path.parent.name in ("tables", "figures"):
            path.unlink()
    assert run("report out").status == 0
    assert [path for path, content in made.items() if path.read_bytes() != content] == []


@pytest.mark.parametrize(
    "command",
    ["fitness --neuron 1,-4,0.2 --neuron 0,0,pi", "trace -r 16", "trace -r 4 --dimension 3"],
)
def test_plots(run, command):
    assert run(f"{command} --plot picture.png").status == 0
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")


def test_accented_letters_are_typeset():
    assert manuscript.escaped("Śůẽç語") == r"\'{S}\r{u}\~{e}\c{c}U+8A9E"
