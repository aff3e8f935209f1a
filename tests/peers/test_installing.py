"""The last commit, installed as users install it, and used from a folder outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def output(folder, *arguments):
    environment = os.environ | {"PWD": str(folder)}  # as a shell sets it
    return subprocess.check_output(arguments, cwd=folder, env=environment, text=True)


@pytest.fixture
def clone(tmp_path):
    output(tmp_path, "git", "clone", "-q", ROOT, "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_paper_and_the_readmes_process(tmp_path, clone, source):
    output(tmp_path, sys.executable, "-m", "venv", "venv")
    pip, neurodrift = (tmp_path / "venv" / "bin" / name for name in ("pip", "neurodrift"))
    if source == "wheel":
        output(tmp_path, pip, "wheel", "-q", "--no-deps", clone)
        output(tmp_path, pip, "install", "-q", *tmp_path.glob("*.whl"))
    else:
        output(tmp_path, pip, "install", "-q", f"git+{clone.as_uri()}")
    readme = (clone / "README.md").read_text("utf-8")
    clone.rename(tmp_path / "gone")
    (tmp_path / "my.py").write_text(re.search(r"# my.py\n(.*?)```", readme, re.DOTALL)[1])
    output(tmp_path, neurodrift, "verify", "--profile", "quick", "--strict")
    assert "theorem-3.4" in (tmp_path / "results" / "report.html").read_text("utf-8")
    assert "passes" in output(tmp_path, neurodrift, "operator", "check", "my.py:onemax")
    exact = output(tmp_path, neurodrift, "exact", "--process", "my.py:onemax", "-n", "50")
    assert "443.1887786" in exact


def test_tox_checks_an_operator_in_the_folder_where_it_was_started(tmp_path, clone):
    (tmp_path / "my.py").write_text("def root(step, r): return step**-0.5")
    tox = [sys.executable, "-m", "tox", "-c", clone, "-e", "operator"]
    assert "my.py:root passes" in output(tmp_path, *tox, "--", "my.py:root", "-r", "8")
