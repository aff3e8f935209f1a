"""Runs of the (1+1) algorithm under standard evaluation, many of them side by side.

A run starts with uniform genes. In each iteration, each gene mutates by itself, and the offspring
replaces its parent if its loss is no larger. The run's time is the number of iterations until it
is on the target. A run that is not there after `cap` iterations is *censored*.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Bools, Ints
from .landscape import Landscape
from .steps import Moves, exponent_of


@dataclass(frozen=True)
class Runs:
    """How some runs ended. The last axis of each array is the run."""

    times: Ints
    is_censored: Bools
    genes: Ints | None  # None where they are not known
    counts: dict[str, Ints] = field(default_factory=dict)  # any further results, by name


class Algorithm:
    """Makes `count` runs, once. Variants override its steps.

    Attributes:
        running: the numbers of the runs that have not ended.
        genes: their parents, with a column for each of them.
        losses: the parents' losses.
        time: the number of the present iteration, from 1 on.
    """

    def __init__(self, landscape: Landscape, rng: np.random.Generator, count: int) -> None:
        self.landscape = landscape
        self.rng = rng
        self.count = count
        self.running = np.arange(count)
        self.genes = self.first_genes()
        self.losses = landscape.loss(self.genes)
        self.time = 0

    def run(self, cap: int, start: tuple[int, ...] | None = None) -> Runs:
        """Return the runs, from the genes `start` if those are given."""
        if start is not None:
            self.genes[:] = np.array(start)[:, None] % self.landscape.moduli
            self.losses = self.landscape.loss(self.genes)
        times = np.full(self.count, cap)
        last_genes = self.genes.copy()
        while True:
            is_finished = self.is_finished()
            if is_finished.any():
                times[self.running[is_finished]] = self.time
                last_genes[:, self.running[is_finished]] = self.genes[:, is_finished]
                self.keep(~is_finished)
            if self.time == cap or not len(self.running):
                break
            self.time += 1
            self.iterate()
        last_genes[:, self.running] = self.genes
        is_censored = np.isin(np.arange(self.count), self.running)
        return Runs(times, is_censored, last_genes, self.further_results())

    def first_genes(self) -> Ints:
        """Return the genes with which the runs start."""
        return self.landscape.uniform_genes(self.rng, self.count)

    def is_finished(self) -> Bools:
        """Return whether each of the running runs ends now."""
        return self.landscape.is_at_most(self.losses, self.landscape.target)

    def iterate(self) -> None:
        """Carry out one iteration of each running run."""
        offspring = self.mutate()
        losses = self.landscape.loss(offspring)
        self.replace_parents(self.landscape.is_at_most(losses, self.losses), offspring, losses)

    def mutate(self) -> Ints:
        """Return an offspring of each parent."""
        return (self.genes + self.moves.take(self.genes.shape)) % self.landscape.moduli

    def replace_parents(self, is_accepted: Bools, offspring: Ints, losses: Ints) -> None:
        """Put each accepted offspring, with its loss, in the place of its parent."""
        self.genes = np.where(is_accepted, offspring, self.genes)
        self.losses = np.where(is_accepted, losses, self.losses)

    def further_results(self) -> dict[str, Ints]:
        """Return what else is known of each run at its end, by name."""
        return {}

    @cached_property
    def moves(self) -> Moves:
        """The supply of the genes' moves."""
        landscape = self.landscape
        return Moves(self.rng, landscape.r, exponent_of(landscape.setting.operator), landscape.rate)

    def keep(self, is_kept: Bools) -> None:
        """Go on with only these of the running runs."""
        self.running = self.running[is_kept]
        self.genes = self.genes.compress(is_kept, axis=1)
        self.losses = self.losses[is_kept]
