"""What a user's function refers to: its helpers, its values, and any randomness or memory."""

import dis
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

LIBRARIES = {"numpy", "scipy", "numba", "sympy", "mpmath"}
_STANDARD_FOLDER = os.path.dirname(os.__file__)
_CACHED: Any = type(cache(abs))
_GENERATORS = ("random", "_random", "secrets", "numpy.random")


class Toolbox:
    """An object whose methods a program may call. Each stands for a plain function."""

    def _plain_function(self, name: str) -> Callable[..., Any] | None:
        raise NotImplementedError

    def _definition(self) -> list[Any]:
        """Plain values and users' functions that settle what its methods compute."""
        raise NotImplementedError

    def _forget_files(self) -> None:
        """Read any file that it names anew, when a method is next used."""
        raise NotImplementedError


class Native:
    """An object of ours that a program may call, and that brings its own compiled form."""

    @property
    def compiled_twin(self) -> Any:
        raise NotImplementedError


class Reference(NamedTuple):
    path: tuple[str, ...]  # a name, and the attributes that are taken of modules and toolboxes
    value: Any
    line: int


def plain(value: Any) -> Any:
    """The Python function behind a toolbox's method, a mutation or a user's own `numba.njit`."""
    if inspect.ismethod(value) and isinstance(value.__self__, Toolbox):
        return value.__self__._plain_function(value.__name__) or value
    inner = getattr(value, "py_func", None) if callable(value) else None
    return plain(inner) if is_own(inner) else value


def uncached(value: Any) -> Any:
    """The function behind `functools.cache` or `lru_cache`, or else the value itself."""
    return value.__wrapped__ if isinstance(value, _CACHED) else value


def is_own(value: Any) -> bool:
    """Whether this is a function, class or module that a user wrote."""
    if not isinstance(value, FunctionType | type | ModuleType):
        return False
    homes = [value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""]
    if isinstance(value, FunctionType) and hasattr(value, "__wrapped__"):
        homes.append(value.__globals__.get("__name__", homes[0]))  # it has another's __module__
    return any(_is_users(home, value) for home in homes)


def is_ours(value: Any) -> bool:
    """Whether this is a function, class or module of neurodrift's, but for its collections."""
    if not isinstance(value, FunctionType | type | ModuleType):
        return False
    if isinstance(value, FunctionType):
        home = str(value.__globals__.get("__name__"))  # `functools.wraps` changes its __module__
    else:
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return home.partition(".")[0] == "neurodrift" and not home.startswith("neurodrift.papers")


def _is_users(home: str, value: Any) -> bool:
    if home.partition(".")[0] == "neurodrift":  # a setting's parts are written as a user's are
        return isinstance(value, FunctionType) and not home.startswith("neurodrift.impl")
    if home.partition(".")[0] not in sys.stdlib_module_names:
        return home.partition(".")[0] not in LIBRARIES
    # A user's module may have the name of a standard one, such as profile.py or select.py.
    if isinstance(value, FunctionType):
        file = value.__globals__.get("__file__")
    else:
        module = value if isinstance(value, ModuleType) else sys.modules.get(home)
        file = getattr(module, "__file__", None)
    return bool(file and file.endswith(".py") and not file.startswith(_STANDARD_FOLDER))


def references(function: FunctionType) -> list[Reference]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    closed = {name: cell.cell_contents for name, cell in cells}
    scopes: dict[str, Any] = {"LOAD_DEREF": closed, "IMPORT_NAME": sys.modules}
    scopes |= dict.fromkeys(["LOAD_GLOBAL", "LOAD_NAME"], function.__globals__)
    found: list[Reference] = []
    follows = False  # whether the instruction before left the last reference on the stack
    for step in (step for code in codes(function.__code__) for step in dis.get_instructions(code)):
        line = (step.positions and step.positions.lineno) or function.__code__.co_firstlineno
        if step.opname in scopes and step.argval in scopes[step.opname]:
            found.append(Reference((step.argval,), scopes[step.opname][step.argval], line))
            follows = True
        elif (
            follows
            and step.opname in ("LOAD_ATTR", "LOAD_METHOD")
            and isinstance(found[-1].value, ModuleType | Toolbox)
            and hasattr(found[-1].value, step.argval)
        ):
            path, owner, _ = found.pop()
            found.append(Reference((*path, step.argval), getattr(owner, step.argval), line))
        elif step.opname != "EXTENDED_ARG":
            follows = False
    return found


def own_functions(*roots: Any) -> list[FunctionType]:
    """These functions and all the helpers and methods that they call by name."""
    found: list[FunctionType] = []
    methods: list[FunctionType] = []  # of the objects met
    waiting = list(roots)
    while waiting:
        value = plain(uncached(waiting.pop(0)))
        if isinstance(value, partial):
            waiting += [value.func, *value.args, *value.keywords.values()]
        elif isinstance(value, FunctionType) and is_own(value) and value not in found:
            found.append(value)
            waiting += [reference.value for reference in references(value)]
            waiting += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        elif inspect.ismethod(value):
            waiting += [value.__func__, value.__self__]
        elif is_own(type(value)):
            methods += [each for _, each in inspect.getmembers(type(value), inspect.isfunction)]
        if not waiting:
            names = {name for f in found for code in codes(f.__code__) for name in code.co_names}
            waiting = [each for each in methods if each.__name__ in {*names, "__call__"}]
            methods = [each for each in methods if each not in waiting]
    return found


def toolboxes(*roots: Any) -> list[Toolbox]:
    """The toolboxes that these functions and their helpers refer to, or are methods of."""
    values = [root.func if isinstance(root, partial) else root for root in roots]
    values += [value for root in roots for value in getattr(root, "keywords", {}).values()]
    for function in own_functions(*roots):
        values += [reference.value for reference in references(function)]
        values += function.__defaults__ or ()
    owners = [value.__self__ if inspect.ismethod(value) else value for value in values]
    return [owner for owner in owners if isinstance(owner, Toolbox)]


def user_codes(*roots: Any) -> list[CodeType]:
    """The code of `own_functions` but for a setting's parts, whose lines no message names."""
    written = (
        f for f in own_functions(*roots) if not (f.__module__ or "").startswith("neurodrift")
    )
    return [function.__code__ for function in written]


def impurity(*roots: Any) -> str | None:
    """Where the code sets a global, or names a generator, which numba would compile as it is."""
    for function in own_functions(*roots):
        filename = function.__code__.co_filename
        if "site-packages" in Path(filename).parts:  # a library has its reasons, and is tried too
            continue
        for step in dis.get_instructions(function):
            if step.opname == "STORE_GLOBAL":
                line = step.positions and step.positions.lineno
                return f"sets the global {step.argval} in {place(filename, line or None)}"
        for path, value, line in references(function):
            owner = getattr(value, "__self__", None) or value
            homes = [type(owner).__module__, str(getattr(owner, "__module__", ""))]
            homes += [owner.__name__] if isinstance(owner, ModuleType) else []
            if value is os.urandom or any(map(_is_generator, homes)):
                return f"uses {'.'.join(path)} in {place(filename, line)}"
    return None


def place(filename: str, line: int | None) -> str:
    return f"line {line} of {Path(filename).name}"


def where_raised(error: BaseException, *roots: Any) -> str:
    """A clause with the innermost line of the user's code, or nothing."""
    files = {code.co_filename for code in user_codes(*roots)}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
    return f", in {place(frames[-1].filename, frames[-1].lineno)}" if frames else ""


def place_of(code: CodeType) -> str:
    return place(code.co_filename, code.co_firstlineno)


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


def _is_generator(module: str) -> bool:
    return any(module == name or module.startswith(f"{name}.") for name in _GENERATORS)
