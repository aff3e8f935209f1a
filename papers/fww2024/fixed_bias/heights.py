"""A fixed bias: how far mutation lowers a gene's height (its gain), and raises it (its harm).

The genes are a neuron's angle and bend, in 0..r. A gene's *position* is the centre or the
half-width of the neuron's arc, in units of π/r. Its *error* is the distance from there to the
optimum a = cr, where c is the problem's share of the circle. A run ends once both errors are at
most t, and the *height* measures the excess over t. λ (`slope`) is 1 − |b| for the bias b.

The *gain* is the height's fall in the offspring, capped at a variable y. The *harm* R is its rise,
but 0 if the new height exceeds y or the new error is at least a. `GAIN` and `HARM` are these terms,
and the lemmas `gain` and `harm` bound their means.

A *step* moves a gene by +ℓ or −ℓ (`length`), for ℓ in 1..r, with the chance κ/ℓ each. It wraps
around a *cycle*, which is 0..r − 1 for the angle and 0..r for the bend. `gene.value` is the value
in the parent, and `gene.child` that in the offspring.

    SETTING                r ≥ 1, 0 < c ≤ 1/2, |b| < 1, and a mutation rate in (0, 1)
    gene.up, gene.down     the values after the steps +ℓ and −ℓ
    either(cond, u, v)     u if the condition holds, and else v
    clamp(x, low, high)    the number in [low, high] that is nearest to x
    is_near(gene, v)       the condition that the error at the value v is below a
    over_steps(gene, x)    the sum of x/ℓ over all steps ±ℓ
    mean_from_steps        turns a bound on that sum into κ times the bound on the mean of x
    spacing(gene, u, v)    the fact that from u to v ≥ u, the position rises by λ(v − u) to 2(v − u)
                           and that it is 0 at the value 0, and at least 2a at the value r

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. A fact's `.then` is its conclusion. `term_by_term` bounds a sum by comparing
its k-th term with partial(k) − partial(k − 1). `unfold` splits off a sum's last term.
docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    Gene, Term, Theorem, a, algebra, angle, around, bend, both_ways, define, either, greatest, have,
    indicator, least, lemma, length, mean_from_steps, over_steps, r, real, sum_over, term_by_term,
    unfold,
)  # fmt: skip

from ..shared.jumps import clamp
from ..shared.symbols import GENES, TO_BEST, t
from .box import SETTING, error, is_near, position, slope, spacing

y = real("y")
_amount = real("x")  # any gain or harm, in the facts of algebra below


def _height_of_excess(excess: Term) -> Term:
    """Return 1 plus the excess if that is positive, and else 0.

    An error can exceed t by very little. The 1 keeps the potential from being as small.
    """
    return either(excess > 0, excess + 1, 0)


HEIGHT = {
    gene: define(
        f"h_{{{gene.symbol}}}",
        f"the height of the {gene.name}: 0 if its error is at most t, and else 1 plus the excess",
        _height_of_excess(error(gene, gene.value) - t),
    )
    for gene in GENES
}
_NEW_HEIGHT = {gene: HEIGHT[gene].at({gene.value: gene.child}) for gene in GENES}
GAIN = {
    gene: define(
        f"G_{{{gene.symbol}}}(<y>)",
        f"how far the {gene.name}'s height falls in the offspring, counted up to y",
        clamp(HEIGHT[gene] - _NEW_HEIGHT[gene], 0, y),
    )
    for gene in GENES
}
HARM = {
    gene: define(
        f"R_{{{gene.symbol}}}(<y>)",
        f"how far the {gene.name}'s height rises in the offspring, if it stays at most y and the "
        "error stays below a",
        indicator(is_near(gene, gene.child) & (_NEW_HEIGHT[gene] <= y))
        * greatest(_NEW_HEIGHT[gene] - HEIGHT[gene], 0),
    )
    for gene in GENES
}

_LAST_VALUE = {angle: r - 1, bend: r}  # on the gene's cycle
_IS_LENGTH = (length >= 1, length <= r)
_SLOPE_IN_RANGE = (slope > 0, slope <= 1)


def _is_on_cycle(gene: Gene, value: Term) -> Term:
    return (value >= 0) & (value <= _LAST_VALUE[gene])


def _spacing_either_way(gene: Gene, value: Term, other_value: Term) -> list[Theorem]:
    """Prove how far apart the positions of two values are, whichever of them is larger."""
    return [spacing(gene, value, other_value), spacing(gene, other_value, value)]


def _each_length_adds(fall: Term) -> list[Theorem]:
    """Prove lower bounds on (3/λ) · fall/ℓ, which is a term of the sum in `gain`.

    The term is never negative. It is at least 3 if the fall reaches λℓ, or reaches a y ≥ ℓ. For
    ℓ = 1, it is at least y if the fall reaches y.
    """
    added = 3 / slope * (_amount / length)
    cases_and_bounds: list[tuple[Term, Term | int]] = [
        (_amount >= 0, 0),
        (_amount >= slope * length, 3),
        ((_amount >= y) & (y >= length), 3),
        ((_amount >= y) & (y >= 0) & (length == 1), y),
    ]
    return [
        algebra([*_SLOPE_IN_RANGE, length >= 1, case], added >= bound, slope).at({_amount: fall})
        for case, bound in cases_and_bounds
    ]


# The mean gain is at least κλy/3, for any y from 0 to the height, if some value has the height 0.
# From one value to the next, the height changes by at most 3: 2 for the position, and its added 1.
@lemma("The gain of the {0.name}")
def gain(gene: Gene) -> Theorem:
    """Step towards a value whose error is at most t. One step changes the height by at most 3, so
    the lengths with 3(ℓ − 1) < y do not pass that value. There are at least y/3 of them. Each has
    the chance κ/ℓ, and lowers the height by at least λℓ or to 0. Together they give κλy/3."""
    old = gene.value
    best = TO_BEST[gene.value]  # a variable for a value of the height 0
    best_is_on_target = [_is_on_cycle(gene, best), error(gene, best) <= t]
    given = [SETTING, _is_on_cycle(gene, old), *best_is_on_target, y >= 0, y <= HEIGHT[gene]]
    fall = both_ways(gene, GAIN[gene])  # the gain of the step +ℓ plus that of the step −ℓ

    way_to_best = _spacing_either_way(gene, old, best)
    step_upwards = [spacing(gene, old, old + length), spacing(gene, old + length, best)]
    step_downwards = [spacing(gene, old - length, old), spacing(gene, best, old - length)]
    short_step_gains = have(
        [*given, *_IS_LENGTH, 3 * (length - 1) < y],
        fall >= least(slope * length, y),
        *way_to_best,
        *step_upwards,
        *step_downwards,
    )

    all_gains = over_steps(gene, GAIN[gene])
    gains_reach_y = term_by_term(
        given,
        3 / slope * all_gains >= y,
        short_step_gains,
        *_each_length_adds(fall),
        *way_to_best,
        partial=lambda k: least(3 * k, y),  # what the lengths 1..k add at least
    )
    then = all_gains >= slope * y / 3
    rescaled = algebra([slope > 0, gains_reach_y.then], then, slope)
    return mean_from_steps(given, gene, GAIN[gene], have(given, then, gains_reach_y, rescaled))


def _harm_hypotheses(gene: Gene) -> list[Term]:
    """Return the hypotheses that the gene's error is below a, and its height at most y."""
    is_in_box = [_is_on_cycle(gene, gene.value), is_near(gene, gene.value)]
    return [SETTING, *is_in_box, t >= 0, HEIGHT[gene] <= y]


def _rises_up_to(gene: Gene, end: Term | int) -> Term:
    """Return the sum of min(R, λ) over the offspring's values 1..end.

    The value 0 has the error a, and so does no harm.
    """
    return sum_over(gene.child, 1, end, least(HARM[gene], slope))


# The sum of min(R, λ) over all the offspring's values is at most 2(y − height).
@lemma("The rises of the {0.name}")
def _rises_fit(gene: Gene) -> Theorem:
    """A value that does harm is at least λ higher than its neighbour towards a. So on each of the
    two sides of a, the rises, counted up to λ, fit between the present height and y."""
    height = HEIGHT[gene]
    new = gene.child

    def room_used_up_to(value: Term) -> Term:
        """Return a term that rises, from value − 1 to value, by at least that value's min(R, λ)."""
        # The heights that count on the upper side of a, and on the lower side.
        above = _height_of_excess(position(gene, value) - a - t)
        below = _height_of_excess(a - t - position(gene, value + 1))
        return clamp(above, height, y) - clamp(below, height, y)

    return term_by_term(
        _harm_hypotheses(gene),
        _rises_up_to(gene, _LAST_VALUE[gene]) <= 2 * (y - height),
        spacing(gene, new - 1, new),
        spacing(gene, new, new + 1),
        partial=room_used_up_to,
    )


def _step_costs_one_rise(gene: Gene, new: Term) -> Theorem:
    """Prove that a step of the length ℓ to the value `new` has λR/ℓ ≤ 3 min(R, λ).

    R is the harm of that value, and is at most 3ℓ. The minimum is written as the difference of
    `_rises_up_to` at `new` and at `new` − 1, so that its sum over the steps telescopes.
    """
    old = gene.value
    given = [*_harm_hypotheses(gene), *_IS_LENGTH]
    rise = HARM[gene].at({gene.child: new})

    ends_of_cycle = [spacing(gene, 0, old), spacing(gene, old, r)]
    step_bounds_rise = have(
        given, rise <= 3 * length, *_spacing_either_way(gene, old, new), *ends_of_cycle
    )
    added = slope * _amount / length
    divided_by_length = algebra(
        [*_SLOPE_IN_RANGE, length >= 1, _amount >= 0, _amount <= 3 * length],
        (added <= 3 * slope) & (added <= _amount),
        slope,
    )
    with_new = _rises_up_to(gene, new)
    without_new = _rises_up_to(gene, new - 1)
    return have(
        given,
        slope * rise / length <= 3 * (with_new - without_new),
        step_bounds_rise,
        divided_by_length.at({_amount: rise}),
        unfold(with_new),
        unfold(without_new),
        *ends_of_cycle,
    )


# The mean harm is at most 12κ(y − height)/λ, if the error is below a and the height at most y.
@lemma("The harm of the {0.name}")
def harm(gene: Gene) -> Theorem:
    """A step of the length ℓ raises the height by at most 3ℓ, also if it goes around the cycle, as
    it then passes an end of the box. Its chance is κ/ℓ. So it adds at most κ min(R, 3), which is at
    most (3κ/λ) min(R, λ). Each of the two directions reaches a value at most once."""
    given = _harm_hypotheses(gene)
    all_harms = over_steps(gene, HARM[gene])
    # `term_by_term` would pair this sum's terms with the steps if both ran over 1..r. A name hides
    # the sum, so that it counts as a constant.
    all_rises = define("U", "all the rises together", _rises_up_to(gene, _LAST_VALUE[gene]))
    each_rise_counts_twice = term_by_term(
        given,
        slope * all_harms <= 6 * all_rises,
        *(unfold(_rises_up_to(gene, end)) for end in (gene.value, -1, 0)),
        _step_costs_one_rise(gene, gene.up),
        _step_costs_one_rise(gene, gene.down),
        # Charge each step with 3 min(R, λ) of the value that it reaches, around the cycle.
        partial=around(gene, lambda end: 3 * _rises_up_to(gene, end)),
    )

    then = all_harms <= 12 * (y - HEIGHT[gene]) / slope
    rescaled = algebra(
        [slope > 0, each_rise_counts_twice.then, _rises_fit(gene).then], then, slope, HEIGHT[gene]
    )
    harms_fit_below_y = have(given, then, each_rise_counts_twice, _rises_fit(gene), rescaled)
    return mean_from_steps(given, gene, HARM[gene], harms_fit_below_y)
