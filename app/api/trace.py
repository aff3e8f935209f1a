"""`trace`: replay one run of a simulation.

The run is that of a built-in algorithm (a `Setting`), whose plot shows the loss, or of a user's own
(a *process*), whose plot shows its variables. `@command` turns the fields of the options into the
function's parameters.
"""

from neurodrift import output
from neurodrift.api.command import command
from neurodrift.checks.options.algorithms import TraceOptions
from neurodrift.checks.run_request import RunRequest
from neurodrift.checks.runtimes.request import TraceRequest
from neurodrift.checks.runtimes.trace import Trace, replay_run
from neurodrift.impl.errors import InputError


@command(TraceOptions)
def trace(options: TraceOptions) -> Trace:
    """Replay one run of `simulate`, move by move. Give the seed that `simulate` was given.

    >>> trace(Setting(), 16, run=2).time == int(simulate(Setting(), 16).rows[0].times[2])
    True
    """
    plot_path = output.plot_file(options.plot)
    request = TraceRequest.parse(options)
    if plot_path and not request.instance.observed_names:  # "loss", or the variables' names
        raise InputError("`plot` draws a process's variables, and this one has none. Give it some.")
    with RunRequest.parse(options.seed, workers=1).runner() as runner:
        result = replay_run(runner, request)
    if plot_path:
        output.save_plot({"kind": "trace", **result.to_dict()}, plot_path)
    return result
