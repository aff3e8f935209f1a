"""What the proof needs to know of a neuron's arc, and the heights of the genes above the target.

A neuron has two genes in 0..r, the `angle` φ and the `bend` θ. Their *positions* are the centre 2φ
and the half-width of the arc that it calls positive, in units of π/r. At the optimum both are
a = cr, where c is the problem's share of the circle. A gene's *error* is its position's distance
from a, and the gene is *near* if that is below a. L is r times the loss, and the *box* is where
L < a. A run ends once L ≤ t, which some grid point (φ*, θ*) attains.

A gene's *height* is 0 if its error is at most t, and else at least 1. Beyond t it grows like the
error. A *level* is a kind of logarithm of a height. `gene.value` is the gene in the parent, and
`gene.child` the gene in the offspring. `x.at({u: v})` is x with v for u.
"""

from abc import ABC, abstractmethod
from typing import Any

from neurodrift.theory import (
    Gene, Term, Theorem, a, all_of, angle, bend, define, greatest, indicator, real,
)  # fmt: skip

from ..shared.jumps import clamp
from ..shared.symbols import TO_BEST, t

y = real("y")  # a cap on a gain or on a height


class Geometry(ABC):
    """One kind of neuron: with a bias, or without.

    Attributes:
        model: BINA with that neuron.
        setting: the theorem's hypotheses on the parameters.
        arc_hypotheses: those that `spacing` needs.
        height_hypotheses: what the symbols in the heights stand for.
        gain_share: γ. Where a height is positive, it changes with each unit of the gene by at
            least γ times the `reach`.
        harm_share: η. The lower height rises by at most κη times the gap in the mean, where κ is
            the chance of a step +1. It is 2/γ for the direct steps, plus a part for wrapping ones.
        near_bends: a number n such that the bends 1..n are near, if a > 1.
        largest_height: a bound on the heights in the box.
        largest_level: its level.
        time_in_box: the bound on the second phase that all this gives, written out.
    """

    model: Any
    setting: Term
    arc_hypotheses: tuple[Term, ...]
    height_hypotheses: tuple[Term, ...]
    gain_share: Term | int
    harm_share: Term
    near_bends: Term
    largest_height: Term
    largest_level: Term
    time_in_box: Term

    # What a geometry defines.

    @abstractmethod
    def half_width(self, value: Term) -> Term:
        """Return the half-width of the arc at this value of the bend."""

    @abstractmethod
    def height_of(self, place: Term) -> Term:
        """Return the height of a gene at this position."""

    @abstractmethod
    def reach(self, gene: Gene) -> int:
        """Return the most by which the gene's height changes when the gene changes by 1."""

    @abstractmethod
    def level(self, height: Term) -> Term:
        """Return the level of a height, which is 0 for the height 0."""

    # What it proves. A list is empty where the solver needs no help.

    @abstractmethod
    def loss_formula(self) -> list[Theorem]:
        """Prove that L = min(the larger error, w + a, 2r − w − a), for the half-width w ≤ r."""

    @abstractmethod
    def spacing(self, gene: Gene, one: Term | int, other: Term | int) -> list[Theorem]:
        """Prove how far apart the positions of two values in 0..r are, and those of 0 and r."""

    @abstractmethod
    def height_follows_error(self, nearer: Term, farther: Term) -> list[Theorem]:
        """Prove that a position with no larger error is no higher, and where each height is 0."""

    @abstractmethod
    def height_is_bounded(self, place: Term) -> list[Theorem]:
        """Prove that a near position has at most the largest height, if some height is 0."""

    @abstractmethod
    def wrapping_is_long(self, gene: Gene, rise: Term, way: Term) -> list[Theorem]:
        """Prove that rise/way ≤ (η/2 − 1/γ) · min(rise, γ · reach), for a step that wraps.

        `rise` is the harm of the offspring's gene, and `way` the length of the step to it.
        """

    @abstractmethod
    def level_falls(self, high: Term, low: Term | int) -> Theorem:
        """Prove that between two heights, the level falls by at least (high − low)/high."""

    @abstractmethod
    def constants_in_range(self) -> Theorem:
        """Prove that η > 0, and if a > 1 that the largest height's level is at most 1 + ln r."""

    # The terms that follow from those.

    @property
    def loss(self) -> Term:
        """L, which is r times the loss."""
        loss: Term = self.model.loss
        return loss

    @property
    def target(self) -> Term:
        """The hypothesis that some grid point ends the run, and what the heights' symbols mean."""
        is_reachable = all_of(self.model.on_grid, self.loss <= t).at(TO_BEST)
        meaning = "some grid point has L ≤ t, and the heights are measured from that target"
        return define(r"\mathcal{T}", meaning, all_of(is_reachable, *self.height_hypotheses))

    @property
    def in_box(self) -> Term:
        """The hypotheses of the second phase. With t ≥ a, entering the box ends the run."""
        return define(
            r"\mathcal{B}",
            "the state is in the box, and the target is smaller than the box",
            all_of(self.setting, self.target, t < a, self.model.on_grid, self.loss < a),
        )

    @property
    def gain_share_in_range(self) -> Term:
        """The condition that 0 < γ ≤ 1, which `arc_hypotheses` imply."""
        if isinstance(self.gain_share, int):
            return all_of()
        return (self.gain_share > 0) & (self.gain_share <= 1)

    def times_gain_share(self, term: Term) -> Term:
        """Return γ times the term."""
        return term if isinstance(self.gain_share, int) else self.gain_share * term

    def position(self, gene: Gene, value: Term) -> Term:
        """Return the arc's centre for a value of the angle, or its half-width for a bend."""
        return 2 * value if gene is angle else self.half_width(value)

    def is_near(self, gene: Gene, value: Term) -> Term:
        """Return the condition that the gene's error at this value is below a."""
        place = self.position(gene, value)
        return (place > 0) & (place < 2 * a)

    def height(self, gene: Gene) -> Term:
        """Return the gene's height in the parent."""
        return define(
            f"h_{{{gene.symbol}}}",
            f"the height of the {gene.name} above the target",
            self.height_of(self.position(gene, gene.value)),
        )

    def new_height(self, gene: Gene) -> Term:
        """Return the gene's height in the offspring."""
        return self.height(gene).at({gene.value: gene.child})

    @property
    def total(self) -> Term:
        """s, the sum of the two heights."""
        return define("s", "the sum of the two heights", self.height(angle) + self.height(bend))

    @property
    def top(self) -> Term:
        """m, the larger of the two heights."""
        return define("m", "the larger height", greatest(self.height(angle), self.height(bend)))

    @property
    def gap(self) -> Term:
        """g, the difference of the two heights."""
        return define("g", "the gap between the two heights", 2 * self.top - self.total)

    def gain(self, gene: Gene, cap: Term) -> Term:
        """Return how far the gene's height falls in the offspring, counted up to the cap."""
        return define(
            f"G_{{{gene.symbol}}}(<y>)",
            f"how far the {gene.name}'s height falls in the offspring, counted up to y",
            clamp(self.height(gene) - self.new_height(gene), 0, y),
        ).at({y: cap})

    def harm(self, gene: Gene, cap: Term) -> Term:
        """Return how far the height rises, or 0 if it passes the cap or the gene is not near."""
        is_admissible = self.is_near(gene, gene.child) & (self.new_height(gene) <= y)
        return define(
            f"R_{{{gene.symbol}}}(<y>)",
            f"how far the {gene.name}'s height rises in the offspring, if it stays at most y and "
            "the error stays below a",
            indicator(is_admissible) * greatest(self.new_height(gene) - self.height(gene), 0),
        ).at({y: cap})
