"""`check_operator`: check a user's operator, mutation or process."""

from neurodrift import output, writing
from neurodrift.api.command import command
from neurodrift.checks.operators.examination import Examination
from neurodrift.checks.operators.request import OperatorCheckRequest
from neurodrift.checks.operators.rows import OperatorCheck
from neurodrift.checks.options.algorithms import OperatorCheckOptions
from neurodrift.checks.run_request import RunRequest


@command(OperatorCheckOptions)
def check_operator(options: OperatorCheckOptions) -> OperatorCheck:
    """Check that an operator, a mutation or a process is sound, and no slower than it was.

    >>> check_operator(lambda step, r: step % 2 == 0, r=16).checks[-1].name
    'reachability'
    """
    folder = output.results_folder(options.out, "operator check")
    baseline_file = None
    if options.update and options.baseline is not None:
        baseline_file = writing.writable_file(options.baseline)
    run_request = RunRequest.parse(options.seed, options.workers, options.cluster)
    request = OperatorCheckRequest.parse(options)

    with run_request.runner(folder.path if folder else None) as runner:
        result = Examination(runner, request).result()
    if baseline_file and result.baseline_text:
        writing.write(baseline_file, result.baseline_text)
    output.save(result, folder, runner.workers)
    return result
