"""Exact runtimes, from the Markov chain."""

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from neurodrift.checks import moments, series
from neurodrift.checks.growth.points import ExactMean
from neurodrift.checks.growth.question import GrowthQuestion
from neurodrift.checks.results import HIDDEN
from neurodrift.checks.series import RuntimeRow, Runtimes
from neurodrift.checks.unfinished import UnfinishedError, finished
from neurodrift.impl.arrays import Floats, usual_errors
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import InputError, NoChainError
from neurodrift.impl.usercode.explorer import Limits
from neurodrift.model import progress
from neurodrift.model.instance import Instance, notes_on
from neurodrift.model.sweeps import Group
from neurodrift.model.text import values

_RATIONAL = Limits(states=300, moves=10**6, work=3 * 10**7)
_MOST_RATIONAL_BITS = 30_000  # about the length of the answer: beyond it, solving takes minutes
_AGREEMENT = 1e-6  # relative: the solver in floats guarantees seven digits
_LARGEST_FLOAT = Fraction(sys.float_info.max)
_MOST_QUANTILE_WORK = 10**9  # steps times states
_MOST_ELIMINATION = 4 * 10**10  # a component's size to the fourth power, times its moves' bits


@dataclass(frozen=True, kw_only=True)
class ExactRow(RuntimeRow, ExactMean):
    r: int
    states: int
    success: float
    mean: float
    sd: float
    exact: Fraction | None = field(default=None, repr=False)  # may have thousands of digits
    # The expected time from each state: `times[angle, bend]`, or for a process `times[state]`.
    times: Any = field(metadata=HIDDEN, repr=False, compare=False)
    _chain: Chain = field(metadata=HIDDEN, repr=False, compare=False)

    @usual_errors()
    def distribution(self, steps: int) -> Floats:
        """P(T = t) for t = 0..steps."""
        survival = self._chain.survival(values.whole(steps, "The number of steps", 0, 10**7))
        return np.maximum(-np.diff(survival, prepend=1), 0)

    @usual_errors()
    def quantile(self, level: values.Number) -> float:
        """The least t with P(T ≤ t) ≥ level."""
        share = float(values.number(level, "The quantile"))
        if self.success < 1 and self.success <= share:
            return math.inf
        most = _MOST_QUANTILE_WORK // max(self.states, 1000)
        steps = int(self.mean) + 1 if math.isfinite(self.mean) else 1000
        while steps <= most:
            is_reached = self._chain.survival(steps) <= (1 - share) * (1 + 1e-12)
            if is_reached[-1]:
                return float(is_reached.argmax())
            steps *= 2
        raise InputError(
            f"At r = {self.r}, an exact quantile would mean following the chain for more than "
            f"{most} steps. Use smaller sizes, or `simulate`."
        )


@dataclass(frozen=True, repr=False, kw_only=True)
class Exact(Runtimes):
    command = "exact"
    rows: tuple[ExactRow, ...]


def solve(
    groups: Sequence[Sequence[Group]],
    rational: bool,
    question: GrowthQuestion,
    at: moments.TimesLike | None = None,
) -> Exact:
    floors: set[float] = set()

    @remedy("Use `simulate` instead")
    def plan(instance: Instance) -> Any:
        instance.require_chain()
        if (times := moments.times(at, instance)) and not instance.runs_a_program:
            moments.require_affordable(instance, instance.chain(), times)
        return reference_chain(instance) if rational else None

    @remedy("Use `simulate` instead")
    def measure(instance: Instance, reference: Any) -> ExactRow:
        chain = instance.chain()
        times = moments.times(at, instance)
        moments.require_affordable(instance, chain, times)
        row = row_of(instance, chain)
        if reference:
            runtime = reference.runtime()
            _require_agreement(instance, row, runtime.success, runtime.mean)
            row = replace(row, exact=runtime.mean)
        row = replace(row, **moments.exact(instance, chain, times))
        floors.update(chain.least_chance for moment in row.at if not moment.tail)
        return row

    rows, growth, refusal = series.measured(groups, question, plan, measure)
    instances = series.instances(groups)
    notes = notes_on(instances) + series.target_notes(groups)
    if any(math.isinf(row.mean) for row in rows):
        notes.append("Where the target can be missed for good, the expected time is infinite.")
    if floors:
        notes.append(f"A tail of 0 stands for anything below {max(floors):.0e}.")
    result = Exact(setting=instances[0].algorithm, rows=rows, **growth, notes=tuple(notes))
    return finished(result, refusal)


def _require_agreement(
    instance: Instance, row: ExactRow, success: Fraction, mean: Fraction | None
) -> None:
    """Refuse unless the solution in fractions is the one in floats. No mean is an infinite one."""
    pairs = {
        "expected time": (row.mean, math.inf if mean is None else float(min(mean, _LARGEST_FLOAT))),
        "chance of success": (row.success, float(success)),
    }
    for quantity, (in_floats, in_fractions) in pairs.items():
        if not math.isclose(in_floats, in_fractions, rel_tol=_AGREEMENT):
            raise InputError(
                f"For {instance.name} at r = {row.r}, the {quantity} is {in_floats:.9g} in floats "
                f"and {in_fractions:.9g} in fractions, so neither can be trusted. Make your code "
                "independent of rounding: compare integers, and do not subtract nearly equal "
                "chances."
            )


@contextmanager
def remedy(advice: str) -> Iterator[None]:
    """Say what to do if there is no exact chain."""
    try:
        yield
    except NoChainError as error:
        raise InputError(f"{error}. {advice}.") from None
    except UnfinishedError as error:
        if not isinstance(error.refusal, NoChainError):
            raise
        raise UnfinishedError(InputError(f"{error.refusal}. {advice}."), error.so_far) from None


def row_of(instance: Instance, chain: Chain) -> ExactRow:
    with progress.task(instance.label, len(chain.states)) as advance:
        times = chain.times(advance)
    (starts,) = chain.start.nonzero()  # 0 · ∞ would be NaN
    success, mean, mean_square = (float(chain.start[starts] @ each[starts]) for each in times)
    is_sure = math.isfinite(mean)
    return ExactRow(
        operator=instance.name,
        r=instance.r,
        states=len(chain.states),
        success=1.0 if is_sure else min(success, 1.0),
        mean=mean,
        sd=math.sqrt(max(mean_square - mean * mean, 0)) if is_sure else math.inf,
        times=instance.by_state(chain, times.mean),
        _chain=chain,
    )


def reference_chain(instance: Instance) -> Any:
    """The chain in fractions, if it is rational and small enough to be solved so."""
    from neurodrift.theory.draws import Walk  # sympy is slow to import

    advice = "Use a smaller r, or drop `rational`"
    with remedy(f"That is too much for fractions. {advice}"):
        instance.chain(_RATIONAL)
    reference = instance.reference_chain(walk := Walk())
    laws = reference.laws.values()
    if walk.inexact:
        raise InputError(
            f"The probabilities of {instance.name} are not rational, as far as Python tells: one "
            f"rests on {min(walk.inexact)!r}. Drop `rational`, or compute them in Fractions."
        )
    bits = max(math.lcm(*(p.denominator for p in law.values())).bit_length() for law in laws)
    widest = max(map(len, reference.components))
    if bits * len(laws) > _MOST_RATIONAL_BITS or bits * widest**4 > _MOST_ELIMINATION:
        raise InputError(
            f"At r = {instance.r} the exact fraction would have tens of thousands of digits. "
            f"{advice}."
        )
    return reference
