"""Turns sampled steps from one state into an estimate of the drift, with an interval.

The drift is the mean decrease Z(now) − Z(next) of the potential Z. Most steps change nothing, and a
rare long one may carry the whole mean. So the interval allows for steps that were not drawn. On a
grid of genes, probes show how far those could go: offspring that are possible, and are no worse.

The grid, or `landscape`, is all values of the integer genes of a built-in (1+1) algorithm at the
size r. A user's own algorithm has none. The reach of a step is how much it changes Z.
"""

import math
from typing import NamedTuple

import numpy as np

from neurodrift.checks.drift.evaluator import Evaluator
from neurodrift.checks.drift.question import Question
from neurodrift.checks.stats.summary import Interval, z_score
from neurodrift.impl.arrays import Floats, Ints
from neurodrift.impl.simulator import cells
from neurodrift.impl.simulator.lengths import LengthsByWeight, StepLengths
from neurodrift.impl.space.loss import are_at_most, losses
from neurodrift.model.instance import Instance, State
from neurodrift.model.landscape import Landscape
from neurodrift.model.text import precise

_ROUGH_RELATIVE_ERROR = 1e-4  # with a larger error, the potentials are subtracted precisely
_MOST_PROBED_LENGTHS = 200


class Decreases(NamedTuple):
    """The decreases of the potential in steps from one state, and how often each was drawn."""

    values: Floats
    counts: Ints  # 0 for a step that is possible, but was not drawn
    potential: float  # of the state itself
    is_reach_known: bool  # whether probes show how far any step could go

    @property
    def mean(self) -> float:
        """The estimate of the drift."""
        return float(np.average(self.values, weights=self.counts))

    def interval(self, error_rate: float) -> Interval:
        """Return an interval for the drift, assuming that no step goes further than the `values`.

        A plain interval could have width 0 and be wrong. So each end adds q²/2 imagined steps of
        the greatest reach, for the normal quantile q, as Agresti and Coull's interval does.
        """
        quantile = z_score(error_rate / 2)
        reach = np.abs(self.values).max() or abs(self.potential)  # Z, if no step changed anything
        # In units of a power of 2 near the reach, squares neither overflow nor underflow.
        _, exponent = math.frexp(reach)

        def end(side: int) -> float:
            values = np.ldexp(np.append(self.values, side * reach), -exponent)
            counts = np.append(self.counts, quantile * quantile / 2)
            mean = np.average(values, weights=counts)
            variance = np.average((values - mean) ** 2, weights=counts)
            end_in_units = mean + side * quantile * math.sqrt(variance / counts.sum())
            return math.ldexp(end_in_units, exponent)

        return end(side=-1), end(side=1)

    def safe_interval(self, error_rate: float) -> Interval:
        """Return an interval for the drift that also allows for steps of unknown reach.

        Without probes, nothing limits how far a step may raise Z, so the lower end is −∞. A step
        lowers Z by at most Z itself, unless Z was seen to be negative. Then the upper end is ∞.
        """
        low, high = self.interval(error_rate)
        if self.is_reach_known:
            return low, high
        is_negative_somewhere = self.values.max() > self.potential
        return -math.inf, math.inf if is_negative_somewhere else high


def measure_decreases(
    question: Question, instance: Instance, state: State, next_states: Ints
) -> Decreases:
    """Return the decreases of the potential from a state to these results of sampled steps.

    The decreases to the probes are added with the count 0. Without a landscape there are no probes,
    and a fall of Z to 0 is added in their place.
    """
    moved = next_states[(next_states != state).any(axis=1)]
    destinations, move_counts = np.unique(moved, axis=0, return_counts=True)
    landscape = instance.landscape
    no_states = moved[:0]
    probes = _probe(landscape, instance.step_lengths, state) if landscape else no_states
    stay_count = len(next_states) - len(moved)
    counts = np.concatenate([[stay_count], move_counts, np.zeros(len(probes), np.int64)])

    # Index 0 is the state itself. Each Z comes as a float with a bound on its rounding error.
    formulas = Evaluator(question, instance, np.vstack([state, destinations, probes]))
    z, z_error = formulas.potential()
    decreases = z[0] - z
    errors = z_error[0] + z_error
    # At r = 2^60 a short step vanishes in a float. That matters unless long steps dwarf it.
    total_error = counts[1:] @ errors[1:] + errors[0]
    total_size = counts @ abs(decreases) + abs(decreases).max()
    if total_error > _ROUGH_RELATIVE_ERROR * total_size:
        potential_now = formulas.precise_potential(0)
        for index in np.flatnonzero(errors > _ROUGH_RELATIVE_ERROR * np.abs(decreases)).tolist():
            decrease = precise.apply("-", potential_now, formulas.precise_potential(index))
            decreases[index] = precise.to_float(decrease)

    if not landscape:  # for all that is known, a step could reach the target at once
        decreases = np.append(decreases, z[0])
        counts = np.append(counts, 0)
    return Decreases(decreases, counts, float(z[0]), is_reach_known=landscape is not None)


def _probe(landscape: Landscape, step_lengths: StepLengths | None, genes: State) -> Ints:
    """Return these genes, followed by some possible offspring of theirs whose loss is no higher.

    Each offspring changes one gene by one of a range of lengths from short to long, or is the point
    of least loss, where Z may jump to 0. `step_lengths` is the law of a mutation's length.
    """
    space = landscape.space
    lengths = cells.outline(landscape.r).low  # the starts of ever wider ranges that cover 1..r
    lengths = lengths[_weights(step_lengths, lengths) > 0]
    lengths = lengths[:: 1 + len(lengths) // _MOST_PROBED_LENGTHS]
    along_genes = np.eye(len(genes), dtype=np.int64)
    steps = np.multiply.outer(np.append(lengths, -lengths), along_genes).reshape(-1, len(genes))
    offspring = np.vstack([genes, (genes + steps) % space.moduli])
    if landscape.best:
        offsets = np.subtract(landscape.best.genes, genes)
        # A gene with the offset 0 need not move, so the length 1 only stands in for it.
        weights_up = _weights(step_lengths, np.maximum(offsets % space.moduli, 1))
        weights_down = _weights(step_lengths, np.maximum(-offsets % space.moduli, 1))
        can_step_to_best = np.all((offsets == 0) | (weights_up + weights_down > 0))
        if can_step_to_best:
            offspring = np.vstack([offspring, landscape.best.genes])
    exact_losses = losses(space, offspring)
    return np.asarray(offspring[are_at_most(space, exact_losses, tuple(exact_losses[0]))])


def _weights(step_lengths: StepLengths | None, lengths: Ints) -> Floats:
    """Return numbers in proportion to the chances of these step lengths.

    An operator without weights might make any step, so each length then gets 1.
    """
    if isinstance(step_lengths, LengthsByWeight):
        return step_lengths.weights(lengths)
    return np.ones(len(lengths))
