"""`drift`: find a potential, give its drift, and prove that."""

from dataclasses import replace

from neurodrift import output
from neurodrift.api.command import command
from neurodrift.checks.drift import answer, proof
from neurodrift.checks.drift.question import Question
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.options.algorithms import DriftOptions
from neurodrift.checks.run_request import RunRequest
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.papers import paper_folder
from neurodrift.model.text.values import r_or_n


@command(DriftOptions)
def drift(options: DriftOptions) -> Drift:
    """Return the one-step drift of a potential, exact in every state or sampled in some.

    >>> drift(Setting(angle="optimal"), 64, "X", at_least="Z/(6H)").rows[0].holds
    True
    """
    folder = output.results_folder(options.out, "drift", ["drift"] if options.prove else [])
    if options.cluster and options.samples is None:
        raise InputError("`cluster` applies only with `samples`. Add that, or drop it.")
    run_request = RunRequest.parse(options.seed, options.workers, options.cluster)
    with output.saving_unfinished(folder), run_request.runner() as runner:
        instances = algorithms.at_sizes(options.setting, r_or_n(options.r, options.n))
        if options.prove:
            proof.require_covered(instances[0], options.at_least)
        result = answer.drift(
            runner, instances, options.potential, terms=options.find, where=options.where,
            at_least=options.at_least, samples=options.samples, points=options.points,
            at=options.at,
        )  # fmt: skip
        if options.prove:
            checked = options.potential or result.potential
            question = None
            if checked:
                question = Question.of(instances[0], checked, options.where, options.at_least)
            result = replace(result, proof=proof.proof(runner, result, question, paper_folder()))
    idle = ["seed"] * (runner.seed != 0) + ["workers"] * (
        options.workers is not None and not folder
    )
    if options.samples is None and idle:
        note = f"Without `samples` the drift is exact, so `{'` and `'.join(idle)}` had no effect."
        result = replace(result, notes=(*result.notes, note))
    output.save(result, folder, runner.workers)
    return result
