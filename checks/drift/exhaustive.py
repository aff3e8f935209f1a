"""Judges a potential Z by its exact drift in every state, and makes a row for each size.

The drift is E[Z(now) − Z(next)]. A state is admitted if it is off the target (where runs end) and
meets the user's condition `where`. δ is the minimum of drift/Z over the admitted states with Z > 0,
and H is the harmonic number of the size r. The claimed drift is the option `at_least`, a bound that
the drift must reach. A `Question` holds these three formulas: Z, `where` and `at_least`.

A request has an instance, which is the algorithm at one size, and the times t of the option `at`.
At those, P(T > t) is bounded for the hitting time T. An `ExactDrift` has the drifts at one size. It
gives a sign as NaN if rounding leaves it undecided, or if the state is not admitted.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np
from scipy import special

from neurodrift.checks import pictures, replay
from neurodrift.checks.drift import theorems
from neurodrift.checks.drift.exact_drift import ExactDrift
from neurodrift.checks.drift.question import Question
from neurodrift.checks.drift.request import RowRequest
from neurodrift.checks.drift.rows import Drift, DriftRow, Scaling
from neurodrift.checks.runtimes import fixed_times
from neurodrift.checks.unfinished import collect_until_refused, require_finished
from neurodrift.impl.arrays import Bools, Floats
from neurodrift.impl.chain.chain import Chain
from neurodrift.model.instance import instance_notes
from neurodrift.reports.schema.drift import DriftWitnessJson


class _ClaimedDriftCheck(NamedTuple):
    """How the drift compares with `at_least`. Without that option, the defaults stand."""

    is_undecided: Bools  # for each state
    holds: bool | None = None  # None too if no state falls short, but some are undecided
    violations: int | None = None  # how many states fall short
    violation: DriftWitnessJson | None = None  # the state that falls furthest short


def find_chains(requests: Sequence[RowRequest], questions: Sequence[Question]) -> Iterator[Chain]:
    """Yield the Markov chain at each size.

    First, all sizes are checked for what is cheap to see: too many states, or a variable in one of
    the `questions` that has no meaning. Such an `InputError` then costs no wait. Another is raised
    later if a chain's exact P(T > t) would take too long at the times that were asked for.
    """
    for request in requests:
        request.instance.require_chain()
        for question in questions:
            question.require_variables(request.instance)
    for request in requests:
        chain = request.instance.chain()
        fixed_times.require_affordable(request.instance, chain, request.times or [])
        yield chain


def drift_in_all_states(
    requests: Sequence[RowRequest], chains: Iterable[Chain], question: Question
) -> Drift:
    """Return the exact drift at each size, given the chain of each.

    If a size after the first raises `InputError` (a refusal), the error carries the rows before it.
    """
    rows, refusal = collect_until_refused(
        _make_row(ExactDrift(request.instance, chain, question), request.times)
        for request, chain in zip(requests, chains, strict=True)
    )
    instances = [request.instance for request in requests]
    has_asked_times = any(request.times for request in requests)
    notes = instance_notes(instances, ran=instances[: len(rows)])
    result = Drift(
        setting=instances[0].algorithm,
        **question.texts(),
        rows=rows,
        scaling=_scaling(rows),
        notes=(*notes, *_notes_on_rows(rows, has_asked_times)),
    )
    return require_finished(result, refusal)


def _make_row(exact: ExactDrift, times: Sequence[int] | None) -> DriftRow:
    """Return the drift's minima at one size, the verdict on `at_least`, and the theorems' bounds.

    The row names two states: `witness` has the least drift/Z, and `worst` has the least drift.
    `times` are those for bounds on P(T > t).
    """
    r = exact.instance.r
    if not exact.admitted.any():
        return DriftRow(r=r, states=0, negative=0)
    check = _check_claimed_drift(exact)
    signs = exact.signs()
    is_undecided = check.is_undecided | (exact.admitted & np.isnan(signs))
    failed_hypothesis = theorems.failed_hypothesis(exact, signs)
    bounds = theorems.Bounds() if failed_hypothesis else theorems.apply(exact, times)

    # A drift of undecided sign is shown as 0. The NaN of a state that is not admitted stays.
    drifts = np.where(np.isnan(signs), 0 * np.abs(exact.drifts), exact.drifts)
    min_drift_index = int(np.nanargmin(drifts))
    z = exact.potential.value
    ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=exact.admitted & (z > 0))
    delta = float(ratios.min()) if np.isfinite(ratios.min()) else None
    return DriftRow(
        r=r,
        states=int(exact.admitted.sum()),
        negative=int((signs < 0).sum()),
        min_drift=float(drifts[min_drift_index]),
        delta=delta,
        delta_H=None if delta is None else delta * _harmonic_number(r),
        delta_r=None if delta is None else delta * r,
        witness=_witness(exact, min_drift_index if delta is None else int(ratios.argmin())),
        worst=_witness(exact, min_drift_index),
        holds=check.holds,
        violations=check.violations,
        violation=check.violation,
        undecided=int(is_undecided.sum()),
        bounds=bounds.on_the_mean,
        tails=bounds.on_the_tail,
        no_bound_because=failed_hypothesis,
        picture=_picture(exact, drifts),
        drifts=exact.instance.arrange_by_state(exact.chain, drifts),
    )


def _check_claimed_drift(exact: ExactDrift) -> _ClaimedDriftCheck:
    """Return whether the drift reaches `at_least`, and if not, where it falls furthest short."""
    claimed_drift = exact.claimed_drift()
    if claimed_drift is None:
        return _ClaimedDriftCheck(is_undecided=np.zeros(len(exact.admitted), bool))
    signs = exact.signs_against(claimed_drift)
    is_undecided = exact.admitted & np.isnan(signs)
    is_short = signs < 0
    if not is_short.any():
        holds = None if is_undecided.any() else True
        return _ClaimedDriftCheck(is_undecided, holds, violations=0)
    index = int(np.where(is_short, exact.drifts - claimed_drift.value, np.inf).argmin())
    violation = _witness(exact, index)
    violation["at_least"] = float(claimed_drift.value[index])
    if command := exact.formulas.question.command(exact.instance):
        violation["replay"] = command  # a shell command that repeats this check
    return _ClaimedDriftCheck(
        is_undecided, holds=False, violations=int(is_short.sum()), violation=violation
    )


def _witness(exact: ExactDrift, index: int) -> DriftWitnessJson:
    """Return the state of this index as results give it, with its drift and its potential."""
    witness = replay.witness(
        exact.instance,
        exact.chain.states[index],
        drift=float(exact.drifts[index]),
        potential=float(exact.potential.value[index]),
    )
    return cast(DriftWitnessJson, witness)


def _picture(exact: ExactDrift, drifts: Floats) -> pictures.Picture:
    """Return a heat map if the states form a small plane grid, or else drift against Z."""
    title = f"Drift at r = {exact.instance.r}"
    if landscape := exact.instance.landscape:
        heat_map = pictures.grid(landscape.space, drifts, title, label="one-step drift")
        if heat_map:
            return heat_map
    potentials = exact.potential.value[exact.admitted]
    return pictures.least_drifts(potentials, drifts[exact.admitted], title)


def _notes_on_rows(rows: Sequence[DriftRow], has_asked_times: bool) -> list[str]:
    """Return a note on each thing that was not checked, decided or computed."""
    notes = []
    for row in rows:
        if not row.states:
            notes.append(
                f"At r = {row.r} no state off the target is admitted: nothing was checked."
            )
        if row.undecided:
            notes.append(
                f"At r = {row.r}, {row.undecided} states are within rounding of 0 or `at_least`, "
                "and count neither way. To decide them, use integers or Fractions where your "
                "functions have floats, or narrow `where` if there are very many."
            )
    if has_asked_times and not all(row.tails for row in rows):
        notes.append("`at` gives no tails where no drift theorem applies.")
    tail_bounds = [bound for row in rows for bound in row.tails]
    if any(bound.tail is None for bound in tail_bounds):
        notes.append("Exact tails that would take long are left out. Ask for them with `at`.")
    return notes


def _scaling(rows: Sequence[DriftRow]) -> Scaling | None:
    """Return the exponents with which δ scales as a power of r, and as a power of H.

    They are measured from the middle size to the largest. If these are the same, or one of them has
    no positive δ, None is returned.
    """
    middle = rows[(len(rows) - 1) // 2]
    largest = rows[-1]
    if middle is largest or middle.delta is None or largest.delta is None:
        return None
    if min(middle.delta, largest.delta) <= 0:
        return None
    log_ratio = math.log(largest.delta / middle.delta)
    harmonic_ratio = _harmonic_number(largest.r) / _harmonic_number(middle.r)
    return Scaling(
        sizes=(middle.r, largest.r),
        power=log_ratio / math.log(largest.r / middle.r),
        harmonic_power=log_ratio / math.log(harmonic_ratio),
    )


def _harmonic_number(r: int) -> float:
    """Return 1 + 1/2 + ... + 1/r, which is ψ(r + 1) − ψ(1)."""
    return float(special.digamma(r + 1.0) - special.digamma(1))
