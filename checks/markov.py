"""Exact runtimes, from the Markov chain."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from neurodrift.checks import progress
from neurodrift.checks.inputs import values
from neurodrift.checks.instance import Instance
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.checks.runs.simulation import Bounded
from neurodrift.checks.setting import Setting, rate_of
from neurodrift.checks.stats.growth import Bound, Known, ratio_of
from neurodrift.impl.arrays import Floats
from neurodrift.impl.chain.solver import Chain
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import Operator, PowerLaw
from neurodrift.impl.simulator.callbacks import called
from neurodrift.impl.simulator.steps import prepare

if TYPE_CHECKING:
    from neurodrift.theory import chain as plain_chain

_LARGEST_R = {1: 2**14, 2: 512, 3: 40}  # by the number of free genes
_MOST_STATES, MOST_RATIONAL_STATES = 70_000, 300
_MOST_RATIONAL_BITS = 30_000  # about the length of the answer: beyond it, solving takes minutes


@dataclass(frozen=True, kw_only=True)
class ExactRow(Record, Known):
    operator: str
    r: int
    states: int
    success: float
    mean: float
    sd: float
    exact: Fraction | None = field(default=None, repr=False)  # may have thousands of digits
    ratio: float | None = None  # to the first operator's mean
    # The expected time from each state: `times[angle, bend]`, say.
    times: Floats = field(metadata=HIDDEN, repr=False, compare=False)
    _chain: Chain = field(metadata=HIDDEN, repr=False, compare=False)

    def distribution(self, steps: int) -> Floats:
        """P(T = t) for t = 0..steps."""
        survival = self._chain.survival(values.whole(steps, "The number of steps", 0, 10**7))
        return np.maximum(-np.diff(survival, prepend=1), 0)


@dataclass(frozen=True, repr=False, kw_only=True)
class Exact(Bounded):
    command = "exact"
    setting: Setting
    rows: tuple[ExactRow, ...]


def solve(
    settings: Sequence[Setting],
    sizes: values.Sizes,
    rational: bool = False,
    bound: str | None = None,
) -> Exact:
    """The settings differ in their operators alone."""
    checker = None if bound is None else Bound(bound)
    plans = Instance.for_each_operator(settings, sizes)
    for instance in (instance for plan in plans for instance in plan):
        require_chain(instance, "Use `simulate` instead")
        if checker:
            checker.at(instance.r)
        if rational:
            rational_chain(instance)
    groups = [[row_of(instance, rational) for instance in plan] for plan in plans]
    for index in range(1, len(groups)):
        groups[index] = list(map(_compared, groups[index], groups[0]))
    rows = tuple(row for group in groups for row in group)
    notes = Instance.accuracy_notes(plans[0][0].space)
    if any(math.isinf(row.mean) for row in rows):
        notes.append("Where the target can be missed for good, the expected time is infinite.")
    growths = tuple(checker.check(g, g[0].operator) for g in groups) if checker else ()
    return Exact(setting=settings[0], rows=rows, growths=growths, notes=tuple(notes))


def obstacle(instance: Instance) -> str | None:
    """Why there is no exact chain, if there is none."""
    genes, r = len(instance.space.moduli), instance.r
    if instance.setting.evaluation != "standard":
        return f"Under --evaluation {instance.setting.evaluation} the points are part of the state"
    if cause := obstacle_of_operator(instance):
        return cause
    if genes in _LARGEST_R and r > _LARGEST_R[genes]:
        return f"r = {r} is past the exact limit of {_LARGEST_R[genes]} for {genes} free genes"
    if genes not in _LARGEST_R and instance.space.states > _MOST_STATES:
        return f"At r = {r}, {genes} free genes give more than the limit of {_MOST_STATES} states"
    return None


def obstacle_of_operator(instance: Instance) -> str | None:
    if isinstance(instance.operator, Operator):
        return None
    return f"The operator {instance.operator.name} has state, so the genes form no Markov chain"


def require_chain(instance: Instance, remedy: str) -> None:
    if cause := obstacle_of_operator(instance):
        raise InputError(f"{cause}. Use `simulate` or `trace` instead.")
    if cause := obstacle(instance):
        raise InputError(f"{cause}. {remedy}.")
    prepare(instance.operator, instance.r).all_weights()
    _ = instance.target


def chain_of(instance: Instance) -> Chain:
    weights = prepare(instance.operator, instance.r).all_weights()
    return Chain(instance.space, weights, float(rate_of(instance.setting)), instance.target)


def row_of(instance: Instance, rational: bool = False) -> ExactRow:
    chain, space = chain_of(instance), instance.space
    with progress.task(f"{instance.operator.name}, r = {instance.r}", space.states) as advance:
        times = chain.times(chain.on_target, advance)
    mean = float(chain.start @ times.mean)
    is_sure = math.isfinite(mean)
    return ExactRow(
        operator=instance.operator.name,
        r=instance.r,
        states=space.states,
        success=1.0 if is_sure else min(float(chain.start @ times.success), 1.0),
        mean=mean,
        sd=math.sqrt(max(float(chain.start @ times.mean_square) - mean * mean, 0))
        if is_sure
        else math.inf,
        exact=rational_chain(instance).runtime().mean if rational else None,
        times=times.mean.reshape(space.moduli),
        _chain=chain,
    )


def rational_chain(instance: Instance) -> "plain_chain.Chain":
    from neurodrift.theory import chain, geometry  # sympy is slow to import

    space, weights = instance.space, exact_weights(instance)
    if space.states > MOST_RATIONAL_STATES or space.dimension > 2:
        raise InputError(
            f"--rational takes up to {MOST_RATIONAL_STATES} states in the plane, and "
            f"r = {instance.r} gives {space.states} in {space.dimension} dimensions. "
            "Use a smaller r, or drop it."
        )
    if not all(isinstance(weight, Fraction) for weight in weights):
        raise InputError(
            f"The weights of {instance.operator.name} are not rational, as far as Python tells. "
            "Drop --rational, or let the weight function return Fractions when it is given some."
        )
    bits = math.lcm(*(weight.denominator for weight in weights)).bit_length() * len(space.moduli)
    if bits * space.states > _MOST_RATIONAL_BITS:
        raise InputError(
            f"At r = {instance.r} the exact fraction would have tens of thousands of digits. "
            "Use a smaller r, or drop --rational."
        )
    return chain.Chain(
        r=instance.r,
        moduli=space.moduli,
        rate=rate_of(instance.setting),
        weights=weights,
        loss=cache(lambda genes: geometry.loss(space.arcs, instance.network(genes))),
        tolerance=instance.tolerance,
    )


def exact_weights(instance: Instance) -> list[Any]:
    """`Fraction`s where the weights are rational. A user's function is tried on `Fraction`s."""
    from neurodrift.theory import steps

    operator, r = instance.operator, instance.r
    assert isinstance(operator, Operator)
    if isinstance(operator, PowerLaw):
        return steps.power_weights(operator.exponent, r)
    lengths = range(1, r + 1)
    try:
        weights = [called("weight", operator.weight, Fraction(j), Fraction(r)) for j in lengths]
    except InputError:
        weights = prepare(operator, r).all_weights().tolist()
    return [Fraction(w) if isinstance(w, Fraction) or w == int(w) < 2**40 else w for w in weights]


def _compared(row: ExactRow, first: ExactRow) -> ExactRow:
    return dataclasses.replace(row, ratio=ratio_of(row, first))
