"""How this package compiles: numba's options, and its cache."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from neurodrift.impl.errors import InputError
from neurodrift.impl.insides import cache, linking

if numba.config.DISABLE_JIT:
    raise InputError(
        "NUMBA_DISABLE_JIT is set, but neurodrift's loops run only compiled. Unset it. To follow "
        "your own function in a debugger, call it from Python."
    )

Function = TypeVar("Function", bound=Callable[..., Any])

# Machines of a cluster compare the digest, so neither line ends nor a system's order may change it.
_SOURCES = sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix)
SOURCE_DIGEST = hashlib.sha256(
    "".join(path.read_text("utf-8") for path in _SOURCES).encode()
).hexdigest()[:16]

C_SIGNATURE = "float64(int64, float64, float64)"
# Indices on the hot path are unsigned, which spares numba its test for negative ones.
ZERO, ONE = np.uint64(0), np.uint64(1)

# Python allocates every buffer, so compiled code can do without reference counts, which are slow.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# For a function that only other compiled functions call.
INNER = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "pipeline_class": linking.Pipeline}


def constant(value: int) -> int:
    """For an argument. numba would compile a version of the function for each plain integer."""
    return cast(int, np.int64(value))


def helper(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return cast(Function, numba.njit(function, **(_OPTIONS | INNER)))


def inlined(function: Function) -> Function:
    """A helper on the hot path."""
    return cast(Function, numba.njit(function, forceinline=True, **(_OPTIONS | INNER)))


def entry(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    return cast(Function, _cached(numba.njit(function, nogil=True, **_OPTIONS), function))


def primitive(function: Function) -> Function:
    """A short function that users' code calls, compiled or not. It is inlined, and cached."""
    return cast(Function, _cached(numba.njit(function, forceinline=True, **_OPTIONS), function))


def c_function(function: Callable[[int, float, float], float]) -> Any:
    """Compile it now, or load it, for `call`. It must stay alive while its `address` is in use."""
    options = _OPTIONS | {"no_cfunc_wrapper": False}
    compiled = _cached(cache.c_function(function, C_SIGNATURE, options), function)
    compiled.compile()
    return compiled


def _cached(compilable: Any, function: Callable[..., Any]) -> Any:
    # numba notices edits to the function's own file only. It names cache files by __qualname__.
    function.__qualname__ += f"_{SOURCE_DIGEST}"
    cache.enable(compilable, function)
    return compilable
