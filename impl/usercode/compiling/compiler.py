"""Compiles users' functions under the allow-list. All their code comes through here.

A caller supplies `build`, which asks for compiled copies of the user's functions and wraps them in
the loop or the C function that it needs. If a construct is not allowed, the result holds a
*refusal* in place of code, and the caller runs the functions in Python.

Code that did compile still *gives up* a call where one of its guards holds. Python repeats that
call.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import FunctionType
from typing import Any

import numba
import numpy as np

from neurodrift.impl.insides import InsidesChangedError, lowering
from neurodrift.impl.insides.operations import NotAllowedError
from neurodrift.impl.jit import HELPER_OPTIONS
from neurodrift.impl.usercode.compiling import refusals
from neurodrift.impl.usercode.compiling.rules import CHECKED_MARK, AllowListRules, Usage
from neurodrift.impl.usercode.inspection import copies
from neurodrift.impl.usercode.inspection.authors import is_users_code
from neurodrift.impl.usercode.inspection.bytecode import definition_place, instruction_places
from neurodrift.impl.usercode.inspection.fingerprints import HiddenInputError, fingerprint
from neurodrift.impl.usercode.inspection.references import (
    Native,
    python_function,
    strip_cache,
    user_codes,
)

Function = Callable[..., Any]

_MOST_COMPILATIONS = 64  # that are kept for reuse
# numba does not free the arrays of a call that gives up. Code is switched off once it may have lost
# this many words, where each such call counts for some more than the size of its state.
_MOST_LEAKED_WORDS = 1 << 22
_EXTRA_WORDS_PER_LEAK = 1 << 8

_compilations: dict[
    str, "Compilation"
] = {}  # by a digest of the functions, their places and variant
_retired: dict[str, str] = {}  # by the fingerprint of the functions: how their code was wrong


class WithPythonNumbers(partial[Any]):
    """Marks a helper whose caller promises that each argument is a plain `int` or `float`.

    More constructs compile for those than for numbers that may be numpy's.
    """


class Compilation:
    """Machine code that calls some functions of a user's, or the reason why there is none."""

    def __init__(
        self, functions: Sequence[Function], identity: str, refusal: str | None = None
    ) -> None:
        """`identity` is the fingerprint of the functions."""
        self.functions = functions
        self.code: Any = None  # what `build` returned
        self.usage = Usage()
        self.off_flag = np.zeros(1, np.int64)  # once it is set, the code gives up at once
        self._identity = identity
        self._refusal = refusal
        self._leaked_words = 0
        # By function, and whether it gets Python's numbers. None while its helpers are copied.
        self._copies: dict[tuple[Function, bool], Any] = {}

    @property
    def refusal(self) -> str | None:
        """Why Python has to run the functions, if it does."""
        return _retired.get(self._identity, self._refusal)

    @property
    def is_switched_off(self) -> bool:
        """Whether the code gives up every call, since it was retired or has leaked too much."""
        return bool(self.off_flag[0])

    def make_code(self, build: Callable[["Compilation"], Any]) -> None:
        """Keep `build(self)` as the code, or else the reason why it cannot be compiled."""
        try:
            if numba.config.BOUNDSCHECK == 0:
                raise NotAllowedError("NUMBA_BOUNDSCHECK=0 would hide bad indices (unset it)")
            with warnings.catch_warnings(action="ignore"):
                self.code = build(self)
        except NotAllowedError as error:
            self._refusal = str(error)
        except InsidesChangedError:
            raise
        except Exception as error:
            _require_working_pipeline()
            self._refusal = refusals.explain_numba_error(error, user_codes(*self.functions))

    def compiled_copy(self, function: Function) -> Any:
        """Return a `numba.njit` copy of one of the functions, for neurodrift's code to call."""
        copy = self._replacement(WithPythonNumbers(function))
        if not numba.extending.is_jitted(copy):
            refusal = "only plain functions are compiled"
            if codes := user_codes(function):
                refusal += f", not the method in {definition_place(codes[0])}"
            raise NotAllowedError(refusal)
        return copy

    def retire(self) -> None:
        """Never use this code again, at any size: it was seen to differ from Python."""
        places = []
        for function in self.functions:
            if codes := user_codes(function):
                places.append(definition_place(codes[0]))
        where = " or ".join(dict.fromkeys(places))
        _retired[self._identity] = (
            f"compiling changed the values of the function in {where}, which is a fault in "
            "neurodrift"
        )
        self.off_flag[0] = 1

    def record_giving_up(self, words: int = 0) -> str | None:
        """Count a call that gave up, and return the cause if a guard named one.

        `words` is about the size of the call's arrays, which are lost.
        """
        if self.usage.allocates:
            self._leaked_words += words + _EXTRA_WORDS_PER_LEAK
            if self._leaked_words > _MOST_LEAKED_WORDS:
                self.off_flag[0] = 1
        return lowering.pop_last_cause()

    def _replacement(self, value: Any) -> Any:
        """Return what compiled code is to see in place of a value that a function refers to."""
        target = copies.unwrap(value)
        if isinstance(target, Native):
            return target.compiled_version
        if type(target) is np.ndarray:  # numba would keep only the address of a large one
            return target.copy()
        if not (isinstance(target, FunctionType) and is_users_code(target)):
            return value

        gets_python_numbers = isinstance(value, WithPythonNumbers)
        # Unwrapping a `partial` makes a new function each time, so the `partial` is the key.
        key = (value if isinstance(value, partial) else target, gets_python_numbers)
        if key not in self._copies:
            self._copies[key] = None
            rules = AllowListRules(self.usage, gets_python_numbers, is_cached=_is_cached(value))
            self._copies[key] = self._checked_copy(target, rules)
        if self._copies[key] is None:
            place = definition_place(target.__code__)
            raise NotAllowedError(f"the function in {place} is recursive (use a loop)")
        return self._copies[key]

    def _checked_copy(self, function: FunctionType, rules: AllowListRules) -> Any:
        """Return a copy that numba compiles under the rules, once the types of a call are known."""
        copy = copies.copy_function(function, self._replacement)
        setattr(copy, CHECKED_MARK, True)
        options = HELPER_OPTIONS | {"boundscheck": True, "pipeline_class": lowering.pipeline(rules)}
        return numba.njit(copy, **options)


def compile_once(
    functions: Sequence[Function], build: Callable[[Compilation], Any], variant: object
) -> Compilation:
    """Return the compilation whose code `build` makes of compiled copies of the functions.

    `variant` holds all else that `build` depends on. Equal functions in an equal variant are
    compiled once in a process, unless their code was switched off.
    """
    try:
        identity = fingerprint(*functions)
    except HiddenInputError as cause:
        return Compilation(functions, identity="", refusal=f"it {cause}")
    # A fingerprint leaves out the places in the source, but the notes of compiled code name them.
    places = [instruction_places(code) for code in user_codes(*functions)]
    key = fingerprint(identity, places, variant)
    compilation = _compilations.get(key)
    if compilation is None or compilation.is_switched_off:
        compilation = Compilation(functions, identity)
        if compilation.refusal is None:  # so the functions were not retired
            compilation.make_code(build)
        if len(_compilations) >= _MOST_COMPILATIONS:
            _compilations.clear()
        _compilations[key] = compilation
    return compilation


def _is_cached(value: Any) -> bool:
    """Return whether the value is a function under `functools.cache`, or a `partial` of one."""
    value = python_function(value)
    if isinstance(value, partial):
        return _is_cached(value.func)
    return strip_cache(value) is not value


@cache
def _require_working_pipeline() -> None:
    """Raise if not even the simplest function compiles. Then a failure is not the user's fault."""
    try:
        options = HELPER_OPTIONS | {"pipeline_class": lowering.pipeline(AllowListRules(Usage()))}
        numba.njit(lambda k: k + 1, **options).compile("(int64,)")
    except Exception as error:
        raise InsidesChangedError(f"compiling k + 1 raises {type(error).__name__}") from error
