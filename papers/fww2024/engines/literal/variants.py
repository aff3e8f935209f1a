"""The outlook's variants of BINA, each written from the words of its claim.

BINA is the paper's (1+1) algorithm on a neuron's angle and bend. Each class overrides those steps
of the literal `Algorithm` in which the variant differs from it.
"""

import math
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from .algorithm import Algorithm
from .steps import Moves


class OneGene(Algorithm):
    """In each iteration exactly one gene, chosen uniformly, takes a harmonic step."""

    def mutate(self) -> Ints:
        gene_count, run_count = self.genes.shape
        chosen = (self.rng.random(run_count) * gene_count).astype(np.int64)
        is_chosen = np.arange(gene_count)[:, None] == chosen
        moves: Ints = is_chosen * self.steps.take((run_count,))
        return (self.genes + moves) % self.landscape.moduli

    @cached_property
    def steps(self) -> Moves:
        """The supply of harmonic steps, none of which is 0."""
        return Moves(self.rng, self.landscape.r, exponent=1.0, rate=1.0)


class SelfAdjusting(Algorithm):
    """A step is uniform up to its gene's step size, which starts at r/4 and stays in [2, r/2].

    The size of a gene that mutated doubles on a success, and else shrinks by the factor 0.8. A tie
    is a success.
    """

    def iterate(self) -> None:
        landscape = self.landscape
        sizes = self.sizes.take(self.running, axis=1)
        for_mutation, for_length, for_sign = self.rng.random((3, *sizes.shape))
        mutates = for_mutation < landscape.rate
        lengths = (1 + for_length * sizes).astype(np.int64)
        steps = np.where(for_sign < 1 / 2, lengths, -lengths)
        offspring = (self.genes + mutates * steps) % landscape.moduli
        losses = landscape.loss(offspring)

        factors = np.where(self.is_success(losses), 2.0, 0.8)
        new_sizes = np.minimum(np.maximum(factors * sizes, 2), landscape.r / 2)
        self.sizes[:, self.running] = np.where(mutates, new_sizes, sizes)
        self.replace_parents(landscape.is_at_most(losses, self.losses), offspring, losses)

    def is_success(self, losses: Ints) -> Bools:
        """Return whether offspring with these losses make the step sizes grow."""
        return self.landscape.is_at_most(losses, self.losses)

    @cached_property
    def sizes(self) -> Floats:
        """The step sizes, by gene and by the number of the run."""
        return np.full((len(self.genes), self.count), self.landscape.r / 4)


class StrictlySelfAdjusting(SelfAdjusting):
    """The same, but a tie is a failure."""

    def is_success(self, losses: Ints) -> Bools:
        return ~self.landscape.is_at_most(self.losses, losses)


class OnePlusFour(Algorithm):
    """An iteration makes four offspring. The first best one replaces a parent that is no better."""

    def iterate(self) -> None:
        broods = np.hstack([self.mutate() for _ in range(4)])
        losses = self.landscape.loss(broods)
        run_count = len(self.running)
        best = losses.reshape(4, run_count).argmin(axis=0) * run_count + np.arange(run_count)
        is_accepted = self.landscape.is_at_most(losses[best], self.losses)
        self.replace_parents(is_accepted, broods.take(best, axis=1), losses[best])


class WithRestarts(Algorithm):
    """After 30 ln² r iterations since the last start, the next one draws a new start."""

    def iterate(self) -> None:
        period = math.ceil(30 * math.log(self.landscape.r) ** 2) + 1
        if self.time % period:
            super().iterate()
        else:
            self.genes = self.landscape.uniform_genes(self.rng, len(self.running))
            self.losses = self.landscape.loss(self.genes)


class AddingAndDropping(Algorithm):
    """A network of *places*, each with an angle and a bend. A place with the bend 0 is empty.

    Only the first place starts with a neuron. After mutation, which fills no place, each place with
    the chance 1/4 loses its neuron, or gains a uniform one with a bend up to π/2. An offspring of
    equal loss is accepted unless it has more neurons.
    """

    def first_genes(self) -> Ints:
        genes = super().first_genes()
        genes[3::2] = 0
        return genes

    def iterate(self) -> None:
        r = self.landscape.r
        offspring = self.mutate()
        angles = offspring[::2]  # these two are views, so changing them changes the offspring
        bends = offspring[1::2]
        was_filled = self.genes[1::2] > 0
        bends *= was_filled
        toggled = np.nonzero(self.rng.random(bends.shape) < 1 / 4)
        toggle_count = len(toggled[0])
        angles[toggled] = self.rng.integers(0, r, toggle_count)
        bends[toggled] = self.rng.integers(1, r // 2 + 1, toggle_count) * ~was_filled[toggled]

        losses = self.landscape.loss(offspring)
        has_more_neurons = (bends > 0).sum(axis=0) > was_filled.sum(axis=0)
        is_accepted = (losses < self.losses) | ((losses == self.losses) & ~has_more_neurons)
        self.replace_parents(is_accepted, offspring, losses)
