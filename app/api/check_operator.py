"""`check_operator`: check a user's operator, mutation or process."""

import dataclasses
from typing import Any

from neurodrift import output, writing
from neurodrift.api.command import command
from neurodrift.checks import replay
from neurodrift.checks.operators import baseline as baselines
from neurodrift.checks.operators.examination import Examination, OperatorCheck
from neurodrift.checks.options.algorithms import OperatorCheckOptions
from neurodrift.checks.run_request import RunRequest
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import Mutation
from neurodrift.model import algorithms
from neurodrift.model.instance import Algorithm
from neurodrift.model.operators import OperatorLike
from neurodrift.model.process import Process
from neurodrift.model.setting import Setting
from neurodrift.model.text import values


@command(OperatorCheckOptions)
def check_operator(options: OperatorCheckOptions) -> OperatorCheck:
    """Check that an operator, a mutation or a process is sound, and no slower than it was.

    >>> check_operator(lambda step, r: step % 2 == 0, r=16).checks[-1].name
    'reachability'
    """
    baseline, update = options.baseline, options.update
    if update and baseline is None:
        raise InputError("`update` has no file to write. Add `baseline`.")
    r = values.r_or_n(options.r, options.n, required=False)
    folder = output.results_folder(options.out, "operator check")
    written = writing.writable_file(baseline) if update and baseline is not None else None
    if written and written.exists():
        recorded = [row.r for row in baselines.read(written)[1]]  # and it is ours to replace
        r = recorded if r is None else r
    run_request = RunRequest.parse(options.seed, options.workers, options.cluster)
    with run_request.runner(folder.path if folder else None) as runner:
        held_against = None if update or baseline is None else values.path(baseline, "The baseline")
        algorithm = examined(options.operator, options.setting or Setting())
        examination = Examination(runner, algorithm, r, options.bound, held_against, options.strict)
        result = examination.result(with_baseline_text=update)
    if written and result.baseline_text:
        writing.write(written, result.baseline_text)
    output.save(result, folder, runner.workers)
    return result


def examined(operator: OperatorLike | Process, setting: Setting) -> Algorithm:
    """The process, or the setting with this operator."""
    found, base = algorithms.operator_or_process(operator), algorithms.required_setting(setting)
    if not isinstance(found, Process):
        named: Any = found if isinstance(found, Mutation) else operator
        return dataclasses.replace(base, operator=named)
    if unused := replay.changed_options(base):
        raise InputError(
            f"`{min(unused)}` does not apply to a process, which has its own. Drop it."
        )
    return found
