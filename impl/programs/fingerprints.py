"""Digests of a user's code, with the helpers, classes and values that it refers to."""

import dis
import hashlib
import io
import pickle
import re
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from neurodrift.impl.programs.references import (
    LIBRARIES,
    Native,
    Toolbox,
    codes,
    is_own,
    place_of,
    plain,
    references,
)

# Standard modules that read nothing from outside.
_PURE = {
    "abc", "array", "bisect", "builtins", "cmath", "collections", "contextlib", "copy", "copyreg",
    "dataclasses", "decimal", "enum", "fractions", "functools", "heapq", "itertools", "json",
    "logging", "math", "numbers", "operator", "re", "reprlib", "statistics", "string", "struct",
    "thread", "types", "typing", "warnings",
}  # fmt: skip
_READING_BUILTINS = {"open", "input", "eval", "exec", "globals", "__import__"}
_READERS = {  # of numpy and scipy
    "load", "loadtxt", "genfromtxt", "fromfile", "fromregex", "memmap", "open_memmap", "loadmat",
    "load_npz", "mmread",
}  # fmt: skip


class HiddenInputError(Exception):
    """The code depends on something that no digest of it holds. The text says what it does."""


def fingerprint(*values: Any) -> str | None:
    """A digest of the code, and of all that it refers to. None if some of that cannot be read."""
    try:
        return _Describer().digest(values)
    except Exception:
        return None


def complete_fingerprint(*values: Any) -> str:
    """One that settles what the code computes, today and later. Or else `HiddenInputError`."""
    try:
        return _WaryDescriber().digest(values)
    except HiddenInputError:
        raise
    except Exception as error:
        raise HiddenInputError("refers to an object that cannot be read") from error


class _Describer(pickle.Pickler):
    def __init__(self) -> None:
        self._written = io.BytesIO()
        super().__init__(self._written)
        self.fast = True  # no memo, which would tell equal objects from identical ones
        self._seen: list[Any] = []

    def digest(self, value: Any) -> str:
        self.dump(value)
        return hashlib.sha256(self._written.getvalue()).hexdigest()

    def persistent_id(self, value: Any) -> Any:
        if not isinstance(value, set | frozenset):
            return None
        return sorted(type(self)().digest(member) for member in value)  # their order varies

    def reducer_override(self, value: Any) -> Any:
        description = self._described(plain(value))
        return NotImplemented if description is None else (list, (description,))

    def _described(self, value: Any) -> list[Any] | None:
        if isinstance(value, CodeType):
            instructions = value.co_code, value.co_exceptiontable
            return [instructions, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, Native):
            return [value.identity]
        if isinstance(value, Toolbox):
            return [type(value), value._with_its_code()]
        if isinstance(value, property):
            return [value.fget, value.fset, value.fdel]
        if isinstance(value, staticmethod | classmethod):
            return [value.__wrapped__]
        if callable(value) and hasattr(value, "cache_info"):
            return [value.__wrapped__]
        if callable(value) and hasattr(value, "py_func"):  # numba pickles it with a random id
            return [value.py_func]
        if not (is_own(value) or _is_made_by_a_library(value)):
            is_named = isinstance(value, ModuleType | FunctionType)
            return [getattr(value, "__module__", ""), value.__name__] if is_named else None
        if value in self._seen:
            return [self._seen.index(value)]
        self._seen.append(value)
        members = {
            name: member
            for name, member in vars(value).items()
            if not re.fullmatch("__.*__", name) or callable(member) or hasattr(member, "__func__")
        }
        if isinstance(value, FunctionType):
            used = {path: target for path, target, _ in references(value)}
            return [value.__code__, value.__defaults__, value.__kwdefaults__, used, members]
        metaclass = is_own(type(value)) and type(value)
        return [members, getattr(value, "__bases__", ()), metaclass]


class _WaryDescriber(_Describer):
    def _described(self, value: Any) -> list[Any] | None:
        if isinstance(value, FunctionType) and is_own(value):
            _require_closed(value)
        elif callable(value) and _is_a_foreign_extension(value):
            raise HiddenInputError(f"uses the compiled module {value.__module__}")
        elif not is_own(value) and (callable(value) or isinstance(value, ModuleType)):
            name = str(getattr(value, "__name__", ""))
            home = name if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            if _is_impure(home or "builtins", name):
                raise HiddenInputError(f"uses {name if home == name else f'{home}.{name}'}")
        return super()._described(value)


def _require_closed(function: FunctionType) -> None:
    """Raise if it reaches for something by a built-in function, or by an import of its own."""
    for step in (step for code in codes(function.__code__) for step in dis.get_instructions(code)):
        name, where = step.argval, place_of(function.__code__)
        is_built_in = step.opname == "LOAD_GLOBAL" and name not in function.__globals__
        is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")  # perhaps of numpy by any name
        if (is_built_in and name in _READING_BUILTINS) or (is_attribute and name in _READERS):
            raise HiddenInputError(f"calls {name} in the function in {where}")
        if step.opname == "IMPORT_NAME" and name.partition(".")[0] not in {*_PURE, "neurodrift"}:
            is_plain = name.partition(".")[0] in LIBRARIES
            if not is_plain or _READERS.intersection(function.__code__.co_names):
                raise HiddenInputError(f"imports a module inside the function in {where}")


def _is_impure(home: str, name: str) -> bool:
    package = home.partition(".")[0]
    if package in LIBRARIES:
        return name in _READERS
    if package == "builtins":
        return name in _READING_BUILTINS
    return package in sys.stdlib_module_names and package.lstrip("_") not in _PURE


def _is_a_foreign_extension(value: Any) -> bool:
    home = getattr(value, "__module__", None) or "builtins"
    if home.partition(".")[0] in {*LIBRARIES, *sys.stdlib_module_names}:
        return False
    file = getattr(sys.modules.get(home), "__file__", None) or ""
    return isinstance(value, BuiltinFunctionType) or file.endswith(tuple(EXTENSION_SUFFIXES))


def _is_made_by_a_library(value: Any) -> bool:
    """Such a function's name does not say which values it closes over."""
    is_closure = isinstance(value, FunctionType) and "<locals>" in value.__qualname__
    return is_closure and not value.__module__.startswith("neurodrift")
