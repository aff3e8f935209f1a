"""Finds the files that a user's test names, wherever pytest was started.

A file is looked for in the working folder, and then beside the test. The test's folder is read off
the call stack, since `operator_tests` and `implementation_tests`, which make such tests, are plain
functions. A pytest plugin would slow pytest's start.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurodrift.checks.options.shared import PathLike
from neurodrift.model import definitions
from neurodrift.model.setting import Setting
from neurodrift.model.text import values


def callers_folder() -> Path:
    """Return the folder of the user's test file, whose code must be two calls up the stack."""
    test_globals = sys._getframe(2).f_globals
    return Path(test_globals.get("__file__", "")).absolute().parent


def locate_file(file: PathLike, test_folder: Path) -> Path:
    """Return a file's absolute path: in the working folder, unless it is only beside the test."""
    path = values.parse_path(file, what="The file")
    beside_test = test_folder / path
    if beside_test.exists() and not path.exists():
        return beside_test
    return path.absolute()


def locate_files_of(algorithm: Any, test_folder: Path) -> Any:
    """Return `algorithm` with an absolute path in any reference of the form "FILE.py:NAME".

    It may be such a reference, or a `Setting`, a built-in algorithm whose operator may be one.
    Anything else comes back as it is.
    """
    if isinstance(algorithm, Setting):
        return replace(algorithm, operator=locate_files_of(algorithm.operator, test_folder))
    file = definitions.referenced_file(algorithm)
    if not file:
        return algorithm
    return algorithm.replace(file, str(locate_file(file, test_folder)), 1)
