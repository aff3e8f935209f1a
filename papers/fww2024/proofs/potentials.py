"""The drift of any piecewise-linear potential in the box, from the gains and the harms.

A linear program guesses how much the potential gains and loses with each step of a height. The
kernel checks the guess, and all that follows from it.
"""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from neurodrift import Effort, Finding, claim
from neurodrift.theory import (
    BINA, Gene, H, Statement, Term, Theorem, a, algebra, all_of, angle, bend, c, define, either,
    for_every_offspring, greatest, guess, harmonic_facts, have, implies, integer, least,
    lemma, p, r, real, value,
)  # fmt: skip

from .drift import (
    ACCEPTED, IN_BOX, OTHER, alone, expected_gain, expected_harm, height_follows_error, top,
)  # fmt: skip
from .entry import TO_CHILD, box
from .steps import HARM, HEIGHT, A, B, is_near, new_height, stays, y
from .symbols import EVERY_STATE, TO_BEST, L, X, Y, best_phi, best_theta, range_of_a, t

Formula = Callable[[Term, Term], Term]  # of X and Y

best_angle = integer("n", "the optimal angle, which the grid holds")
AT_THE_OPTIMUM: dict[Term, Term | int] = {
    t: 0, A: 2 * best_angle, B: 2 * best_angle, best_phi: best_angle, best_theta: 2 * best_angle,
}  # fmt: skip
_HALF = Fraction(1, 2)
_NO_SLOPES = (
    "No slopes were found that bound the potential's gains and losses. It must not rise when an "
    "error falls, and the gain of the larger error must pay for the harm of the smaller one. "
    "More weight on max(X, Y) may help."
)
_high, _low = integer("h", "the larger height"), integer("k", "the other height")
_new_high, _new_low = integer("h'", "what h becomes"), integer("k'", "what k becomes")


def in_the_box(rate: Fraction) -> list[Term]:
    return [r >= 1, c > 0, c <= _HALF, p == rate, a == 2 * best_angle, BINA.on_grid, L < a]


@lemma("Heights are errors")
def heights_are_errors(rate: Fraction) -> Theorem:
    """Let the window be the optimum alone, which has L = 0. In the box, the heights are then X and
    Y."""
    same = all_of(L.at(TO_BEST) == 0, HEIGHT[bend] == X, HEIGHT[angle] == Y).at(AT_THE_OPTIMUM)
    return have(in_the_box(rate), same, box(), box().at(TO_BEST).at(AT_THE_OPTIMUM), range_of_a())


@lemma("Which offspring are accepted")
def _acceptance() -> Theorem:
    """A height grows with its error. So an offspring in which one height falls and the other gene
    stays is accepted. An accepted offspring is in the box, and its larger height is no larger."""
    facts = all_of(
        *(
            implies([new_height(gene) < HEIGHT[gene], stays(OTHER[gene]) == 1], ACCEPTED)
            & implies(ACCEPTED, is_near(gene, gene.child) & (new_height(gene) <= top))
            for gene in OTHER
        )
    )
    given = [IN_BOX, BINA.of_child(BINA.on_grid)]
    return have(given, facts, box(), box().at(TO_CHILD), *height_follows_error())


class _Slopes(NamedTuple):
    """What the potential gains or loses when a height changes by 1."""

    high: Term | Fraction
    closing: Term | Fraction  # on top of `high`, until the two heights meet
    low: Term | Fraction
    harm: Term | Fraction  # when the lower height rises


class _Goal(NamedTuple):
    """Where `region` holds, `potential` has a drift of at least `bound` / H."""

    potential: Formula
    bound: Formula
    region: Formula
    rate: Fraction

    def ended(self, x: Term, y: Term) -> Term:
        """The potential, which counts as 0 on the target."""
        jumps = value(self.potential(_high, _low), {_high: 0, _low: 0})
        return (
            either((x == 0) & (y == 0), 0, self.potential(x, y)) if jumps else self.potential(x, y)
        )


def _errors(gene: Gene, own: Term, other: Term) -> tuple[Term, Term]:
    return (own, other) if gene is bend else (other, own)


def _ranges(goal: _Goal, gene: Gene) -> Term:
    ranges = [(each >= 0) & (each <= _high) for each in (_low, _new_high, _new_low)]
    return all_of(_high >= 1, *ranges, goal.region(*_errors(gene, _high, _low)))


def _demands(
    potential: Formula, gene: Gene, slopes: _Slopes, rate: Fraction, bound: Term
) -> list[Term]:
    def fall(high: Term, low: Term) -> Term:
        return potential(*_errors(gene, _high, _low)) - potential(*_errors(gene, high, low))

    gap, step, lower = _high - _low, _high - _new_high, least(_new_low, _low)
    gains = slopes.high * _high + slopes.closing * gap + slopes.low * _low
    return [
        fall(_new_high, _low) >= slopes.high * step + slopes.closing * least(step, gap),
        fall(_high, lower) >= slopes.low * (_low - lower),
        fall(_new_high, _new_low) >= -slopes.harm * greatest(_new_low - _low, 0),
        rate / 2 * ((1 - rate) * gains - 4 * slopes.harm * gap) >= bound,
    ]


def _guessed(goal: _Goal, gene: Gene) -> tuple[Fraction, _Slopes] | None:
    """The share of the bound that the lemmas reach where this gene is the higher, and how."""
    share, *unknowns = map(real, ("share", "high", "closing", "low", "harm"))
    bound = share * goal.bound(*_errors(gene, _high, _low))
    demands = _demands(goal.potential, gene, _Slopes(*unknowns), goal.rate, bound)
    found = guess([share, *unknowns], _ranges(goal, gene), demands)
    return (found[share], _Slopes(*(found[each] for each in unknowns))) if found else None


@lemma("The slopes, where the {1.name} is higher")
def _slopes(goal: _Goal, gene: Gene, slopes: _Slopes) -> Theorem:
    """Each step down of the higher gene gains {2.high}, and {2.closing} more while it closes the
    gap. A step down of the lower gene gains {2.low}, and a step up loses at most {2.harm}. The last
    inequality weighs these slopes with the expected gains and harms."""
    bound = goal.bound(*_errors(gene, _high, _low))
    return have(_ranges(goal, gene), all_of(*_demands(goal.ended, gene, slopes, goal.rate, bound)))


@lemma("The drift, where the {1.name} is higher")
def _drift(goal: _Goal, gene: Gene, slopes: _Slopes) -> Theorem:
    """Count the gain of each gene that moves alone, and the harm of the lower gene in any accepted
    offspring. A gene gains κ times its room, the other one stays with a chance of at least 1 − p,
    and the harm is at most 4κ times the gap."""
    other, heights = OTHER[gene], (HEIGHT[bend], HEIGHT[angle])
    high, low, z = HEIGHT[gene], HEIGHT[other], goal.ended(*heights)
    given = [IN_BOX, p == goal.rate, high >= low, high >= 1, goal.region(*heights)]
    rooms = [
        (slopes.high, gene, high),
        (slopes.closing, gene, top - low),
        (slopes.low, other, low),
    ]
    rooms = [room for room in rooms if room[0]]
    here = _slopes(goal, gene, slopes).at({_high: high, _low: low})

    harm, nothing = HARM[other].at({y: top}), 0 * high
    gains = sum((slope * alone(own, room) for slope, own, room in rooms), nothing)
    falls = implies(ACCEPTED, z - BINA.of_child(z) >= gains - slopes.harm * harm)
    one_offspring = have(
        [*given, BINA.of_child(BINA.on_grid)],
        implies(gains > 0, ACCEPTED) & falls,
        here.at({_new_high: new_height(gene), _new_low: new_height(other)}),
        _acceptance(),
    )

    expected = [(slope, *expected_gain(own, room)) for slope, own, room in rooms]
    means, drift = sum((slope * mean for slope, mean, _ in expected), nothing), z - BINA.next(z)
    net = drift >= means - slopes.harm * other.mean(harm)
    facts = [
        for_every_offspring(BINA, given, net, one_offspring),
        *(fact for _, _, fact in expected),
        expected_harm(other),
    ]
    bound, enough = goal.bound(*heights), here.at({_new_high: high, _new_low: low})
    premises = [H > 0, p == goal.rate, top == high, *(each.then for each in facts)]
    scaled = algebra(
        [*premises, enough.then.args[-1]], drift >= bound / H, H, top, high, low, bound
    )
    return have(given, scaled.then, *facts, enough, scaled, harmonic_facts())


def _at_the_optimum(goal: _Goal, z: Term, cases: list[Theorem]) -> list[Theorem]:
    same = heights_are_errors(goal.rate)
    of_heights = goal.ended(HEIGHT[bend], HEIGHT[angle]).at(AT_THE_OPTIMUM)
    in_box = in_the_box(goal.rate)
    is_equal = have(in_box, z == of_heights, same)
    means = BINA.next(z) <= BINA.next(of_heights)
    linked = for_every_offspring(BINA, in_box, means, is_equal, is_equal.at(TO_CHILD))
    bounds = goal.bound(X, Y), goal.bound(HEIGHT[bend], HEIGHT[angle]).at(AT_THE_OPTIMUM)
    shared = algebra(bounds[0] == bounds[1], bounds[0] / H == bounds[1] / H, H, *bounds)
    own = [case.at(AT_THE_OPTIMUM) for case in cases]
    return [same, is_equal, linked, shared, box(), range_of_a(), *own]


def _cases(goal: _Goal) -> dict[Term, Any]:
    """All states of small grids, or else one state of a region that only larger grids reach."""
    region = goal.region(_high, _low)
    errors = sorted(product(range(100), range(0, 100, 2)), key=max)[1:]
    x, y = next((each for each in errors if value(region, {_high: each[0], _low: each[1]})), (0, 0))
    shared = {c: [_HALF / 2, _HALF], p: [goal.rate], best_angle: [a / 2]}
    if max(x, y) < 4:
        return {r: [4, 8], **shared, **EVERY_STATE}
    size = 4 * (max(x, y) // 2 + 1)
    return {r: [size], **shared, angle.value: [best_angle + y // 2], bend.value: [a + x]}


def drift_claim(
    potential: Formula, bound: Formula, region: Formula | None, rate: Fraction
) -> object:
    """The claim behind `drift --prove`: the potential has a drift of at least bound / H."""
    goal = _Goal(potential, bound, region or (lambda x, y: x >= 0), rate)
    z = define("Z", "the potential", goal.ended(X, Y))
    statement = Statement(
        given=[*in_the_box(rate), L > 0, *([region(X, Y)] if region else [])],
        then=z - BINA.next(z) >= bound(X, Y).at({goal.ended(X, Y): z}) / H,
        cases=_cases(goal),
    )
    guesses = {gene: found for gene in OTHER if (found := _guessed(goal, gene))}
    share = min(own for own, _ in guesses.values()) if len(guesses) == len(OTHER) else 0

    @claim("drift", formula=statement if share == 1 else None)
    def check(effort: Effort) -> Finding:
        if share < 1:
            reach = f"The lemmas on gains and harms seem to give {share} of that bound."
            return Finding("inconclusive", reach if share else _NO_SLOPES)
        cases = [_drift(goal, gene, slopes) for gene, (_, slopes) in guesses.items()]
        return effort.prove(*_at_the_optimum(goal, z, cases))

    return check
