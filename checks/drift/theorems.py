"""What the drift theorems give from a region's worst state, beside the truth."""

import math
from collections.abc import Sequence

import numpy as np

from neurodrift.checks.drift.rows import RuntimeBound, TailBound
from neurodrift.checks.runtimes import fixed_times
from neurodrift.impl.arrays import Bools, Floats
from neurodrift.impl.chain.chain import Chain
from neurodrift.model import progress
from neurodrift.model.instance import Instance

_USUAL_TAILS = (1e-1, 1e-3, 1e-6)
_UNASKED_WORK = 2e9


def applied(
    instance: Instance,
    chain: Chain,
    region: Bools,
    potential: Floats,
    drifts: Floats,
    at: Sequence[int] | None,
) -> tuple[tuple[RuntimeBound, ...], tuple[TailBound, ...]]:
    """The potential and its drift must be positive in the region, and no move may leave it.

    Without `at`, the times are those at which the bound on the tail has some round values.
    """
    z, own = potential[region], drifts[region]
    with progress.task(f"Exact time, r = {instance.r}", len(region)) as advance:
        means = np.where(region, chain.times(advance).mean, -1)
    span, delta = math.log(z.max() / z.min()), float((own / z).min())
    bounds = {"multiplicative": (1 + span) / delta, "additive": float(z.max() / own.min())}
    on_means = tuple(
        RuntimeBound(theorem=name, bound=bound, exact_time=float(means.max()))
        for name, bound in bounds.items()
    )

    # E[Z] shrinks by 1 − δ in each step, and Z is at least its least value until the run ends.
    decay = -math.log1p(-min(delta, 1 - 2**-53))
    usual = {min(math.ceil((span - math.log(tail)) / decay), 2**60) for tail in _USUAL_TAILS}
    times = sorted(usual) if at is None else list(at)
    followed = [t for t in times if at or fixed_times.can_follow(chain, [t], _UNASKED_WORK)]
    worst = np.zeros(len(means))
    worst[means.argmax()] = 1
    laws = fixed_times.laws_at(instance, chain, followed, worst)
    tails = {t: fixed_times.exact_tail(chain, law) for t, law in zip(followed, laws, strict=True)}
    return on_means, tuple(
        TailBound(t=t, bound=math.exp(min(span - decay * t, 0)), tail=tails.get(t)) for t in times
    )
