"""numba's typed statements as `Operation`s."""

import operator
from typing import Any

from numba import types
from numba.core import ir
from numba.np.unsafe.ndarray import empty_inferred

from neurodrift.impl.insides.operations import Attribute, Method, Operation, Syntax, Variable
from neurodrift.impl.insides.statements import NOT_CONSTANT, constant_of, definition, place_of

_CONTROL = (ir.Jump, ir.Branch, ir.Return, ir.StaticRaise, ir.Del, ir.PopBlock)
_OF_ONE_VALUE = {
    "cast": Syntax.RETURN,
    "getiter": iter,
    "iternext": Syntax.ADVANCE,
    "pair_first": Syntax.ADVANCE,
    "pair_second": Syntax.ADVANCE,
    "exhaust_iter": Syntax.UNPACK,
}
_OF_ITEMS = {"build_tuple": Syntax.TUPLE, "build_list": Syntax.LIST}
_CONTAINERS = (types.Array, types.List, types.Set)


class Reader:
    def __init__(self, function: Any, typemap: dict[str, Any]) -> None:
        self._function = function
        self._typemap = typemap

    def operation(self, statement: Any) -> Operation | None:
        """What the statement computes, or None if it only steers the flow."""
        if isinstance(statement, _CONTROL):
            return None
        blank = Operation(Syntax.UNKNOWN, (), None, place_of(statement))
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            index = getattr(statement, "index_var", statement.index)
            return self._applied(blank, operator.setitem, statement.target, index, statement.value)
        if not isinstance(statement, ir.Assign):
            return blank
        return self._assignment(blank._replace(result=self._variable(statement.target)), statement)

    def _assignment(self, blank: Operation, statement: Any) -> Operation:
        value = statement.value
        if isinstance(value, ir.Var):
            return self._applied(blank, Syntax.COPY, value)
        if isinstance(value, ir.Arg):
            declared = self._typemap[f"arg.{value.name}"]
            default = declared.value if isinstance(declared, types.Omitted) else NOT_CONSTANT
            return blank._replace(function=Syntax.ARGUMENT, value=default)
        constant = constant_of(self._function, value)
        if constant is not NOT_CONSTANT:
            return blank._replace(function=Syntax.CONSTANT, value=constant)
        return self._expression(blank, value) if isinstance(value, ir.Expr) else blank

    def _expression(self, blank: Operation, expression: Any) -> Operation:
        match expression.op:
            case "binop":
                return self._applied(blank, expression.fn, expression.lhs, expression.rhs)
            case "inplace_binop":
                function = self._in_place_function(expression)
                return self._applied(blank, function, expression.lhs, expression.rhs)
            case "unary":
                return self._applied(blank, expression.fn, expression.value)
            case "getitem":
                return self._applied(blank, operator.getitem, expression.value, expression.index)
            case "static_getitem" if expression.index_var is None:  # one item of what is unpacked
                return self._applied(blank, Syntax.ADVANCE, expression.value)
            case "static_getitem":
                index = expression.index_var
                return self._applied(blank, operator.getitem, expression.value, index)
            case "getattr":
                return self._attribute(blank, expression)
            case "call":
                return self._call(blank, expression)
            case "null" | "undef":  # the value of a variable that is not set
                return blank._replace(function=Syntax.CONSTANT)
            case kind if kind in _OF_ONE_VALUE:
                return self._applied(blank, _OF_ONE_VALUE[kind], expression.value)
            case kind if kind in _OF_ITEMS:
                return self._applied(blank, _OF_ITEMS[kind], *expression.items)
        return blank

    def _in_place_function(self, expression: Any) -> Any:
        """`iadd` where += changes its left side, and `add` where it makes a new value."""
        left = self._typemap[expression.lhs.name]
        if left.mutable:
            return expression.fn
        held = left.type if isinstance(left, types.Optional) else left
        is_only_copied_by_numba = isinstance(held, _CONTAINERS)
        return Syntax.UNKNOWN if is_only_copied_by_numba else expression.immutable_fn

    def _attribute(self, blank: Operation, expression: Any) -> Operation:
        assert blank.result
        if isinstance(blank.result.type, types.BoundFunction):  # its call is the operation
            return self._applied(blank, Syntax.ADVANCE, expression.value)
        return self._applied(blank, Attribute(expression.attr), expression.value)

    def _call(self, blank: Operation, call: Any) -> Operation:
        keywords = dict(call.kws)
        arguments = [*call.args, *keywords.values()]
        callee = self._typemap[call.func.name]
        function = constant_of(self._function, call.func)
        if isinstance(callee, types.Dispatcher) or function is empty_inferred:
            return self._applied(blank, Syntax.CALL, *arguments)
        if call.vararg or call.varkwarg:
            return blank
        blank = blank._replace(keywords=tuple(keywords))
        source = definition(self._function, call.func)
        if isinstance(callee, types.BoundFunction) and isinstance(source, ir.Expr):
            # Compiled code keeps the object itself in the variable of its bound method.
            receiver = Variable(call.func.name, callee.this)
            operands = (receiver, *map(self._variable, arguments))
            return blank._replace(function=Method(source.attr), operands=operands)
        return blank if function is NOT_CONSTANT else self._applied(blank, function, *arguments)

    def _applied(self, blank: Operation, function: Any, *operands: Any) -> Operation:
        return blank._replace(function=function, operands=tuple(map(self._variable, operands)))

    def _variable(self, variable: Any) -> Variable:
        return Variable(variable.name, self._typemap[variable.name])
