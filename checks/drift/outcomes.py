"""The exact drift in single states, from a list of each one's outcomes. It needs no chain."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from neurodrift.checks.drift.question import Evaluator, Question
from neurodrift.impl.errors import NoChainError
from neurodrift.impl.space.loss import losses, meets
from neurodrift.impl.usercode.explorer import law_of_one_step
from neurodrift.impl.usercode.program import Program
from neurodrift.impl.usercode.tape import TINY
from neurodrift.model.instance import Instance, State
from neurodrift.model.process_instance import ProcessInstance
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import precise
from neurodrift.model.text.expressions import EPSILON, Rounded

_MOST_WORK = 100_000  # for one state. Each path counts once, and once more for each of its draws.
_MOST_WASTED = 5  # states that turn out to take more, before the others are not tried
_ROUGH = 1e-6  # a relative error


def drifts(instance: Instance, question: Question, states: Sequence[State]) -> Rounded:
    """NaN in a state with too many outcomes, and for an algorithm that runs no user's program."""
    found = Rounded(np.full(len(states), np.nan), np.full(len(states), np.nan))
    program = _program(instance)
    if program is None:
        return found
    wasted = 0
    for index in _ends_first(len(states)):
        try:
            law, work = law_of_one_step(program, states[index], _MOST_WORK)
        except NoChainError:
            wasted += 1
            if wasted == _MOST_WASTED:
                break
            continue
        moves = _accepted(instance, states[index], law)
        found.value[index], found.error[index] = _drift(
            instance, question, states[index], moves, work
        )
    return found


def _ends_first(count: int) -> list[int]:
    """The indices, from both ends inwards. A run's first or last state often has few outcomes."""
    return sorted(range(count), key=lambda index: min(index, count - 1 - index))


def _program(instance: Instance) -> Program | None:
    if isinstance(instance, ProcessInstance):
        return instance.program
    assert isinstance(instance, SettingInstance)
    if isinstance(instance.source, Program) and instance.algorithm.evaluation == "standard":
        return instance.source
    return None


def _accepted(instance: Instance, state: State, law: dict[State, float]) -> dict[State, float]:
    """The moves that are made. Of a mutation's offspring, those are the ones that are no worse."""
    if not isinstance(instance, SettingInstance):
        return law
    space = instance.space
    genes = np.array([state, *law], np.int64) % space.moduli
    measured = losses(space, genes)
    is_kept = meets(space, measured, tuple(measured[0]))
    moves: dict[State, float] = defaultdict(float)
    for offspring, chance, kept in zip(genes[1:].tolist(), law.values(), is_kept[1:], strict=True):
        if kept:
            moves[tuple(offspring)] += chance
    return moves


def _drift(
    instance: Instance, question: Question, state: State, moves: dict[State, float], work: int
) -> tuple[float, float]:
    """The drift, and a bound on its error."""
    moves = {after: chance for after, chance in moves.items() if after != state}
    chances = np.array(list(moves.values()))
    formulas = Evaluator(question, instance, np.array([state, *moves], np.int64))
    z, z_error = formulas.potential(np.ones(1 + len(moves), bool))
    decreases = z[0] - z[1:]
    blur = z_error[0] + z_error[1:]
    if chances @ blur > _ROUGH * (chances @ np.abs(decreases)):  # a short step at a large size
        now = formulas.precise_potential(0)
        for index in range(len(moves)):
            decrease = precise.apply("-", now, formulas.precise_potential(1 + index))
            decreases[index] = float(precise.middle(decrease))
        if not formulas.variables.met_rounding:
            blur = np.zeros(len(moves))
    chance_errors = 4 * EPSILON * (work + 64) * chances + work * TINY
    error = chances @ blur + chance_errors @ np.abs(decreases)
    return float(chances @ decreases), float(error)
