"""What `drift` is asked: a potential, a region, and perhaps a least drift."""

import math
import numbers
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks import replay
from neurodrift.impl.arrays import Bools, Floats, Ints
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Instance
from neurodrift.model.parameters import names_at_a_state
from neurodrift.model.process import Process
from neurodrift.model.text import precise
from neurodrift.model.text.expressions import EPSILON, Expression, Rounded
from neurodrift.model.text.names import UserNames
from neurodrift.model.text.precise import Precise
from neurodrift.model.variables import Variables


class StateView:
    """What a potential written in Python receives.

    It has each variable and parameter as a float, and a setting's `genes` or a process's state as
    `value`.
    """

    def __init__(self, variables: Variables, index: int, user: UserNames) -> None:
        self._variables = variables
        self._index = index
        self._user = user
        self.genes = tuple(variables.states[index].tolist())
        self.value = variables.instance.described(self.genes).get("state", self.genes)

    def __getattr__(self, name: str) -> float:
        if name not in self._user.variables:
            if name in self._user.parameters:
                return float(self._user.parameters[name])
            if name in self._user.unusable:
                raise AttributeError(f"a state cannot give {name}: {self._user.unusable[name]}")
            if name in ("r", "n"):
                return self._variables.instance.r
        if name not in (names := self._variables.instance.variable_names):
            raise AttributeError(f"a state has no {name!r}, only genes, value, {', '.join(names)}")
        value = self._variables.rounded(name).value
        return float(value[self._index] if np.ndim(value) else value)


FormulaLike = str | Callable[[StateView], Any]
Formula = Expression | Callable[[StateView], Any]


class Question(NamedTuple):
    potential: Formula
    where: Formula | None
    at_least: Expression | None

    @staticmethod
    def of(
        instance: Instance, potential: FormulaLike, where: FormulaLike | None, at_least: object
    ) -> "Question":
        names = (*instance.variable_names, "Z")
        user = names_at_a_state(instance)

        def parsed(given: FormulaLike, what: str, condition: bool = False) -> Formula:
            return given if callable(given) else on_states(instance, given, what, condition)

        return Question(
            parsed(potential, "The potential"),
            None if where is None else parsed(where, "`where`", condition=True),
            None if at_least is None else Expression(at_least, "`at_least`", names, user=user),
        )

    def texts(self) -> dict[str, Any]:
        return {role: formula and _name(formula) for role, formula in self._asdict().items()}

    def replay(self, instance: Instance) -> dict[str, str]:
        """For a witness: the command that asks this again, if it can be typed."""
        if any(map(callable, self)):
            return {}
        return replay.command("drift", instance, **self.texts())

    def require_variables(self, instance: Instance) -> None:
        expressions = [formula for formula in self if isinstance(formula, Expression)]
        variables = instance.variables(np.empty((0, 0), np.int64))
        variables.require(name for each in expressions for name in each.variables)


def on_states(instance: Instance, text: str, what: str, condition: bool = False) -> Expression:
    try:
        return Expression(
            text, what, instance.variable_names, condition, names_at_a_state(instance)
        )
    except InputError as error:
        if isinstance(instance.algorithm, Process) and not instance.algorithm.variables:
            raise InputError(
                f"{error} An expression sees the state only through the process's variables, and "
                'it has none. Give it some: variables={"zeros": lambda ones, n: n - ones}.'
            ) from None
        raise


def _name(formula: Formula) -> str:
    return str(getattr(formula, "text", getattr(formula, "__name__", "function")))


class Evaluator:
    """A question's formulas at some states. The potential is 0 on the target."""

    def __init__(self, question: Question, instance: Instance, states: Ints) -> None:
        self.question, self.instance, self.states = question, instance, states
        self.variables = instance.variables(states)
        self.on_target = instance.on_target(states)
        self._user = names_at_a_state(instance)
        self._known: dict[tuple[Any, ...], Precise] = {}

    def admitted(self) -> Bools:
        """Off the target and within `where`. A comparison that rounding could turn is redone."""
        where, off_target = self.question.where, ~self.on_target
        if where is None:
            return off_target
        if isinstance(where, Expression):
            holds, in_doubt = (self._spread(a) for a in where.rounded(self.variables.rounded))
        else:
            holds, in_doubt = off_target.copy(), off_target
        for index in np.flatnonzero(in_doubt & off_target).tolist():
            holds[index] = bool(self._precisely(where, index))
        return np.asarray(holds & off_target)

    def potential(self, needed: Bools) -> Rounded:
        """0 where it is not needed, since it need not be defined there."""
        return self._numbers(self.question.potential, needed & ~self.on_target, None)

    def threshold(self, needed: Bools, potential: Rounded) -> Rounded | None:
        formula = self.question.at_least
        return None if formula is None else self._numbers(formula, needed, potential)

    def precise_potential(self, index: int) -> Precise:
        if self.on_target[index]:
            return Fraction(0)
        return self._precisely(self.question.potential, index)

    def precise_threshold(self, index: int) -> Precise:
        assert self.question.at_least
        return self._precisely(self.question.at_least, index)

    def _numbers(self, formula: Formula, needed: Bools, potential: Rounded | None) -> Rounded:
        value: Floats = np.full(len(needed), np.nan)
        error: Floats = np.zeros(len(needed))
        if isinstance(formula, Expression):
            rounded = formula.rounded(
                lambda name: (
                    potential
                    if potential and self._is_potential(name)
                    else self.variables.rounded(name)
                )
            )
            value, error = (self._spread(array).astype(float) for array in rounded)
        # Near 0 or a singularity, floats may have even the sign wrong.
        with np.errstate(invalid="ignore"):
            is_reliable = np.isfinite(value) & (error <= 1e-3 * np.abs(value))
        for index in np.flatnonzero(needed & ~is_reliable).tolist():
            exact = self._precisely(formula, index)
            if abs(middle := precise.middle(exact)) > 1e150:
                raise InputError(
                    f"{_name(formula)} exceeds 1e150 {self._place(index)}. Scale it down."
                )
            value[index] = float(middle) if precise.sign(exact) else 0.0
            error[index] = EPSILON * abs(value[index])
        return Rounded(np.where(needed, value, 0), np.where(needed, error, 0))

    def _precisely(self, formula: Formula, index: int) -> Precise:
        def variable(name: str) -> Precise:
            if self._is_potential(name):
                return self.precise_potential(index)
            return self.variables.precisely(name, index)

        if isinstance(formula, Expression) and not any(map(self._is_potential, formula.variables)):
            key = (id(formula), *(self.variables.key(name, index) for name in formula.variables))
        else:
            key = (id(formula), index)
        if key not in self._known:
            self._known[key] = (
                formula.precisely(variable, self._place(index))
                if isinstance(formula, Expression)
                else self._call(formula, index)
            )
        return self._known[key]

    def _is_potential(self, name: str) -> bool:
        return name == "Z" and name not in self._user

    def _call(self, function: Callable[[StateView], Any], index: int) -> Fraction:
        try:
            value = function(StateView(self.variables, index, self._user))
            if isinstance(value, numbers.Rational) or math.isfinite(value):
                return self.variables.as_fraction(value)
            raise ValueError(f"it returned {value}")
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"The function {_name(function)} fails "
                f"{self._place(index)}: {type(error).__name__}: {error}. "
                "It must take one argument, the state, and return a finite number."
            ) from error

    def _place(self, index: int) -> str:
        return f"at r = {self.instance.r}, {self.instance.shown(self.states[index])}"

    def _spread(self, values: Any) -> Any:
        return np.broadcast_to(values, len(self.states)).copy()
