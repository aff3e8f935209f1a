"""The algorithms that a proof can speak of. Each is defined once, by its mean over one iteration.

Each is a (1+1) algorithm that evolves one neuron, which calls an arc of a circle positive. The
problem Fraction_c labels the share c of the circle positive, and Half is Fraction_c for c = 1/2.
The NA evolves the neuron's angle φ, and BINA also its bend θ. Lengths on the circle are in units
of π/r, so the whole circle has the length 2r.

The neuron is a wedge that opens towards its angle. The bend is half of its opening, and the bias
moves its apex off the circle's centre.

All values here are symbolic terms. `term.at({x: t})` substitutes t for x, `either` is if-then-else,
and `define(symbol, meaning, body)` gives a body a name for reports. An `Operator` binds variables
in a term, as Σ does, and `operator.over(variables, body)` applies it.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from neurodrift.theory.formulas import fraction_arcs
from neurodrift.theory.geometry import Neuron
from neurodrift.theory.geometry import loss as geometric_loss
from neurodrift.theory.kernel.functions import arcsin, pi, sin
from neurodrift.theory.kernel.operators import Operator, sum_over
from neurodrift.theory.kernel.terms import (
    Function, Sort, Term, TermLike, all_of, define, either, greatest, indicator, integer, least,
    real, require, sort_by_name,
)  # fmt: skip
from neurodrift.theory.reals import Real

r = integer("r", "the resolution")
c = real("c", "the share of the circle that the problem Fraction_c labels positive")
p = real("p", "the chance that a gene mutates in an iteration")
b = real("b", "the neuron's fixed bias")
length = integer(r"\ell", "the length of a step")
H = define("H_{<r>}", "the harmonic number, about ln r", sum_over(length, 1, r, 1 / length))
a = define("a", "the centre and the half-width of the problem's arc, in units of π/r", c * r)


class _SetOnce:
    """Lets an attribute be set only once, and no method be replaced, since proofs rely on them."""

    def __setattr__(self, name: str, value: object) -> None:
        require(not hasattr(self, name), "A model cannot be changed.")
        super().__setattr__(name, value)


class Gene(_SetOnce):
    """A gene with the values 0..r. With probability p it moves by ±ℓ, modulo `modulus`.

    The length ℓ is 1 if the gene `is_local`. Otherwise it is harmonic: ℓ in 1..r has the
    probability 1/(ℓH).

    Attributes:
        value: the variable for the parent's gene.
        child: the variable for the offspring's gene.
        up: the value after the step +ℓ.
        down: the value after the step −ℓ.
        operator: the mean over the gene's mutation, which binds `child`.
    """

    def __init__(self, name: str, symbol: str, modulus: Term, is_local: bool = False) -> None:
        self.name = name
        self.symbol = symbol
        self.modulus = modulus
        self.is_local = is_local
        self.value = integer(symbol, f"the {name} gene")
        self.child = integer(f"{symbol}'", f"the offspring's {name} gene")
        self.up = self._remainder(self.value + length)
        self.down = self._remainder(self.value - length)
        step = "1" if is_local else "ℓ in 1..r with probability 1/(ℓH)"
        self.operator = Operator(
            symbol=r"\mathrm{E}_{<bound>}\left[<body>\right]",
            meaning=f"the mean over the offspring's {name}, which with probability p has moved "
            f"around its cycle, in a fair direction, by {step}",
            parameters=(r, p, self.value),
            definition=self._define_mean,
            binds=(self.child,),
        )

    def mean(self, term: Term) -> Term:
        """Return the mean, over the gene's mutation, of a term in `child`."""
        return self.operator.over((self.child,), term)

    def _define_mean(self, term: Term, child: Term) -> Term:
        """Return (1 − p)·f(value) + p/2 · Σ P(ℓ)·(f(up) + f(down)), for the term f(child)."""
        both_ways = term.at({child: self.up}) + term.at({child: self.down})
        if self.is_local:
            over_lengths = both_ways.at({length: 1})
        else:
            over_lengths = sum_over(length, 1, r, both_ways / length) / H
        return (1 - p) * term.at({child: self.value}) + p / 2 * over_lengths

    def _remainder(self, value: Term) -> Term:
        """Return a value from −r to 2r modulo `modulus`, which is r or r + 1."""
        n = self.modulus
        shift_if_large = either(value < 2 * n, -n, -2 * n)
        shift = either(value < 0, n, either(value < n, 0, shift_if_large))
        return value + shift


class Model(_SetOnce):
    """A (1+1) algorithm: each gene mutates by itself, and the offspring may replace its parent.

    An offspring is accepted where `accepted` holds. Elsewhere it is rejected, unless the model is
    online. Online, selection compares on a sample of points, which is no part of the state. So only
    a `forced` move is known to be accepted, and of any other move nothing is assumed: `next` takes
    the larger of a term's values at the parent and at the offspring, and `best_next` the smaller.

    A model is online if it is given the condition `forced`.

    Attributes:
        loss: r(1 − f), where the fitness f is the share of the circle that the state gets right.
        domain: the condition that the parameters make sense.
        state: the variables for the parent's genes.
        on_grid: the condition that every gene is in 0..r.
        accepted: the condition that the offspring's loss is no larger, or online `forced`.
    """

    def __init__(
        self,
        name: str,
        genes: tuple[Gene, ...],
        loss: Term,
        domain: Term,
        forced: Term | None = None,
    ) -> None:
        self.name = name
        self.genes = genes
        self.loss = loss
        self.is_online = forced is not None
        self.domain = all_of(r >= 1, p >= 0, p <= 1, domain)
        self.state = tuple(gene.value for gene in genes)
        gene_ranges = []
        for gene in genes:
            gene_ranges += [gene.value >= 0, gene.value <= r]
        self.on_grid = all_of(*gene_ranges)
        self.accepted = self.of_child(loss) <= loss if forced is None else forced

        if self.is_online:
            self.next_operator = self._extreme_case_operator("worst", greatest, "larger")
            self.best_operator = self._extreme_case_operator("best", least, "smaller")
        else:
            self.next_operator = self._expectation_operator()
            self.best_operator = self.next_operator

        time_symbol = r"\mathrm{E}\left[T\left(<body>\right)\right]"
        self.time_operator = self._state_operator(
            time_symbol,
            f"the expected number of iterations of {name}, from the start that the gene variables "
            "give, until the condition first holds",
            body_is_formula=True,
        )
        self.finite_operator = self._state_operator(
            rf"{time_symbol} < \infty",
            f"that time of {name} is finite",
            sort="bool",
            body_is_formula=True,
        )

    def of_child(self, term: Term) -> Term:
        """Return the term with the offspring's genes in the place of the parent's."""
        return term.at({gene.value: gene.child for gene in self.genes})

    def next(self, term: Term) -> Term:
        """Return a term's mean after one iteration, or for an online model an upper bound on it."""
        return self.next_operator.over(self.state, term)

    def best_next(self, term: Term) -> Term:
        """Return a term's mean after one iteration, or for an online model a lower bound on it."""
        return self.best_operator.over(self.state, term)

    def time(self, target: Term) -> Term:
        """Return the expected number of iterations from the state until `target` holds."""
        return self.time_operator.over(self.state, target)

    def is_finite(self, target: Term) -> Term:
        """Return the formula that the expected time until `target` is finite."""
        return self.finite_operator.over(self.state, target)

    def _state_operator(
        self,
        symbol: str,
        meaning: str,
        *,
        sort: Sort = "real",
        definition: Callable[..., Term] | None = None,
        body_is_formula: bool = False,
    ) -> Operator:
        """Return an operator that binds the state, and depends on r, p and the loss's variables."""
        parameters = sort_by_name(self.loss.variables | {r, p})
        return Operator(
            symbol,
            meaning,
            parameters,
            sort=sort,
            definition=definition,
            binds=self.state,
            body_is_formula=body_is_formula,
        )

    def _expectation_operator(self) -> Operator:
        """Return the mean after one iteration, where the parent stays unless `accepted` holds."""
        return self._state_operator(
            r"\mathrm{E}_{\mathrm{next}}\left[<body>\right]",
            f"the mean after one iteration of {self.name}. Each gene mutates by itself, and the "
            "offspring takes its parent's place if its L is no larger",
            definition=partial(self._define_next, lambda if_accepted, if_rejected: if_rejected),
        )

    def _extreme_case_operator(
        self, case: str, choose: Callable[[Term, Term], Term], adjective: str
    ) -> Operator:
        """Return an online model's bound on the mean after one iteration.

        After a move that is not forced, `choose` takes the larger or the smaller of the offspring's
        value and the parent's. `case` and `adjective` are a report's words for that choice.
        """
        return self._state_operator(
            rf"\mathrm{{{case}}}_{{\mathrm{{next}}}}\left[<body>\right]",
            f"a {case}-case bound on the mean after one iteration of "
            f"{self.name}. Each gene mutates by itself, and a move that is not forced counts with "
            f"the {adjective} of the two values",
            definition=partial(self._define_next, choose),
        )

    def _define_next(self, choose: Callable[[Term, Term], Term], term: Term, *_: Term) -> Term:
        """Return the mean, over the mutation of every gene, of the term after selection.

        Where `accepted` does not hold, `choose` decides between the offspring's value of the term
        and the parent's. The further arguments are the bound variables, which are always `state`.
        """
        of_offspring = self.of_child(term)
        otherwise = choose(of_offspring, term)
        mean = indicator(self.accepted) * of_offspring + indicator(~self.accepted) * otherwise
        for gene in reversed(self.genes):
            mean = gene.mean(mean)
        return mean


# The losses. An arc u ± w has the centre u and the half-width w. A model's loss r(1 − f) is half
# the length on which the neuron's arc and the problem's differ, which is their `mismatch`.

_u = real("u")
_w = real("w")
_v = real("v")
_z = real("z")
_OVERLAP = define(
    r"\Omega(<u>, <w>;\ <v>, <z>)",
    "the length that the intervals u ± w and v ± z share",
    greatest(least(_u + _w, _v + _z) - greatest(_u - _w, _v - _z), 0),
)
# The arcs differ on the length 2w + 2z − 2·overlap, and may also overlap a full turn apart.
_MISMATCH = define(
    r"\Delta(<u>, <w>;\ <v>, <z>)",
    "half the length on which the arcs u ± w and v ± z differ, on a circle of length 2r",
    _w + _z - _OVERLAP.at({_u: _u - 2 * r}) - _OVERLAP - _OVERLAP.at({_u: _u + 2 * r}),
)


def mismatch(
    centre: TermLike, width: TermLike, other_centre: TermLike, other_width: TermLike
) -> Term:
    """Return half the length on which two arcs differ.

    The centres must be in [0, 2r], and the widths, which are half-widths, in [0, r].
    """
    return _MISMATCH.at({_u: centre, _w: width, _v: other_centre, _z: other_width})


_bend = real(r"\beta")
_HALF_WIDTH = define(
    r"w_{<b>}(<\beta>)",
    "the half-width of the arc that a neuron with the bias b and the bend β calls positive. Both β "
    "and w are in units of π/r",
    _bend - r * arcsin(b * sin(pi * _bend / r)) / pi,
)


def half_width(bend: TermLike) -> Term:
    """Return the half-width of a neuron's arc at the bias b, for |b| ≤ 1 and a bend in [0, r]."""
    return _HALF_WIDTH.at({_bend: bend})


def _loss_on_fraction(share: Fraction, *angle_bias_bend: Fraction) -> Real:
    """Return the share of the circle that this neuron gets wrong on Fraction_c, for c = share."""
    return geometric_loss(fraction_arcs(share), [Neuron(*angle_bias_bend)])


# The loss by the geometric definition, for tests on numbers. A proof knows nothing of it.
neuron_loss = Function(
    r"\mathrm{loss}_{<0>}(<1>, <2>, <3>)",
    "the share of the circle that a neuron gets wrong on Fraction_c, given its angle, bias and "
    "bend. Angles are in units of π",
    _loss_on_fraction,
)


def _define_loss(body: Term) -> Term:
    """Return the name L for a model's loss."""
    return define("L", "the loss times r, that is r(1 − f), where f is the fitness", body)


# The models.

angle = Gene("angle", r"\varphi", modulus=r)
bend = Gene("bend", r"\theta", modulus=r + 1)
_local_angle = Gene("angle", r"\varphi", modulus=r, is_local=True)
_phi = angle.value
_theta = bend.value
_IS_PROPER_SHARE = (c > 0) & (c < 1)

# Without bias, a neuron calls positive the arc 2φ ± θ. The problem's arc is a ± a.
BINA = Model(
    "BINA without bias",
    genes=(angle, bend),
    loss=_define_loss(mismatch(2 * _phi, _theta, a, a)),
    domain=_IS_PROPER_SHARE,
)
FIXED_ANGLE = Model(
    "BINA without bias and with the optimal angle",
    genes=(bend,),
    loss=_define_loss(mismatch(a, _theta, a, a)),
    domain=_IS_PROPER_SHARE,
)
# A bias changes only the arc's half-width.
BIASED_BINA = Model(
    "BINA with the bias b",
    genes=(angle, bend),
    loss=_define_loss(mismatch(2 * _phi, half_width(_theta), a, a)),
    domain=all_of(_IS_PROPER_SHARE, b >= -1, b <= 1),
)

# The NA's bend is π/2, so it calls positive the arc 2φ ± r/2. The arc of Half is r/2 ± r/2.
_LOSS_ON_HALF = _define_loss(mismatch(2 * _phi, r / 2, r / 2, r / 2))
# Half the length on which the offspring's arc differs from its parent's.
MISMATCH_WITH_PARENT = mismatch(2 * _phi, r / 2, 2 * angle.child, r / 2)
# Forced means: the offspring's loss, plus its mismatch with the parent, equals the parent's loss.
# That is so iff the offspring is wrong only where its parent is, except on a set of length 0.
# Almost surely no point lies in that set, so then the offspring makes no more mistakes.
_FORCED = define(
    r"\mathcal{F}",
    "the move is forced: the offspring is wrong only where its parent is, so almost every sample "
    "accepts it",
    _LOSS_ON_HALF.at({_phi: angle.child}) + MISMATCH_WITH_PARENT == _LOSS_ON_HALF,
)
ONLINE_NA = Model(
    "the NA on online Half",
    genes=(angle,),
    loss=_LOSS_ON_HALF,
    domain=all_of(),  # no further condition
    forced=_FORCED,
)
ONLINE_LOCAL_NA = Model(
    "the local NA on online Half",
    genes=(_local_angle,),
    loss=_LOSS_ON_HALF,
    domain=all_of(),
    forced=_FORCED,
)

MODELS = (BINA, FIXED_ANGLE, BIASED_BINA, ONLINE_NA, ONLINE_LOCAL_NA)
