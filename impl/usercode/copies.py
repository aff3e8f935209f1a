"""Copies of a user's function in which its helpers and other globals are replaced.

The user's own objects stay as they are.
"""

import inspect
from collections.abc import Callable
from functools import partial
from types import CellType, FunctionType, ModuleType
from typing import Any

from neurodrift.impl.usercode.references import plain, references, uncached


def unwrapped(value: Any) -> Any:
    """The plain function behind a method of a setting, a cache or a `partial`, or else the value.

    Parameters that a `partial` binds become defaults, which numba understands.
    """
    value = plain(uncached(plain(value)))
    if not isinstance(value, partial) or value.args:
        return value
    function = unwrapped(value.func)
    if not isinstance(function, FunctionType):
        return value if value.keywords else function
    bare = FunctionType(function.__code__, function.__globals__, None, None, function.__closure__)
    bare.__defaults__ = function.__defaults__
    bare.__kwdefaults__ = function.__kwdefaults__
    parameters = inspect.signature(partial(bare, **value.keywords)).parameters.values()
    code = function.__code__
    count = code.co_argcount + code.co_kwonlyargcount
    bare.__code__ = code.replace(co_argcount=count, co_kwonlyargcount=0)
    bare.__defaults__ = tuple(p.default for p in parameters if p.default is not p.empty)
    bare.__kwdefaults__ = None
    return bare


def with_replacements(function: FunctionType, replace: Callable[[Any], Any]) -> FunctionType:
    """A copy that sees `replace(value)` for each global, closed variable and default."""
    code = function.__code__
    closed = zip(code.co_freevars, function.__closure__ or (), strict=True)
    cells = {name: CellType(cell.cell_contents) for name, cell in closed}
    scope = dict(function.__globals__)
    for name, value in _replaced_names(function, replace).items():
        if name in cells:
            cells[name].cell_contents = value
        else:
            scope[name] = value
    defaults = tuple(map(replace, function.__defaults__ or ()))
    copy = FunctionType(code, scope, None, defaults or None, tuple(cells.values()))
    keyword_defaults = function.__kwdefaults__ or {}
    copy.__kwdefaults__ = {name: replace(value) for name, value in keyword_defaults.items()} or None
    return copy


def _replaced_names(function: FunctionType, replace: Callable[[Any], Any]) -> dict[str, Any]:
    """What each name stands for. A module or a toolbox becomes a module of the replacements."""
    names = ModuleType("names")
    found = references(function)
    used_whole = {path[0] for path, _, _ in found if len(path) == 1}
    for path, value, _ in found:
        if len(path) > 1 and path[0] in used_whole:
            continue
        owner = names
        for name in path[:-1]:
            owner = vars(owner).setdefault(name, ModuleType(name))
        vars(owner)[path[-1]] = replace(value)
    return {name: value for name, value in vars(names).items() if not name.startswith("__")}
