"""Looking things up in numba's intermediate form of a function, and adding to it."""

from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.core import ir, ir_utils

NOT_CONSTANT = object()


def statements(function: Any) -> Iterator[Any]:
    for block in function.blocks.values():
        yield from block.body


def assignments(function: Any) -> Iterator[Any]:
    return (statement for statement in statements(function) if isinstance(statement, ir.Assign))


def expression_of(statement: Any, kind: str) -> Any:
    """The expression that the statement assigns if it is of this kind, such as "call", or None."""
    value = statement.value if isinstance(statement, ir.Assign) else None
    return value if isinstance(value, ir.Expr) and value.op == kind else None


def definition(function: Any, variable: Any) -> Any:
    """What the variable holds, followed through copies. None if it is assigned in two places."""
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def constant_of(function: Any, value: Any) -> Any:
    """The Python object behind a literal, a global or a module's attribute, or `NOT_CONSTANT`."""
    if isinstance(value, ir.Var):
        value = definition(function, value)
    if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
        return value.value
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = constant_of(function, value.value)
        if isinstance(owner, ModuleType):
            return getattr(owner, value.attr, NOT_CONSTANT)
    return NOT_CONSTANT


def variables_read(statement: Any) -> list[Any]:
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    if isinstance(statement.value, ir.Var):
        return [statement.value]
    return list(statement.value.list_vars()) if isinstance(statement.value, ir.Inst) else []


def call_of(function: Any, arguments: list[Any], block: Any, loc: Any) -> tuple[Any, Any]:
    """A statement that loads the Python function, and the expression that then calls it."""
    loaded = block.scope.make_temp(loc)
    loading = ir.Assign(ir.Global(function.__name__, function, loc), loaded, loc)
    return loading, ir.Expr.call(loaded, arguments, (), loc)


def place_of(statement: Any) -> str:
    return f"line {statement.loc.line} of {Path(statement.loc.filename).name}"


def refresh(function: Any) -> None:
    """Bring numba's table of definitions up to date after an edit."""
    function._definitions = ir_utils.build_definitions(function.blocks)
