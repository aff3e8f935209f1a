"""The manual's examples print what it says, its links resolve, and it omits no public name.

The code blocks of a page run in order, in an empty folder. A Python block that starts with
`# name.py` is saved under that name, and any other is run. In a console block, `...` stands for
any text, and lines may break anywhere.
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
import neurodrift.theory

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
CODE_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# neurodrift's note on a user's function that could not be compiled has this word.
NOT_COMPILED = "interpreted"
# Users receive instances of these classes, and never call their constructors.
NOT_MADE_BY_USERS = ("Draw", "Effort", "InputError")


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """Return the language and the text of each Python or console block of the page."""
    blocks = CODE_BLOCK.findall(page.read_text("utf-8"))
    return [(language, text) for language, text in blocks if language in ("python", "console")]


def prose(page):
    """Return the page without its code blocks, whose comments would look like headings."""
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def local_links(page):
    """Return the file and the anchor of each link into the repository. An anchor may be empty."""
    links = []
    for target in re.findall(r"\]\((?!http)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        file = (page.parent / path).resolve() if path else page
        links.append((file, anchor))
    return links


def anchors(page):
    """Return the page's explicit anchors, and those that GitHub makes of its headings."""
    text = prose(page)
    names = set(re.findall(r'<a id="([^"]+)">', text))
    for heading in re.findall(r"^#+ (.*)", text, re.MULTILINE):
        without_punctuation = re.sub(r"[^\w -]", "", heading.lower())
        names.add(without_punctuation.replace(" ", "-"))
    return names


def output_pattern(shown):
    """Return a regular expression for the output that a console block shows."""
    pieces = []
    for piece in shown.split("..."):
        words = [re.escape(word) for word in piece.split()]
        pieces.append(r"\s+".join(words))
    return re.compile(".*".join(pieces), re.DOTALL)


def command_output(command, run):
    """Run a `neurodrift` or `python` command, which must succeed, and return what it prints."""
    program, _, arguments = command.partition(" ")
    if program == "neurodrift":
        status, out, err = run(arguments)
        assert status == 0, command
        assert NOT_COMPILED not in err, command
        return out
    return subprocess.check_output([sys.executable, *shlex.split(arguments)], text=True)


def check_console_block(text, run):
    """Run each command of the block, and compare its output with the lines below it."""
    for step in text.split("$ ")[1:]:
        command, _, shown = step.partition("\n")
        output = command_output(command, run)
        assert output_pattern(shown).search(output), command
        assert NOT_COMPILED not in output, command


def check_script(code):
    """Run the code in a fresh interpreter, so that it cannot use another page's modules."""
    script = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    assert NOT_COMPILED.encode() not in script.stdout + script.stderr, code


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=page_id)
def test_the_examples_compile_and_print_what_the_page_shows(page, run):
    for language, text in examples(page):
        file_name = re.match(r"# (\w+\.py)\n", text)
        if language == "console":
            check_console_block(text, run)
        elif file_name:
            Path(file_name[1]).write_text(text, "utf-8")
        else:
            check_script(text)


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_each_link_leads_to_a_file_and_its_anchor(page):
    for file, anchor in local_links(page):
        assert file.exists()
        if anchor:
            assert anchor in anchors(file), file


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in local_links(README)}
    assert {page.resolve() for page in PAGES if page != README} <= linked


def test_the_reference_has_every_public_name_of_the_theory():
    text = prose(DOCS / "reference" / "theory.md")
    documented = set(re.findall(r"`(\w+)[`(]", text))
    assert set(neurodrift.theory.__all__) <= documented


@pytest.mark.parametrize("name", neurodrift.__all__)
def test_a_docstring_explains_each_parameter_and_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = getattr(neurodrift, name)
    if name not in NOT_MADE_BY_USERS:
        for parameter in inspect.signature(public).parameters:
            assert f" {parameter}: " in public.__doc__
    namespace = {export: getattr(neurodrift, export) for export in neurodrift.__all__}
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(public, globs=namespace):
        runner.run(example)
    assert runner.failures == 0
    assert runner.tries > 0


def test_the_findings_have_every_claim():
    headings = re.findall(r"^### (.*)", prose(DOCS / "findings.md"), re.MULTILINE)
    assert headings == [claim.id for claim in neurodrift.claims().claims]
