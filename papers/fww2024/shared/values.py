"""The mean over a harmonic mutation, as a sum over the values that it can reach.

A gene, the angle or the bend of a neuron, has the values 0..r and mutates with the chance p. For
each ℓ (`length`) in 1..r, the steps +ℓ and −ℓ have the chance κ/ℓ each, where κ = p/(2H) and H is
the r-th harmonic number. Steps wrap on a cycle of ν values (`gene.modulus`), which is r for the
angle and r + 1 for the bend. So every other value is reached by one step upwards, of some length d,
and by one step downwards, of the length ν − d. Its chance is κ times its *weight* 1/d + 1/(ν − d).

    gene.value, gene.child   the gene's value in the parent, and in the offspring
    gene.up, gene.down       its values after the steps +ℓ and −ℓ
    over_steps(gene, term)   the sum of term/ℓ over all steps ±ℓ. Its factor in the mean is κ
    mean_from_steps(…)       turns a bound on that sum into κ times the bound on the term's mean

The proof steps, which docs/reference/theory.md explains in full:

    have(given, then, *facts)      proves given ⇒ then from the facts, by linear arithmetic
    algebra(given, then, *terms)   proves a nonlinear fact, taking those terms as arbitrary reals
    term_by_term(given, goal, …)   bounds a sum by comparing its k-th term with 0, or with
                                   partial(k) − partial(k − 1), which telescopes
    unfold(term)                   states that a sum is its last term plus the others
    fact.at({u: v}), fact.then     are the fact (or a term) with v for u, and its conclusion
"""

from collections.abc import Sequence

from neurodrift.theory import (
    Gene, Term, Theorem, algebra, bend, define, either, have, indicator, length, mean_from_steps,
    over_steps, sum_over, term_by_term, unfold,
)  # fmt: skip


def moves(gene: Gene) -> Term:
    """Return the condition that the offspring's gene is not the parent's. The angle r is 0."""
    differs = gene.child != gene.value
    return differs if gene is bend else differs & (gene.child != gene.value - gene.modulus)


def way_up(gene: Gene) -> Term:
    """Return the length d of the step upwards that leads to the offspring's gene."""
    difference = gene.child - gene.value
    return define(
        f"d_{{{gene.symbol}}}",
        f"the length of the step upwards, around the cycle, to the offspring's {gene.name}",
        either(difference > 0, difference, difference + gene.modulus),
    )


def way_down(gene: Gene) -> Term:
    """Return the length ν − d of the step downwards that leads to the offspring's gene."""
    return gene.modulus - way_up(gene)


def weighted(gene: Gene, term: Term) -> Term:
    """Return a term in the offspring's gene, times the weight of that value."""
    return term / way_up(gene) + term / way_down(gene)


def over_values(gene: Gene, term: Term) -> Term:
    """Return the sum of a term in the offspring's gene over all values of the cycle."""
    return sum_over(gene.child, 0, gene.modulus - 1, term)


def mean_from_values(
    given: Sequence[Term], gene: Gene, term: Term, summed: Theorem, *by: Theorem
) -> Theorem:
    """Prove that the term's mean is at least κy, if by `summed` its weighted sum is at least y.

    The same holds with "at most". With the theorems `by`, the hypotheses must make the term 0
    unless the gene `moves`.
    """
    by_values, bound = summed.then.args
    by_steps = over_steps(gene, term)
    upwards = over_values(gene, term / way_up(gene))
    downwards = over_values(gene, term / way_down(gene))
    if summed.then.op == ">=":
        steps_are_values = by_steps >= upwards + downwards
        ways_add_up = upwards + downwards >= by_values
        goal = by_steps >= bound
    else:
        steps_are_values = by_steps <= upwards + downwards
        ways_add_up = upwards + downwards <= by_values
        goal = by_steps <= bound
    staying_is_free = have([*given, gene.child >= 0, ~moves(gene)], term == 0, *by)
    regrouped = _regroup(given, gene, steps_are_values, staying_is_free)
    sum_is_bounded = have(given, goal, regrouped, term_by_term(given, ways_add_up), summed)
    return mean_from_steps(given, gene, term, sum_is_bounded)


def _regroup(given: Sequence[Term], gene: Gene, goal: Term, staying_is_free: Theorem) -> Theorem:
    """Prove the goal, which compares the sum over the steps with the two sums over the values.

    In each direction, the steps 1, 2, … run through the values in their order around the cycle.
    `staying_is_free` names the term that is summed, and says that it is 0 at the gene's own value.
    """
    term, _ = staying_is_free.then.args
    cycle = gene.modulus
    start = gene.value

    def sum_up_to(way: Term, last: Term | int) -> Term:
        return sum_over(gene.child, 0, last, term / way)

    def passed_upwards(k: Term) -> Term:
        """Return the sum over the values that the steps +1, …, +k reach, plus a constant."""
        turns = indicator(start + k >= cycle) + indicator(start + k >= 2 * cycle)
        reached = gene.up.at({length: k})
        return sum_up_to(way_up(gene), reached) + turns * sum_up_to(way_up(gene), cycle - 1)

    def passed_downwards(k: Term) -> Term:
        """Return the sum over the values that the steps −1, …, −k reach, plus a constant."""
        turns = indicator(start - k < 0) - indicator(start - k >= cycle)
        reached = gene.down.at({length: k})
        return turns * sum_up_to(way_down(gene), cycle - 1) - sum_up_to(way_down(gene), reached - 1)

    facts = []
    for way, destination in ((way_up(gene), gene.up), (way_down(gene), gene.down)):
        share_is_same = algebra(
            (term == 0) | (way == length), term / way == term / length, term, way
        )
        share_is_zero = algebra(term == 0, term / way == 0, term, way)
        step_adds_its_value = have(
            [*given, length >= 1, length <= cycle],
            sum_up_to(way, destination) - sum_up_to(way, destination - 1)
            == term.at({gene.child: destination}) / length,
            share_is_same.at({gene.child: destination}),
            staying_is_free.at({gene.child: destination}),
            unfold(sum_up_to(way, destination)),
        )
        # No step of the bend returns to its own value.
        start_adds_nothing = have(
            given,
            (sum_up_to(way, start) == sum_up_to(way, start - 1)) & (sum_up_to(way, -1) == 0),
            share_is_zero.at({gene.child: start}),
            staying_is_free.at({gene.child: start}),
            unfold(sum_up_to(way, start)),
            unfold(sum_up_to(way, -1)),
        )
        facts += [step_adds_its_value, start_adds_nothing]
    return term_by_term(
        given, goal, *facts, partial=lambda k: passed_upwards(k) + passed_downwards(k)
    )
