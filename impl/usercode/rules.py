"""Holds one function of a user's against the allow-list."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.extending import is_jitted

from neurodrift.impl.insides.operations import Guard, NotAllowedError, Operation, Plan, Syntax
from neurodrift.impl.insides.statements import NOT_CONSTANT
from neurodrift.impl.usercode import allowed, refusals
from neurodrift.impl.usercode.allowed import limits
from neurodrift.impl.usercode.allowed.entry import Entry
from neurodrift.impl.usercode.allowed.kinds import (
    NUMBER,
    NUMBER_TUPLE,
    Kind,
    held_type,
    kind_of,
)
from neurodrift.impl.usercode.origins import Origins
from neurodrift.impl.usercode.references import is_ours

_PLAIN_CLASSES = (bool, str, type(None), type(...), np.bool_, np.int64)
_DTYPES = (np.bool_, np.int8, np.int16, np.int32, np.uint8, np.uint16, np.uint32)
_CONTAINERS = (types.Array, types.List, types.Set)
_ONLY_MOVING = (Syntax.CONSTANT, Syntax.ARGUMENT, Syntax.ADVANCE, Syntax.CALL)


@dataclass
class Usage:
    """What the functions of one program were found to use."""

    entries: set[Entry] = field(default_factory=set)
    allocates: bool = False


@dataclass(frozen=True)
class AllowList:
    """The `Rules` for one function."""

    usage: Usage
    gets_python_numbers: bool = False  # as a function does that only neurodrift calls
    is_cached: bool = False  # by `functools.cache`, in Python

    def admit(self, constant: Any, place: str) -> None:
        if not (_is_plain_value(constant) or _is_compilable(constant)):
            raise NotAllowedError(refusals.of_constant(constant, place))

    def plans(self, operations: Sequence[Operation]) -> list[Plan]:
        origins = Origins(operations, self.gets_python_numbers)
        self.usage.allocates |= any(map(_may_allocate, operations))
        return [self._plan(operation, origins) for operation in operations]

    def conversion_guards(self, source: Any, target: Any, place: str) -> Sequence[Guard]:
        if _is_same_type(held_type(source), held_type(target)):
            return []
        if (types.unliteral(source), target) == (types.int64, types.float64):
            return [limits.is_beyond_floats]
        raise NotAllowedError(refusals.of_conversion(source, target, place))

    def _plan(self, operation: Operation, origins: Origins) -> Plan:
        self._require_safe_boundary(operation)
        if operation.function in _ONLY_MOVING or _tests_for_none(operation):
            return Plan(takes_none=True)
        if (targets := _types_stored_as(operation)) is not None:
            return Plan(conversions=list(enumerate(targets)), takes_none=True)
        kinds = [origins.kind_of(operand) for operand in operation.operands]
        entry = allowed.entry_for(operation, kinds)
        if entry is None:
            raise NotAllowedError(refusals.of_operation(operation, kinds))
        self.usage.entries.add(entry)
        conversions = []
        if entry.stores is not None:
            conversions.append((entry.stores, held_type(operation.operands[0].type).dtype))
        return Plan(entry.guards, entry.result_guard, entry.instead, conversions)

    def _require_safe_boundary(self, operation: Operation) -> None:
        """Check a value that enters or leaves the function."""
        if operation.function not in (Syntax.ARGUMENT, Syntax.RETURN):
            return
        assert operation.result
        if operation.function == Syntax.ARGUMENT and operation.value is not NOT_CONSTANT:
            self.admit(operation.value, operation.place)
        kind = kind_of(operation.result.type)
        if kind == Kind.PAIRING:  # numba keeps it on the stack, and shares its position
            raise NotAllowedError(f"{operation.place} passes on a zip or an enumerate")
        if self.is_cached and kind not in NUMBER | NUMBER_TUPLE:
            raise NotAllowedError(
                f"the cached function in {operation.place} takes or gives more than numbers "
                "(drop the cache)"
            )


def _is_plain_value(constant: Any) -> bool:
    """Subclasses are not, since they can redefine their operators."""
    kind = type(constant)
    if kind is int:
        return bool(-(1 << 63) <= constant < 1 << 63)
    if kind in (float, np.float64):
        return not math.isnan(constant)
    if kind is tuple:
        return all(map(_is_plain_value, constant))
    if kind is slice:  # a literal from Python 3.14 on
        bounds = [constant.start, constant.stop, constant.step]
        return all(bound is None or (type(bound) is int and abs(bound) < 2**62) for bound in bounds)
    if kind is np.ndarray:
        return bool(constant.dtype.kind in "biuf" and not np.isnan(constant).any())
    return kind in _PLAIN_CLASSES


def _is_compilable(constant: Any) -> bool:
    """Whether it is a module, a dtype, or a function that is on the list or compiled by us."""
    if isinstance(constant, ModuleType) or any(constant is dtype for dtype in _DTYPES):
        return True
    if is_jitted(constant):
        return is_ours(constant.py_func) or hasattr(constant.py_func, "is_checked_copy")
    return allowed.has_function(constant)


def _is_same_type(source: Any, target: Any) -> bool:
    if isinstance(source, types.Array) and isinstance(target, types.Array):
        return bool(source.dtype == target.dtype and source.ndim == target.ndim)
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        pairs = zip(map(types.unliteral, source), map(types.unliteral, target), strict=True)
        return all(_is_same_type(*pair) for pair in pairs)
    return bool(source == target)


def _tests_for_none(operation: Operation) -> bool:
    is_identity = operation.function in (operator.is_, operator.is_not)
    return is_identity and any(operand.type == types.none for operand in operation.operands)


def _types_stored_as(operation: Operation) -> list[Any] | None:
    """The type that each operand gets, if the operation only puts its operands somewhere."""
    result_type = operation.result and operation.result.type
    if operation.function in (Syntax.COPY, Syntax.RETURN):
        return [result_type]
    if operation.function == Syntax.TUPLE and isinstance(result_type, types.BaseTuple):
        return list(result_type)
    if operation.function == Syntax.LIST and isinstance(result_type, types.List):
        return [result_type.dtype] * len(operation.operands)
    return None


def _may_allocate(operation: Operation) -> bool:
    result_type = operation.result and held_type(operation.result.type)
    if operation.function == Syntax.ARGUMENT:
        return isinstance(result_type, types.List)
    is_new = operation.function not in (Syntax.COPY, Syntax.RETURN, *_ONLY_MOVING)
    return is_new and isinstance(result_type, _CONTAINERS)
