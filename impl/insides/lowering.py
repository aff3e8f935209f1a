"""A numba pipeline that compiles each operation as its `Rules` plan it, guards included."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite.ir import IntType
from numba import types
from numba.core import cgutils, compiler_machinery, ir, lowering, typed_passes, untyped_passes

from neurodrift.impl.insides import InsidesChangedError, linking, preparing, require_members
from neurodrift.impl.insides.operations import (
    Guard,
    NotAllowedError,
    Operation,
    Plan,
    Rules,
    Syntax,
    Variable,
)
from neurodrift.impl.insides.reading import Reader
from neurodrift.impl.insides.statements import statements

require_members(lowering.Lower, "lower_inst", "lower_assign")
require_members(typed_passes.NativeLowering, "lowering_class")

_WORD = IntType(64)
# Keys of numba's metadata.
_RULES = "neurodrift_rules"
_UNLOWERED = "neurodrift_unlowered"
# An exception's message does not reach Python, so a guard leaves the index of its cause here.
_CAUSES: list[str | None] = [None]
_LAST_CAUSE = np.zeros(1, np.int64)


def last_cause() -> str | None:
    """Where and why a guard made compiled code give up, if one has since this was last asked."""
    index = int(_LAST_CAUSE[0])
    _LAST_CAUSE[0] = 0
    return _CAUSES[index]


class _Value(NamedTuple):
    register: Any
    type: Any


class _Lower(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self._rules: Rules = self.metadata[_RULES]
        reader = Reader(self.func_ir, self.fndesc.typemap)
        operations = {}  # by the id of their statement
        for statement in statements(self.func_ir):
            if operation := reader.operation(statement):
                operations[id(statement)] = operation
        plans = self._rules.plans(list(operations.values()))
        self._operations = operations
        self._plans = dict(zip(operations, plans, strict=True))
        self.metadata[_UNLOWERED] = set(map(id, statements(self.func_ir)))

    def lower_inst(self, statement: Any) -> None:
        self.metadata[_UNLOWERED].remove(id(statement))
        if id(statement) in self._plans:
            self._guard_operands(self._operations[id(statement)], self._plans[id(statement)])
        super().lower_inst(statement)

    def lower_assign(self, target_type: Any, statement: Any) -> Any:
        operation = self._operations[id(statement)]
        plan = self._plans[id(statement)]
        self._require_unconverted(statement, target_type, operation)
        if plan.instead:
            operands = [self._load(operand) for operand in operation.operands]
            register = self._cast(self._call(plan.instead, operands), target_type).register
        else:
            earlier_blocks = len(self.function.blocks)
            register = super().lower_assign(target_type, statement)
            if isinstance(target_type, types.Array):
                _allow_wrapping(self.function.blocks[earlier_blocks:])
        if plan.result_guard:
            self._guard(plan.result_guard, [_Value(register, target_type)], operation.place)
        return register

    def _guard_operands(self, operation: Operation, plan: Plan) -> None:
        for position, target in plan.conversions:
            source = operation.operands[position]
            self._guard_conversion(self._load(source, plan.takes_none), target, operation.place)
        if plan.takes_none:
            return
        operands = [self._load(operand) for operand in operation.operands]
        for guard in plan.guards:
            positions = range(len(operands)) if guard.positions is None else guard.positions
            self._guard(guard, [operands[position] for position in positions], operation.place)

    def _guard_conversion(self, source: _Value, target: Any, place: str) -> None:
        if isinstance(source.type, types.UndefVar):  # a saved variable that was never set
            return
        if isinstance(target, types.Optional) and not isinstance(source.type, types.Optional):
            target = types.none if source.type == types.none else target.type
        if isinstance(source.type, types.BaseTuple) and isinstance(target, types.BaseTuple):
            for index, member_type in enumerate(source.type):
                member = _Value(self.builder.extract_value(source.register, index), member_type)
                self._guard_conversion(member, target[index], place)
            return
        for guard in self._rules.conversion_guards(source.type, target, place):
            self._guard(guard, [source], place)

    def _require_unconverted(self, statement: Any, target_type: Any, operation: Operation) -> None:
        """numba converts a result to the type of its variable, where no guard could see it."""
        if not isinstance(statement.value, ir.Expr) or operation.function == Syntax.ADVANCE:
            return
        signature = self.fndesc.calltypes.get(statement.value)
        result_type = signature.return_type if signature else target_type
        if self._rules.conversion_guards(result_type, target_type, operation.place):
            raise NotAllowedError(f"the result in {operation.place} changes its type")

    def _load(self, variable: Variable, may_be_none: bool = False) -> _Value:
        """Unless it may be None, compiled code gives up on None."""
        value = _Value(self.loadvar(variable.name), variable.type)
        if isinstance(variable.type, types.Optional) and not may_be_none:
            return self._cast(value, variable.type.type)
        return value

    def _cast(self, value: _Value, target: Any) -> _Value:
        return _Value(self.context.cast(self.builder, value.register, value.type, target), target)

    def _call(self, function: Any, arguments: Sequence[_Value]) -> _Value:
        arguments = [self._cast(value, types.unliteral(value.type)) for value in arguments]
        typing = self.context.typing_context
        function_type = typing.resolve_value_type(function)
        signature = typing.resolve_function_type(function_type, [a.type for a in arguments], {})
        generate = self.context.get_function(function_type, signature)
        register = generate(self.builder, [argument.register for argument in arguments])
        return _Value(register, signature.return_type)

    def _guard(self, guard: Guard, arguments: Sequence[_Value], place: str) -> None:
        holds = self._cast(self._call(guard.test, arguments), types.boolean)
        _CAUSES.append(f"in {place}, {guard.cause}")
        with cgutils.if_unlikely(self.builder, holds.register):
            cell = self.builder.inttoptr(_WORD(_LAST_CAUSE.ctypes.data), _WORD.as_pointer())
            self.builder.store(_WORD(len(_CAUSES) - 1), cell)
            self.return_exception(ArithmeticError)


def _allow_wrapping(blocks: Sequence[Any]) -> None:
    """Withdraw numba's promise to LLVM that no signed integer overflows. An array's items may."""
    for block in blocks:
        for instruction in block.instructions:
            instruction.flags = [flag for flag in instruction.flags if flag != "nsw"]


class _Preparing(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "neurodrift_preparing"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        preparing.prepare(state.func_ir, state.metadata[_RULES])
        return True


class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "neurodrift_lowering"
    lowering_class = _Lower


for _pass in (_Preparing, _Lowering):
    compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)(_pass)

# The passes are listed, so that an optimisation which a later numba adds is not taken on trust.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    _Preparing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    _Lowering,
    typed_passes.NoPythonBackend,
)


def pipeline(rules: Rules) -> type:
    """A `pipeline_class` for `numba.njit`, which compiles one function by these rules.

    It edits that function, which must be a copy.
    """

    class Pipeline(linking.Pipeline):
        def define_pipelines(self) -> list[Any]:
            self.state.metadata[_RULES] = rules
            manager = compiler_machinery.PassManager("neurodrift")
            for compiler_pass in _PASSES:
                manager.add_pass(compiler_pass, compiler_pass.name())
            manager.finalize()
            return [manager]

        def compile_extra(self, function: Any) -> Any:
            function.__code__ = preparing.readable_code(function.__code__)
            result = super().compile_extra(function)
            if self.state.metadata.get(_UNLOWERED, True):
                raise InsidesChangedError("it compiled statements without our checks")
            return result

    return Pipeline
