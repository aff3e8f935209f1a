"""The exact drift in every state."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from scipy import special

from neurodrift.checks import pictures, replay
from neurodrift.checks.drift import theorems
from neurodrift.checks.drift.question import Evaluator, Question
from neurodrift.checks.drift.rows import Drift, DriftRow, Scaling
from neurodrift.checks.options.shared import TimesLike
from neurodrift.checks.runtimes import fixed_times
from neurodrift.checks.runtimes.request import parse_times
from neurodrift.checks.unfinished import finished, until_refused
from neurodrift.impl.arrays import Bools, Floats
from neurodrift.impl.chain.chain import Chain
from neurodrift.model import progress
from neurodrift.model.instance import Instance, notes_on
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import precise
from neurodrift.model.text.precise import Precise

_CONFIRMATION_BUDGET = 1_500_000  # offspring looked at precisely: some ten seconds
_ROUGH = 1e-4  # a relative error


def chains(
    instances: list[Instance], questions: Sequence[Question], at: TimesLike | None
) -> Iterator[Chain]:
    """What can be seen to be wrong with any size is refused before the first chain is found."""
    for instance in instances:
        instance.require_chain()
        parse_times(at, instance)
        for question in questions:
            question.require_variables(instance)
    for instance in instances:
        chain = instance.chain()
        fixed_times.require_affordable(instance, chain, parse_times(at, instance))
        yield chain


def drift(
    instances: list[Instance],
    found: Iterable[Chain],
    question: Question,
    at: TimesLike | None,
) -> Drift:
    rows, refusal = until_refused(
        ExactDrift(each, chain, question).row(None if at is None else parse_times(at, each))
        for each, chain in zip(instances, found, strict=True)
    )
    notes = notes_on(instances)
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
    if at and not all(row.tails for row in rows):
        notes.append("`at` gives no tails where no drift theorem applies.")
    if any(tail.tail is None for row in rows for tail in row.tails):
        notes.append("Exact tails that would take long are left out. Ask for them with `at`.")
    result = Drift(
        setting=instances[0].algorithm,
        **question.texts(),
        rows=rows,
        scaling=_scaling(rows),
        notes=tuple(notes),
    )
    return finished(result, refusal)


def _scaling(rows: Sequence[DriftRow]) -> Scaling | None:
    """Over the upper half of the sizes."""
    small, large = rows[(len(rows) - 1) // 2], rows[-1]
    if small is large or not (small.delta and large.delta and min(small.delta, large.delta) > 0):
        return None
    change = math.log(large.delta / small.delta)
    return Scaling(
        sizes=(small.r, large.r),
        power=change / math.log(large.r / small.r),
        harmonic_power=change / math.log(_harmonic(large.r) / _harmonic(small.r)),
    )


def _harmonic(r: int) -> float:
    return float(special.digamma(r + 1.0) - special.digamma(1))


class ExactDrift:
    """Floats with error bounds for all states, and precise arithmetic where they leave doubt."""

    def __init__(self, instance: Instance, chain: Chain, question: Question) -> None:
        self.instance, self.chain = instance, chain
        self.formulas = Evaluator(question, instance, chain.states)
        self.admitted = self.formulas.admitted()
        reachable = self.chain.reached_from(self.admitted)
        self.potential = z, z_error = self.formulas.potential(self.admitted | reachable)
        blur = z_error + chain.rounding * np.abs(z)
        outside = ~(self.admitted | self.chain.on_target)
        accepted, after, blur_after, leaving = self.chain.moved_sums(
            np.ones(len(z)), z, blur, outside
        )
        self.drifts: Floats = np.where(self.admitted, accepted * z - after, np.nan)
        # The chain may overstate a move that is rarer than its least chance.
        unseen = chain.least_chance * np.abs(z).max() * (accepted > 0)
        self.errors: Floats = accepted * blur + blur_after + unseen
        self.leaves: Bools = self.admitted & (leaving > 0)
        self._budget, self._met_rounding = _CONFIRMATION_BUDGET, False
        self._confirmed: dict[int, Precise] = {}

    def row(self, at: Sequence[int] | None) -> DriftRow:
        r, count = self.instance.r, int(self.admitted.sum())
        if not count:
            return DriftRow(r=r, states=0, negative=0)
        threshold = self.formulas.threshold(self.admitted, self.potential)
        facts: dict[str, Any] = {}
        undecided = np.zeros(len(self.admitted), bool)
        if threshold:
            margins = self._signs(threshold.value, threshold.error, self.formulas.precise_threshold)
            undecided, short = self.admitted & np.isnan(margins), margins < 0
            holds = False if short.any() else None if undecided.any() else True
            facts = {"holds": holds, "violations": int(short.sum())}
            if short.any():
                index = int(np.where(short, self.drifts - threshold.value, np.inf).argmin())
                violation = self._witness(index, at_least=threshold.value[index])
                facts["violation"] = violation | self.formulas.question.replay(self.instance)
        signs = self._signs(0.0, 0.0, lambda _: Fraction(0))
        undecided |= self.admitted & np.isnan(signs)
        if not (obstacle := self._obstacle(signs)):
            region = self.admitted, self.potential.value, self._lower_bounds()
            facts["bounds"], facts["tails"] = theorems.applied(
                self.instance, self.chain, *region, at
            )
        z, drifts = self.potential.value, np.where(np.isnan(signs), 0 * self.drifts, self.drifts)
        worst = int(np.nanargmin(drifts))
        ratios = np.divide(drifts, z, out=np.full(len(z), np.inf), where=self.admitted & (z > 0))
        delta = float(ratios.min()) if np.isfinite(ratios.min()) else None
        return DriftRow(
            r=r,
            states=count,
            negative=int((signs < 0).sum()),
            min_drift=float(drifts[worst]),
            delta=delta,
            delta_H=delta and delta * _harmonic(r),
            delta_r=delta and delta * r,
            witness=self._witness(worst if delta is None else int(ratios.argmin())),
            worst=self._witness(worst),
            undecided=int(undecided.sum()),
            no_bound_because=obstacle,
            picture=self._picture(drifts),
            drifts=self.instance.by_state(self.chain, drifts),
            **facts,
        )

    def precise_drift(self, index: int) -> Precise:
        """In rationals, or in intervals where the potential is irrational."""
        if index not in self._confirmed:
            moves = self.instance.exact_moves(self.chain, index)
            self._budget -= moves.cost + 20
            self._met_rounding |= moves.is_rounded
            mass: dict[Precise, Any] = defaultdict(int)
            for other, weight in zip(moves.targets, moves.weights, strict=True):
                mass[self.formulas.precise_potential(other)] += weight
            now = self.formulas.precise_potential(index)
            terms = (
                precise.apply("*", precise.apply("-", now, after), Fraction(count))
                for after, count in mass.items()
            )
            summed = reduce(lambda a, b: precise.apply("+", a, b), terms, Fraction(0))
            self._confirmed[index] = precise.apply("/", summed, Fraction(moves.total))
            value = self._confirmed[index]
            self.drifts[index] = float(precise.middle(value)) if precise.sign(value) else 0.0
        return self._confirmed[index]

    def _signs(self, level: Any, error: Any, precise_level: Any) -> Floats:
        """The sign of drift − level, and NaN where it is undecided or not admitted."""
        margins = self.drifts - level
        signs = np.sign(margins)
        (doubtful,) = np.nonzero(np.abs(margins) <= self.errors + error)
        signs[doubtful] = np.nan
        with progress.task(f"Confirming, r = {self.instance.r}", len(doubtful)) as advance:
            for index in doubtful[np.argsort(self.chain.rank[doubtful], kind="stable")].tolist():
                if self._budget > 0 or index in self._confirmed:
                    margin = precise.apply("-", self.precise_drift(index), precise_level(index))
                    signs[index] = precise.sign(margin)
                advance(1)
        if self._met_rounding or self.formulas.variables.met_rounding:
            # So small a margin may come from the user's floats, and not from what they stand for.
            signs[doubtful] = np.where(signs[doubtful] == 0, 0, np.nan)
        return np.asarray(signs)

    def _lower_bounds(self) -> Floats:
        """Lower bounds on the drifts, so that rounding cannot make a theorem's bound too small."""
        for index in np.flatnonzero(self.errors > _ROUGH * np.abs(self.drifts)).tolist():
            if self._budget > 0:
                self.precise_drift(index)
        lower, confirmed = self.drifts - self.errors, list(self._confirmed)
        lower[confirmed] = self.drifts[confirmed]
        return lower

    def _obstacle(self, signs: Floats) -> str | None:
        """Which hypothesis of the drift theorems fails."""
        failures = {
            "the potential is not positive in": self.admitted & (self.potential.value <= 0),
            "the region can be left from": self.leaves,
            "the drift is not shown to be positive in": self.admitted & ~(signs > 0),
        }
        for cause, states in failures.items():
            if states.any():
                example = ",".join(map(str, self.chain.states[states.argmax()]))
                return f"{cause} {states.sum()} of its states, such as ({example})"
        return None

    def _witness(self, index: int, **facts: float) -> dict[str, Any]:
        numbers = {"drift": self.drifts[index], "potential": self.potential.value[index], **facts}
        return replay.witness(
            self.instance, self.chain.states[index], **{k: float(v) for k, v in numbers.items()}
        )

    def _picture(self, drifts: Floats) -> pictures.Picture:
        title, grid = f"Drift at r = {self.instance.r}", None
        if isinstance(self.instance, SettingInstance):
            grid = pictures.grid(self.instance.space, drifts, title, label="one-step drift")
        potentials = self.potential.value[self.admitted]
        return grid or pictures.least_drifts(potentials, drifts[self.admitted], title)
