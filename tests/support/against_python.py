"""Calls one function compiled and in CPython, on values at the edges, and compares the results."""

import copy
import math
import warnings

import numba
import numpy as np

from neurodrift.impl.usercode import compiler
from neurodrift.impl.usercode.draw import Draw

GAVE_UP, RAISED = "gave up", "raised"
EDGE_INTS = [
    sign * (2**bits + offset)
    for bits in (7, 8, 31, 32, 52, 53, 62)
    for offset in (-1, 0, 1)
    for sign in (1, -1)
] + [2**63 - 1, -(2**63), 3037000500, 3**39, 63, 64, 65, 2**40, 2**60, 10**6 + 3, 2**60 + 2**7 + 1]
EDGE_FLOATS = [
    sign * size
    for size in (
        *(0.0, 5e-324, 1e-200, 0.1, 0.49999999999999994, 2.675, 709.9, 94906267.0, 3037000500.0),
        *(2.0**52 + 0.5, 2.0**53 - 1, 2.0**53, 2.0**53 + 2, 2.0**62, 2.0**63, 1e19, 1e200, 1.7e308),
        math.inf,
    )
    for sign in (1, -1)
]


def any_int(rng, wildness):
    return rng.choice(EDGE_INTS) if rng.random() < wildness else rng.randint(-3, 5)


def any_float(rng, wildness):
    if rng.random() < wildness:
        return rng.choice(EDGE_FLOATS)
    return rng.choice([rng.randint(-6, 10) / 2, rng.random(), rng.uniform(-30, 30)])


def function_of(source, name="tried"):
    scope = {"np": np, "math": math, "__name__": "generated"}
    exec(compile(source, "generated.py", "exec"), scope)
    return scope[name]


def compiled_for(function, arguments):
    """The `Compiled` of a function. Its code takes arguments of these types from Python."""

    def build(compiled):
        twin = compiled.twin(function)
        names = ", ".join(f"a{index}" for index in range(len(arguments)))
        caller = numba.njit(eval(f"lambda {names}: twin({names})", {"twin": twin}))
        caller.compile(tuple(map(numba.typeof, arguments)))
        return caller

    return compiler.compiled([function], build, [str(numba.typeof(a)) for a in arguments])


def result_of(function, arguments, failure):
    try:
        with np.errstate(all="ignore", over="raise"), warnings.catch_warnings(action="error"):
            return comparable(function(*arguments))
    except Exception:
        return failure


def comparable(value):
    """Equal for values that no allowed operation tells apart: 2 and 2.0, but not 1 and True."""
    if isinstance(value, np.ndarray):
        return (str(value.dtype), value.shape, value.tolist())
    if isinstance(value, np.generic):
        return comparable(value.item())
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, Draw | np.random.Generator):
        return None
    if isinstance(value, tuple | list):
        return (isinstance(value, list), [comparable(item) for item in value])
    return copy.copy(value)
