"""The algorithms that a proof can speak of. Each enters once: as the mean over one iteration.

Lengths on the circle are in units of π/r, so the whole circle has the length 2r.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from neurodrift.theory import formulas, geometry
from neurodrift.theory.kernel.operators import Operator, sum_over
from neurodrift.theory.kernel.terms import (
    Function, Like, Term, all_of, define, either, greatest, in_order, indicator, integer, least,
    real, require,
)  # fmt: skip

r = integer("r", "the resolution")
c = real("c", "the share of the circle that the problem Fraction_c labels positive")
p = real("p", "the chance that a gene mutates in an iteration")
b = real("b", "the neuron's fixed bias")
length = integer(r"\ell", "the length of a step")
H = define("H_{<r>}", "the harmonic number, about ln r", sum_over(length, 1, r, 1 / length))
a = define("a", "the centre and the half-width of the problem's arc, in units of π/r", c * r)


class _Fixed:
    """The rules rely on these objects, so an attribute is set once, and a method not at all."""

    def __setattr__(self, name: str, value: object) -> None:
        require(not hasattr(self, name), "A model cannot be changed.")
        super().__setattr__(name, value)


class Gene(_Fixed):
    """A gene with the values 0..r. With probability p it moves by ±ℓ, modulo `modulus`."""

    def __init__(self, name: str, symbol: str, modulus: Term, is_local: bool = False) -> None:
        self.name, self.symbol, self.modulus, self.is_local = name, symbol, modulus, is_local
        self.value = integer(symbol, f"the {name} gene")
        self.child = integer(f"{symbol}'", f"the offspring's {name} gene")
        self.up, self.down = self._wrapped(self.value + length), self._wrapped(self.value - length)
        law = "1" if is_local else "ℓ in 1..r with probability 1/(ℓH)"
        meaning = (
            f"the mean over the offspring's {name}, which with probability p has moved around its "
            f"cycle, in a fair direction, by {law}"
        )
        notation = r"\mathrm{E}_{<bound>}\left[<body>\right]"
        self.operator = Operator(
            notation, meaning, (r, p, self.value), "real", self._mean, (self.child,)
        )

    def mean(self, term: Term) -> Term:
        """The mean of a term in `child`."""
        return self.operator.over((self.child,), term)

    def _mean(self, term: Term, child: Term) -> Term:
        both_ways = term.at({child: self.up}) + term.at({child: self.down})
        harmonic = sum_over(length, 1, r, both_ways / length) / H
        moved = both_ways.at({length: 1}) if self.is_local else harmonic
        return (1 - p) * term.at({child: self.value}) + p / 2 * moved

    def _wrapped(self, value: Term) -> Term:
        """The remainder, for a value from −r to 2r."""
        n = self.modulus
        return value + either(value < 0, n, either(value < n, 0, either(value < 2 * n, -n, -2 * n)))


class Model(_Fixed):
    """A (1+1) algorithm. `loss` is r(1 − f), and `domain` says which parameters make sense.

    An offspring is accepted where `accepted` holds. Elsewhere it is rejected, unless the model is
    online. There the points decide, so `next` takes the worse case, and `best_next` the better.
    """

    def __init__(
        self,
        name: str,
        genes: tuple[Gene, ...],
        loss: Term,
        domain: Term,
        forced: Term | None = None,
    ) -> None:
        self.name, self.genes, self.loss, self.is_online = name, genes, loss, forced is not None
        self.domain = all_of(r >= 1, p >= 0, p <= 1, domain)
        self.state = tuple(gene.value for gene in genes)
        self.on_grid = all_of(*(bound for x in self.state for bound in (x >= 0, x <= r)))
        self.accepted = self.of_child(loss) <= loss if forced is None else forced
        if self.is_online:
            self.next_operator = self._extreme_case("worst", greatest, "larger")
            self.best_operator = self._extreme_case("best", least, "smaller")
        else:
            self.next_operator = self.best_operator = self._expectation()
        time = r"\mathrm{E}\left[T\left(<body>\right)\right]"
        meaning = (
            f"the expected number of iterations of {name}, from the start that the gene variables "
            "give, until the condition first holds"
        )
        self.time_operator = self._operator(time, meaning, body_is_formula=True)
        self.finite_operator = self._operator(
            rf"{time} < \infty", f"that time of {name} is finite", sort="bool", body_is_formula=True
        )

    def of_child(self, term: Term) -> Term:
        return term.at({gene.value: gene.child for gene in self.genes})

    def next(self, term: Term) -> Term:
        """The mean of a function of the state after one iteration, or online its worst case."""
        return self.next_operator.over(self.state, term)

    def best_next(self, term: Term) -> Term:
        return self.best_operator.over(self.state, term)

    def time(self, target: Term) -> Term:
        """The expected time from the state until `target` holds."""
        return self.time_operator.over(self.state, target)

    def is_finite(self, target: Term) -> Term:
        return self.finite_operator.over(self.state, target)

    def _operator(self, symbol: str, meaning: str, **others: Any) -> Operator:
        parameters = in_order(self.loss.variables | {r, p})
        return Operator(symbol, meaning, parameters, binds=self.state, **others)

    def _expectation(self) -> Operator:
        return self._operator(
            r"\mathrm{E}_{\mathrm{next}}\left[<body>\right]",
            f"the mean after one iteration of {self.name}. Each gene mutates by itself, and the "
            "offspring takes its parent's place if its L is no larger",
            definition=partial(self._next, greatest),
        )

    def _extreme_case(self, case: str, choice: Callable[..., Term], chosen: str) -> Operator:
        return self._operator(
            rf"\mathrm{{{case}}}_{{\mathrm{{next}}}}\left[<body>\right]",
            f"a {case}-case bound on the mean after one iteration of "
            f"{self.name}. Each gene mutates by itself, and a move that is not forced counts with "
            f"the {chosen} of the two values",
            definition=partial(self._next, choice),
        )

    def _next(self, choice: Callable[..., Term], term: Term, *_: Term) -> Term:
        new = self.of_child(term)
        otherwise = choice(new, term) if self.is_online else term
        result = indicator(self.accepted) * new + indicator(~self.accepted) * otherwise
        for gene in reversed(self.genes):
            result = gene.mean(result)
        return result


_u, _w, _v, _z = real("u"), real("w"), real("v"), real("z")
_OVERLAP = define(
    r"\Omega(<u>, <w>;\ <v>, <z>)",
    "the length that the intervals u ± w and v ± z share",
    greatest(least(_u + _w, _v + _z) - greatest(_u - _w, _v - _z), 0),
)
_MISMATCH = define(
    r"\Delta(<u>, <w>;\ <v>, <z>)",
    "half the length on which the arcs u ± w and v ± z differ, on a circle of length 2r",
    _w + _z - _OVERLAP.at({_u: _u - 2 * r}) - _OVERLAP - _OVERLAP.at({_u: _u + 2 * r}),
)


def mismatch(centre: Like, width: Like, other_centre: Like, other_width: Like) -> Term:
    """For centres in [0, 2r] and half-widths in [0, r]."""
    return _MISMATCH.at({_u: centre, _w: width, _v: other_centre, _z: other_width})


def _geometric_loss(share: Fraction, *neuron: Fraction) -> object:
    return geometry.loss(formulas.fraction_arcs(share), [geometry.Neuron(*neuron)])


neuron_loss = Function(
    r"\mathrm{loss}_{<0>}(<1>, <2>, <3>)",
    "the share of the circle that a neuron gets wrong on Fraction_c, given its angle, bias and "
    "bend. Angles are in units of π",
    _geometric_loss,
)

angle, bend = Gene("angle", r"\varphi", r), Gene("bend", r"\theta", r + 1)
_local_angle = Gene("angle", r"\varphi", r, is_local=True)
_phi, _theta = angle.value, bend.value
_SHARE = (c > 0) & (c < 1)


def _loss(body: Term) -> Term:
    return define("L", "the loss times r, that is r(1 − f), where f is the fitness", body)


# Without bias, a neuron calls positive the arc with the centre 2φ and the half-width θ.
BINA = Model("BINA without bias", (angle, bend), _loss(mismatch(2 * _phi, _theta, a, a)), _SHARE)
FIXED_ANGLE = Model(
    "BINA without bias and with the optimal angle",
    (bend,),
    _loss(mismatch(a, _theta, a, a)),
    _SHARE,
)
BIASED_BINA = Model(
    "BINA with the bias b",
    (angle, bend),
    _loss(r * neuron_loss(c, 2 * _phi / r, b, _theta / r)),
    all_of(_SHARE, b >= -1, b <= 1),
)

# The two sides are equal just if the offspring is wrong only where its parent is, but for a set of
# length 0. Almost surely no point lies in that, so then the offspring makes no more mistakes.
_ON_HALF = _loss(mismatch(2 * _phi, r / 2, r / 2, r / 2))
_FORCED = define(
    r"\mathcal{F}",
    "the move is forced: the offspring is wrong only where its parent is, so almost every sample "
    "accepts it",
    _ON_HALF.at({_phi: angle.child}) + mismatch(2 * _phi, r / 2, 2 * angle.child, r / 2)
    == _ON_HALF,
)
ONLINE_NA = Model("the NA on online Half", (angle,), _ON_HALF, all_of(), _FORCED)
ONLINE_LOCAL_NA = Model("the local NA on online Half", (_local_angle,), _ON_HALF, all_of(), _FORCED)

MODELS = (BINA, FIXED_ANGLE, BIASED_BINA, ONLINE_NA, ONLINE_LOCAL_NA)
