"""Says what an operator's function did wrong: its arguments, and its value or exception and line.

An exception cannot cross the compiled loop. So each thread keeps the first failed call, and raises
it once the loop has returned.
"""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from neurodrift.impl.errors import OperatorError
from neurodrift.impl.usercode import references

AnyFunction = Callable[..., Any]


class _Kept(threading.local):
    fault: Callable[[], OperatorError] | None = None  # put into words only if it is asked for


_kept = _Kept()


def called(role: str, function: AnyFunction, *args: Any) -> Any:
    """Call a user's function from Python, and explain a failure."""
    try:
        with np.errstate(all="ignore"):
            return function(*args)
    except (Exception, SystemExit) as error:
        raise _raised(role, function, args, error) from error


def watched(role: str, function: AnyFunction) -> AnyFunction:
    """The same function, for the loop to call. `taken` has its first failure."""

    def call(*args: Any) -> Any:
        try:
            value = function(*args)
        except (Exception, SystemExit) as error:
            _kept.fault = _kept.fault or partial(_raised, role, function, args, error)
            raise
        if not (_kept.fault or is_allowed(role, value, args[-1])):
            _kept.fault = partial(refused, role, args, value)
        return value

    return call


def taken() -> OperatorError | None:
    """This thread's first failure since this was last called."""
    fault, _kept.fault = _kept.fault, None
    return fault() if fault else None


def forget() -> None:
    _kept.fault = None


def is_allowed(role: str, value: Any, r: float) -> bool:
    try:
        if role == "weight":
            return 0 <= float(value) < math.inf
        if role == "update":  # the state's form is checked on its first steps
            return True
        is_number = isinstance(value, int | float | np.integer | np.floating)
        is_length = is_number and bool(value >= 1 and value - r < 1)  # a float may round r up
        return is_length and (role == "step" or bool(value == int(value)))
    except (TypeError, ValueError, OverflowError):
        return False


def refused(role: str, args: tuple[Any, ...], value: Any) -> OperatorError:
    r = int(args[-1])
    if role == "weight":
        return OperatorError(
            f"The weight of step {int(args[0])} at r = {r} is {value!r}. "
            "Return a finite number that is not negative for every step from 1 to r."
        )
    call = "sample" if role == "sample" else f"step({args[0]}, {args[1]:.3f}, r)"
    return OperatorError(
        f"The operator's {call} returned {value} at r = {r}. "
        + ("Return a whole number" if role == "sample" else "Keep it")
        + " from 1 to r, both included."
    )


def _raised(
    role: str, function: AnyFunction, args: tuple[Any, ...], error: BaseException
) -> OperatorError:
    shown = ", ".join("rng" if isinstance(a, np.random.Generator) else repr(a) for a in args)
    return OperatorError(
        f"The operator's {role}({shown}) raised {type(error).__name__}: {error}"
        f"{references.where_raised(error, function)}. Make it return a value for these arguments."
    )
