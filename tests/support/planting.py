"""Runs pytest or `verify` on a copy of the package in which one text of the source is replaced."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import neurodrift

ROOT = Path(__file__).parents[2]
PACKAGE = Path(neurodrift.__file__).parent


class Edit(NamedTuple):
    """A fault, as the replacement of one text in one source file."""

    file: str  # its path in the installed package, whose top holds the contents of app/
    right: str  # the text, which must occur exactly once
    wrong: str  # what takes its place

    def faulty_source(self):
        """Return the file's whole source, with the wrong text in place of the right one."""
        source = (PACKAGE / self.file).read_text("utf-8")
        count = source.count(self.right)
        assert count == 1, f"{self.file} has {self.right!r} {count} times"
        return source.replace(self.right, self.wrong)


def run_pytest(edit, tests, folder):
    """Run a test file or one test on the edited package, up to the first failure.

    Returns the finished process, whose output has the failure's message but no source code.
    """
    options = ["-x", "-q", "--tb=line", "-p", "no:cacheprovider"]
    return _run_module(edit, ["pytest", tests, *options], folder)


def verify_claims(edit, claim_ids, folder):
    """Return each claim's outcome as JSON, from a quick `verify` on the edited package."""
    options = ["--profile", "quick", "--json", "--out", folder]
    process = _run_module(edit, ["neurodrift", "verify", *claim_ids, *options], folder)
    return json.loads(process.stdout)["claims"]


def _run_module(edit, arguments, folder):
    """Copy the package into the folder, edit the copy, and run `python -m ARGUMENTS` on it."""
    copy = folder / "neurodrift"
    shutil.copytree(PACKAGE, copy)
    (copy / edit.file).write_text(edit.faulty_source(), "utf-8")
    return subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        timeout=600,
    )
