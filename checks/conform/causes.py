"""Common mistakes. One is named only if the runtimes at every size fit its own law."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks.conform import stalls
from neurodrift.checks.conform.law import own_runs, runs_for
from neurodrift.checks.results import Record
from neurodrift.checks.stats.runtimes import Law, Sample, evidence
from neurodrift.impl.arrays import Bools
from neurodrift.impl.operators import BUILT_IN, AdaptiveOperator, Mutation, PowerLaw
from neurodrift.impl.usercode.draw import Draw
from neurodrift.model.instance import Instance
from neurodrift.model.process import Process
from neurodrift.model.process_instance import ProcessInstance
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting import Setting, rate_of
from neurodrift.model.setting_instance import SettingInstance

_LEVEL = 0.01  # a cause must fit far better than the law has to
_GLANCE = 200  # runs that dismiss most causes
_FEWEST_AT_A_CAP = 3
_LARGEST_WEIGHED = 256  # in a process, each step under a user's weights costs r calls
_RATES = {Fraction(1, k) for k in (*range(1, 11), 12, 16, 20)} | {
    Fraction(rate) for rate in ("3/10", "2/5", "3/5", "2/3", "3/4", "9/10")
}


@dataclass(frozen=True, kw_only=True)
class Cause(Record):
    name: str
    p_value: float  # of the runtimes under its law


class Case(NamedTuple):
    """One size."""

    instance: Instance
    sample: Sample
    law: Law
    cap: int


class _TooSlowError(Exception):
    """So few runs of a suspect could be made that nearly any data would fit them."""


Suspect = Callable[[Case], float]  # the evidence against it at one size


def diagnosis(runner: Runner, cases: Sequence[Case]) -> tuple[list[Cause], str]:
    """The causes that fit, the best first, and a sentence on them.

    It is quickest if the size that fits worst comes first.
    """
    most, found, kinds, untried = math.log(len(cases) / _LEVEL), [], [], []
    for kind, name, suspect in _suspects(runner, cases, most):
        against = -math.inf
        try:
            for case in cases:
                if (against := max(against, suspect(case))) > most:
                    break
            else:
                found.append((against, name or kind))
            kinds.append(kind)
        except _TooSlowError:
            untried.append(name or kind)
    causes = [
        Cause(name=name, p_value=min(1.0, len(cases) * math.exp(-against)))
        for against, name in sorted(found)
    ]
    names = ", ".join(cause.name for cause in causes)
    if not causes:
        text = f"No cause that was tried fits them: {', '.join(dict.fromkeys(kinds))}."
    elif len(causes) == 1:
        text = f"The likely cause is {names}, whose law they fit at every size."
    else:
        text = f"Several causes fit them at every size, the best first: {names}. "
        text += "More runs may tell these apart."
    return causes, text + f" Runs are too long to try {', '.join(untried)}." * bool(untried)


def against_one_more(case: Case) -> float:
    times, is_censored = case.sample.times, case.sample.is_censored
    if (times[~is_censored] == 0).any():
        return math.inf
    return _against(Sample(times - 1, is_censored), case.law)


def _against(sample: Sample, law: Law) -> float:
    """A law does not explain runs that lie far beyond it, however few."""
    return math.inf if stalls.count(sample, law) else evidence(sample, law)


def _at_the_longest(sample: Sample) -> Bools:
    return np.asarray((sample.times == sample.times.max()) & ~sample.is_censored)


def _against_a_cap(case: Case) -> float:
    """A run at the cap may have ended just then. Only T > cap − 1 is known."""
    sample, is_cut = case.sample, _at_the_longest(case.sample)
    return _against(Sample(sample.times - is_cut, sample.is_censored | is_cut), case.law)


def _suspects(
    runner: Runner, cases: Sequence[Case], most: float
) -> Iterator[tuple[str, str | None, Suspect]]:
    """Each one's kind, its name if the kind has several, and its test."""

    def running(at_size: Callable[[int], Instance]) -> Suspect:
        return lambda case: _against_runs(runner, at_size(case.instance.r), case, most)

    yield "counting T + 1", None, against_one_more
    if any(_at_the_longest(case.sample).sum() >= _FEWEST_AT_A_CAP for case in cases):
        yield "an unmarked cap", None, _against_a_cap
    first = cases[0].instance
    if not isinstance(first, SettingInstance):
        return
    setting, operator, rate = first.algorithm, first.operator, rate_of(first.algorithm)
    is_standard, has_rate = setting.evaluation == "standard", not isinstance(operator, Mutation)
    idle = float(1 - rate) ** len(first.space.moduli)
    if is_standard and has_rate and 0 < idle < 1:
        yield "not counting idle iterations", None, partial(_against_no_idle, runner.seed, idle)
    is_cheap = isinstance(operator, PowerLaw | Mutation) or all(
        case.instance.r <= _LARGEST_WEIGHED for case in cases
    )
    if is_standard and is_cheap and not isinstance(operator, AdaptiveOperator):
        strict = _with_strict_selection(replace(setting, operator=operator))
        yield "strict selection", None, running(partial(ProcessInstance, strict, "strict"))
    others = _RATES | {rate * factor for factor in map(Fraction, ("1/2", "2/3", "3/2", "2", "3"))}
    for other in sorted(each for each in others if has_rate and rate != each <= 1):
        at_size = partial(SettingInstance, replace(setting, rate=other), operator)
        yield "another rate", f"the rate {other}", running(at_size)
    for name, built_in in BUILT_IN.items():
        if name != operator.name:
            at_size = partial(SettingInstance, replace(setting, operator=name), built_in)
            yield "another built-in operator", f"the operator {name}", running(at_size)


def _against_runs(runner: Runner, instance: Instance, case: Case, most: float) -> float:
    cap = int(min(case.cap, case.sample.times.max() + 1))  # later times could show nothing
    for wanted in (_GLANCE, runs_for(case.sample)):
        own = own_runs(runner, instance, wanted, cap)
        if (against := evidence(case.sample, own)) > most:
            return against
        if len(own.times) < min(_GLANCE, len(case.sample.times)):
            raise _TooSlowError
    return math.inf if stalls.count(case.sample, own) else against


def _against_no_idle(seed: int, idle: float, case: Case) -> float:
    """Idle iterations do not depend on the others. With them put back, the law must fit."""
    times, rng = case.sample.times, np.random.default_rng([seed, case.instance.r])
    # A negative binomial. numpy's own refuses 0 successes, and a large mean.
    missing = rng.poisson(np.minimum(rng.gamma(times, idle / (1 - idle)), 2**62))
    return _against(Sample(times + missing, case.sample.is_censored), case.law)


def _with_strict_selection(setting: Setting) -> Process:
    def step(x: Any, draw: Draw, r: int) -> Any:
        y = setting.mutate(x, draw, r)
        return y if setting.compare(y, x, r) < 0 else x

    return Process(setting.start, step, setting.done)
