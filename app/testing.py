"""Checks as pytest cases. There is no plugin, which would slow pytest's start."""

import math
import numbers
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from neurodrift.checking import examined
from neurodrift.checks.conform import question
from neurodrift.checks.data.experiments import Experiment, Measurements
from neurodrift.checks.growth.question import Series
from neurodrift.checks.operators.examination import Examination, check_names
from neurodrift.checks.simulate import MOST_RUNS
from neurodrift.checks.stats.summary import Summary, summarise
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms, definitions
from neurodrift.model.algorithms import AlgorithmLike
from neurodrift.model.operators import OperatorLike
from neurodrift.model.process import Process
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting import Setting
from neurodrift.model.text import values
from neurodrift.model.text.values import Number, Sizes, r_or_n
from neurodrift.surroundings import command
from neurodrift.writing import PathLike


def operator_tests(
    *operator: OperatorLike | Process,
    setting: Setting | None = None,
    r: Sizes | None = None,
    n: Sizes | None = None,
    bound: str | None = None,
    baseline: PathLike | None = None,
    seed: Number = 0,
) -> Callable[..., None]:
    """A test function with one case for each check. Give it a name that pytest collects.

    Args:
        operator: the operators, mutations or processes to check.
        setting: in which to try an operator or a mutation.
        r: the sizes. By default the baseline's, or else a few small ones.
        n: another name for r.
        bound: an expression in r. A case fails if the means contradict its O(·).
        baseline: a file that `check_operator` wrote. A case fails if some size is slower. Like
            any FILE.py, it is looked for in the working folder, and then beside the test.
        seed: it settles every run.

    >>> test_root = operator_tests(lambda step, r: step**-0.5, r="16,32")
    """
    import pytest

    if not operator or (baseline and len(operator) > 1):
        raise InputError("Give operator_tests at least one operator, and with a baseline just one.")
    r, home = r_or_n(r, n, required=False), _callers_folder()
    path = _located(baseline, home) if baseline else None
    operator = tuple(_with_files_located(each, home) for each in operator)
    setting = _with_files_located(setting, home)
    cases = [
        pytest.param(index, name, id=f"{resolved.name}-{name}")
        for index, resolved in enumerate(map(algorithms.operator_or_process, operator))
        for name in check_names(resolved, bound is not None, baseline is not None)
    ]
    done: dict[int, Examination] = {}

    @pytest.mark.parametrize(("index", "check"), cases)
    def test_operator(index: int, check: str) -> None:
        if index not in done:
            with command(), Runner(seed) as runner:
                algorithm = examined(operator[index], setting or Setting())
                examination = Examination(runner, algorithm, r, bound, path)
                for name in examination.names:
                    examination.check(name)
            done[index] = examination
        outcome = done[index].check(check)
        if outcome is None:
            pytest.skip(f"not run {done[index].skipped[check]}")
        if not outcome.passed:
            pytest.fail(outcome.detail, pytrace=False)

    return test_operator


def implementation_tests(
    run: Callable[[int, int], float],
    setting: AlgorithmLike,
    r: Sizes | None = None,
    *,
    n: Sizes | None = None,
    runs: Number = 1000,
    cap: Number | None = None,
    seed: Number = 0,
) -> Callable[..., None]:
    """A test function that does as `conform`, with a case for each size. Let pytest collect it.

    A case whose runs are too few to show a factor of 2 is skipped, and does not pass.

    Args:
        run: `run(r, seed)` makes one run of your implementation, and returns its runtime. Each
            call gets another seed below 2^31.
        setting: what it implements: a `Setting`, a `Process` or its "FILE.py:NAME".
        r: the sizes.
        n: another name for r.
        runs: how many to make at each size.
        cap: the time at which `run` gives up, if it does. A time of at least this is censored.
        seed: it settles every run.

    >>> def my_bina(r, seed): ...
    >>> test_my_bina = implementation_tests(my_bina, Setting(), r="4,16,64")
    """
    import pytest

    if not callable(run):
        raise InputError(f"{values.shown(run)} cannot be called. Pass a function run(r, seed).")
    setting = _with_files_located(setting, _callers_folder())
    sizes = [instance.r for instance in algorithms.at_sizes(setting, r_or_n(r, n))]
    count, first = (
        values.whole(runs, "`runs`", 1, MOST_RUNS),
        values.whole(seed, "`seed`", 0, 2**64),
    )
    limit = math.inf if cap is None else values.whole(cap, "`cap`", 1, 2**60)

    def measured(size: int) -> Summary:
        seeds = random.Random(f"{first} {size}").sample(range(2**31), count)
        times = np.array([_runtime(run, size, each) for each in seeds])
        # A run that returns the cap may have ended just then. Only T > cap − 1 is known.
        return summarise(size, np.minimum(times, limit - 1), times >= limit)

    @cache
    @command()
    def result() -> question.Conformance:
        rows = [measured(size) for size in sizes]
        data = Measurements("the runs", [], [Experiment(rows, Series(None, rows))])
        with Runner(seed) as runner:
            return question.conform(runner, setting, data, None)

    @pytest.mark.parametrize("r", sizes, ids="r={}".format)
    def test_implementation(r: int) -> None:
        (row,) = (row for row in result().rows if row.r == r)
        if not row.passed:
            pytest.fail(f"{row.mismatch}\n\n{result()}", pytrace=False)
        if not row.is_telling:
            pytest.skip(f"These {row.runs} runs could miss a factor of 2. More must finish.")

    return test_implementation


def _callers_folder() -> Path:
    """That of the test file which called one of the functions above."""
    return Path(sys._getframe(2).f_globals.get("__file__", "")).absolute().parent


def _located(given: PathLike, home: Path) -> Path:
    """In the working folder if it is there, and else beside the test, wherever pytest started."""
    path = values.path(given, "The file")
    return path.absolute() if path.exists() or not (home / path).exists() else home / path


def _with_files_located(given: Any, home: Path) -> Any:
    if isinstance(given, Setting):
        return replace(given, operator=_with_files_located(given.operator, home))
    if file := definitions.file_of(given):
        return given.replace(file, str(_located(file, home)), 1)
    return given


def _runtime(run: Callable[[int, int], float], r: int, seed: int) -> float:
    time = run(r, seed)
    is_number = isinstance(time, numbers.Real) and not isinstance(time, bool)
    if not (is_number and 0 <= time < math.inf and time % 1 == 0):
        raise InputError(
            f"run({r}, {seed}) returned {values.shown(time)}, which is no runtime. Return the "
            "number of iterations, and give `cap` if a run can give up."
        )
    return float(time)
