"""An algorithm at each value of one or two numbers: a setting's options, or a user's parameters."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation, functions_of, is_built_in
from neurodrift.model import algorithms, definitions, operators, process
from neurodrift.model.algorithms import Compared
from neurodrift.model.definitions import Definition
from neurodrift.model.instance import Instance
from neurodrift.model.operators import OperatorLike
from neurodrift.model.parameters import names_at_a_size
from neurodrift.model.process import Process
from neurodrift.model.setting import Setting
from neurodrift.model.text import values
from neurodrift.model.text.names import UserNames

SweepLike = str | Sequence[str] | Mapping[str, str | Iterable[values.Number]]
Point = dict[str, int | float]
OPTIONS = ("rate", "bias", "tolerance", "neurons", "dimension", "batch", "errors")
_MOST_POINTS = 1000


class Group(NamedTuple):
    """One operator or process, at one point of a sweep and at every size."""

    name: str  # without the swept values
    point: Point | None
    instances: list[Instance]

    @property
    def names(self) -> UserNames:
        """What a bound on its times may name, besides the size."""
        return names_at_a_size(self.instances[0], self.point or {})

    @property
    def label(self) -> str | None:
        """With the swept values as they are typed, so that they give the same runs again."""
        written = [f"{key}={values.written(value)}" for key, value in (self.point or {}).items()]
        return f"{self.name} ({', '.join(written)})" if written else None


def groups(
    given: Compared,
    sizes: values.Sizes,
    others: Sequence[OperatorLike] = (),
    sweep: SweepLike | None = None,
) -> list[list[Group]]:
    """For each point of the sweep, a group for each operator or process."""
    if not sweep:
        plain = algorithms.groups(given, sizes, others)
        return [[Group(instances[0].name, None, instances) for instances in plain]]
    axes = _axes(sweep)
    points = [dict(zip(axes, numbers, strict=True)) for numbers in product(*axes.values())]
    return [_at(point, given, sizes, algorithms.as_list(others)) for point in points]


def _axes(sweep: SweepLike) -> dict[str, list[int | float]]:
    if isinstance(sweep, Mapping):
        named = list(sweep.items())
    else:
        parts = (str(each).partition("=") for each in algorithms.as_list(sweep))
        named = [(name.strip(), numbers) for name, _, numbers in parts]
    axes = {name: _axis(name, numbers) for name, numbers in named}
    if len(named) > 2 or len(axes) < len(named):
        listed = ", ".join(name for name, _ in named)
        raise InputError(f"`sweep` names {listed}. Give one name, or two different ones.")
    if (count := math.prod(map(len, axes.values()))) > _MOST_POINTS:
        raise InputError(f"`sweep` has {count} points. Give at most {_MOST_POINTS}.")
    return axes


def _axis(name: object, given: Any) -> list[int | float]:
    """Integers if all are written as such, since a parameter may be a count."""
    items, what = values.items(given), f"In `sweep`, {name} ="
    found: set[Fraction] = set()
    if isinstance(name, str) and name.isidentifier() and items != [""]:
        for item in items:
            is_text = isinstance(item, str)
            found.update(
                values.spaced(item, what, _MOST_POINTS) if is_text else [values.number(item, what)]
            )
    if len(found) < 2:
        raise InputError(
            f"`sweep` of {values.shown(name)} needs a name and two different values or more. "
            "Write it like rate=1/4,1/2 or rate=0.1..0.9:9."
        )
    has_point = any("." in str(item).replace("..", " ") for item in items)
    kind = int if all(value.denominator == 1 for value in found) and not has_point else float
    return [kind(value) for value in sorted(found)]


def _at(point: Point, given: Compared, sizes: values.Sizes, others: list[Any]) -> list[Group]:
    own = point
    if isinstance(given, Setting):
        named = others or [given.operator]
        options = {key: value for key, value in point.items() if _is_option(key, value, named)}
        own = {key: value for key, value in point.items() if key not in options}
        _require_unset(given, options)
        given = replace(given, **options)  # type: ignore[arg-type]
        others = [_operator_with(each, own) for each in named]
    else:
        given = [_with(each, own, process) for each in algorithms.as_list(given)]
    found = algorithms.groups(given, sizes, others)
    names = [group[0].name for group in found]
    names = ["power-law" if name == _power_law(own) else name for name in names]
    swept = definitions.written(own)
    return [Group(n.replace(swept, ""), point, g) for n, g in zip(names, found, strict=True)]


def _power_law(parameters: Point) -> str:
    return f"power-law:{values.written(parameters.get('beta'))}"


def _is_option(name: str, value: float, named: list[OperatorLike]) -> bool:
    """Whether it is the setting's, and not a parameter of a user's operator."""
    if name not in OPTIONS:
        return False
    takers = [_resolved(each, {name: value}) for each in named]
    plain = [taker or _resolved(each, {}) for taker, each in zip(takers, named, strict=True)]
    takers += [operator for operator in plain if operator and _binds(operator, name)]
    if name == "rate" and all(isinstance(each, Mutation) for each in plain):
        return False
    if taker := next(filter(None, takers), None):
        raise InputError(
            f"`sweep` of {name} could mean the setting's option or the parameter of "
            f"{taker.name.partition(':')[0]}. Rename the parameter."
        )
    return True


def _binds(operator: AnyOperator, name: str) -> bool:
    functions = functions_of(operator).values()
    return any(name in definitions.bound_by_partial(function) for function in functions)


def _resolved(operator: OperatorLike, parameters: Point) -> AnyOperator | None:
    """None if it does not take just these parameters."""
    try:
        return operators.resolve(_operator_with(operator, parameters))
    except InputError:
        return None


def _require_unset(setting: Setting, options: Point) -> None:
    default = Setting(evaluation=setting.evaluation)
    for name in options:
        if getattr(setting, name) != getattr(default, name):
            raise InputError(f"`{name}` is given, and `sweep` varies it. Drop one of them.")


def _operator_with(given: OperatorLike, parameters: Point) -> Any:
    is_named = isinstance(given, str) and not definitions.names_a_file(given)
    if not (parameters and (is_named or (isinstance(given, AnyOperator) and is_built_in(given)))):
        return _with(given, parameters, operators)
    name = operators.resolve(given).name
    if "beta" in parameters and name.startswith("power-law:"):
        raise InputError(
            f"{name} sets the exponent, and `sweep` varies it. Use harmonic, or drop the sweep."
        )
    if "beta" in parameters and name != "harmonic":
        raise InputError(f"The operator {name} has no exponent to `sweep`. Use harmonic.")
    if unknown := parameters.keys() - {"beta"}:
        raise values.unknown(min(unknown), "name to sweep", (*OPTIONS, "beta"))
    return _power_law(parameters)


def _with(given: Any, parameters: Point, kind: Any) -> Any:
    """A user's operator or process, as if the parameters had been written after its name."""
    if not parameters or not (definitions.names_a_file(given) or _is_code(given)):
        return given
    if _is_code(given):
        return kind.of_definition(Definition(given, parameters))
    for name in parameters:
        if re.search(rf"[:,]\s*{name}\s*=", given):
            raise InputError(f"{given} sets {name}, and `sweep` varies it. Drop one of them.")
    return given.strip() + definitions.written(parameters)


def _is_code(given: object) -> bool:
    return isinstance(given, Process | AnyOperator) or callable(given)
