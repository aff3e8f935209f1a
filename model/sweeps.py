"""Builds an algorithm's instances for each value of one or two numbers that a sweep varies.

An instance is an algorithm at one size. The algorithm is a setting, which is built in and has a
mutation operator, or a process, which a user wrote.

A swept name is an option of the setting, such as `rate`, or a parameter: of a user's operator or
process, or `beta`, the exponent of a power law of step lengths. A point of the sweep has a value
for each swept name. It gives the same instances, and so the same runs, as if a user had set these
values directly.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeVar

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation, functions_by_role, is_built_in
from neurodrift.model import algorithms, definitions, operators, process
from neurodrift.model.algorithms import AlgorithmsLike
from neurodrift.model.definitions import Definition
from neurodrift.model.instance import Instance
from neurodrift.model.operators import OperatorLike
from neurodrift.model.parameters import names_for_sizes
from neurodrift.model.process import Process
from neurodrift.model.setting import Setting
from neurodrift.model.text import values
from neurodrift.model.text.names import UserNames

SweepLike = str | Sequence[str] | Mapping[str, str | Iterable[values.NumberLike]]
SweepPoint = dict[str, int | float]
_Code = TypeVar("_Code", bound=OperatorLike | Process)

SWEEPABLE_OPTIONS = ("rate", "bias", "tolerance", "neurons", "dimension", "batch", "errors")
_MOST_POINTS = 1000


class Group(NamedTuple):
    """The instances of one operator or process at all sizes, at one point of a sweep."""

    name: str  # without the swept values
    point: SweepPoint | None  # None without a sweep
    instances: list[Instance]

    @property
    def user_names(self) -> UserNames:
        """The parameters and swept values, which a bound on the runtime may use by name."""
        return names_for_sizes(self.instances[0], self.point or {})

    @property
    def label(self) -> str | None:
        """The name with the swept values as a user writes them, or None without a sweep."""
        if not self.point:
            return None
        assignments = [
            f"{name}={values.format_as_typed(value)}" for name, value in self.point.items()
        ]
        return f"{self.name} ({', '.join(assignments)})"


def parse_groups(
    compared: AlgorithmsLike,
    sizes: values.SizesLike,
    compared_operators: Sequence[OperatorLike] = (),
    sweep: SweepLike | None = None,
) -> list[list[Group]]:
    """Return, for each point of the sweep, a group for each operator or process.

    `compared` is a setting, or one or more processes. `compared_operators` replace the setting's
    operator in turn. Without a sweep, the outer list has one entry.
    """
    if not sweep:
        by_algorithm = algorithms.instances_by_algorithm(compared, sizes, compared_operators)
        groups = [
            Group(instances[0].name, point=None, instances=instances) for instances in by_algorithm
        ]
        return [groups]
    axes = _parse_axes(sweep)
    points = [dict(zip(axes, numbers, strict=True)) for numbers in product(*axes.values())]
    listed_operators = algorithms.as_list(compared_operators)
    return [_groups_at_point(point, compared, sizes, listed_operators) for point in points]


def _parse_axes(sweep: SweepLike) -> dict[str, list[int | float]]:
    """Return the values of each swept name, from a mapping or from texts NAME=VALUES."""
    if isinstance(sweep, Mapping):
        entries = list(sweep.items())
    else:
        entries = []
        for text in algorithms.as_list(sweep):
            name, _, numbers_text = str(text).partition("=")
            entries.append((name.strip(), numbers_text))
    axes = {name: _parse_axis(name, numbers) for name, numbers in entries}
    has_a_name_twice = len(axes) < len(entries)
    if len(entries) > 2 or has_a_name_twice:
        names = ", ".join(name for name, _ in entries)
        raise InputError(f"`sweep` names {names}. Give one name, or two different ones.")
    point_count = math.prod(len(numbers) for numbers in axes.values())
    if point_count > _MOST_POINTS:
        raise InputError(f"`sweep` has {point_count} points. Give at most {_MOST_POINTS}.")
    return axes


def _parse_axis(name: object, numbers: str | Iterable[values.NumberLike]) -> list[int | float]:
    """Return the distinct values of one swept name, in order.

    They are integers if all are whole and written without a decimal point, since a parameter may
    be a count. Otherwise they are floats.
    """
    items = values.split_items(numbers)
    subject = f"In `sweep`, {name} ="
    distinct: set[Fraction] = set()
    if isinstance(name, str) and name.isidentifier() and items != [""]:
        for item in items:
            if isinstance(item, str):
                distinct.update(values.parse_number_range(item, subject, most=_MOST_POINTS))
            else:
                distinct.add(values.parse_number(item, subject))
    if len(distinct) < 2:
        raise InputError(
            f"`sweep` of {values.quote(name)} needs a name and two different values or more. "
            "Write it like rate=1/4,1/2 or rate=0.1..0.9:9."
        )
    has_decimal_point = any("." in str(item).replace("..", " ") for item in items)
    if has_decimal_point or any(number.denominator != 1 for number in distinct):
        return [float(number) for number in sorted(distinct)]
    return [int(number) for number in sorted(distinct)]


def _groups_at_point(
    point: SweepPoint,
    compared: AlgorithmsLike,
    sizes: values.SizesLike,
    compared_operators: list[OperatorLike],
) -> list[Group]:
    """Return a group for each operator or process, with the point's values set."""
    if isinstance(compared, Setting):
        compared_operators = compared_operators or [compared.operator]
        options: dict[str, Any] = {
            name: value
            for name, value in point.items()
            if _is_setting_option(name, value, compared_operators)
        }
        parameters = {name: value for name, value in point.items() if name not in options}
        _require_at_default(compared, options)
        compared = replace(compared, **options)
        compared_operators = [_set_in_operator(parameters, item) for item in compared_operators]
    else:
        parameters = point
        compared = [
            _set_in_user_code(parameters, item, process.from_definition)
            for item in algorithms.as_list(compared)
        ]
    return [
        Group(_name_without(parameters, instances[0].name), point, instances)
        for instances in algorithms.instances_by_algorithm(compared, sizes, compared_operators)
    ]


def _name_without(parameters: SweepPoint, name: str) -> str:
    """Return the name of an operator or a process, less what these parameters added to it."""
    if name == _power_law_name(parameters):
        return "power-law"
    return name.replace(definitions.format_parameters(parameters), "")


def _power_law_name(parameters: SweepPoint) -> str:
    """Return the name of the built-in operator whose exponent is the parameter `beta`."""
    return f"power-law:{values.format_as_typed(parameters.get('beta'))}"


def _is_setting_option(name: str, value: float, compared_operators: list[OperatorLike]) -> bool:
    """Return whether a swept name means the setting's option, and not an operator's parameter.

    Raises `InputError` if it could mean either. A `Mutation` makes the whole offspring and ignores
    the setting's rate, so if all operators are mutations, `rate` can only be their parameter.
    """
    if name not in SWEEPABLE_OPTIONS:
        return False
    # Each operator with this parameter set, or None if it does not accept it.
    with_parameter = [_try_resolving(operator, {name: value}) for operator in compared_operators]
    resolved = [
        accepting or _try_resolving(operator, parameters={})
        for accepting, operator in zip(with_parameter, compared_operators, strict=True)
    ]
    if name == "rate" and all(isinstance(operator, Mutation) for operator in resolved):
        return False
    owners = [operator for operator in with_parameter if operator]  # of a parameter of this name
    owners += [operator for operator in resolved if operator and _has_bound(operator, name)]
    if owners:
        raise InputError(
            f"`sweep` of {name} could mean the setting's option or the parameter of "
            f"{owners[0].name.partition(':')[0]}. Rename the parameter."
        )
    return True


def _has_bound(operator: AnyOperator, name: str) -> bool:
    """Return whether one of the operator's functions has a parameter of this name bound."""
    functions = functions_by_role(operator).values()
    return any(name in definitions.partial_keywords(function) for function in functions)


def _try_resolving(operator: OperatorLike, parameters: SweepPoint) -> AnyOperator | None:
    """Return the operator with these parameters, or None if it rejects one or needs more."""
    try:
        return operators.resolve(_set_in_operator(parameters, operator))
    except InputError:
        return None


def _require_at_default(setting: Setting, swept_options: Iterable[str]) -> None:
    """Raise if the setting gives a value of its own to an option that is swept."""
    default = Setting(evaluation=setting.evaluation)
    for name in swept_options:
        if getattr(setting, name) != getattr(default, name):
            raise InputError(f"`{name}` is given, and `sweep` varies it. Drop one of them.")


def _set_in_operator(parameters: SweepPoint, operator: OperatorLike) -> OperatorLike:
    """Return the operator with these parameters set.

    Of the built-in operators only "harmonic" takes one, `beta`, and becomes "power-law:beta".
    """
    if not (parameters and _means_a_built_in(operator)):
        return _set_in_user_code(parameters, operator, operators.from_definition)
    name = operators.resolve(operator).name
    if "beta" in parameters and name.startswith("power-law:"):
        raise InputError(
            f"{name} sets the exponent, and `sweep` varies it. Use harmonic, or drop the sweep."
        )
    if "beta" in parameters and name != "harmonic":
        raise InputError(f"The operator {name} has no exponent to `sweep`. Use harmonic.")
    if unknown_names := parameters.keys() - {"beta"}:
        raise values.unknown_name_error(
            min(unknown_names), "name to sweep", (*SWEEPABLE_OPTIONS, "beta")
        )
    return _power_law_name(parameters)


def _means_a_built_in(operator: OperatorLike) -> bool:
    """Return whether this is a built-in operator, or text that can only be the name of one."""
    if isinstance(operator, str):
        return not definitions.names_a_file(operator)
    return isinstance(operator, AnyOperator) and is_built_in(operator)


def _set_in_user_code(
    parameters: SweepPoint, code: _Code, from_definition: Callable[[Definition], _Code]
) -> _Code | str:
    """Return a user's operator or process, as if the parameters were written after its name.

    An object goes through `from_definition`, which binds the parameters. A text FILE.py:NAME gets
    them appended. Anything else comes back as it is, and is refused later.
    """
    if not parameters:
        return code
    if isinstance(code, Process | AnyOperator) or callable(code):
        return from_definition(Definition(code, parameters))
    if not (isinstance(code, str) and definitions.names_a_file(code)):
        return code
    for name in parameters:
        if re.search(rf"[:,]\s*{name}\s*=", code):
            raise InputError(f"{code} sets {name}, and `sweep` varies it. Drop one of them.")
    return code.strip() + definitions.format_parameters(parameters)
