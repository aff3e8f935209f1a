"""Sums of harmonic numbers over the distances on a cycle, for the lower bounds on the time.

A gene lives on a cycle of r or r + 1 values, and D is its distance from the value n (`middle`).
H_k is the k-th harmonic number, and H is H_r. When the distance goes from d to j, its harmonic
number has the *fall* F_d(j) = max(H_d − H_j, 0). A *weighted fall* is a fall divided by the length
ℓ = d − j (`length`) of the step, since a step's chance is proportional to 1/ℓ. v is any value.
Sums over all distances run to j = 2r, which covers the longer way round the cycle too. Their terms
with j ≥ d have no fall, and are 0.

In a proof, `have(given, then, *facts)` derives `then` by linear arithmetic, and `.at({old: new})`
substitutes. `algebra(given, then, *unknowns)` proves a nonlinear fact, in which the unknowns count
as any real numbers. `term_by_term` bounds a sum by comparing its k-th term with
partial(k) − partial(k − 1). `unfold` splits off a sum's last term. `rewrite` replaces parts of a
term by their equals. `sum_over(index, first, last, term)` is a sum, and `sum_grows` proves that
more terms, none negative, make it no smaller. `either(cond, u, v)` is u if the condition holds, and
else v. docs/reference/theory.md explains all steps.
"""

from neurodrift.theory import (
    Gene, H, Term, Theorem, algebra, all_of, define, either, have, indicator, induction, integer,
    least, lemma, length, positive_inverse, r, rewrite, sum_grows, sum_over, term_by_term, unfold,
)  # fmt: skip

from ..shared.harmonic_numbers import harmonic, harmonic_grows

d = integer("d")
j = integer("j")
v = integer("v")
middle = integer("n", "the gene's optimal value, rounded down")
ON_CYCLE = all_of(r >= 1, middle >= 0, 2 * middle <= r)


def distance(gene: Gene) -> Term:
    """Return D for this gene."""
    apart = abs(gene.value - middle)
    meaning = f"the number of steps from the {gene.name} to n, around the cycle"
    return define("D", meaning, least(apart, gene.modulus - apart))


FALL = define(
    "F_{<d>}(<j>)",
    "how far the harmonic number falls when the distance goes from d to j",
    indicator(j < d) * (harmonic(d) - harmonic(j)),
)


def fall_is_not_negative() -> Theorem:
    """Prove that the fall from d to j is at least 0."""
    return have([], FALL >= 0, harmonic_grows(j, d))


def _weighted_falls(distance: Term | int, longest: Term | int) -> Term:
    """Return the sum of (H_distance − H_(distance − ℓ))/ℓ over ℓ = 1, …, `longest`."""
    return sum_over(length, 1, longest, (harmonic(distance) - harmonic(distance - length)) / length)


def _one_step_further() -> Theorem:
    """Prove that the weighted falls from d + 1 exceed those from d by at most 1/d − 1/(d + 1).

    Each side sums over all lengths ℓ down to the distance 0. From d to d + 1, the first d terms
    lose H_d/(d + 1) in all, and the new term adds H_(d + 1)/(d + 1). That leaves 1/(d + 1)².
    """
    old = harmonic(d)
    new = harmonic(d + 1)
    old_end = harmonic(d - length)
    new_end = harmonic(d + 1 - length)
    start_grows = new == old + 1 / (d + 1)
    end_grows = new_end == old_end + 1 / (d + 1 - length)
    unknowns = (old, new, old_end, new_end)
    each_term_shrinks = algebra(
        [length >= 1, length <= d, start_grows, end_grows],
        ((new - new_end) - (old - old_end)) / length == (old_end - new_end) / (d + 1),
        *unknowns,
    )
    first_terms_shrink = term_by_term(
        d >= 1,
        _weighted_falls(d + 1, d) - _weighted_falls(d, d) <= (harmonic(0) - old) / (d + 1),
        unfold(new),
        unfold(new_end),
        each_term_shrinks,
        # The term for ℓ = k is (H_(d − k) − H_(d + 1 − k))/(d + 1), which telescopes.
        partial=lambda k: harmonic(d - k) / (d + 1),
    )
    allowed = 1 / d - 1 / (d + 1)
    excess_is_small = algebra([d >= 1, start_grows], (new - old) / (d + 1) <= allowed, old, new)
    from_further = _weighted_falls(d + 1, d + 1)
    return have(
        d >= 1,
        from_further <= _weighted_falls(d, d) + allowed,
        first_terms_shrink,
        excess_is_small,
        unfold(from_further),
        unfold(new),
    )


# For 0 ≤ d ≤ r, the sum of F_d(j)/(d − j) over all distances j is at most 2.
@lemma("Falls, divided by their lengths")
def weighted_falls_are_small() -> Theorem:
    """From d − 1 to d the sum grows by 1/d². So it is at most 2 − 1/d, by induction."""
    by_length = _weighted_falls(d, d)
    base_case = [unfold(_weighted_falls(1, 1)), unfold(_weighted_falls(1, 0)), unfold(harmonic(1))]
    # The induction is over d, and starts at 1.
    by_induction = induction(d, 1, by_length <= 2 - 1 / d, _one_step_further(), *base_case)
    at_most_two = have([], by_length <= 2, by_induction, positive_inverse(d), unfold(by_length))

    # The same sum, taken over the distance j = d − ℓ that a step reaches.
    return term_by_term(
        [d >= 0, d <= r],
        sum_over(j, 0, 2 * r, FALL / (d - j)) <= 2,
        at_most_two,
        *(unfold(_weighted_falls(d, longest)) for longest in (d - j, d - 1 - j, d - 1 - 2 * r)),
        # From k − 1 to k, this rises by the term of `by_length` for ℓ = d − k.
        partial=lambda k: -_weighted_falls(d, d - 1 - k),
    )


# The falls F_r(j) = H − H_j to all distances j < r add up to at most r.
@lemma("Falls from the top")
def falls_from_the_top() -> Theorem:
    """The term 1/ℓ of H is missing from ℓ of the harmonic numbers H₀, H₁, …, so it adds 1."""

    def falls_up_to(k: Term) -> Term:
        """Return F_r(0) + … + F_r(k) in closed form, which is 0 for k < 0 and r for k ≥ r."""
        return either(k < 0, 0, either(k <= r, (k + 1) * (H - harmonic(k)) + k, r))

    return term_by_term(
        r >= 1,
        sum_over(j, 0, 2 * r, FALL.at({d: r})) <= r,
        unfold(harmonic(j)),
        rewrite(j * harmonic(j), {harmonic(j): harmonic(j - 1) + 1 / j}),
        *(rewrite(falls_up_to(j), {j: end}) for end in (0, r, r + 1)),
        rewrite(falls_up_to(j - 1), {j: r + 1}),
        partial=falls_up_to,
    )


def two_values_per_distance(gene: Gene, cost: Term, cost_is_not_negative: Theorem) -> Theorem:
    """Prove that the costs of all values add up to at most twice the costs of all distances.

    `cost` is a term in the distance j, and a value on the gene's cycle has the cost of its
    distance. The distances are 0..2r, and each belongs to at most two values.
    """

    def costs_up_to(end: Term | int) -> Term:
        return sum_over(j, 0, end, cost)

    def signed_costs(offset: Term) -> Term:
        """Return a term that rises by the cost of |offset| from offset − 1 to offset."""
        return either(offset >= 0, costs_up_to(offset), cost.at({j: 0}) - costs_up_to(-offset - 1))

    cycle = gene.modulus
    distance_of_value = distance(gene).at({gene.value: v})
    cost_of_value = cost.at({j: distance_of_value})
    ways_round = (v - middle, middle - v, middle + cycle - v)  # the distance is one of these
    longer_sums_are_larger = [
        sum_grows([], costs_up_to(end), costs_up_to(2 * r), cost_is_not_negative)
        for end in (cycle - 1 - middle, cycle + middle)
    ]
    return term_by_term(
        ON_CYCLE,
        sum_over(v, 0, cycle - 1, cost_of_value) <= 2 * costs_up_to(2 * r),
        *(unfold(costs_up_to(end)) for end in (*ways_round, 0, -1)),
        *(cost_is_not_negative.at({j: way}) for way in (*ways_round, 0)),
        *(rewrite(cost_of_value, {distance_of_value: way}) for way in ways_round),
        rewrite(cost.at({j: v - middle}), {v: middle}),
        *longer_sums_are_larger,
        # The value k is charged for both ways round the cycle.
        partial=lambda k: signed_costs(k - middle) + signed_costs(k - middle - cycle),
    )
