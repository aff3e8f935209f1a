"""Tells who wrote a function, a class or a module: the user, neurodrift, or a library.

A user's code is looked into and compiled, and its content enters the digests under which runs are
stored. Other code enters them by its name alone, if it has one that identifies it.
"""

import os
import sys
from types import FunctionType, ModuleType

LIBRARIES = {"numpy", "scipy", "numba", "sympy", "mpmath"}  # any other package counts as the user's
_STANDARD_FOLDER = os.path.dirname(os.__file__)

Code = FunctionType | type | ModuleType


def top_package(module_name: str) -> str:
    """Return "numpy" for "numpy.random", and so on."""
    return module_name.partition(".")[0]


def is_users_code(value: object) -> bool:
    """Return whether the value is a function, class or module that a user wrote.

    neurodrift's functions outside `neurodrift.impl` count too. The pieces of the built-in
    algorithms that a user's function may call, such as `Setting.mutate`, are compiled as a user's
    helpers are.
    """
    if not isinstance(value, Code):
        return False
    module_name = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    if _is_in_users_module(value, module_name):
        return True
    if isinstance(value, FunctionType) and hasattr(value, "__wrapped__"):
        # `functools.wraps` gave it the __module__ of the function that it wraps.
        return _is_in_users_module(value, value.__globals__.get("__name__", module_name))
    return False


def is_neurodrift_code(value: object) -> bool:
    """Return whether the value is a function, class or module of neurodrift, outside `papers`.

    `neurodrift.papers` holds the checks of published papers, which are written as a user's are.
    """
    if isinstance(value, FunctionType):
        module_name = str(value.__globals__.get("__name__"))  # `functools.wraps` changes __module__
    elif isinstance(value, ModuleType):
        module_name = value.__name__
    elif isinstance(value, type):
        module_name = value.__module__
    else:
        return False
    is_in_a_paper = module_name.startswith("neurodrift.papers")
    return top_package(module_name) == "neurodrift" and not is_in_a_paper


def _is_in_users_module(value: Code, module_name: str) -> bool:
    """Return whether the value counts as a user's, given that it comes from this module."""
    package = top_package(module_name)
    if package == "neurodrift":
        return isinstance(value, FunctionType) and not module_name.startswith("neurodrift.impl")
    if package not in sys.stdlib_module_names:
        return package not in LIBRARIES
    # A user's module may have the name of a standard one, such as profile.py or select.py.
    if isinstance(value, FunctionType):
        file = value.__globals__.get("__file__")
    else:
        module = value if isinstance(value, ModuleType) else sys.modules.get(module_name)
        file = getattr(module, "__file__", None)
    return bool(file and file.endswith(".py") and not file.startswith(_STANDARD_FOLDER))
