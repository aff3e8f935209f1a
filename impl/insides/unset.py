"""An edit of numba's IR that guards local variables which may be read before they are set.

Python raises `UnboundLocalError` there, and numba would give 0. So each such variable gets a flag
that says whether it is set, and each reading is preceded by `require_set(flag)`. Where the flag is
False, that call makes compiled code raise, and Python repeats the user's function.

The IR is numba's intermediate representation: blocks of simple statements. Its temporaries
(`is_temp`) stand for Python's stack, and assigning the expression "undef" leaves a variable unset.
"""

from numba.core import analysis, ir

from neurodrift.impl.insides.operations import NotAllowedError, require_set
from neurodrift.impl.insides.statements import (
    assigned_expression,
    assignments,
    entry_block,
    make_call,
    source_place,
    variables_read,
)


def guard_readings(function: ir.FunctionIR, outer_names: set[str]) -> None:
    """Give each variable that may be unset a flag, and test that flag before each reading.

    `outer_names` are the variables that do not belong to an inlined function. A flag cannot guard
    an inlined function's variables, since they outlive its call. For those this raises
    `NotAllowedError`.
    """
    first_block = entry_block(function)
    flags: dict[str, ir.Var] = {}  # by the name of the guarded variable
    for statement, variable in _doubtful_readings(function):
        is_inlined = variable.name not in outer_names and not variable.is_temp
        if is_inlined and not _is_stack_copy(statement):
            raise NotAllowedError(
                f"{source_place(statement)} may read a variable before it is set (set it first)"
            )
        flags.setdefault(variable.name, first_block.scope.redefine("is_set", variable.loc))
    for block in function.blocks.values():
        body = []
        for statement in block.body:
            body += _flag_tests(statement, flags, block)
            body.append(statement)
            body += _flag_updates(statement, flags)
        block.body = body
    for flag in flags.values():
        first_block.body.insert(0, ir.Assign(ir.Const(False, flag.loc), flag, flag.loc))


def _doubtful_readings(function: ir.FunctionIR) -> list[tuple[ir.Stmt, ir.Var]]:
    """Return each statement that some path reaches with a variable unset, with that variable.

    This is a forward analysis of the flow. A block is visited again whenever more variables turn
    out to be possibly unset at its beginning.
    """
    graph = analysis.compute_cfg_from_blocks(function.blocks)
    first_label = min(function.blocks)
    unset_at = {first_label: {statement.target.name for statement in assignments(function)}}
    readings = {}
    waiting = [first_label]
    while waiting:
        label = waiting.pop()
        unset = set(unset_at[label])
        for statement in function.blocks[label].body:
            for variable in variables_read(statement):
                if variable.name in unset:
                    readings[id(statement), variable.name] = (statement, variable)
            if isinstance(statement, ir.Assign):
                unset.discard(statement.target.name)
                if _may_leave_unset(statement, unset):
                    unset.add(statement.target.name)
        for successor, _ in graph.successors(label):
            if successor not in unset_at or not unset <= unset_at[successor]:
                unset_at[successor] = unset | unset_at.get(successor, set())
                waiting.append(successor)
    return list(readings.values())


def _may_leave_unset(assignment: ir.Assign, unset: set[str]) -> bool:
    """Return whether the target may have no value even after the assignment."""
    if assigned_expression(assignment, "undef"):
        return True
    return _is_stack_copy(assignment) and assignment.value.name in unset


def _is_stack_copy(statement: ir.Stmt) -> bool:
    """Return whether the statement copies a variable to or from Python's stack.

    Such a copy does not count as a reading. From Python 3.12 on, a comprehension saves its variable
    on the stack, set or not, and restores it afterwards.
    """
    if not (isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var)):
        return False
    return bool(statement.target.is_temp or statement.value.is_temp)


def _flag_tests(statement: ir.Stmt, flags: dict[str, ir.Var], block: ir.Block) -> list[ir.Stmt]:
    """Return the statements that test the flags of the variables which this statement reads."""
    if _is_stack_copy(statement):
        return []
    loc = statement.loc
    tests = []
    for variable in variables_read(statement):
        if variable.name in flags:
            load, call = make_call(require_set, [flags[variable.name]], block, loc)
            tests += [load, ir.Assign(call, block.scope.make_temp(loc), loc)]
    return tests


def _flag_updates(statement: ir.Stmt, flags: dict[str, ir.Var]) -> list[ir.Stmt]:
    """Return the statement that sets the flag of this statement's target, if that has a flag."""
    if not (isinstance(statement, ir.Assign) and statement.target.name in flags):
        return []
    is_set = ir.Const(not assigned_expression(statement, "undef"), statement.loc)
    if _is_stack_copy(statement):  # the flag is copied with the value
        is_set = flags.get(statement.value.name, is_set)
    return [ir.Assign(is_set, flags[statement.target.name], statement.loc)]
