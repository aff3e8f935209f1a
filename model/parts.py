"""A setting's start, mutation, loss and target, as plain functions for a process to call.

They are written as a user's helpers are, and are compiled with the process.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation, Operator, PowerLaw
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode import judges
from neurodrift.impl.usercode.compiler import WithPythonNumbers
from neurodrift.impl.usercode.draw import Draw
from neurodrift.impl.usercode.judges import Judge, Judges
from neurodrift.model.landscape import Landscape
from neurodrift.model.setting import Setting, frozen_options, rate_of
from neurodrift.model.text import values

Function = Callable[..., Any]
_MOST_WEIGHTS = 1 << 16  # each length that is drawn evaluates them all


@dataclass(frozen=True)
class Parts:
    setting: Setting
    operator: AnyOperator

    def __post_init__(self) -> None:
        if self.setting.evaluation != "standard":
            raise InputError(
                f"Under `evaluation={self.setting.evaluation}` the loss depends on the points "
                "seen, which a process cannot hold. Use standard evaluation, or write a mutation."
            )

    def __reduce__(self) -> tuple[Any, ...]:  # without the functions
        return Parts, (self.setting, self.operator)

    @shared_property
    def start(self) -> Function:
        extra = self._extra

        def start(draw: Draw, r: int) -> Any:
            x = np.empty(len(extra), np.int64)
            for gene in range(len(extra)):
                x[gene] = draw.below(r + 1) % (r + extra[gene])
            return x

        return start

    @shared_property
    def mutate(self) -> Function:
        extra, change = self._extra, self._change()

        def mutate(x: Any, draw: Draw, r: int) -> Any:
            if len(x) != len(extra):
                raise ValueError("this is not one integer for each free gene of the setting")
            y = np.empty(len(extra), np.int64)
            for gene in range(len(extra)):
                y[gene] = x[gene] | 0  # which a float does not survive
            changed = change(y, draw, r)
            if len(changed) != len(extra):
                raise ValueError("the mutation changed the number of genes")
            wrapped = np.empty(len(extra), np.int64)
            for gene in range(len(extra)):
                wrapped[gene] = (changed[gene] | 0) % (r + extra[gene])
            return wrapped

        return mutate

    @shared_property
    def loss(self) -> Function:
        judge_of, measured, as_share = self._judges(False), self._measured, judges.as_share

        def loss(x: Any, r: int) -> Any:
            judge = judge_of(r)
            return as_share(judge, measured(judge, x))

        return loss

    @shared_property
    def compare(self) -> Function:
        judge_of, measured, order = self._judges(False), self._measured, judges.order

        def compare(x: Any, y: Any, r: int) -> Any:
            judge = judge_of(r)
            return order(judge, measured(judge, x), measured(judge, y))

        return compare

    @shared_property
    def done(self) -> Function:
        judge_of, measured, meets = self._judges(True), self._measured, judges.meets_target

        def done(x: Any, r: int) -> Any:
            judge = judge_of(r)
            return meets(judge, measured(judge, x))

        return done

    @property
    def _extra(self) -> tuple[int, ...]:
        """For each gene, its modulus less r."""
        return tuple(modulus - 2 for modulus in Landscape(self.setting, 2).space.moduli)

    @property
    def _is_simple(self) -> bool:
        return self.setting.neurons == 1 and self.setting.dimension == 2

    @property
    def _measured(self) -> Function:
        return judges.one_neurons_loss if self._is_simple else judges.any_networks_loss

    def _judges(self, with_target: bool) -> Judges:
        def judge(r: int) -> Judge:
            landscape = Landscape(self.setting, values.size(r))
            landscape.require_size()
            moduli = np.array(landscape.space.moduli, np.int64)
            target = landscape.target if with_target else (0, 0)
            measure = 0 if self._is_simple else judges.network_measure().address
            return Judge(landscape.space.grid, moduli, target, measure)

        return Judges(repr((frozen_options(self.setting, ""), with_target)), judge)

    def _change(self) -> Function:
        operator, rate = self.operator, float(rate_of(self.setting))
        if isinstance(operator, Mutation):
            return operator.py_func
        if not isinstance(operator, Operator):
            raise InputError(
                f"The operator {operator.name} has state of its own, which a process cannot see. "
                "Keep the step size in the process's state, and mutate there."
            )
        length = _length(operator)

        def change(x: Any, draw: Draw, r: int) -> Any:
            for gene in range(len(x)):
                if draw.chance(rate):
                    x[gene] += draw.sign() * length(draw, r)
            return x

        return change


def _length(operator: Operator) -> Function:
    if not isinstance(operator, PowerLaw):
        weight = WithPythonNumbers(operator.weight)

        def by_weight(draw: Draw, r: int) -> int:
            if r > _MOST_WEIGHTS:
                raise InputError("above r = 2^16, a setting's mutate needs a mutation, not weights")
            return 1 + draw.choice([weight(j + 1.0, float(r)) for j in range(r)])

        return by_weight
    beta = float(operator.exponent)
    if math.isinf(beta):
        return lambda draw, r: 1
    return (lambda draw, r: draw.harmonic(r)) if beta == 1 else lambda d, r: d.power_law(r, beta)
