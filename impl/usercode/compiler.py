"""Compiles users' functions by the allow-list. All their code comes through here."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache, partial
from types import FunctionType
from typing import Any

import numba
import numpy as np

from neurodrift.impl.insides import InsidesChangedError, lowering
from neurodrift.impl.insides.operations import NotAllowedError
from neurodrift.impl.jit import INNER
from neurodrift.impl.usercode import copies, refusals
from neurodrift.impl.usercode.fingerprints import HiddenInputError, fingerprint
from neurodrift.impl.usercode.references import (
    Native,
    is_own,
    place_of,
    plain,
    uncached,
    user_codes,
)
from neurodrift.impl.usercode.rules import AllowList, Usage

Function = Callable[..., Any]
_MOST_KEPT = 64
# numba does not free the arrays of a call that gives up. This many of their words may be lost.
_MOST_LEAKED = 1 << 22
_LEAST_LEAK = 1 << 8

_kept: dict[str, "Compiled"] = {}
_retired: dict[str, str] = {}  # by the fingerprint of the functions: how their code was wrong


class WithPythonNumbers(partial[Any]):
    """A helper whose caller promises that each argument is a plain `int` or `float`."""


class Compiled:
    """Machine code that calls some functions of a user's, or the reason why there is none."""

    def __init__(self, functions: Sequence[Function], identity: str) -> None:
        self.code: Any = None
        self.usage = Usage()
        self.is_off = np.zeros(1, np.int64)  # once it is set, the code gives up at once
        self.functions = functions
        self._identity = identity
        self._refusal: str | None = None
        self._leaked = 0
        self._twins: dict[tuple[Any, bool], Any] = {}

    @property
    def refusal(self) -> str | None:
        """Why Python has to run the functions, if it does."""
        return _retired.get(self._identity, self._refusal)

    def twin(self, function: Function) -> Any:
        """A compiled copy of one of the functions, for neurodrift's compiled code to call."""
        twin = self._twin(WithPythonNumbers(function))
        if not numba.extending.is_jitted(twin):
            codes = user_codes(function)
            method = f", not the method in {place_of(codes[0])}" if codes else ""
            raise NotAllowedError(f"only plain functions are compiled{method}")
        return twin

    def retire(self) -> None:
        """Never use this code again, at any size: it was seen to differ from Python."""
        codes = [code for function in self.functions for code in user_codes(function)[:1]]
        places = dict.fromkeys(map(place_of, codes))
        _retired[self._identity] = (
            f"compiling changed the values of the function in {' or '.join(places)}, which is a "
            "fault in neurodrift"
        )
        self.is_off[0] = 1

    def note_giving_up(self, words: int = 0) -> str | None:
        """The cause of a call's giving up. `words` is about the size of the call's arrays."""
        if self.usage.allocates:
            self._leaked += words + _LEAST_LEAK
            if self._leaked > _MOST_LEAKED:
                self.is_off[0] = 1
        return lowering.last_cause()

    def _twin(self, value: Any) -> Any:
        gets_python_numbers = isinstance(value, WithPythonNumbers)
        function = copies.unwrapped(value)
        if isinstance(function, Native):
            return function.compiled_twin
        if type(function) is np.ndarray:  # numba would keep only the address of a large one
            return function.copy()
        if not (isinstance(function, FunctionType) and is_own(function)):
            return value
        key = (value if isinstance(value, partial) else function, gets_python_numbers)
        if key not in self._twins:
            self._twins[key] = None
            rules = AllowList(self.usage, gets_python_numbers, _is_cached(value))
            self._twins[key] = self._checked_copy(function, rules)
        if self._twins[key] is None:
            where = place_of(function.__code__)
            raise NotAllowedError(f"the function in {where} is recursive (use a loop)")
        return self._twins[key]

    def _checked_copy(self, function: FunctionType, rules: AllowList) -> Any:
        copy = copies.with_replacements(function, self._twin)
        vars(copy)["is_checked_copy"] = True
        options = INNER | {"boundscheck": True, "pipeline_class": lowering.pipeline(rules)}
        return numba.njit(copy, **options)

    def _build(self, build: Callable[["Compiled"], Any]) -> None:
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
            codes = user_codes(*self.functions)
            self._refusal = refusals.of_numba(error, codes) if codes else "numba cannot compile it"


def compiled(
    functions: Sequence[Function], build: Callable[[Compiled], Any], *form: Any
) -> Compiled:
    """What `build` makes of the functions' twins. `form` is all else that it depends on.

    Equal code is compiled once in a process.
    """
    try:
        identity = fingerprint(*functions)
    except HiddenInputError as cause:
        unreadable = Compiled(functions, "")
        unreadable._refusal = f"it {cause}"
        return unreadable
    lines = [(code.co_filename, code.co_firstlineno) for code in user_codes(*functions)]
    key = fingerprint(identity, lines, form)
    found = _kept.get(key)
    if found is None or found.is_off[0]:
        found = Compiled(functions, identity)
        if found.refusal is None:
            found._build(build)
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = found
    return found


def _is_cached(value: Any) -> bool:
    value = plain(value)
    return _is_cached(value.func) if isinstance(value, partial) else uncached(value) is not value


@cache
def _require_working_pipeline() -> None:
    """Raise if the fault is not the user's: then not even the simplest function compiles."""
    try:
        pipeline = lowering.pipeline(AllowList(Usage()))
        numba.njit(lambda k: k + 1, **INNER | {"pipeline_class": pipeline}).compile("(int64,)")
    except Exception as error:
        raise InsidesChangedError(f"compiling k + 1 raises {type(error).__name__}") from error
