"""A numba pipeline in which code gives up where it would get another value than Python.

Left alone, numba wraps 2**70 around, makes 0 of 4**-1, and raises nothing for math.log(0).
"""

import math
import operator
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, compiler, compiler_machinery, ir_utils, lowering, typed_passes

from neurodrift.impl import linking
from neurodrift.impl.programs.draw import Draw

_WORD, _FLOAT = ir.IntType(64), ir.DoubleType()
_WITH_OVERFLOW = {
    **dict.fromkeys([operator.add, operator.iadd], "sadd_with_overflow"),
    **dict.fromkeys([operator.sub, operator.isub], "ssub_with_overflow"),
    **dict.fromkeys([operator.mul, operator.imul], "smul_with_overflow"),
}
_POWERS = (operator.pow, operator.ipow)
_LEFT_SHIFTS = (operator.lshift, operator.ilshift)
_RIGHT_SHIFTS = (operator.rshift, operator.irshift)
_CAUSES: list[str | None] = [None]
_LAST_CAUSE = np.zeros(1, np.int64)  # an exception's message does not reach Python


def last_cause() -> str | None:
    """Where and why compiled arithmetic gave up, if it has since this was last asked."""
    index, _LAST_CAUSE[0] = _LAST_CAUSE[0], 0
    return _CAUSES[int(index)]


class _CheckedLower(lowering.Lower):  # type: ignore[misc]
    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        if signature.return_type == types.int64:
            left, right = (
                self.context.cast(
                    self.builder, self.loadvar(v.name), self.typeof(v.name), types.int64
                )
                for v in (expr.lhs, expr.rhs)
            )
            self._check(op, left, right)
            if op in (operator.add, operator.iadd) and self._may_be_numpys_sum(expr.lhs, expr.rhs):
                both = self.builder.trunc(self.builder.and_(left, right), ir.IntType(1))
                self._give_up(both, "True + True is 2 in Python but True in numpy (use int())")
        return super().lower_binop(resty, expr, op)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        result = super().lower_call(resty, expr)
        function: Any = getattr(self.typeof(expr.func.name), "typing_key", None)
        if resty == types.float64 and getattr(function, "__module__", None) == "math":
            size = self._float_function("fabs", result)
            is_wild = self.builder.fcmp_unordered("==", size, _FLOAT(math.inf))
            self._give_up(is_wild, f"math.{function.__name__} has no finite value")
        return result

    def _may_be_numpys_sum(self, *terms: Any) -> bool:
        """numba has one type for Python's truth values and numpy's. A draw gives Python's."""
        are_flags = all(self.typeof(term.name) == types.boolean for term in terms)
        return are_flags and not all(self._is_drawn(term) for term in terms)

    def _is_drawn(self, variable: Any) -> bool:
        source = ir_utils.guard(ir_utils.get_definition, self.func_ir, variable)
        if getattr(source, "op", None) != "call":
            return False
        owner = getattr(self.typeof(source.func.name), "this", None)
        return getattr(owner, "instance_class", None) is Draw

    def _check(self, op: Any, left: Any, right: Any) -> None:
        builder, too_large = self.builder, "an integer outgrows 64 bits"
        if op in _WITH_OVERFLOW:
            result = getattr(builder, _WITH_OVERFLOW[op])(left, right)
            self._give_up(builder.extract_value(result, 1), too_large)
        if op in (*_LEFT_SHIFTS, *_RIGHT_SHIFTS):
            self._give_up(builder.icmp_unsigned(">", right, _WORD(63)), too_large)
        if op in _LEFT_SHIFTS:
            back = builder.ashr(builder.shl(left, right), right)
            self._give_up(builder.icmp_signed("!=", back, left), too_large)
        if op in _POWERS:
            negative = "an integer has a negative power (write 2.0 ** -k for 2 ** -k)"
            self._give_up(builder.icmp_signed("<", right, _WORD(0)), negative)
            power = self._float_function("pow", *(builder.sitofp(x, _FLOAT) for x in (left, right)))
            size = self._float_function("fabs", power)
            self._give_up(builder.fcmp_ordered(">", size, _FLOAT(2.0**62)), too_large)

    def _float_function(self, name: str, *arguments: Any) -> Any:
        function = self.builder.module.declare_intrinsic(f"llvm.{name}", [_FLOAT])
        return self.builder.call(function, arguments)

    def _give_up(self, condition: Any, cause: str) -> None:
        _CAUSES.append(f"in line {self.loc.line} of {Path(self.loc.filename).name}, {cause}")
        with cgutils.if_unlikely(self.builder, condition):
            cell = self.builder.inttoptr(_WORD(_LAST_CAUSE.ctypes.data), _WORD.as_pointer())
            self.builder.store(_WORD(len(_CAUSES) - 1), cell)
            self.return_exception(OverflowError)


class _CheckedLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "neurodrift_checked_lowering"
    lowering_class = _CheckedLower


compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)(_CheckedLowering)


class Pipeline(linking.Pipeline):
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_CheckedLowering if kind is typed_passes.NativeLowering else kind, description)
            for kind, description in manager.passes
        ]
        manager.finalize()
        return [manager]
