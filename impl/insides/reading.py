"""Translates the statements of numba's IR, with their inferred types, into `Operation`s.

The IR is numba's intermediate representation of a user's function, and the allow-list has the
constructs that may be compiled. An `Operation` is `result = function(*operands)`, with its place in
the source. Its function is a Python function, a `Method`, an `Attribute`, or a piece of `Syntax`.
`Syntax.ADVANCE` hands on a loop's next item, an unpacked item or a bound method, and `Syntax.CALL`
is a call of compiled code. A statement that is not understood here becomes `Syntax.UNKNOWN`, which
is never compiled.
"""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.np.unsafe.ndarray import empty_inferred

from neurodrift.impl.insides.operations import Attribute, Method, Operation, Syntax, Variable
from neurodrift.impl.insides.statements import (
    NOT_CONSTANT,
    constant_value,
    definition,
    source_place,
)

_CONTROL_FLOW = (ir.Jump, ir.Branch, ir.Return, ir.StaticRaise, ir.Del, ir.PopBlock)
# By numba's name for an expression of one value: the function that it stands for.
_OF_ONE_VALUE = {
    "cast": Syntax.RETURN,
    "getiter": iter,
    "iternext": Syntax.ADVANCE,
    "pair_first": Syntax.ADVANCE,
    "pair_second": Syntax.ADVANCE,
    "exhaust_iter": Syntax.UNPACK,
}
# The same for an expression of any number of items.
_OF_ITEMS = {"build_tuple": Syntax.TUPLE, "build_list": Syntax.LIST}
_CONTAINERS = (types.Array, types.List, types.Set)


class OperationReader:
    """Reads the statements of one function, whose variables have the types in `typemap`.

    Each statement starts as an `unknown` operation, with only its place and its result. The private
    methods return that operation with its function and operands filled in, or else as it is.
    """

    def __init__(self, function: ir.FunctionIR, typemap: dict[str, types.Type]) -> None:
        self._function = function
        self._typemap = typemap

    def read(self, statement: ir.Stmt) -> Operation | None:
        """Return what the statement computes, or None if it only steers the flow."""
        if isinstance(statement, _CONTROL_FLOW):
            return None
        unknown = Operation(Syntax.UNKNOWN, operands=(), result=None, place=source_place(statement))
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = getattr(statement, "index_var", statement.index)
            return self._fill(unknown, operator.setitem, statement.target, index, statement.value)
        if isinstance(statement, ir.Assign):
            unknown = unknown._replace(result=self._variable(statement.target))
            return self._read_assigned_value(unknown, statement.value)
        return unknown

    def _read_assigned_value(self, unknown: Operation, value: Any) -> Operation:
        """Return the operation for `result = value`. An omitted argument keeps its default."""
        if isinstance(value, ir.Var):
            return self._fill(unknown, Syntax.COPY, value)
        if isinstance(value, ir.Arg):
            declared = self._typemap[f"arg.{value.name}"]
            default = declared.value if isinstance(declared, types.Omitted) else NOT_CONSTANT
            return unknown._replace(function=Syntax.ARGUMENT, value=default)
        # The Python object behind a literal, a global or a module's attribute.
        constant = constant_value(self._function, value)
        if constant is not NOT_CONSTANT:
            return unknown._replace(function=Syntax.CONSTANT, value=constant)
        if isinstance(value, ir.Expr):
            return self._read_expression(unknown, value)
        return unknown

    def _read_expression(self, unknown: Operation, expression: ir.Expr) -> Operation:
        match expression.op:
            case "binop":
                return self._fill(unknown, expression.fn, expression.lhs, expression.rhs)
            case "inplace_binop":
                function = self._in_place_function(expression)
                return self._fill(unknown, function, expression.lhs, expression.rhs)
            case "unary":
                return self._fill(unknown, expression.fn, expression.value)
            case "getitem":
                return self._fill(unknown, operator.getitem, expression.value, expression.index)
            case "static_getitem" if expression.index_var is None:  # one item of what is unpacked
                return self._fill(unknown, Syntax.ADVANCE, expression.value)
            case "static_getitem":
                return self._fill(unknown, operator.getitem, expression.value, expression.index_var)
            case "getattr":
                return self._read_attribute(unknown, expression)
            case "call":
                return self._read_call(unknown, expression)
            case "null" | "undef":  # the value of a variable that is not set
                return unknown._replace(function=Syntax.CONSTANT)
            case op if op in _OF_ONE_VALUE:
                return self._fill(unknown, _OF_ONE_VALUE[op], expression.value)
            case op if op in _OF_ITEMS:
                return self._fill(unknown, _OF_ITEMS[op], *expression.items)
        return unknown

    def _in_place_function(self, expression: ir.Expr) -> Any:
        """Return `iadd` where += changes its left side, `add` where it makes a value, and so on.

        The result is `Syntax.UNKNOWN` for a container that numba takes for immutable.
        """
        left_type = self._typemap[expression.lhs.name]
        if left_type.mutable:
            return expression.fn
        held_type = left_type.type if isinstance(left_type, types.Optional) else left_type
        if isinstance(held_type, _CONTAINERS):  # Python would change it, where numba makes a copy
            return Syntax.UNKNOWN
        return expression.immutable_fn

    def _read_attribute(self, unknown: Operation, expression: ir.Expr) -> Operation:
        assert unknown.result
        if isinstance(unknown.result.type, types.BoundFunction):
            # Looking up a method only passes the object on. Its call is the operation to judge.
            return self._fill(unknown, Syntax.ADVANCE, expression.value)
        return self._fill(unknown, Attribute(expression.attr), expression.value)

    def _read_call(self, unknown: Operation, call: ir.Expr) -> Operation:
        """Return the operation for a call of compiled code, of a method, or of a known function.

        Any other call stays unknown, and so does one of the last two with `*` or `**` arguments.
        """
        keywords = dict(call.kws)
        arguments = [*call.args, *keywords.values()]
        callee_type = self._typemap[call.func.name]
        callee = constant_value(self._function, call.func)
        if isinstance(callee_type, types.Dispatcher) or callee is empty_inferred:
            return self._fill(unknown, Syntax.CALL, *arguments)
        if call.vararg or call.varkwarg:
            return unknown
        unknown = unknown._replace(keywords=tuple(keywords))
        lookup = definition(self._function, call.func)  # for a method: the expression `owner.name`
        if isinstance(callee_type, types.BoundFunction) and isinstance(lookup, ir.Expr):
            # Compiled code keeps the object itself in the variable of its bound method.
            receiver = Variable(call.func.name, callee_type.this)
            operands = (receiver, *map(self._variable, arguments))
            return unknown._replace(function=Method(lookup.attr), operands=operands)
        if callee is NOT_CONSTANT:
            return unknown
        return self._fill(unknown, callee, *arguments)

    def _fill(self, unknown: Operation, function: Any, *operands: ir.Var) -> Operation:
        """Return the operation with this function and these operands filled in."""
        return unknown._replace(function=function, operands=tuple(map(self._variable, operands)))

    def _variable(self, variable: ir.Var) -> Variable:
        return Variable(variable.name, self._typemap[variable.name])
