"""`np.array([...])` without the list, which would take as long to build as the array."""

import operator
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numba.core import analysis, ir
from numba.np.unsafe.ndarray import empty_inferred

from neurodrift.impl.insides.operations import filled_part
from neurodrift.impl.insides.statements import (
    assignments,
    call_of,
    constant_of,
    definition,
    expression_of,
    refresh,
    statements,
    variables_read,
)


class _Comprehension(NamedTuple):
    """The statements of `np.array([item for ... in range(...)])`."""

    start: Any  # makes the empty list
    append: Any
    finish: Any  # calls np.array
    range_variable: Any
    others: list[Any]  # that only pass the list on


def avoid_lists(function: Any) -> None:
    """Make a tuple of each literal that goes into `np.array`, and an array of a comprehension."""
    for statement in list(assignments(function)):
        call = expression_of(statement, "call")
        if not (call and call.args and constant_of(function, call.func) is np.array):
            continue
        if call.args[0].is_temp:  # so the user's code has no name for the list
            _make_literal_a_tuple(function, call.args[0])
            if comprehension := _comprehension_in(function, statement):
                _fill_directly(function, comprehension)
            refresh(function)


def _make_literal_a_tuple(function: Any, variable: Any) -> None:
    readings = Counter(v.name for s in statements(function) for v in variables_read(s))
    for statement in assignments(function):
        literal = expression_of(statement, "build_list")
        is_passed = statement.target.name == variable.name and readings[variable.name] == 1
        if literal and literal.items and is_passed:
            statement.value = ir.Expr.build_tuple(literal.items, literal.loc)


def _comprehension_in(function: Any, finish: Any) -> _Comprehension | None:
    """None unless the list is only appended to, once in each turn of a loop over a range."""
    call = finish.value
    made = definition(function, call.args[0])
    if len(call.args) > 1 or call.kws or getattr(made, "op", None) != "build_list" or made.items:
        return None
    (start,) = (statement for statement in assignments(function) if statement.value is made)
    uses = [
        statement
        for statement in statements(function)
        if any(definition(function, variable) is made for variable in variables_read(statement))
    ]
    copies = [use for use in uses if isinstance(getattr(use, "value", None), ir.Var)]
    lookups = [
        use for use in uses if getattr(expression_of(use, "getattr"), "attr", "") == "append"
    ]
    is_passed_on = all(isinstance(copy, ir.Assign) for copy in copies) and all(
        definition(function, copy.target) is made for copy in copies
    )
    if not is_passed_on or len(lookups) != 1 or len(uses) != len(copies) + 2:
        return None
    appends = [s for s in statements(function) if lookups[0].target in variables_read(s)]
    if len(appends) != 1 or not expression_of(appends[0], "call"):
        return None
    range_variable = _range_between(function, start, appends[0], finish)
    if range_variable is None:
        return None
    return _Comprehension(start, appends[0], finish, range_variable, [*copies, *lookups])


def _range_between(function: Any, start: Any, append: Any, finish: Any) -> Any:
    """The range of the one loop that is around `append` but not around the others, or None."""
    graph = analysis.compute_cfg_from_blocks(function.blocks)

    def loops_around(statement: Any) -> set[int]:
        return {loop.header for loop in graph.in_loops(_label_of(function, statement))}

    headers = loops_around(append) - loops_around(start)
    if len(headers) != 1 or loops_around(finish) != loops_around(start):
        return None
    advances = list(function.blocks[headers.pop()].find_exprs("iternext"))
    if not advances:
        return None
    source = advances[0].value
    made = definition(function, source)
    while getattr(made, "op", None) == "getiter":
        source = made.value
        made = definition(function, source)
    is_range = getattr(made, "op", None) == "call" and constant_of(function, made.func) is range
    return source if is_range else None


def _label_of(function: Any, statement: Any) -> int:
    blocks = function.blocks.items()
    return int(next(label for label, block in blocks if any(s is statement for s in block.body)))


def _fill_directly(function: Any, comprehension: _Comprehension) -> None:
    block = function.blocks[min(function.blocks)]
    loc = comprehension.finish.loc
    array, count, length, shape, one = (block.scope.redefine("filling", loc) for _ in range(5))

    def calling(target: Any, callee: Any, *arguments: Any) -> list[Any]:
        loading, call = call_of(callee, list(arguments), block, loc)
        return [loading, ir.Assign(call, target, loc)]

    replacements: dict[int, list[Any]] = {id(other): [] for other in comprehension.others}
    replacements[id(comprehension.start)] = [
        *calling(length, len, comprehension.range_variable),
        ir.Assign(ir.Expr.build_tuple([length], loc), shape, loc),
        *calling(array, empty_inferred, shape),
        ir.Assign(ir.Const(0, loc), count, loc),
    ]
    replacements[id(comprehension.append)] = [
        ir.SetItem(array, count, comprehension.append.value.args[0], loc),
        ir.Assign(ir.Const(1, loc), one, loc),
        ir.Assign(ir.Expr.binop(operator.add, count, one, loc), count, loc),
        ir.Assign(ir.Const(None, loc), comprehension.append.target, loc),
    ]
    finish = comprehension.finish
    replacements[id(finish)] = calling(finish.target, filled_part, array, count)
    for edited in function.blocks.values():
        edited.body = [new for old in edited.body for new in replacements.get(id(old), [old])]
