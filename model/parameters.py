"""The names that a user's code defines, as expressions see them."""

import dis
import inspect
import math
import numbers
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from neurodrift.impl.operators import functions_of, is_built_in
from neurodrift.model.instance import Instance
from neurodrift.model.operators import ARGUMENTS
from neurodrift.model.process import Process, made_with
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values
from neurodrift.model.text.names import UserNames

_OUR_NUMBERS = {"e": math.e, "pi": math.pi}
_OUR_NAMES = ("r", "n", "H", "Z", *_OUR_NUMBERS)


def names_at_a_state(instance: Instance) -> UserNames:
    """For a potential, a region or a least drift: a process's variables, and the parameters."""
    names = _parameters(instance)
    if isinstance(instance.algorithm, Process):
        return UserNames(tuple(instance.algorithm.variables), names.parameters, names.unusable)
    parameters = dict(names.parameters)
    unusable = dict(names.unusable)
    for name in parameters.keys() & set(instance.variable_names) - set(_OUR_NAMES):
        del parameters[name]
        unusable[name] = (
            "it is a variable of the setting, and also a parameter of your operator. "
            "Rename the parameter"
        )
    return UserNames((), parameters, unusable)


def names_at_a_size(instance: Instance, swept: Mapping[str, float] = {}) -> UserNames:
    """For a bound or a time: the parameters, and what is swept."""
    names = _parameters(instance)
    parameters = dict(names.parameters)
    parameters |= {name: values.number(value, name) for name, value in swept.items()}
    unusable = dict(names.unusable)
    if isinstance(instance.algorithm, Process):
        for name in instance.algorithm.variables:
            unusable[name] = (
                "it is a variable of your process, which changes during a run. "
                "Use the size and the parameters, or rename the variable"
            )
    return UserNames((), parameters, unusable)


def _parameters(instance: Instance) -> UserNames:
    given: dict[str, list[Fraction | None]] = defaultdict(list)
    functions = _functions(instance)
    for function, usual in functions:
        for name, value in (_captured(function) | _keywords(function, usual)).items():
            given[name].append(_as_number(value))
    for name, value in made_with(instance.algorithm).items():
        given[name] = [_as_number(value)]
    parameters = {}
    unusable = {}
    for name, (first, *others) in given.items():
        if any(other != first for other in others):
            unusable[name] = "your functions give this parameter different values. Give it one"
        elif first is None:
            unusable[name] = "this parameter of yours is no finite number. Set it to one"
        else:
            parameters[name] = first
    for function, _ in functions:
        for name in _globals_named_like_ours(function) - parameters.keys():
            unusable[name] = (
                f"your code has a global {name}, so the name has two meanings. "
                "Make it a parameter, or rename it"
            )
    return UserNames((), parameters, unusable)


def _functions(instance: Instance) -> list[tuple[Callable[..., Any], int]]:
    """The user's functions, each with the number of arguments that we pass to it."""
    if isinstance(instance, SettingInstance):
        roles = {} if is_built_in(instance.operator) else functions_of(instance.operator)
        return [(function, len(ARGUMENTS[role].split(","))) for role, function in roles.items()]
    process = instance.algorithm
    assert isinstance(process, Process)
    variables = [(variable, 2) for variable in process.variables.values()]
    return [(process.start, 2), (process.step, 3), (process.done, 2), *variables]


def _keywords(function: Callable[..., Any], usual: int) -> dict[str, Any]:
    """The values of its arguments after the usual ones."""
    arguments = list(inspect.signature(function).parameters.values())[usual:]
    return {
        argument.name: argument.default
        for argument in arguments
        if argument.default is not argument.empty
    }


def _captured(function: Callable[..., Any]) -> dict[str, Any]:
    """The numbers that it has from the function that made it, or from its object."""
    plain = _unwrapped(function)
    found = {}
    if inspect.isfunction(plain):
        for name, cell in zip(plain.__code__.co_freevars, plain.__closure__ or (), strict=True):
            with suppress(ValueError):  # a name that was never set
                found[name] = cell.cell_contents
    else:
        found = dict(getattr(getattr(plain, "__self__", plain), "__dict__", {}))
    return {name: value for name, value in found.items() if _as_number(value) is not None}


def _globals_named_like_ours(function: Callable[..., Any]) -> set[str]:
    """The global numbers that it reads, as far as they could be taken for ours."""
    plain = _unwrapped(function)
    if not inspect.isfunction(plain):
        return set()
    found = set()
    for instruction in dis.get_instructions(plain):
        if instruction.opname == "LOAD_GLOBAL" and instruction.argval in _OUR_NAMES:
            name = instruction.argval
            value = plain.__globals__.get(name)
            if _as_number(value) is not None and value != _OUR_NUMBERS.get(name):
                found.add(name)
    return found


def _unwrapped(function: Any) -> Any:
    while isinstance(function, partial):
        function = function.func
    return inspect.unwrap(function)


def _as_number(value: Any) -> Fraction | None:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        return None
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return values.number(float(value), "A parameter") if math.isfinite(value) else None
