"""Digests of a user's code, with the helpers, classes and values that it refers to.

Stored runs are filed under such a digest. So nothing of neurodrift's own code goes into one: its
classes and functions count by their names, and a setting's parts by the setting.
"""

import copyreg
import decimal
import dis
import hashlib
import inspect
import io
import pickle
import re
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

from neurodrift.impl.usercode.references import (
    LIBRARIES,
    Toolbox,
    codes,
    is_ours,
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


def fingerprint(*values: Any) -> str:
    """A digest of the code and of all that it refers to, for comparison within this process."""
    return _LenientDescriber().digest(values)


def complete_fingerprint(*values: Any) -> str:
    """A digest that settles what the code computes, today and later, or `HiddenInputError`."""
    return _WaryDescriber().digest(values)


class _Describer(pickle.Pickler):
    """Pickles code by its content, where pickle would write only its name."""

    def __init__(self) -> None:
        self._written = io.BytesIO()
        super().__init__(self._written)
        self.fast = True  # no memo, which would tell equal objects from identical ones
        self._seen: dict[int, tuple[int, Any]] = {}  # by id: its number, and the object itself

    def digest(self, value: Any) -> str:
        try:
            self.dump(value)
        except HiddenInputError:
            raise
        except Exception as error:
            raise HiddenInputError("refers to an object that cannot be read") from error
        return hashlib.sha256(self._written.getvalue()).hexdigest()

    def persistent_id(self, value: Any) -> Any:
        if not isinstance(value, set | frozenset):
            return None
        return sorted(type(self)().digest(member) for member in value)  # their order varies

    def reducer_override(self, value: Any) -> Any:
        description: list[Any] | None
        if inspect.ismethod(value) and isinstance(value.__self__, Toolbox):
            description = [value.__name__, value.__self__]
        else:
            description = self._description(plain(value))
        return NotImplemented if description is None else (list, (description,))

    def _description(self, value: Any) -> list[Any] | None:
        """What stands for the value in the digest, or None if its pickle does."""
        if isinstance(value, CodeType):
            instructions = value.co_code, value.co_exceptiontable
            return [instructions, value.co_consts, value.co_names, value.co_varnames]
        if isinstance(value, Toolbox):
            return value._definition()
        if isinstance(value, property):
            return [value.fget, value.fset, value.fdel]
        if isinstance(value, staticmethod | classmethod):
            return [value.__wrapped__]
        if callable(value) and hasattr(value, "cache_info"):
            return [value.__wrapped__]
        if callable(value) and hasattr(value, "py_func"):  # numba pickles it with a random id
            return [value.py_func]
        if is_ours(value) and not _is_nameless(value):
            return ["neurodrift", value.__name__]
        if is_own(value) or _is_nameless(value):
            return self._earlier_mention(value) or _content(value)
        if isinstance(value, ModuleType | FunctionType):
            return [getattr(value, "__module__", ""), value.__name__]
        return None

    def _earlier_mention(self, value: Any) -> list[int] | None:
        """The value's number if it was met before. Otherwise it gets one, which ends circles."""
        if id(value) in self._seen:
            number, _ = self._seen[id(value)]
            return [number]
        self._seen[id(value)] = (len(self._seen), value)
        return None


class _LenientDescriber(_Describer):
    """Goes on past an object that pickle cannot read, which then counts by its `repr`."""

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if reduced is not NotImplemented or value is list:
            return reduced
        if isinstance(value, type):
            return list, ([value.__module__, value.__qualname__],)
        if is_own(type(value)) and (mention := self._earlier_mention(value)):
            return list, (mention,)
        if type(value) in copyreg.dispatch_table:
            return NotImplemented
        try:
            return value.__reduce_ex__(4)
        except Exception:
            return list, ([repr(value)],)


class _WaryDescriber(_Describer):
    """Refuses code that can read from outside, and adds the precision that libraries are set to."""

    def __init__(self) -> None:
        super().__init__()
        self._packages: set[str] = set()

    def digest(self, value: Any) -> str:
        digest = super().digest(value)
        precisions = _precisions(self._packages)
        return _Describer().digest([digest, precisions]) if precisions else digest

    def _description(self, value: Any) -> list[Any] | None:
        self._packages.add(_home(value).partition(".")[0])
        if is_ours(value):
            pass
        elif isinstance(value, FunctionType) and is_own(value):
            _require_closed(value)
            self._packages.update(_imported_packages(value))
        elif callable(value) and _is_a_foreign_extension(value):
            raise HiddenInputError(f"uses the compiled module {value.__module__}")
        elif not is_own(value) and (callable(value) or isinstance(value, ModuleType)):
            home = _home(value)
            name = str(getattr(value, "__name__", ""))
            if _is_impure(home, name):
                raise HiddenInputError(f"uses {name if home == name else f'{home}.{name}'}")
        return super()._description(value)


def _content(value: Any) -> list[Any]:
    """What a function, a class or a module is made of."""
    members = {name: member for name, member in vars(value).items() if _matters(name, member)}
    if isinstance(value, FunctionType):
        used = {path: target for path, target, _ in references(value)}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, used, members]
    metaclass = is_own(type(value)) and type(value)
    return [members, getattr(value, "__bases__", ()), metaclass]


def _matters(name: str, member: Any) -> bool:
    """Whether a member can change what code computes, which Python's bookkeeping cannot."""
    if name.startswith("__annotate"):  # from Python 3.14 on, annotations are kept as a function
        return False
    is_special = re.fullmatch("__.*__", name)
    return not is_special or callable(member) or hasattr(member, "__func__")


def _home(value: Any) -> str:
    """The name of the module that a value comes from."""
    if isinstance(value, ModuleType):
        return value.__name__
    return str(getattr(value, "__module__", None) or "builtins")


def _precisions(packages: set[str]) -> list[Any]:
    """The global settings with which these packages compute."""
    precisions: list[Any] = []
    if packages & {"mpmath", "sympy"}:
        import mpmath  # which is slow to import

        precisions.append(mpmath.mp.prec)
    if "decimal" in packages:
        for context in (decimal.getcontext(), decimal.DefaultContext):  # new threads get the last
            precisions.append((context.prec, context.rounding))
    return precisions


def _imported_packages(function: FunctionType) -> set[str]:
    """The packages that a function imports while it runs."""
    modules = [step.argval for step in _instructions(function) if step.opname == "IMPORT_NAME"]
    return {module.partition(".")[0] for module in modules}


def _instructions(function: FunctionType) -> list[dis.Instruction]:
    return [step for code in codes(function.__code__) for step in dis.get_instructions(code)]


def _require_closed(function: FunctionType) -> None:
    """Raise if the function reaches for a file or a module while it runs."""
    where = place_of(function.__code__)
    for step in _instructions(function):
        name = step.argval
        is_built_in = step.opname == "LOAD_GLOBAL" and name not in function.__globals__
        is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")  # perhaps of numpy by any name
        if (is_built_in and name in _READING_BUILTINS) or (is_attribute and name in _READERS):
            raise HiddenInputError(f"calls {name} in the function in {where}")
    names_a_reader = _READERS.intersection(function.__code__.co_names)
    for package in _imported_packages(function) - _PURE:
        if package not in LIBRARIES or names_a_reader:
            raise HiddenInputError(f"imports a module inside the function in {where}")
    for path, value, _ in references(function):
        if is_ours(value):  # such as Setting, which can load an operator's file
            raise HiddenInputError(f"uses {'.'.join(path)} inside the function in {where}")


def _is_impure(home: str, name: str) -> bool:
    package = home.partition(".")[0]
    if package in LIBRARIES:
        return name in _READERS
    if package == "builtins":
        return name in _READING_BUILTINS
    return package in sys.stdlib_module_names and package.lstrip("_") not in _PURE


def _is_a_foreign_extension(value: Any) -> bool:
    home = _home(value)
    if home.partition(".")[0] in {*LIBRARIES, *sys.stdlib_module_names}:
        return False
    file = getattr(sys.modules.get(home), "__file__", None) or ""
    return isinstance(value, BuiltinFunctionType) or file.endswith(tuple(EXTENSION_SUFFIXES))


def _is_nameless(value: Any) -> bool:
    """Whether it is a lambda or a closure, whose name does not say what it computes."""
    return isinstance(value, FunctionType) and "<" in value.__qualname__
