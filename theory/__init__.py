"""Exact, slow code that stays close to the definitions, and the language of claims and proofs.

The names in `__all__` are public, and docs/reference/theory.md explains them.

The paper under study analyses (1+1) algorithms that evolve neurons to classify the points of a
circle. The modules at the top are its definitions in exact numbers, against which the fast code is
tested: `geometry`, `formulas` and `grid` for fitness, `online` and `gaps` for sampled points, and
`steps`, `draws`, `algorithm` and `chain` for the algorithm. All compute with `reals`.

    kernel     terms, statements and the rules of inference: what a proof has to trust
    proving    derived rules, in which proofs are written
    numerics   tests of a statement on numbers
    display    statements and proofs as a reader sees them
"""

from neurodrift.theory.formulas import arc_loss, best_bend, closed_loss, fraction_arcs, overlap_loss
from neurodrift.theory.gaps import gap_moment, gap_survival, largest_gap_mean, largest_gap_survival
from neurodrift.theory.geometry import Neuron, fitness, is_positive
from neurodrift.theory.grid import Grid, Point, problem_name
from neurodrift.theory.kernel.functions import arccot, arcsin, cos, exp, ln, pi, power, sin, sqrt
from neurodrift.theory.kernel.models import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Gene, H, a, angle, b, bend, c,
    half_width, length, mismatch, neuron_loss, p, r,
)  # fmt: skip
from neurodrift.theory.kernel.operators import sum_over
from neurodrift.theory.kernel.orders import Order
from neurodrift.theory.kernel.rules import (
    Theorem, argue, cite, induction, rewrite, time_at_least, time_at_most, time_once_settled,
    unfold,
)  # fmt: skip
from neurodrift.theory.kernel.settling import Crossing, once_settled
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    Function, Refused, Term, all_of, ceiling, define, either, floor, greatest, implies, indicator,
    integer, least, real,
)  # fmt: skip
from neurodrift.theory.numerics.evaluation import value
from neurodrift.theory.proving.algebra import (
    algebra, have, known, lemma, ln_is_monotone, positive_inverse, tangent, times,
)  # fmt: skip
from neurodrift.theory.proving.drift import multiplicative_drift, waiting_time
from neurodrift.theory.proving.guessing import guess
from neurodrift.theory.proving.means import (
    around, both_ways, for_every_offspring, harmonic_facts, kappa, mean_from_steps, over_steps,
    value_by_value,
)  # fmt: skip
from neurodrift.theory.numerics.trials import log_spread, whole_numbers
from neurodrift.theory.proving.sums import sum_grows, term_by_term
from neurodrift.theory.reals import compare
from neurodrift.theory.steps import harmonic_number, step_law

__all__ = [  # noqa: RUF022 (grouped by job)
    # The paper's definitions in exact numbers. Angles are in units of π.
    "Grid", "Neuron", "Point", "arc_loss", "best_bend", "closed_loss", "compare", "fitness",
    "fraction_arcs", "is_positive", "overlap_loss", "problem_name",
    # The laws of steps, and of gaps between random points.
    "gap_moment", "gap_survival", "harmonic_number", "largest_gap_mean", "largest_gap_survival",
    "step_law",
    # Terms and statements.
    "Function", "Order", "Statement", "Term", "all_of", "ceiling", "define", "either", "floor",
    "greatest", "implies", "indicator", "integer", "least", "log_spread", "real", "sum_over",
    "value", "whole_numbers",
    # The elementary functions, as terms.
    "arccot", "arcsin", "cos", "exp", "ln", "pi", "power", "sin", "sqrt",
    # The algorithms that a proof can speak of, and their symbols.
    "BIASED_BINA", "BINA", "FIXED_ANGLE", "ONLINE_LOCAL_NA", "ONLINE_NA", "Gene", "H", "a", "angle",
    "b", "bend", "both_ways", "c", "half_width", "kappa", "length", "mismatch", "neuron_loss",
    "over_steps", "p", "r",
    # The frame of a proof, and what it takes on trust.
    "Refused", "Theorem", "argue", "cite", "known", "lemma",
    # Steps in arithmetic.
    "algebra", "guess", "have", "induction", "ln_is_monotone", "positive_inverse", "rewrite",
    "tangent", "times", "unfold",
    # Steps on sums, and on means over a mutation.
    "around", "for_every_offspring", "harmonic_facts", "mean_from_steps", "sum_grows",
    "term_by_term", "value_by_value",
    # The drift theorems, which bound an expected time.
    "Crossing", "multiplicative_drift", "once_settled", "time_at_least", "time_at_most",
    "time_once_settled", "waiting_time",
]  # fmt: skip
