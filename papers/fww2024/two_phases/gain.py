"""How far harmonic mutation lowers a gene's height above the target: its *gain*.

A gene, the angle or the bend of a neuron, has the values 0..r. It takes the steps +ℓ and −ℓ
(`length`) with the chance κ/ℓ each. `geometry.py` defines the height, and the gain capped at y. A
change of the gene by 1 changes its height by at most its *reach*, and where the height stays
positive by at least γ (`gain_share`) times that. Without bias, γ is 1.

    gene.value, gene.up, gene.down   the gene in the parent, and after the steps +ℓ and −ℓ
    both_ways(gene, x)               x after the step +ℓ, plus x after the step −ℓ
    over_steps(gene, x)              the sum of x/ℓ over all steps ±ℓ
    mean_from_steps(…)               turns a bound on that sum into κ times the bound on the mean

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with
                                   partial(k) − partial(k − 1), which telescopes
"""

from neurodrift.theory import (
    Gene, Theorem, algebra, all_of, both_ways, have, implies, least, lemma, length, mean_from_steps,
    over_steps, r, term_by_term,
)  # fmt: skip

from ..shared.jumps import mutation_hypotheses
from ..shared.symbols import TO_BEST
from .geometry import Geometry, y


# The mean gain is at least κγy, if 0 ≤ y ≤ the height and some value of the gene has the height 0.
@lemma("The gain of the {1.name}")
def gain_is_large(geometry: Geometry, gene: Gene) -> Theorem:
    """Count only the steps towards a value of the height 0, and only those that are too short to
    leap over the target. The step of the length ℓ lowers the height in proportion to ℓ, and its
    chance is κ/ℓ. So each adds as much to the mean, and the number of them is proportional to y."""
    old = gene.value
    best = TO_BEST[old]  # a variable for the value of the height 0
    height = geometry.height(gene)
    best_is_on_target = [best >= 0, best < gene.modulus, height.at({old: best}) == 0]
    in_range = [old < gene.modulus, y >= 0, y <= height]
    given = [*mutation_hypotheses(gene), *geometry.arc_hypotheses, *best_is_on_target, *in_range]
    reach = geometry.reach(gene)
    gain = geometry.gain(gene, y)
    fall = both_ways(gene, gain)

    spacings = geometry.spacing(gene, old, best)
    # A step that does not wrap leads to old ± ℓ.
    for new, unwrapped in ((gene.up, old + length), (gene.down, old - length)):
        for one, other in ((old, unwrapped), (unwrapped, new), (unwrapped, best)):
            spacings += geometry.spacing(gene, one, other)
    is_short = reach * (length - 1) < y
    falls_enough = fall >= least(geometry.times_gain_share(reach * length), y)
    short_step_gains = have([*given, length >= 1, length <= r, is_short], falls_enough, *spacings)

    # A short step adds γ · reach to the sum, or else γ times all that is left of y.
    added = fall / length / geometry.gain_share
    each_length_adds = algebra(
        [length >= 1, fall >= 0, geometry.gain_share_in_range],
        all_of(
            added >= 0,
            implies(fall >= geometry.times_gain_share(reach * length), added >= reach),
            implies([fall >= y, y >= reach * length], added >= reach),
            implies([fall >= y, y <= reach * length, is_short], added >= y - reach * (length - 1)),
        ),
        fall,
    )
    all_gains = over_steps(gene, gain)
    gains_reach_y = term_by_term(
        given,
        all_gains / geometry.gain_share >= y,
        short_step_gains,
        each_length_adds,
        *geometry.spacing(gene, old, best),
        partial=lambda k: least(reach * k, y),  # what the lengths 1..k add at least
    )
    then = all_gains >= geometry.times_gain_share(y)
    rescaled = algebra([geometry.gain_share_in_range, gains_reach_y.then], then)
    return mean_from_steps(given, gene, gain, have(given, then, gains_reach_y, rescaled))
