"""An operator's name, file or function to the operator itself."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import (
    BUILT_IN,
    AnyOperator,
    Mutation,
    Operator,
    functions_of,
    is_built_in,
    power_law,
)  # fmt: skip
from neurodrift.impl.usercode.laws import STEEPEST
from neurodrift.model import definitions
from neurodrift.model.definitions import Definition
from neurodrift.model.process import Process
from neurodrift.model.text import values

OperatorLike = str | AnyOperator | Callable[..., float]

ARGUMENTS = {
    "weight": "step, r",
    "sample": "rng, r",
    "start": "r",
    "step": "state, u, r",
    "update": "state, outcome, r",
    "py_func": "x, draw, r",
}


def mutation(function: Callable[..., Any]) -> Mutation:
    """Make an operator of a function that mutates all genes as it likes.

    It replaces the paper's mutation, and leaves the problem, selection and evaluation as they are.

    Args:
        function: `function(x, draw, r)`. `x` is an integer array of the parent's free genes, which
            it may change. It returns the offspring's genes as an array or a tuple, and they are
            then wrapped as usual. All its randomness comes from `draw`.

    >>> import neurodrift
    >>> @neurodrift.mutation
    ... def one_gene(x, draw, r):
    ...     x[draw.below(len(x))] += draw.sign() * draw.harmonic(r)
    ...     return x
    >>> round(neurodrift.exact(neurodrift.Setting(operator=one_gene), 16).rows[0].mean, 4)
    39.4301
    """
    if not callable(function):
        raise InputError("@mutation takes no arguments. Write it alone, above a function.")
    return Mutation(function)


def resolve(given: OperatorLike) -> AnyOperator:
    """A user's operator comes back as a new object each time, so that an edit takes effect."""
    if not isinstance(given, str):
        return of_definition(Definition(given))
    text = given.strip()
    if definitions.names_a_file(text):
        return of_definition(definitions.load(text, "operator", AnyOperator), text)
    if text.lower().startswith("power-law:"):
        written = text.partition(":")[2]
        exponent = values.number(written, "The power law's exponent")
        if not 0 <= exponent <= STEEPEST:
            raise InputError(f"The exponent of {text!r} is out of range. Give 0 to {STEEPEST}.")
        return power_law(exponent, f"power-law:{written}")
    if text.lower() not in BUILT_IN:
        raise values.unknown(text, "operator", [*BUILT_IN, "power-law:β", "FILE.py:NAME"])
    return BUILT_IN[text.lower()]


def of_definition(definition: Definition, source: str = "") -> AnyOperator:
    given, parameters, label, _ = definition
    if isinstance(given, Process):
        raise InputError(
            f"{source or 'This'} is a process, not an operator. Give it in the setting's place, "
            "as a `process`."
        )
    if isinstance(given, AnyOperator) and is_built_in(given):
        return given
    operator = given if isinstance(given, AnyOperator) else Operator(given)
    functions = functions_of(operator) or {"weight": given}
    main = functions.get("step") or next(iter(functions.values()))
    name = operator.name or getattr(getattr(main, "func", main), "__name__", "operator")
    label = label or name + definitions.written(parameters)
    if isinstance(operator, Mutation):
        usual = {"mutation": (operator.py_func, "x, draw, r")}
        (function,) = definitions.with_parameters(f"operator {label!r}", usual, parameters).values()
        return Mutation(function, name=label, source=source or operator.source)
    arguments = list(inspect.signature(main).parameters) if inspect.isfunction(main) else []
    if "weight" in functions and arguments[:1] == ["rng"]:
        raise InputError(
            f"The operator {label} takes rng, so it looks like a sampler. "
            "Give its law too: neurodrift.Operator(weight=..., sample=...)."
        )
    if "weight" in functions and arguments[1:2] == ["draw"]:
        raise InputError(
            f"The operator {label} takes draw, so it looks like a mutation. "
            "Write @neurodrift.mutation above it."
        )
    usual = {role: (function, ARGUMENTS[role]) for role, function in functions.items()}
    bound: dict[str, Any] = definitions.with_parameters(f"operator {label!r}", usual, parameters)
    return dataclasses.replace(operator, name=label, **bound)
