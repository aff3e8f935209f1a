"""The files that commands write: a whole report, which `report` makes again, or one picture."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest


class AddressFinder(HTMLParser):
    """Collects every address that a page loads or links to."""

    def __init__(self, source):
        super().__init__()
        self.addresses = []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.addresses += [value for name, value in attributes if name in ("src", "href")]


def assert_report_is_whole(folder):
    """The HTML page needs no other file, and each figure and table is there in all its formats."""
    assert json.loads((folder / "results.json").read_bytes())["format"] == 1
    addresses = AddressFinder((folder / "report.html").read_text("utf-8")).addresses
    assert all(address.startswith(("data:", "#", "proofs/")) for address in addresses)

    markdown = (folder / "report.md").read_text("utf-8")
    for figure in re.findall(r"\]\((figures/.*)\.svg\)", markdown):
        assert b"<svg" in (folder / f"{figure}.svg").read_bytes()
        is_graph = figure.endswith(("-proof", "what-rests-on-what"))
        if not is_graph:
            assert (folder / f"{figure}.pdf").read_bytes().startswith(b"%PDF")
    assert {path.suffix for path in (folder / "tables").iterdir()} == {".tex", ".csv"}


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
    # The groups' names would upset matplotlib: one is bad mathematics, and one starts with "_".
    Path("data.csv").write_text("algorithm,n,time\n$\\bad{$,4,1\n_b,8,0\n")
    assert run(f"{command} --out out").status in (0, 1)
    assert_report_is_whole(Path("out"))

    first_contents = {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}
    for path in first_contents:
        if path.stem == "report" or path.parent.name in ("tables", "figures"):
            path.unlink()
    assert run("report out").status == 0
    assert [path for path, content in first_contents.items() if path.read_bytes() != content] == []


@pytest.mark.parametrize(
    "command",
    ["fitness --neuron 1,-4,0.2 --neuron 0,0,pi", "trace -r 16", "trace -r 4 --dimension 3"],
)
def test_plot_writes_a_picture(run, command):
    assert run(f"{command} --plot picture.png").status == 0
    assert Path("picture.png").read_bytes().startswith(b"\x89PNG")
