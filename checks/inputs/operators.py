"""An operator's name, file or function to the operator itself."""

import ast
import dataclasses
import inspect
import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from neurodrift.checks.inputs import files, values
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import BUILT_IN, AnyOperator, Operator, PowerLaw, power_law

OperatorLike = str | AnyOperator | Callable[..., float]

_FILE = re.compile(r"(.+?\.py)(?::([^:]*))?(?::(.*))?")
_STEEPEST = 16  # beyond it, the weight of a step of 2^60 underflows


def resolve(given: OperatorLike) -> AnyOperator:
    """A user's operator comes back as a new object each time, so no compiled code is reused."""
    if not isinstance(given, str):
        return _renewed(given, {}, "")
    text = given.strip()
    if match := _FILE.fullmatch(text):
        return _from_file(Path(match[1]), match[2], match[3])
    if text.lower().startswith("power-law:"):
        written = text.partition(":")[2]
        exponent = values.number(written, "The power law's exponent")
        if not 0 <= exponent <= _STEEPEST:
            raise InputError(f"The exponent of {text!r} is out of range. Give 0 to {_STEEPEST}.")
        return power_law(exponent, f"power-law:{written}")
    if text.lower() not in BUILT_IN:
        raise values.unknown(text, "operator", [*BUILT_IN, "power-law:β", "FILE.py:NAME"])
    return BUILT_IN[text.lower()]


def functions_of(operator: AnyOperator) -> dict[str, Any]:
    roles = ("weight", "sample", "start", "step", "update")
    return {role: getattr(operator, role) for role in roles if getattr(operator, role, None)}


def is_built_in(operator: AnyOperator) -> bool:
    return isinstance(operator, PowerLaw) or any(operator is known for known in BUILT_IN.values())


def _from_file(path: Path, name: str | None, arguments: str | None) -> AnyOperator:
    module = files.run_python(path, "operator file")
    defined = [
        key
        for key, value in vars(module).items()
        if isinstance(value, AnyOperator) or getattr(value, "__module__", "") == module.__name__
    ]
    if not name:
        example = f"{path}:{defined[0] if defined else 'NAME'}"
        raise InputError(f"The operator {path} names a file but nothing in it. Write {example}.")
    if not hasattr(module, name):
        raise values.unknown(name, f"operator in {path}:", defined)
    found, label = getattr(module, name), f"{name}:{arguments}" if arguments else name
    parameters = dict(map(_parameter, re.split("[,:]", arguments))) if arguments else {}
    if (
        (inspect.isfunction(found) or inspect.isclass(found))
        and _accepts(found, **parameters)
        and not _is_weight(found)
    ):
        try:  # a function or class of the parameters alone makes an operator
            found, parameters = found(**parameters), {}
        except Exception as error:
            raise InputError(
                f"The operator {label} raised {type(error).__name__}: {error}. Correct it."
            ) from error
    return _renewed(found, parameters, label)


def _is_weight(function: Any) -> bool:
    parameters = inspect.signature(function).parameters
    return list(parameters)[1:2] == ["r"]


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise InputError(f"The parameter {values.shown(text)} has no name. Write it like beta=1.5.")
    try:
        exact: Fraction = values.number(value, name)
    except InputError:
        return name, ast.literal_eval(value) if value in ("True", "False", "None") else value
    return name, int(exact) if re.fullmatch(r"[+-]?\d+", value) else float(exact)


def _renewed(given: Any, parameters: dict[str, Any], label: str) -> AnyOperator:
    if isinstance(given, AnyOperator) and is_built_in(given):
        return given
    operator = given if isinstance(given, AnyOperator) else Operator(given)
    functions, unused = functions_of(operator), set(parameters)
    main = functions.get("weight") or functions.get("step")
    if "weight" in functions and _first_parameter(main) == "rng":
        raise InputError(
            f"The operator {label or main} takes `rng`, so it looks like a sampler. "
            "Give its law too: neurodrift.Operator(weight=..., sample=...)."
        )
    label = label or operator.name or getattr(getattr(main, "func", main), "__name__", "operator")
    bound: dict[str, Any] = {}
    for role, function in functions.items() or [("weight", given)]:
        usual = {"weight": "step, r", "sample": "rng, r", "start": "r", "step": "state, u, r"}
        arguments = usual.get(role, "state, outcome, r").split(", ")
        own = {k: v for k, v in parameters.items() if _takes(function, len(arguments), k)}
        if not _accepts(function, *arguments, **own):
            raise InputError(
                f"The operator {label!r} has no usable {role}. It must be a function "
                f"{role}({', '.join(arguments)}), and further parameters need a value: "
                "give them defaults, or write FILE.py:NAME:beta=1.5."
            )
        bound[role], unused = partial(function, **own), unused - own.keys()
    if unused:
        raise InputError(
            f"The operator {label!r} has no parameter {min(unused)!r}. Check its spelling."
        )
    return dataclasses.replace(operator, name=label, **bound)


def _first_parameter(function: Any) -> str | None:
    return (
        next(iter(inspect.signature(function).parameters), None)
        if inspect.isfunction(function)
        else None
    )


def _takes(function: Any, positional: int, keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(*[0] * positional, **{keyword: 0})
    except (TypeError, ValueError):
        return False
    return True


def _accepts(function: Any, /, *args: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **keywords)
    except (TypeError, ValueError):
        return False
    return True


def source_of(function: Any) -> bytes:
    """The function's parameters, its bytecode, and the text of the file that defines it."""
    parameters = repr(getattr(function, "keywords", None)).encode()
    code = getattr(getattr(function, "func", function), "__code__", None)
    if code is None:
        return parameters
    path = Path(code.co_filename)
    return parameters + bytes(code.co_code) + (path.read_bytes() if path.is_file() else b"")
