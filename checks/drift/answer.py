"""The one way in which `drift` is asked, by the command and by a claim."""

from collections.abc import Sequence
from dataclasses import replace

from neurodrift.checks.drift import exhaustive, find, sampled
from neurodrift.checks.drift.question import FormulaLike, Question
from neurodrift.checks.drift.request import DriftRequest
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.options.shared import TimesLike
from neurodrift.checks.runtimes import exact
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Instance, notes_on
from neurodrift.model.runs.runner import Runner
from neurodrift.model.text.values import Number

TermsLike = str | Sequence[str]


def find_drift(runner: Runner, request: DriftRequest) -> Drift:
    options = request.options
    return drift(
        runner, request.instances, options.potential, terms=options.find, where=options.where,
        at_least=options.at_least, samples=options.samples, points=options.points, at=options.at,
    )  # fmt: skip


def drift(
    runner: Runner,
    instances: list[Instance],
    potential: FormulaLike | None,
    *,
    terms: TermsLike | None,
    where: FormulaLike | None,
    at_least: str | None,
    samples: Number | None,
    points: Number | None,
    at: TimesLike | None,
) -> Drift:
    if (potential is None) == (terms is None):
        raise InputError(
            "drift needs either a `potential`, such as '2X + Y', or terms to `find` one among, "
            "such as 'X, Y, max(X, Y)'. Give one of the two."
        )
    if samples is None and points is not None:
        raise InputError("`points` applies only with `samples`. Add that, or drop it.")
    if samples is not None and (terms is not None or at):
        option = "at" if terms is None else "find"
        raise InputError(f"`{option}` needs the exact drift in every state. Drop `samples`.")
    if potential is None:
        with exact.advice_without_chain(
            "`find` needs the exact chain: use smaller sizes, or sample a `potential`"
        ):
            return _of_the_best(instances, terms, where, at_least, at)
    question = Question.of(instances[0], potential, where, at_least)
    if samples is not None:
        result = sampled.drift(runner, instances, question, samples, points)
    else:
        with exact.advice_without_chain("Estimate the drift with `samples`, or use `simulate`"):
            chains = exhaustive.chains(instances, [question], at)
            result = exhaustive.drift(instances, chains, question, at)
    if at_least is not None and not any(row.states for row in result.rows):
        raise InputError(
            f"No state off the target meets `where` {result.where}, so `at_least` would check "
            "nothing. Widen the region."
        )
    return result


def _of_the_best(
    instances: list[Instance],
    given: TermsLike | None,
    where: FormulaLike | None,
    at_least: str | None,
    at: TimesLike | None,
) -> Drift:
    terms = find.terms_of(given, instances[0])
    questions = [Question.of(instances[0], term.text, where, at_least) for term in terms]
    chains = list(exhaustive.chains(instances, questions, at))
    search = find.Search(instances, chains, terms, questions[0])
    outcome = search.outcome()
    if outcome.potential:
        question = Question.of(instances[0], outcome.potential, where, at_least)
        result = exhaustive.drift(instances, chains, question, at)
    else:
        result = Drift(
            setting=instances[0].algorithm,
            **questions[0].texts(),
            rows=search.rows_without_a_potential(),
            notes=tuple(notes_on(instances)),
        )
    return replace(result, terms=tuple(term.text for term in terms), **outcome._asdict())
