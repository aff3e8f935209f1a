"""Says what an operator's function did wrong: its arguments, and its value or exception and line.

An exception cannot cross the simulator's compiled loop. So each thread keeps its first failed call,
and the caller of the loop raises that once the loop has returned.

An operator is a user's rule for the length, from 1 to r, by which a gene moves. A `role` is the
name of one of its functions: `weight(length, r)` or `sample(rng, r)`, or for an operator with a
state `start(r)`, `step(state, u, r)` with a uniform u, or `update(state, outcome, r)`. A *fault* is
a call that raises, or that returns an invalid value.
"""

import math
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from neurodrift.impl.errors import OperatorError
from neurodrift.impl.usercode.inspection.references import raising_place_clause

Function = Callable[..., Any]


class _FirstFault(threading.local):
    """One thread's first failed call, which is put into words only if it is asked for."""

    make_error: Callable[[], OperatorError] | None = None


_first_fault = _FirstFault()


def call_or_explain(role: str, function: Function, *arguments: Any) -> Any:
    """Call a user's function from Python, and turn whatever it raises into an `OperatorError`."""
    try:
        with np.errstate(all="ignore"):
            return function(*arguments)
    except (Exception, SystemExit) as error:
        raise _exception_error(role, function, arguments, error) from error


def watch(role: str, function: Function) -> Function:
    """Return a wrapper of the function for the loop to call, which keeps the thread's first fault.

    The wrapper returns and raises what the function does. `pop_first_fault` gives the fault.
    """

    def call_and_watch(*arguments: Any) -> Any:
        try:
            value = function(*arguments)
        except (Exception, SystemExit) as error:
            if _first_fault.make_error is None:
                _first_fault.make_error = partial(
                    _exception_error, role, function, arguments, error
                )
            raise
        if _first_fault.make_error is None and not is_valid_value(role, value, r=arguments[-1]):
            _first_fault.make_error = partial(invalid_value_error, role, arguments, value)
        return value

    return call_and_watch


def pop_first_fault() -> OperatorError | None:
    """Return the error for this thread's first fault, if there was one, and forget that fault."""
    make_error = _first_fault.make_error
    forget_first_fault()
    return make_error() if make_error else None


def forget_first_fault() -> None:
    """Forget this thread's first fault, so that the next one is kept."""
    _first_fault.make_error = None


def is_valid_value(role: str, value: Any, r: float) -> bool:
    """Return whether a weight, a sampler, a step or an update may return this value.

    A weight must be finite and not negative. A sampled length must be a whole number in 1..r, and a
    step's value must round down into 1..r. An update may return anything.
    """
    try:
        if role == "weight":
            return 0 <= float(value) < math.inf
        if role == "update":  # its states are checked beforehand, on a few trial steps
            return True
        if not isinstance(value, int | float | np.integer | np.floating):
            return False
        # This is 1 ≤ value < r + 1, in a form that also holds where a float rounds a large r up.
        is_in_range = bool(value >= 1 and value - r < 1)
        if role == "step":
            return is_in_range
        return is_in_range and bool(value == int(value))
    except (TypeError, ValueError, OverflowError):
        return False


def invalid_value_error(role: str, arguments: tuple[Any, ...], value: Any) -> OperatorError:
    """Return the error for a weight, a sampler or a step that gave a value which it may not."""
    r = int(arguments[-1])
    if role == "weight":
        return OperatorError(
            f"The weight of step {int(arguments[0])} at r = {r} is {value!r}. "
            "Return a finite number that is not negative for every step from 1 to r."
        )
    if role == "sample":
        return OperatorError(
            f"The operator's sample returned {value} at r = {r}. "
            "Return a whole number from 1 to r, both included."
        )
    state, u, _ = arguments
    return OperatorError(
        f"The operator's step({state}, {u:.3f}, r) returned {value} at r = {r}. "
        "Keep it from 1 to r, both included."
    )


def _exception_error(
    role: str, function: Function, arguments: tuple[Any, ...], error: BaseException
) -> OperatorError:
    """Return the error that shows a call, what it raised, and in which of the user's lines."""
    argument_list = ", ".join(
        "rng" if isinstance(argument, np.random.Generator) else repr(argument)
        for argument in arguments
    )
    return OperatorError(
        f"The operator's {role}({argument_list}) raised {type(error).__name__}: {error}"
        f"{raising_place_clause(error, function)}. Make it return a value for these arguments."
    )
