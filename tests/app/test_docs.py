"""The manual's examples run, compile, and print what it says.

A Python block that starts with `# name.py` is saved under that name, and any other is run. In a
console block, `...` stands for any text, and lines may break anywhere.
"""

import doctest
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import neurodrift

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def output_of(command, run):
    program, _, arguments = command.partition(" ")
    if program == "neurodrift":
        status, out, err = run(arguments)
        assert status == 0
        assert "interpreted" not in err
        return out
    return subprocess.check_output([sys.executable, *shlex.split(arguments)], text=True)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, run):
    for kind, body in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            for step in body.split("$ ")[1:]:
                command, _, expected = step.partition("\n")
                parts = (r"\s+".join(map(re.escape, p.split())) for p in expected.split("..."))
                pattern = ".*".join(parts)
                output = output_of(command, run)
                assert re.search(pattern, output, re.DOTALL), command
                assert "interpreted" not in output, command
        elif name := re.match(r"# (\w+\.py)\n", body):
            Path(name[1]).write_text(body, "utf-8")
        else:
            script = subprocess.run([sys.executable, "-c", body], check=True, capture_output=True)
            assert b"interpreted" not in script.stdout + script.stderr, body


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", neurodrift.__all__)
def test_a_docstring_explains_each_parameter_and_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = getattr(neurodrift, name)
    if name not in ("Draw", "Effort", "InputError"):  # users do not make these
        parameters = inspect.signature(public).parameters
        assert [each for each in parameters if f" {each}: " not in public.__doc__] == []
    names = {each: getattr(neurodrift, each) for each in neurodrift.__all__}
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(public, globs=names):
        runner.run(test)
    assert (runner.failures, runner.tries > 0) == (0, True)


def test_the_findings_have_every_claim():
    headings = re.findall(
        r"^### (.*)", (ROOT / "docs" / "findings.md").read_text("utf-8"), re.MULTILINE
    )
    assert headings == [claim.id for claim in neurodrift.claims().claims]
