"""Waiting times and multiplicative drift, derived from the kernel's additive drift theorem.

Each of the two rules builds a potential V, derives that V falls by at least 1 in expectation in
every state off the target, and hands that to `time_at_most`, which concludes E[T] ≤ V.

A model is a (1+1) algorithm. `model.next(V)` is the mean of V after one iteration,
`model.time(target)` is E[T], `model.is_finite(target)` says that E[T] < ∞, and `model.on_grid` that
the genes are in their range. The proofs use these rules:

    have(given, then, *by)      given ⇒ then, by linear arithmetic from the theorems `by`
    for_every_offspring(...)    the same for an inequality in means, shown for each offspring
    algebra(given, then, *xs)   given ⇒ then, by nonlinear arithmetic, with the xs as unknowns
    times(w > 0, u <= v)        that these two inequalities give w·u ≤ w·v
    tangent(at, value)          ln(value) ≤ ln(at) + (value − at)/at, if both are positive
    ln_is_monotone(low, high)   ln(low) ≤ ln(high) if 0 < low ≤ high. It and `tangent` add ln 1 = 0.
    positive_inverse(x)         1/x > 0 if x > 0
    label(title, words, fact)   the same fact, shown in reports as a numbered lemma
"""

from collections.abc import Sequence

from neurodrift.theory.kernel.functions import ln
from neurodrift.theory.kernel.models import Model
from neurodrift.theory.kernel.rules import Theorem, label, time_at_most
from neurodrift.theory.kernel.terms import (
    Term, TermLike, all_of, as_term, define, implies, indicator,
)  # fmt: skip
from neurodrift.theory.proving.algebra import (
    Hypotheses, algebra, conjunction, have, ln_is_monotone, positive_inverse, tangent, times,
)  # fmt: skip
from neurodrift.theory.proving.means import for_every_offspring

# What a report says of the derived steps.
_WAITING_WORDS = (
    "Take the waiting time as the potential off the target, and 0 on it. Its drift is the "
    "waiting time times the chance to reach the target in one iteration."
)
_MULTIPLICATIVE_WORDS = (
    "This is the usual proof of the multiplicative drift theorem. The logarithm lies below its "
    "tangent, so the potential's logarithm falls by at least its relative drift, and V by 1."
)
_ENTRY_WORDS = "Before that phase V is constant, and on entry it falls by the waiting time or more."


def waiting_time(
    model: Model, given: Hypotheses, target: Term, chance: Term, wait: TermLike, *by: Theorem
) -> Theorem:
    """Derive that the expected time until the target is finite, and at most `wait`.

    The theorems `by` must give that wait ≥ 0, and that wait · chance ≥ 1 in every state off the
    target. `chance` is the probability of an event that puts the next state on the target. It must
    be written with means of indicators, such as `model.next(indicator(target))`.
    """
    hypotheses = conjunction(given)
    wait = as_term(wait)
    in_any_state = [hypotheses, model.on_grid]
    V = wait * indicator(~target)

    wait_sign = have(in_any_state, wait >= 0, *by)
    falls_with_chance = for_every_offspring(
        model, [*in_any_state, ~target], model.next(V) <= wait - wait * chance, wait_sign, *by
    )
    drift_condition = all_of(V >= 0, implies(~target, model.next(V) <= V - 1))
    drift = have(in_any_state, drift_condition, falls_with_chance, wait_sign, *by)
    additive_drift = label("Waiting as additive drift", _WAITING_WORDS, drift)
    at_most_V = time_at_most(model, hypotheses, target, V, additive_drift)
    goal = model.is_finite(target) & (model.time(target) <= wait)
    return have(in_any_state, goal, at_most_V, wait_sign)


def multiplicative_drift(
    model: Model,
    given: Hypotheses,
    target: Term,
    potential: Term,
    *by: Theorem,
    scale: TermLike,
    largest: TermLike,
    region: Term | None = None,
    wait: TermLike = 0,
) -> Theorem:
    """Derive that the expected time is finite, and at most wait + scale · (1 + ln largest).

    In the region and off the target, the theorems `by` must give that the potential Z is from 1 to
    `largest`, that scale · (Z − next Z) ≥ Z, and that an accepted offspring is in the region and
    has Z ≥ 0. Elsewhere off the target they must give wait · next(indicator(region)) ≥ 1. Without
    a region, all states are in it, and the bound has no `wait`. Everywhere they must give
    scale > 0, wait ≥ 0 and largest ≥ 1.
    """
    hypotheses = conjunction(given)
    proof = _MultiplicativeDriftProof(
        model,
        hypotheses,
        target,
        Z=potential,
        premises=by,
        scale=scale,
        largest=largest,
        region=region,
        wait=wait,
    )
    additive_drift = proof.derive_additive_drift()
    at_most_V = time_at_most(model, hypotheses, target, proof.V, additive_drift)
    goal = model.is_finite(target) & (model.time(target) <= proof.time_bound)
    return have(proof.in_any_state, goal, at_most_V, additive_drift)


class _MultiplicativeDriftProof:
    """The steps from the multiplicative drift of Z to the additive drift of a potential V.

    V is 0 on the target. Elsewhere it is scale · (1 + ln Z) in the region, and outside of the
    region it is the whole `time_bound`. The arguments are those of `multiplicative_drift`.
    """

    def __init__(
        self,
        model: Model,
        hypotheses: Term,
        target: Term,
        Z: Term,
        premises: Sequence[Theorem],
        scale: TermLike,
        largest: TermLike,
        region: Term | None,
        wait: TermLike,
    ) -> None:
        self.model = model
        self.in_any_state = all_of(hypotheses, model.on_grid)
        self.target = target
        self.Z = Z
        self.premises = premises
        self.scale = as_term(scale)
        self.largest = as_term(largest)
        self.has_region = region is not None
        self.region = all_of() if region is None else region  # all_of() is true
        self.wait = as_term(wait)
        # `theorem.at(to_child)` says of the offspring what the theorem says of the parent.
        self.to_child = {gene.value: gene.child for gene in model.genes}

        self.time_bound = self.scale * (1 + ln(self.largest))
        off_target = self.scale * (1 + ln(Z))
        if self.has_region:
            self.time_bound = self.time_bound + self.wait
            outside = indicator(~self.region) * self.time_bound
            off_target = indicator(self.region) * off_target + outside
        meaning = "a potential for the additive drift theorem"
        self.V = define("V", meaning, indicator(~target) * off_target)

    def derive_additive_drift(self) -> Theorem:
        """Derive that V is from 0 to the time bound, and falls by at least 1 off the target."""
        V = self.V
        range_of_Z = self._derive_range_of_Z()
        range_of_V = self._derive_range_of_V(range_of_Z)
        facts = self._derive_drift_in_region(range_of_Z, range_of_V)
        words = _MULTIPLICATIVE_WORDS
        if self.has_region:
            facts.append(self._derive_drift_outside_region(range_of_V))
            words += f" {_ENTRY_WORDS}"
        falls = implies(~self.target, self.model.next(V) <= V - 1)
        goal = all_of(V >= 0, V <= self.time_bound, falls)
        drift = have(self.in_any_state, goal, *facts, range_of_V, *self.premises)
        return label("From multiplicative to additive drift", words, drift)

    def _derive_range_of_Z(self) -> Theorem:
        """Derive the signs of the constants, and 1 ≤ Z ≤ largest in the region off the target."""
        signs = all_of(self.scale > 0, self.wait >= 0, self.largest >= 1)
        is_in_range = (self.Z >= 1) & (self.Z <= self.largest)
        goal = signs & implies([self.region, ~self.target], is_in_range)
        return have(self.in_any_state, goal, *self.premises)

    def _derive_range_of_V(self, range_of_Z: Theorem) -> Theorem:
        """Derive that 0 ≤ V ≤ time_bound, and in the region that V ≤ time_bound − wait."""
        Z = self.Z
        scale = self.scale
        largest = self.largest
        goal = all_of(
            self.V >= 0,
            self.V <= self.time_bound - self.wait * indicator(self.region),
            scale * ln(Z) * indicator(self.region & ~self.target) >= 0,
        )
        return have(
            self.in_any_state,
            goal,
            range_of_Z,
            ln_is_monotone(1, Z),
            ln_is_monotone(Z, largest),
            ln_is_monotone(1, largest),
            times(scale > 0, ln(Z) >= 0),
            times(scale > 0, ln(Z) <= ln(largest)),
            times(scale > 0, ln(largest) >= 0),
        )

    def _derive_drift_in_region(self, range_of_Z: Theorem, range_of_V: Theorem) -> list[Theorem]:
        """Derive the facts that give next V ≤ V + (scale/Z)·(next Z − Z) ≤ V − 1 in the region.

        The first inequality holds since the logarithm lies below its tangent at Z. The second is
        the multiplicative drift of Z, divided by Z.
        """
        model = self.model
        Z = self.Z
        scale = self.scale
        child_Z = model.of_child(Z)  # Z of the offspring, before selection
        slope = scale / Z
        cancellations = algebra(Z > 0, (slope * Z == scale) & (Z / Z == 1), Z, scale)
        slope_facts = [times(scale > 0, 1 / Z > 0), positive_inverse(Z), cancellations, range_of_Z]
        below_tangent = for_every_offspring(
            model,
            [self.in_any_state, self.region, ~self.target],
            model.next(self.V) <= self.V + slope * (model.next(Z) - Z),
            *self.premises,
            *slope_facts,
            range_of_V,
            range_of_Z.at(self.to_child),
            tangent(at=Z, value=child_Z),
            times(scale > 0, ln(child_Z) <= ln(Z) + (child_Z - Z) / Z),
            times(slope > 0, child_Z >= 0),
        )
        relative_drift = times(1 / Z > 0, scale * (Z - model.next(Z)) >= Z)
        return [below_tangent, relative_drift, *slope_facts]

    def _derive_drift_outside_region(self, range_of_V: Theorem) -> Theorem:
        """Derive that outside of the region, V falls by `wait` times the chance to enter it."""
        chance_to_enter = self.model.next(indicator(self.region))
        return for_every_offspring(
            self.model,
            [self.in_any_state, ~self.region, ~self.target],
            self.model.next(self.V) <= self.time_bound - self.wait * chance_to_enter,
            range_of_V.at(self.to_child),
        )
