"""The algorithm's Markov chain, written out in rationals."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

import sympy
from sympy.polys.matrices import DomainMatrix

from neurodrift.theory.reals import Real, approximate, compare
from neurodrift.theory.steps import shift_counts

State = tuple[int, ...]


class Runtime(NamedTuple):
    success: Fraction
    mean: Fraction | None  # None where the target can be missed


@dataclass(frozen=True)
class Chain:
    r: int
    moduli: Sequence[int]
    rate: Fraction
    weights: Sequence[Fraction]
    loss: Callable[[State], Real]
    tolerance: Real | None = None

    @cached_property
    def levels(self) -> list[list[State]]:
        """The states in groups of equal loss, best first."""
        states = product(*map(range, self.moduli))
        levels: list[list[State]] = []
        for state in sorted(states, key=lambda state: approximate(self.loss(state))):
            if not levels or compare(self.loss(state), self.loss(levels[-1][0])):
                levels.append([])
            levels[-1].append(state)
        return levels

    def is_target(self, state: State) -> bool:
        goal = self.loss(self.levels[0][0]) if self.tolerance is None else self.tolerance
        return compare(self.loss(state), goal) <= 0

    @cached_property
    def start(self) -> dict[State, Fraction]:
        law: dict[State, Fraction] = defaultdict(Fraction)
        for genes in product(range(self.r + 1), repeat=len(self.moduli)):
            state = tuple(gene % modulus for gene, modulus in zip(genes, self.moduli, strict=True))
            law[state] += Fraction(1, (self.r + 1) ** len(genes))
        return dict(law)

    def moves(self, state: State) -> dict[State, Fraction]:
        """The law of the next search point."""
        law: dict[State, Fraction] = defaultdict(Fraction)
        total = math.prod(map(sum, self._shifts))
        for offspring in self._level_of:
            genes = zip(self._shifts, state, offspring, strict=True)
            if count := math.prod(shifts[new - old] for shifts, old, new in genes):
                accepted = self._level_of[offspring] <= self._level_of[state]
                law[offspring if accepted else state] += Fraction(count, total)
        return dict(law)

    def drift(self, potential: Callable[[State], Real], state: State) -> Real:
        now = potential(state)
        return sum(p * (now - potential(after)) for after, p in self.moves(state).items())

    def runtime(self) -> Runtime:
        success: dict[State, Fraction] = {}
        time: dict[State, Fraction] = {}  # until the target is met or lost for good
        for level in self.levels:
            if self.is_target(level[0]):
                success |= dict.fromkeys(level, Fraction(1))
                time |= dict.fromkeys(level, Fraction(0))
                continue
            moves = {state: self.moves(state) for state in level}
            leaving = _reaching(success, moves)
            for state in moves.keys() - leaving:
                success[state] = time[state] = Fraction(0)
            transient = {state: moves[state] for state in leaving}
            success |= _solve(transient, success, cost=0)
            time |= _solve(transient, time, cost=1)
        chance, mean = (
            sum((p * values[state] for state, p in self.start.items()), Fraction())
            for values in (success, time)
        )
        return Runtime(chance, mean if chance == 1 else None)

    @cached_property
    def _level_of(self) -> dict[State, int]:
        return {state: rank for rank, level in enumerate(self.levels) for state in level}

    @cached_property
    def _shifts(self) -> list[list[int]]:
        return [shift_counts(self.weights, self.rate, modulus) for modulus in self.moduli]


def _reaching(goal: Iterable[State], moves: Mapping[State, Mapping[State, Fraction]]) -> set[State]:
    reached = set(goal)
    while more := {s for s in moves if s not in reached and not reached.isdisjoint(moves[s])}:
        reached |= more
    return reached & moves.keys()


def _solve(
    moves: Mapping[State, Mapping[State, Fraction]], known: Mapping[State, Fraction], cost: int
) -> dict[State, Fraction]:
    """Solve v = cost + P v for the states in `moves`, given v on all others."""
    if not moves:
        return {}
    matrix = [[(a == b) - moves[a].get(b, 0) for b in moves] for a in moves]
    right = [
        [cost + sum(p * known[b] for b, p in moves[a].items() if b not in moves)] for a in moves
    ]
    # The inverse has small entries; only the right side carries the better levels' long fractions.
    inverse = DomainMatrix.from_list(matrix, sympy.QQ).inv()
    solution = (inverse * DomainMatrix.from_list(right, sympy.QQ)).to_list_flat()
    values = (Fraction(int(value.numerator), int(value.denominator)) for value in solution)
    return dict(zip(moves, values, strict=True))
