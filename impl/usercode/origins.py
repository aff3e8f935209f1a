"""Where each number of a function comes from, and so which Python classes it can have."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from neurodrift.impl.insides.operations import (
    Attribute,
    Method,
    Operation,
    Syntax,
    Variable,
    negative_power,
)
from neurodrift.impl.insides.statements import NOT_CONSTANT
from neurodrift.impl.usercode.allowed.kinds import ARRAY, FLOAT_ARRAY, Kind, held_type, kind_of

# Given the operation that assigns a variable, and a test of its operands: whether a fact holds.
Rule = Callable[[Operation, Callable[[Variable], bool]], bool]

_MUTABLE = (types.Array, types.List, types.Set)
_GIVING_PYTHON_NUMBERS = (bool, int, float, len, round, range, operator.not_, operator.contains)
_GIVING_FLOATS = (operator.truediv, negative_power, float, np.float64, np.sqrt, np.exp, np.log)
_ARITHMETIC = (
    operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, operator.pow, pow,
)  # fmt: skip
_PASSING_ON_THEIR_FIRST = (
    operator.getitem, operator.neg, operator.pos, abs, np.abs, np.floor, np.ceil, iter,
    Syntax.ADVANCE, Syntax.UNPACK, np.sum, np.min, np.max,
)  # fmt: skip


class Origins:
    def __init__(self, operations: Sequence[Operation], gets_python_numbers: bool) -> None:
        """With `gets_python_numbers`, each argument's class is the one that its type suggests."""
        self._gets_python_numbers = gets_python_numbers
        self._assignments: dict[Variable, list[Operation]] = defaultdict(list)
        for operation in operations:
            if operation.result:
                self._assignments[operation.result].append(operation)
        self._from_python = self._variables_where(self._gives_python_numbers)
        self._from_arrays = self._variables_where(_gives_item_of_array)
        self._sure_floats = self._variables_where(self._gives_sure_floats)

    def kind_of(self, variable: Variable) -> Kind:
        kind = kind_of(variable.type)
        if kind == Kind.EITHER_BOOL and variable in self._from_python:
            return Kind.PYTHON_BOOL
        if kind == Kind.EITHER_BOOL and variable in self._from_arrays:
            return Kind.NUMPY_BOOL
        if kind == Kind.EITHER_INT and variable in self._from_python:
            return Kind.PYTHON_INT
        if kind == Kind.FLOAT_OR_INT and variable in self._sure_floats:
            return Kind.SURE_FLOAT
        return kind

    def _variables_where(self, rule: Rule) -> set[Variable]:
        """The largest set of variables all of whose assignments keep the rule, given that set."""
        kept = set(self._assignments)
        while True:
            failing = {
                variable
                for variable in kept
                if not all(rule(found, kept.__contains__) for found in self._assignments[variable])
            }
            if not failing:
                return kept
            kept -= failing

    def _gives_python_numbers(
        self, operation: Operation, holds: Callable[[Variable], bool]
    ) -> bool:
        """Whether no number in the result is one of numpy's."""
        function = operation.function
        assert operation.result
        if isinstance(held_type(operation.result.type), _MUTABLE):
            return False
        if function == Syntax.ARGUMENT and operation.value is NOT_CONSTANT:
            return self._gets_python_numbers
        if function in (Syntax.ARGUMENT, Syntax.CONSTANT):
            return _is_free_of_numpy(operation.value)
        if function in _GIVING_PYTHON_NUMBERS or _is_from("math", function):
            return True
        if isinstance(function, Attribute):  # the size or the shape of an array
            return True
        if isinstance(function, Method):
            return kind_of(operation.operands[0].type) == Kind.DRAW
        if function == Syntax.CALL or _is_from("numpy", function):
            return False
        return all(map(holds, operation.operands))

    def _gives_sure_floats(self, operation: Operation, holds: Callable[[Variable], bool]) -> bool:
        """Whether Python has a float wherever compiled code has one in the result."""
        function = operation.function
        assert operation.result
        result_type = held_type(operation.result.type)
        if isinstance(result_type, _MUTABLE):
            return kind_of(result_type) in FLOAT_ARRAY
        if function == Syntax.ARGUMENT:
            return self._gets_python_numbers or operation.value is not NOT_CONSTANT
        if function in (Syntax.CONSTANT, *_GIVING_FLOATS) or _is_from("math", function):
            return True
        if function in _ARITHMETIC and result_type == types.float64:
            floats = [o for o in operation.operands if held_type(o.type) == types.float64]
            return any(map(holds, floats))
        if function in _PASSING_ON_THEIR_FIRST:
            return holds(operation.operands[0])
        if function == Syntax.TUPLE:
            return all(map(holds, operation.operands))
        if function in (Syntax.COPY, min, max):
            sources = [o for o in operation.operands if o.type != types.none]
            return all(holds(o) and held_type(o.type) == result_type for o in sources)
        if isinstance(function, Method):
            return kind_of(operation.operands[0].type) in Kind.GENERATOR | FLOAT_ARRAY
        return False


def _gives_item_of_array(operation: Operation, holds: Callable[[Variable], bool]) -> bool:
    if operation.function == Syntax.COPY:
        return holds(operation.operands[0])
    return operation.function is operator.getitem and kind_of(operation.operands[0].type) in ARRAY


def _is_free_of_numpy(constant: Any) -> bool:
    if isinstance(constant, tuple):
        return all(map(_is_free_of_numpy, constant))
    return not isinstance(constant, np.generic | np.ndarray)


def _is_from(module: str, function: Any) -> bool:
    """Whether this is a function of `math` or of `numpy`."""
    name = getattr(function, "__name__", "")
    return getattr({"math": math, "numpy": np}[module], name, None) is function
