"""Look-ups in numba's intermediate representation (IR) of a function, and small additions to it.

The IR is a dictionary of basic blocks by label, and each block is a list of statements. Most
statements assign a constant, a variable or one expression to a variable.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from numba.core import ir, ir_utils

NOT_CONSTANT = object()  # stands for "no known value", since None can be a constant too


def statements(function: ir.FunctionIR) -> Iterator[ir.Stmt]:
    for block in function.blocks.values():
        yield from block.body


def assignments(function: ir.FunctionIR) -> Iterator[ir.Assign]:
    return (statement for statement in statements(function) if isinstance(statement, ir.Assign))


def entry_block(function: ir.FunctionIR) -> ir.Block:
    """Return the block in which the function begins, which has the lowest label."""
    return function.blocks[min(function.blocks)]


def is_expression(value: Any, op: str) -> bool:
    """Return whether the value is an expression of the kind `op`, such as "call" or "getattr"."""
    return isinstance(value, ir.Expr) and value.op == op


def assigned_expression(statement: ir.Stmt, op: str) -> ir.Expr | None:
    """Return the expression that the statement assigns, if that is of the kind `op`."""
    if isinstance(statement, ir.Assign) and is_expression(statement.value, op):
        return statement.value
    return None


def definition(function: ir.FunctionIR, variable: ir.Var) -> Any:
    """Return what is assigned to the variable, followed through copies.

    The result is None unless the variable is assigned in exactly one place.
    """
    # numba's `guard` calls the function, and turns its failure into None.
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def constant_value(function: ir.FunctionIR, value: Any) -> Any:
    """Return the Python object behind a literal, a global or a module's attribute.

    `value` is a variable or the right side of an assignment. If it stands for anything else, the
    result is `NOT_CONSTANT`.
    """
    if isinstance(value, ir.Var):
        value = definition(function, value)
    if isinstance(value, ir.Const | ir.Global | ir.FreeVar):
        return value.value
    if is_expression(value, "getattr"):
        owner = constant_value(function, value.value)
        if isinstance(owner, ModuleType):
            return getattr(owner, value.attr, NOT_CONSTANT)
    return NOT_CONSTANT


def variables_read(statement: ir.Stmt) -> list[ir.Var]:
    """Return the variables that the statement reads, without the target of an assignment."""
    if not isinstance(statement, ir.Assign):
        return list(statement.list_vars())
    if isinstance(statement.value, ir.Var):
        return [statement.value]
    if isinstance(statement.value, ir.Inst):
        return list(statement.value.list_vars())
    return []


def make_call(
    callee: Callable[..., Any], arguments: list[ir.Var], block: ir.Block, loc: ir.Loc
) -> tuple[ir.Assign, ir.Expr]:
    """Return a statement that loads the Python function, and the expression that then calls it.

    `block` only gives the scope of the new variable. Nothing is inserted into it.
    """
    loaded = block.scope.make_temp(loc)
    load = ir.Assign(ir.Global(callee.__name__, callee, loc), loaded, loc)
    return load, ir.Expr.call(loaded, arguments, (), loc)


def source_place(node: ir.Inst | ir.FunctionIR) -> str:
    """Return where a statement, an expression or a function stands, such as "line 7 of my.py"."""
    return f"line {node.loc.line} of {Path(node.loc.filename).name}"


def refresh_definitions(function: ir.FunctionIR) -> None:
    """Bring the table that `definition` reads up to date after an edit."""
    function._definitions = ir_utils.build_definitions(function.blocks)
