"""`operator_tests`: the checks of `check_operator` as pytest cases."""

from collections.abc import Callable

from neurodrift.api.callers_files import callers_folder, locate_file, locate_files_of
from neurodrift.api.check_operator import examined
from neurodrift.api.command import surroundings
from neurodrift.checks.operators.examination import Examination, check_names
from neurodrift.checks.options.shared import PathLike
from neurodrift.checks.run_request import RunRequest
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.operators import OperatorLike
from neurodrift.model.process import Process
from neurodrift.model.setting import Setting
from neurodrift.model.text.values import Number, Sizes, r_or_n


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
    r, home = r_or_n(r, n, required=False), callers_folder()
    path = locate_file(baseline, home) if baseline else None
    operator = tuple(locate_files_of(each, home) for each in operator)
    setting = locate_files_of(setting, home)
    cases = [
        pytest.param(index, name, id=f"{resolved.name}-{name}")
        for index, resolved in enumerate(map(algorithms.operator_or_process, operator))
        for name in check_names(resolved, bound is not None, baseline is not None)
    ]
    done: dict[int, Examination] = {}

    @pytest.mark.parametrize(("index", "check"), cases)
    def test_operator(index: int, check: str) -> None:
        if index not in done:
            with surroundings(), RunRequest.parse(seed).runner() as runner:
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
