"""The (1+1) algorithm as a Markov chain in fractions, written literally from its definition.

It starts uniformly at random, mutates, and accepts an offspring whose loss is no larger. A state
has a whole number for each gene, which is taken modulo that gene's entry of `moduli`. A `Law` maps
each state to its chance, and `compare` gives the sign of the difference of two exact real numbers.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, product

from neurodrift.theory.chain import Chain, Law, State
from neurodrift.theory.reals import Real, approximate, compare
from neurodrift.theory.steps import shift_counts


def independent_mutation(
    moduli: Sequence[int], rate: Fraction, weights: Sequence[Fraction]
) -> Callable[[State], Law]:
    """Return the function from a parent to the law of its offspring.

    Each gene mutates by itself with the probability `rate`. It then moves in a fair direction, by
    a length 1, 2, ... that is drawn with these weights.
    """
    # For each gene, whole numbers that are proportional to the chances of the shifts 0, 1, 2, ...
    counts_by_gene = [shift_counts(weights, rate, modulus) for modulus in moduli]
    total_count = math.prod(map(sum, counts_by_gene))

    def offspring_law(parent: State) -> Law:
        law = {}
        for child in _all_states(moduli):
            genes = zip(counts_by_gene, parent, child, strict=True)
            # A negative shift counts from the end of the list, which takes it modulo the modulus.
            count = math.prod(counts[new - old] for counts, old, new in genes)
            if count:
                law[child] = Fraction(count, total_count)
        return law

    return offspring_law


def elitist_chain(
    r: int,
    moduli: Sequence[int],
    offspring: Callable[[State], Law],
    loss: Callable[[State], Real],
    tolerance: Real | None = None,
) -> Chain:
    """Return the chain of the elitist algorithm whose mutation has the law `offspring`.

    Each gene starts uniformly in 0..r. The target is a loss of at most `tolerance`, or by default
    the least loss of any state.
    """
    ranked = sorted(_all_states(moduli), key=lambda state: approximate(loss(state)))
    levels = _loss_levels(ranked, loss)
    target_loss = loss(ranked[0]) if tolerance is None else tolerance

    def moves(parent: State) -> Law:
        """Return the law of the state after mutation and selection."""
        law: dict[State, Fraction] = defaultdict(Fraction)
        for child, chance in offspring(parent).items():
            survivor = child if levels[child] <= levels[parent] else parent
            law[survivor] += chance
        return dict(law)

    def is_target(state: State) -> bool:
        return compare(loss(state), target_loss) <= 0

    return Chain(_uniform_start(r, moduli), moves, is_target)


def _all_states(moduli: Iterable[int]) -> Iterator[State]:
    return product(*map(range, moduli))


def _loss_levels(ranked: Sequence[State], loss: Callable[[State], Real]) -> dict[State, int]:
    """Return for each state how many distinct losses are smaller. `ranked` has the best first."""
    levels = {ranked[0]: 0}
    for previous, state in pairwise(ranked):
        is_tie = compare(loss(state), loss(previous)) == 0
        levels[state] = levels[previous] if is_tie else levels[previous] + 1
    return levels


def _uniform_start(r: int, moduli: Sequence[int]) -> Law:
    """Return the law of the first state: each gene is uniform on 0..r, and is then wrapped."""
    start: dict[State, Fraction] = defaultdict(Fraction)
    for genes in product(range(r + 1), repeat=len(moduli)):
        state = tuple(gene % modulus for gene, modulus in zip(genes, moduli, strict=True))
        start[state] += Fraction(1, (r + 1) ** len(genes))
    return dict(start)
