"""Local variables that may be read before they are set. Python raises there, and numba gives 0."""

from typing import Any

from numba.core import analysis, ir

from neurodrift.impl.insides.operations import NotAllowedError, require_set
from neurodrift.impl.insides.statements import (
    assignments,
    call_of,
    expression_of,
    place_of,
    variables_read,
)


def guard_readings(function: Any, outer_names: set[str]) -> None:
    """Give each such variable a flag that says whether it is set, and test that before a reading.

    `outer_names` are the variables that do not belong to an inlined function. A flag cannot
    guard the others, since they outlive its call.
    """
    doubtful = _doubtful_readings(function)
    first_block = function.blocks[min(function.blocks)]
    flags: dict[str, Any] = {}
    for statement, variable in doubtful:
        is_inlined = variable.name not in outer_names and not variable.is_temp
        if is_inlined and not _is_saving(statement):
            raise NotAllowedError(
                f"{place_of(statement)} may read a variable before it is set (set it first)"
            )
        flags.setdefault(variable.name, first_block.scope.redefine("is_set", variable.loc))
    for block in function.blocks.values():
        block.body = [new for old in block.body for new in _with_flags(old, flags, block)]
    for flag in flags.values():
        first_block.body.insert(0, ir.Assign(ir.Const(False, flag.loc), flag, flag.loc))


def _doubtful_readings(function: Any) -> list[tuple[Any, Any]]:
    """Each statement that some path reaches with a variable unset, together with that variable."""
    successors = analysis.compute_cfg_from_blocks(function.blocks).successors
    first = min(function.blocks)
    unset_at = {first: {statement.target.name for statement in assignments(function)}}
    doubtful = {}
    waiting = [first]
    while waiting:
        label = waiting.pop()
        unset = set(unset_at[label])
        for statement in function.blocks[label].body:
            for variable in variables_read(statement):
                if variable.name in unset:
                    doubtful[id(statement), variable.name] = (statement, variable)
            if isinstance(statement, ir.Assign):
                unset.discard(statement.target.name)
                if _may_leave_unset(statement, unset):
                    unset.add(statement.target.name)
        for successor, _ in successors(label):
            if successor not in unset_at or not unset <= unset_at[successor]:
                unset_at[successor] = unset | unset_at.get(successor, set())
                waiting.append(successor)
    return list(doubtful.values())


def _may_leave_unset(assignment: Any, unset: set[str]) -> bool:
    if expression_of(assignment, "undef"):
        return True
    return _is_saving(assignment) and assignment.value.name in unset


def _is_saving(statement: Any) -> bool:
    """Whether it copies a variable to or from Python's stack, which is no reading.

    From Python 3.12 on, a comprehension saves its variable there, set or not, and restores it.
    """
    if not (isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)):
        return False
    return bool(statement.target.is_temp or statement.value.is_temp)


def _with_flags(statement: Any, flags: dict[str, Any], block: Any) -> list[Any]:
    """The statement, after the tests of the flags that it needs, and before the one it raises."""
    loc = statement.loc
    edited = []
    for variable in [] if _is_saving(statement) else variables_read(statement):
        if variable.name in flags:
            loading, call = call_of(require_set, [flags[variable.name]], block, loc)
            edited += [loading, ir.Assign(call, block.scope.make_temp(loc), loc)]
    edited.append(statement)
    if isinstance(statement, ir.Assign) and statement.target.name in flags:
        is_set = ir.Const(not expression_of(statement, "undef"), loc)
        if _is_saving(statement):
            is_set = flags.get(statement.value.name, is_set)
        edited.append(ir.Assign(is_set, flags[statement.target.name], loc))
    return edited
