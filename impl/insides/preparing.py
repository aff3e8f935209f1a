"""Edits to a function before its types are inferred.

They take the place of numba's own, which also drop statements that look dead to them, and turn
lists into arrays where that is only mostly right.
"""

import dis
import inspect
import operator
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from numba.core import inline_closurecall, ir, ir_utils, postproc

from neurodrift.impl.insides import array_literals, unset
from neurodrift.impl.insides.operations import NotAllowedError, Rules, negative_power
from neurodrift.impl.insides.statements import (
    NOT_CONSTANT,
    assignments,
    call_of,
    constant_of,
    definition,
    expression_of,
    place_of,
    refresh,
    statements,
)

_MOST_INLINED = 200  # calls of nested functions. One that calls itself would never end.
_DTYPES = {int: np.int64, float: np.float64, bool: np.bool_}
_REFUSED_INSTRUCTIONS = {
    "DELETE_FAST": "del, which is not compiled (remove it)",
    "DELETE_DEREF": "del, which is not compiled (remove it)",
    "PUSH_EXC_INFO": "a try or a with statement, which is not compiled (test with if)",
    "YIELD_VALUE": "a generator, which is not compiled (use a list comprehension)",
}


def prepare(function: Any, rules: Rules) -> None:
    """Edit the function in place, or raise `NotAllowedError`."""
    names_before = {statement.target.name for statement in assignments(function)}
    _inline_nested_functions(function)
    _cut_raising_blocks(function)
    refresh(function)
    for statement in assignments(function):
        constant = constant_of(function, statement.value)
        if constant is not NOT_CONSTANT:
            rules.admit(constant, place_of(statement))
    _make_negative_powers_floats(function)
    _spell_out_dtypes(function)
    refresh(function)
    array_literals.avoid_lists(function)
    unset.guard_readings(function, names_before)
    refresh(function)
    postproc.PostProcessor(function).run()


def readable_code(code: CodeType) -> CodeType:
    """The code as numba is to read it. Raises for a statement that no entry could judge."""
    for instruction, place in _instructions(code):
        if construct := _REFUSED_INSTRUCTIONS.get(instruction.opname):
            raise NotAllowedError(f"{place} has {construct}")
    return _without_handlers(code)


def _without_handlers(code: CodeType) -> CodeType:
    """With no try statement, the handlers only tidy up after comprehensions that raise."""
    constants = [_without_handlers(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.replace(co_exceptiontable=b"", co_consts=tuple(constants))


def _instructions(code: CodeType) -> Iterator[tuple[dis.Instruction, str]]:
    """Each instruction of the code and of its nested functions, with its place."""
    for instruction in dis.get_instructions(code):
        line = (instruction.positions and instruction.positions.lineno) or code.co_firstlineno
        yield instruction, f"line {line} of {Path(code.co_filename).name}"
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _inline_nested_functions(function: Any) -> None:
    """Comprehensions are nested functions too, up to Python 3.11."""
    for _ in range(_MOST_INLINED):
        if not _inline_one_call(function):
            break
    else:
        raise NotAllowedError(f"a nested function near {place_of(function)} calls itself")
    for statement in assignments(function):
        if nested := expression_of(statement, "make_function"):
            _require_inlinable(nested)
        if nested or isinstance(constant_of(function, statement.value), CodeType):
            statement.value = ir.Const(..., statement.loc)  # nothing on the allow-list takes this
    ir_utils.remove_dels(function.blocks)
    function.blocks = ir_utils.rename_labels(function.blocks)
    ir_utils.fixup_var_define_in_scope(function.blocks)


def _inline_one_call(function: Any) -> bool:
    """Whether there was a call of a nested function left."""
    for block in function.blocks.values():
        for index, statement in enumerate(block.body):
            call = expression_of(statement, "call")
            nested = call and definition(function, call.func)
            if not (isinstance(nested, ir.Expr) and nested.op == "make_function"):
                continue
            _require_inlinable(nested)
            # Its name is still read here, which fails if the definition was skipped.
            reading = ir.Expr.build_tuple([call.func], call.loc)
            block.body.insert(index, ir.Assign(reading, block.scope.make_temp(call.loc), call.loc))
            _inline(function, block, index + 1, nested)
            return True
    return False


def _inline(function: Any, block: Any, index: int, nested: Any) -> None:
    scope = function.func_id.func.__globals__
    _, renamed = inline_closurecall.inline_closure_call(function, scope, block, index, nested)
    # numba gives the temporaries names that look like a user's.
    temporaries = [variable for name, variable in renamed.items() if name.startswith("$")]
    fresh = {variable.name: block.scope.make_temp(variable.loc) for variable in temporaries}
    ir_utils.replace_vars(function.blocks, fresh)
    refresh(function)


def _require_inlinable(nested: Any) -> None:
    place = place_of(nested)
    stores = {s.argval for s in dis.get_instructions(nested.code) if s.opname == "STORE_DEREF"}
    has_extras = nested.code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    if nested.defaults or has_extras or stores.intersection(nested.code.co_freevars):
        raise NotAllowedError(
            f"{place} has a nested function with defaults, *args or nonlocal (define it at the "
            "top of the file)"
        )


def _cut_raising_blocks(function: Any) -> None:
    """Python repeats a step that raises, so compiled code need not build the exception."""
    for block in function.blocks.values():
        if isinstance(block.terminator, ir.Raise):
            block.body = [ir.StaticRaise(Exception, None, block.terminator.loc)]


def _make_negative_powers_floats(function: Any) -> None:
    for block in function.blocks.values():
        for statement in list(block.body):
            operands = _operands_of_power(function, statement)
            exponent = constant_of(function, operands[1]) if operands else None
            if type(exponent) is int and exponent < 0:
                loading, statement.value = call_of(negative_power, operands, block, statement.loc)
                block.body.insert(0, loading)


def _operands_of_power(function: Any, statement: Any) -> list[Any]:
    """The base and the exponent of `**` or `pow`, and nothing for any other statement."""
    binary = expression_of(statement, "binop")
    if binary and binary.fn is operator.pow:
        return [binary.lhs, binary.rhs]
    call = expression_of(statement, "call")
    if call and constant_of(function, call.func) is pow and len(call.args) == 2 and not call.kws:
        return list(call.args)
    return []


def _spell_out_dtypes(function: Any) -> None:
    """`int` as an argument can only be a dtype, and numba wants `np.int64` for that."""
    calls = [call for s in statements(function) if (call := expression_of(s, "call"))]
    passed = {value.name for call in calls for value in (*call.args, *dict(call.kws).values())}
    for statement in assignments(function):
        is_passed = statement.target.is_temp and statement.target.name in passed
        if is_passed and isinstance(statement.value, ir.Global):
            for builtin, dtype in _DTYPES.items():
                if statement.value.value is builtin:
                    statement.value = ir.Global(dtype.__name__, dtype, statement.loc)
