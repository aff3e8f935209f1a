"""What is true: exact, slow, and close to the definitions.

The names here are public, for claims to use. docs/claims.md explains the definitions in exact
numbers, whose angles are in units of π. docs/proofs.md explains the rest.
"""

from neurodrift.theory.formulas import arc_loss, best_bend, closed_loss, fraction_arcs, overlap_loss
from neurodrift.theory.gaps import gap_moment, gap_survival, largest_gap_mean, largest_gap_survival
from neurodrift.theory.geometry import Neuron, fitness, is_positive
from neurodrift.theory.grid import Grid, Point, problem_name
from neurodrift.theory.kernel.functions import arccot, arcsin, cos, exp, ln, pi, power, sin, sqrt
from neurodrift.theory.kernel.models import (
    BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Gene, H, a, angle, b, bend, c,
    length, mismatch, neuron_loss, p, r,
)  # fmt: skip
from neurodrift.theory.kernel.operators import sum_over
from neurodrift.theory.kernel.rules import (
    Theorem, argue, cite, induction, rewrite, time_at_least, time_at_most, unfold,
)  # fmt: skip
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    Function, Refused, Term, all_of, ceiling, define, either, floor, greatest, implies, indicator,
    integer, least, real,
)  # fmt: skip
from neurodrift.theory.proving.algebra import (
    algebra, have, known, lemma, ln_is_monotone, positive_inverse, tangent, times,
)  # fmt: skip
from neurodrift.theory.proving.drift import multiplicative_drift, waiting_time
from neurodrift.theory.proving.guessing import guess
from neurodrift.theory.proving.means import (
    around, both_ways, for_every_offspring, harmonic_facts, kappa, mean_from_steps, over_steps,
    value_by_value,
)  # fmt: skip
from neurodrift.theory.proving.numbers import value, whole_numbers
from neurodrift.theory.proving.sums import sum_grows, term_by_term
from neurodrift.theory.reals import compare
from neurodrift.theory.steps import harmonic_number, step_law

__all__ = [
    "BIASED_BINA",
    "BINA",
    "FIXED_ANGLE",
    "ONLINE_LOCAL_NA",
    "ONLINE_NA",
    "Function",
    "Gene",
    "Grid",
    "H",
    "Neuron",
    "Point",
    "Refused",
    "Statement",
    "Term",
    "Theorem",
    "a",
    "algebra",
    "all_of",
    "angle",
    "arc_loss",
    "arccot",
    "arcsin",
    "argue",
    "around",
    "b",
    "bend",
    "best_bend",
    "both_ways",
    "c",
    "ceiling",
    "cite",
    "closed_loss",
    "compare",
    "cos",
    "define",
    "either",
    "exp",
    "fitness",
    "floor",
    "for_every_offspring",
    "fraction_arcs",
    "gap_moment",
    "gap_survival",
    "greatest",
    "guess",
    "harmonic_facts",
    "harmonic_number",
    "have",
    "implies",
    "indicator",
    "induction",
    "integer",
    "is_positive",
    "kappa",
    "known",
    "largest_gap_mean",
    "largest_gap_survival",
    "least",
    "lemma",
    "length",
    "ln",
    "ln_is_monotone",
    "mean_from_steps",
    "mismatch",
    "multiplicative_drift",
    "neuron_loss",
    "over_steps",
    "overlap_loss",
    "p",
    "pi",
    "positive_inverse",
    "power",
    "problem_name",
    "r",
    "real",
    "rewrite",
    "sin",
    "sqrt",
    "step_law",
    "sum_grows",
    "sum_over",
    "tangent",
    "term_by_term",
    "time_at_least",
    "time_at_most",
    "times",
    "unfold",
    "value",
    "value_by_value",
    "waiting_time",
    "whole_numbers",
]  # fmt: skip
