"""How runs stand at fixed times: the chance that they are not done, and their expected loss."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurodrift.checks.results import Record
from neurodrift.checks.stats.summary import Interval, mean_interval
from neurodrift.impl.arrays import Floats
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import InputError
from neurodrift.impl.runs import Runs
from neurodrift.model import progress
from neurodrift.model.instance import Instance
from neurodrift.model.parameters import names_at_a_size
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values
from neurodrift.model.text.expressions import Expression

TimesLike = values.Number | Iterable[values.Number]
_MOST_TIMES, _MOST_WORK = 1000, 5e11
FOR_FIGURES = 40  # further times
_FEW = 10  # runs that differ from the commonest value


@dataclass(frozen=True, kw_only=True)
class Moment(Record):
    """A run that has ended counts with its last state."""

    t: int
    tail: float  # P(T > t)
    tail_ci: Interval | None = None
    loss: float | None = None
    loss_ci: Interval | None = None
    variables: dict[str, float] | None = None  # these two for a process
    variables_ci: dict[str, Interval] | None = None


def times(given: TimesLike | None, instance: Instance) -> list[int]:
    """In order. A range, and an expression in the size, are rounded down."""
    found: set[int] = set()
    listed = [] if given is None else values.items(given)
    for item in (part for each in listed for part in values.items(each)):
        if isinstance(item, str) and ".." in item:
            numbers: list[Any] = list(map(math.floor, values.spaced(item, "`at`", _MOST_TIMES)))
        elif not isinstance(item, str):
            numbers = [item]
        else:
            expression = Expression(item, "`at`", ["r", "n"], user=names_at_a_size(instance))
            value = expression.value(instance.r)
            numbers = [value if values.is_number(item) else math.floor(value)]
        found.update(values.whole(number, "In `at`, the time", 0, 2**60) for number in numbers)
        if len(found) > _MOST_TIMES:
            raise InputError(f"`at` has too many times. Give at most {_MOST_TIMES}.")
    return sorted(found)


def with_more(asked: Sequence[int], count: int = FOR_FIGURES) -> tuple[int, ...]:
    """With 0, and up to `count` further times for figures: evenly spaced, and denser early on."""
    if not asked:
        return ()
    shares = np.linspace(0, 1, count // 2 + 1)
    more = [math.floor(asked[-1] * share) for share in (*shares, *shares**3) if share < 1]
    return tuple(sorted({*asked, *more}))


def can_follow(chain: Chain, asked: Sequence[int], most_work: float = _MOST_WORK) -> bool:
    return chain.work_to_follow(with_more(asked)) <= most_work


def require_affordable(instance: Instance, chain: Chain, asked: Sequence[int]) -> None:
    if not can_follow(chain, asked):
        raise InputError(
            f"At r = {instance.r}, following {len(chain.states)} states up to t = {asked[-1]} "
            f"would take too long. Give `at` times up to about {_MOST_WORK / chain.step_work:.1g}, "
            "use smaller sizes, or use `simulate`."
        )


def laws(
    instance: Instance, chain: Chain, every: Sequence[int], start: Floats | None = None
) -> Iterator[Floats]:
    with progress.task(f"Following {instance.label}", max(every, default=0)) as advance:
        for gap, law in zip(np.diff(every, prepend=0), chain.laws(every, start), strict=True):
            advance(int(gap))
            yield law


def exact_tail(chain: Chain, law: Floats) -> float:
    """0 where the floats cannot vouch for it."""
    tail = float(law[~chain.on_target].sum())
    return min(tail, 1.0) if tail >= chain.least_chance else 0.0


def exact(instance: Instance, chain: Chain, asked: Sequence[int]) -> dict[str, Any]:
    """The `at` and `curves` of a row."""
    if not asked:
        return {}
    every, observed, moments = with_more(asked), instance.observed(chain.states), []
    for time, law in zip(every, laws(instance, chain, every), strict=True):
        (met,) = law.nonzero()  # a variable need not be defined on the target
        means = {name: float(law[met] @ column[met]) for name, column in observed.items()}
        means |= {name: 0.0 for name, mean in means.items() if abs(mean) < chain.least_chance}
        moments.append(_moment(instance, time, exact_tail(chain, law), means))
    return _fields(moments, asked)


def sampled(
    instance: Instance, runs: Runs, every: Sequence[int], asked: Sequence[int]
) -> dict[str, Any]:
    """The `at` and `curves` of a row, from runs that kept their states at `every` time."""
    if not asked:
        return {}
    count, moments = len(runs.table), []
    observed = [instance.observed(runs.states_at[:, index]) for index in range(len(every))]
    ranges = {name: _range([each[name] for each in observed]) for name in observed[0]}
    for time, samples in zip(every, observed, strict=True):
        going = int(((runs.times > time) | runs.censored).sum())
        means = {name: float(sample.mean()) for name, sample in samples.items()}
        spread: list[Any] = []
        if time in asked:  # the others are only drawn
            intervals = {name: _interval(own, *ranges[name]) for name, own in samples.items()}
            spread = [_share_interval(going, count), intervals]
        moments.append(_moment(instance, time, going / count, means, *spread))
    return _fields(moments, asked)


def _moment(
    instance: Instance,
    time: int,
    tail: float,
    means: dict[str, float],
    tail_ci: Interval | None = None,
    intervals: Mapping[str, Interval] = {},
) -> Moment:
    is_process = not isinstance(instance, SettingInstance)
    return Moment(
        t=time,
        tail=tail,
        tail_ci=tail_ci,
        loss=means.get("loss"),
        loss_ci=intervals.get("loss"),
        variables=means if is_process else None,
        variables_ci=dict(intervals) if is_process and tail_ci else None,
    )


def _fields(moments: Sequence[Moment], asked: Sequence[int]) -> dict[str, Any]:
    means = [{"loss": each.loss} if each.variables is None else each.variables for each in moments]
    curves = {
        "t": [each.t for each in moments],
        "tail": [each.tail for each in moments],
        "means": {name: [each[name] for each in means] for name in means[0]},
    }
    wanted = set(asked)
    return {"at": [each for each in moments if each.t in wanted], "curves": curves}


def _share_interval(hits: int, count: int) -> Interval:
    """Clopper and Pearson's."""
    from scipy import stats  # slow to import

    low, high = stats.binomtest(hits, count).proportion_ci()
    return float(low), float(high)


def _range(samples: list[Floats]) -> Interval:
    return float(np.fmin.reduce(samples, axis=None)), float(np.fmax.reduce(samples, axis=None))


def _interval(sample: Floats, least: float, most: float) -> Interval:
    """For the mean of a quantity that was seen from `least` to `most`, at one time or another.

    Once nearly all runs agree, their spread says nothing about the rare others. So the share of
    runs that could have been missed then counts as lying at either end of that range.
    """
    mean, (low, high) = float(sample.mean()), mean_interval(sample)
    if math.isnan(mean) or least == most:  # then nothing shows how far another run could lie
        return -math.inf, math.inf
    if len(sample) - np.unique(sample, return_counts=True)[1].max() < _FEW:
        missed = 1 - 0.025 ** (1 / len(sample))
        low, high = low - missed * (mean - least), high + missed * (most - mean)
    return max(low, least), min(high, most)
