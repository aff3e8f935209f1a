"""Checks the options of `drift`, and parses them into a request.

The command finds the expected fall of a `potential` in one step, or with `find`, the weighted sum
of some terms that is the best potential. It looks at the states that meet the condition `where`,
and checks that the drift reaches `at_least`. With `samples` the drift is estimated, and otherwise
it is exact.

An instance is the algorithm at one size. The result has one row for each instance. Under online
evaluation, the algorithm compares parent and offspring on random points, and not on all. An
expression may also use the names that the user's own code defines, which it is given as `user`.
"""

import math
from dataclasses import dataclass
from typing import Self

from neurodrift.checks.drift.coverage import require_provable
from neurodrift.checks.drift.question import Formula, Question
from neurodrift.checks.options.algorithms import DriftOptions, FormulaLike
from neurodrift.checks.runtimes.request import parse_times
from neurodrift.impl.errors import InputError
from neurodrift.model import algorithms
from neurodrift.model.instance import Instance
from neurodrift.model.parameters import names_for_sizes, names_for_states
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Expression

_DEFAULT_POINTS = "6 ln(r)^2"
# The limits on `find`. They keep the terms' combination from being too long an expression.
_MOST_TERMS = 12
_MOST_CHARACTERS = 200


@dataclass(frozen=True)
class RowRequest:
    """What is asked about one instance."""

    instance: Instance
    times: list[int] | None  # at which to bound the runtime's tail P(T > t). None for defaults.
    points: int | None  # how many random points a sampled step sees, under online evaluation


@dataclass(frozen=True)
class DriftRequest:
    """What `drift` is asked. It has either a potential, or terms among which to find one."""

    rows: list[RowRequest]  # by size
    potential: Formula | None
    terms: list[Expression]
    where: Formula | None  # the region
    at_least: Expression | None  # what the drift must reach
    samples: int | None  # steps from each chosen state, or None for the exact drift in all states

    @classmethod
    def parse(cls, options: DriftOptions) -> Self:
        """Return the request for these options, or raise `InputError` if one is bad."""
        instances = algorithms.parse_instances(
            options.setting, values.sizes_from_r_or_n(options.r, options.n)
        )
        first = instances[0]  # the names in an expression are the same at all sizes
        if options.prove:
            require_provable(first, has_claimed_drift=options.at_least is not None)
        _require_compatible(options)
        potential = None if options.potential is None else parse_potential(options.potential, first)
        terms = [] if options.find is None else _parse_terms(options.find, first)
        where = None if options.where is None else _parse_region(options.where, first)
        at_least = (
            None if options.at_least is None else _parse_claimed_drift(options.at_least, first)
        )
        samples = _parse_samples(options, first)
        rows = [_parse_row(options, instance) for instance in instances]
        return cls(
            rows=rows,
            potential=potential,
            terms=terms,
            where=where,
            at_least=at_least,
            samples=samples,
        )

    @property
    def instances(self) -> list[Instance]:
        """The instance of each row."""
        return [row.instance for row in self.rows]

    def question_about(self, potential: Formula) -> Question:
        """Return the question about this potential, with the request's region and claimed drift."""
        return Question(potential, self.where, self.at_least)


def parse_potential(potential: FormulaLike, instance: Instance) -> Formula:
    """Return a potential as an expression, or as the Python function that it is."""
    if callable(potential):
        return potential
    return _parse_on_states(potential, "The potential", instance)


def _require_compatible(options: DriftOptions) -> None:
    """Raise if an option is missing, or if some do not go together."""
    if (options.potential is None) == (options.find is None):
        raise InputError(
            "drift needs either a `potential`, such as '2X + Y', or terms to `find` one among, "
            "such as 'X, Y, max(X, Y)'. Give one of the two."
        )
    if options.samples is None:
        if options.points is not None:
            raise InputError("`points` applies only with `samples`. Add that, or drop it.")
    elif options.find is not None or options.at:
        option = "at" if options.find is None else "find"
        raise InputError(f"`{option}` needs the exact drift in every state. Drop `samples`.")


def _parse_terms(find: object, instance: Instance) -> list[Expression]:
    """Return the distinct terms of the option `find`, in their order."""
    texts = values.split_items(find)
    characters = sum(len(str(text)) for text in texts)
    if not 0 < len(texts) <= _MOST_TERMS or characters > _MOST_CHARACTERS:
        raise InputError(
            f"`find` takes 1 to {_MOST_TERMS} terms, with {_MOST_CHARACTERS} characters in all. "
            "Write them like 'X, Y, max(X, Y)'."
        )
    terms = [_parse_on_states(text, "In `find`, the term", instance) for text in texts]
    return list({term.text: term for term in terms}.values())


def _parse_region(where: FormulaLike, instance: Instance) -> Formula:
    """Return the option `where` as a condition, or as the Python function that it is."""
    if callable(where):
        return where
    return _parse_on_states(where, "`where`", instance, is_condition=True)


def _parse_claimed_drift(at_least: str, instance: Instance) -> Expression:
    """Return the option `at_least`, which may use Z for the potential."""
    variables = (*instance.variable_names, "Z")
    return Expression(at_least, "`at_least`", variables, user=names_for_states(instance))


def _parse_on_states(
    text: str, subject: str, instance: Instance, *, is_condition: bool = False
) -> Expression:
    """Return an expression in the variables of a state. Messages call it `subject`."""
    try:
        user_names = names_for_states(instance)
        return Expression(
            text, subject, instance.variable_names, condition=is_condition, user=user_names
        )
    except InputError as error:
        if instance.observed_names:  # only a process without any variables has none
            raise
        raise InputError(
            f"{error} An expression sees the state only through the process's variables, and "
            'it has none. Give it some: variables={"zeros": lambda ones, n: n - ones}.'
        ) from None


def _parse_samples(options: DriftOptions, instance: Instance) -> int | None:
    """Return how many steps to sample from each state, or None for the exact drift.

    With `samples`, raise if the algorithm evaluates in rounds, or if `points` is given without
    online evaluation.
    """
    if options.samples is None:
        return None
    samples = values.parse_integer(options.samples, "`samples`", least=10, most=10**7)
    if instance.evaluation.rounds:
        raise InputError("Drift does not apply to `evaluation=rounds`. Use standard or online.")
    if options.points is not None and not instance.evaluation.batch:
        raise InputError(
            f"`points={options.points}` needs `evaluation=online`. Add that, or drop it."
        )
    return samples


def _parse_row(options: DriftOptions, instance: Instance) -> RowRequest:
    """Return the options that are expressions in the size, evaluated at this instance's."""
    if options.samples is None:
        times = None if options.at is None else parse_times(options.at, instance)
        return RowRequest(instance, times=times, points=None)
    is_online = instance.evaluation.batch > 0  # the random points that an iteration draws
    points = _parse_points(options.points, instance) if is_online else None
    return RowRequest(instance, times=[], points=points)


def _parse_points(points: values.NumberLike | None, instance: Instance) -> int:
    """Return the option `points` at this instance's size, rounded up."""
    text = _DEFAULT_POINTS if points is None else points
    expression = Expression(text, "`points`", variables=["r", "n"], user=names_for_sizes(instance))
    return values.parse_integer(
        math.ceil(expression.value(instance.r)), "`points`", least=1, most=2**30
    )
