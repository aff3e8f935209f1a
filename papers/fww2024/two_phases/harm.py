"""How far harmonic mutation raises a gene's height above the target: its *harm*.

A gene, the angle or the bend of a neuron, has the values 0..r. `geometry.py` defines its position,
its height, and the harm R, which counts only if the new height is at most y and the gene stays
near. A change of the gene by 1 changes its height by at most its *reach*, and where the height
stays positive by at least γ (`gain_share`) times that. η is the geometry's `harm_share`. A value's
*bit* is its harm, counted up to γ · reach.

    gene.value, gene.child   the gene in the parent, and in the offspring
    way_up, way_down         the lengths of the two steps around the cycle that lead to the latter
    weighted(gene, x)        x/way_up + x/way_down. Times κ, that is x times the value's chance
    over_values(gene, x)     the sum of x over all the offspring's values
    mean_from_values(…)      turns a bound on a weighted sum into κ times the bound on the mean

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    times(w > 0, u <= v)           multiplies two inequalities, here to w·u ≤ w·v
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
"""

from neurodrift.theory import (
    Gene, Term, Theorem, a, algebra, either, have, least, lemma, r, term_by_term, times,
)  # fmt: skip

from ..shared.jumps import clamp
from ..shared.symbols import range_of_a, t
from ..shared.values import mean_from_values, over_values, way_down, way_up, weighted
from .geometry import Geometry, y


def _hypotheses(geometry: Geometry, gene: Gene) -> list[Term]:
    """Return the hypotheses that the gene is near, and that its height is at most y."""
    on_cycle = [gene.value >= 0, gene.value < gene.modulus]
    is_low = [geometry.is_near(gene, gene.value), geometry.height(gene) <= y]
    return [geometry.setting, *geometry.height_hypotheses, t >= 0, *on_cycle, *is_low]


def _bit(geometry: Geometry, gene: Gene) -> Term:
    """Return the bit of the offspring's value."""
    return least(geometry.harm(gene, y), geometry.gain_share * geometry.reach(gene))


# The bits of all values add up to at most 2(y − height).
@lemma("The bits of the {1.name}")
def _bits_fit(geometry: Geometry, gene: Gene) -> Theorem:
    """A value's bit is its harm, counted up to the least change of a height in one step. So it is
    at least its bit higher than its neighbour towards the optimum. On each of the two sides, the
    bits therefore fit between the present height and y."""
    height = geometry.height(gene)
    new = gene.child

    def room_used_up_to(value: Term) -> Term:
        """Return a term that rises, from value − 1 to value, by at least that value's bit."""
        place = geometry.position(gene, value)
        next_place = geometry.position(gene, value + 1)
        above = either((value >= 0) & (place > a), geometry.height_of(place), 0)
        below = either((value < r) & (next_place <= a), geometry.height_of(next_place), 0)
        return clamp(above, height, y) - clamp(below, height, y)

    return term_by_term(
        _hypotheses(geometry, gene),
        over_values(gene, _bit(geometry, gene)) <= 2 * (y - height),
        *geometry.spacing(gene, new - 1, new),
        *geometry.spacing(gene, new, new + 1),
        partial=room_used_up_to,
    )


def _value_costs_its_bit(geometry: Geometry, gene: Gene) -> Theorem:
    """Prove that a value's weighted harm is at most η/2 times its bit."""
    reach = geometry.reach(gene)
    rise = geometry.harm(gene, y)
    bit = _bit(geometry, gene)
    is_bit = (bit == rise) | (bit == geometry.gain_share * reach)
    facts = [
        *geometry.spacing(gene, gene.value, gene.child),
        *geometry.spacing(gene, gene.value, r),
        *geometry.spacing(gene, gene.child, r),
        *geometry.spacing(gene, 0, gene.value),
        *geometry.spacing(gene, 0, gene.child),
        algebra(bit == 0, geometry.harm_share * bit == 0, geometry.harm_share),
    ]
    for way in (way_up(gene), way_down(gene)):
        is_step = [geometry.gain_share_in_range, way >= 1, rise >= 0, rise <= reach * way]
        facts += [
            algebra(rise == 0, rise / way == 0, rise, way),
            algebra([*is_step, is_bit], rise / way <= bit / geometry.gain_share, rise, way),
            *geometry.wrapping_is_long(gene, rise, way),
        ]
    given = [*_hypotheses(geometry, gene), gene.child >= 0, gene.child < gene.modulus]
    return have(given, weighted(gene, rise) <= geometry.harm_share / 2 * bit, *facts, range_of_a())


# The mean harm is at most κη(y − height), if the gene is near and its height at most y.
@lemma("The harm of the {1.name}")
def harm_is_small(geometry: Geometry, gene: Gene) -> Theorem:
    """Two steps lead to each value. The direct one raises the height at most in proportion to its
    length ℓ, and its chance is κ/ℓ. The other one goes around the cycle, and first has to leave the
    near values. That bounds its share too, and η is chosen so that a value adds at most κη/2 times
    its bit to the mean."""
    given = _hypotheses(geometry, gene)
    rise = geometry.harm(gene, y)
    all_harms = over_values(gene, weighted(gene, rise))
    bits_fit = _bits_fit(geometry, gene)
    all_bits, _ = bits_fit.then.args
    by_bits = term_by_term(
        given, all_harms <= geometry.harm_share / 2 * all_bits, _value_costs_its_bit(geometry, gene)
    )
    harms_fit_below_y = have(
        given,
        all_harms <= geometry.harm_share * (y - geometry.height(gene)),
        by_bits,
        bits_fit,
        times(geometry.harm_share > 0, bits_fit.then),
        geometry.constants_in_range(),
    )
    return mean_from_values(
        given, gene, rise, harms_fit_below_y, *geometry.spacing(gene, gene.value, gene.child)
    )
