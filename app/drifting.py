"""The command that looks at potentials: it finds one, gives its drift, and proves that."""

from dataclasses import replace

from neurodrift import output
from neurodrift.checks.drift import answer, proof
from neurodrift.checks.drift.answer import TermsLike
from neurodrift.checks.drift.question import FormulaLike, Question
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.moments import TimesLike
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.algorithms import AlgorithmLike
from neurodrift.model.papers import paper_folder
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text.values import Number, Sizes, r_or_n
from neurodrift.surroundings import command
from neurodrift.writing import PathLike


@command()
def drift(
    setting: AlgorithmLike,
    r: Sizes | None = None,
    potential: FormulaLike | None = None,
    *,
    n: Sizes | None = None,
    find: TermsLike | None = None,
    where: FormulaLike | None = None,
    at_least: str | None = None,
    prove: bool = False,
    at: TimesLike | None = None,
    samples: Number | None = None,
    points: Number | None = None,
    seed: Number = 0,
    workers: Number | None = None,
    cluster: str | None = None,
    out: PathLike | None = None,
) -> Drift:
    """The one-step drift of a potential, exact in every state or sampled in some.

    Args:
        setting: a `Setting`, or a `Process` or its "FILE.py:NAME".
        r: the sizes.
        potential: an expression in the variables, or a function of a state. A state has the
            variables as attributes, and a setting's `genes` or a process's `value`.
        n: another name for r.
        find: in place of a potential, terms such as "X, Y, max(X, Y)". The potential is then their
            combination with the best multiplicative drift, or None if none drifts.
        where: a condition in either form. Only the states that meet it are looked at.
        at_least: an expression, also in the potential Z, that the drift must reach.
        prove: whether to try to prove `at_least` for every r.
        at: the times at which the drift theorem's bound on P(T > t) stands beside the exact tail.
        samples: estimate the drift from this many steps in some states. `at_least` can then be
            violated, and never holds.
        points: under online evaluation, an expression for the number of points seen.
        seed: it settles the samples.
        workers: how many threads take samples. By default, one for each core.
        cluster: the address of a Dask scheduler to use in their place.
        out: a folder for the report.

    >>> drift(Setting(angle="optimal"), 64, "X", at_least="Z/(6H)").rows[0].holds
    True
    """
    folder = output.results_folder(out, "drift", ["drift"] * prove)
    if cluster and samples is None:
        raise InputError("`cluster` applies only with `samples`. Add that, or drop it.")
    with output.saving_unfinished(folder), Runner(seed, workers, cluster) as runner:
        instances = algorithms.at_sizes(setting, r_or_n(r, n))
        if prove:
            proof.require_covered(instances[0], at_least)
        result = answer.drift(
            runner, instances, potential,
            terms=find, where=where, at_least=at_least, samples=samples, points=points, at=at,
        )  # fmt: skip
        if prove:
            checked = potential or result.potential
            question = Question.of(instances[0], checked, where, at_least) if checked else None
            result = replace(result, proof=proof.proof(runner, result, question, paper_folder()))
    idle = ["seed"] * (runner.seed != 0) + ["workers"] * (workers is not None and not folder)
    if samples is None and idle:
        note = f"Without `samples` the drift is exact, so `{'` and `'.join(idle)}` had no effect."
        result = replace(result, notes=(*result.notes, note))
    output.save(result, folder, runner.workers)
    return result
