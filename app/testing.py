"""The operator checks as pytest cases. There is no plugin, which would slow pytest's start."""

import dataclasses
from collections.abc import Callable
from pathlib import Path

from neurodrift.checks.inputs import operators
from neurodrift.checks.inputs.operators import OperatorLike
from neurodrift.checks.inputs.values import Number, Sizes
from neurodrift.checks.operators.examination import Check, Examination, check_names
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.setting import Setting
from neurodrift.impl.errors import InputError
from neurodrift.output import PathLike


def operator_tests(
    *operator: OperatorLike,
    setting: Setting | None = None,
    r: Sizes | None = None,
    bound: str | None = None,
    baseline: PathLike | None = None,
    seed: Number = 0,
) -> Callable[..., None]:
    """A test function with one case for each check of each operator.

    Give it a name that pytest collects: `test_root = neurodrift.operator_tests(root)`.
    """
    import pytest

    if not operator or (baseline and len(operator) > 1):
        raise InputError("Give operator_tests at least one operator, and with a baseline just one.")
    cases = [
        pytest.param(index, name, id=f"{resolved.name}-{name}")
        for index, resolved in enumerate(map(operators.resolve, operator))
        for name in check_names(resolved, bound is not None, baseline is not None)
    ]
    examined: dict[int, dict[str, Check | None]] = {}

    @pytest.mark.parametrize(("index", "check"), cases)
    def test_operator(index: int, check: str) -> None:
        if index not in examined:
            own = dataclasses.replace(setting or Setting(), operator=operator[index])
            with Runner(seed) as runner:
                examination = Examination(
                    runner, own, r, bound, Path(baseline) if baseline else None
                )
                examined[index] = {name: examination.check(name) for name in examination.names}
        outcome = examined[index][check]
        if outcome is None:
            pytest.skip("an earlier check of this operator failed")
        if not outcome.passed:
            pytest.fail(outcome.detail, pytrace=False)

    return test_operator
