"""Which iterations the (1+1) loop can skip without changing the law of the run.

The algorithm fits the arc of a circle that a neuron covers to the arcs of a problem. The loss is
the size of the set on which they differ, in units of which the circle has `grid.circle`. Losses
within `grid.slack` units tie. Integer genes give the neuron's angle, which is its arc's centre, and
its bend θ and bias b, which make the half-width θ − arcsin(b sin θ).

An iteration changes nothing if it mutates no gene, or if one of its steps is too long to be
accepted. Any other iteration is live. The loop counts the iterations up to the next live one with
one geometric draw, and then simulates an iteration conditioned on being live. How long is too long
depends on the loss, so there is a table of levels: the lower the loss, the fewer steps are short.

This needs elitist selection and genes that mutate independently by step lengths. So it serves the
paper's algorithms alone: a user's own mutation or algorithm is simulated in every iteration.

The law of step lengths comes as `Cells`: ranges of lengths, sorted by their octave, which is the
bit length of how far they move a gene. A cell's `mass` is the sum of its weights. The `envelope`
has the cumulative chances with which rejection sampling picks the cells.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neurodrift.impl.arrays import Floats
from neurodrift.impl.simulator.cells import Cells
from neurodrift.impl.space.grid import Space

SKIP_TABLE_BITS = 10
MOST_GENES = 32 * 17  # 32 neurons in 16 dimensions, each with 15 angles, a bias and a bend
_LEAST_CHANCE = 1e-300  # stands for 0, so that every logarithm and quotient is finite

LEVEL = np.dtype(
    [
        # The level may be used while the loss, in whole units, is below this.
        ("loss_limit", "i8"),
        # Its short steps are those of the first cells, which make up this share of the envelope.
        ("envelope_share", "f8"),
        # 1/ln(1 − p) for the chance p of a live iteration. For a uniform u, the loop skips
        # ⌊wait_scale · ln(1 − u)⌋ iterations.
        ("wait_scale", "f8"),
        # In a live iteration, a gene mutates if a random word is at most `later_threshold`. As long
        # as no gene before it has mutated, its higher `first_threshold` applies.
        ("later_threshold", "u8"),
        ("first_threshold", "u8", MOST_GENES),
        # How many iterations are skipped, by the first bits of u, or −1 if these do not settle it.
        ("skip_table", "i1", 1 << SKIP_TABLE_BITS),
    ]
)
Levels = NDArray[np.void]  # the first admits every step, and the last is never reached


class _ShortSteps(NamedTuple):
    """The steps that can be accepted below some loss. The first two fields are as in `LEVEL`."""

    loss_limit: int
    envelope_share: float
    chance: float  # that a step is one of them


_ALL_STEPS = _ShortSteps(loss_limit=2**63 - 1, envelope_share=1.0, chance=1.0)


def make_levels(space: Space, rate: float, cells: Cells | None) -> Levels:
    """Return the table of levels for a mutation rate, by falling loss.

    `cells` is the law of the step lengths. Without it, no step counts as too long.
    """
    short_steps = [_ALL_STEPS, *_short_steps_by_octave(space, cells)]
    table = np.zeros(len(short_steps) + 1, LEVEL)
    table["loss_limit"][-1] = -(2**63)
    levels = table[:-1]
    levels["loss_limit"] = [steps.loss_limit for steps in short_steps]
    levels["envelope_share"] = [steps.envelope_share for steps in short_steps]

    # These chances have a row for each level.
    gene_count = len(space.moduli)
    short_share = np.array([steps.chance for steps in short_steps])
    moves_near = np.maximum(rate * short_share, _LEAST_CHANCE)[:, None]  # a gene takes a short step
    stays_near = 1 - rate + moves_near  # it does so, or does not mutate
    mutates = moves_near / stays_near  # it mutates, given that it stays near
    with np.errstate(divide="ignore", invalid="ignore"):
        # By gene: it or a later one mutates, given that all of them stay near.
        genes_left = np.arange(gene_count, 0, -1)
        some_mutates = -np.expm1(np.log1p(-mutates) * genes_left)
        live_chance = stays_near[:, 0] ** gene_count * some_mutates[:, 0]
        levels["wait_scale"] = 1 / np.log1p(-np.clip(live_chance, _LEAST_CHANCE, 1))
        levels["skip_table"] = _skip_tables(levels["wait_scale"])
    some_mutates[:, -1:] = mutates  # exactly, so that the last gene mutates if no other has
    levels["later_threshold"] = _thresholds(mutates[:, 0])
    levels["first_threshold"][:, :gene_count] = _thresholds(mutates / some_mutates)
    return table


def _skip_tables(wait_scales: Floats) -> Floats:
    """Return ⌊wait_scale · ln(1 − u)⌋ for each level, and for each of 2^10 equal ranges of u.

    An entry is −1 if the number changes within its range, or does not fit into a signed byte.
    """
    edges = np.linspace(0, 1, 2**SKIP_TABLE_BITS + 1)
    at_edges = np.floor(wait_scales[:, None] * np.log1p(-edges))
    at_starts = at_edges[:, :-1]
    at_ends = at_edges[:, 1:]
    return np.where((at_starts == at_ends) & (at_ends < 128), at_ends, -1)


def _thresholds(chances: Floats) -> NDArray[np.uint64]:
    """Return, for each chance, the word that a random 64-bit word is at most with that chance."""
    words = (np.minimum(chances, 1 - 2.0**-53) * 2.0**64).astype(np.uint64)
    return np.where(chances < 1, words, ~np.uint64(0))


def _short_steps_by_octave(space: Space, cells: Cells | None) -> Iterator[_ShortSteps]:
    """Yield ever smaller sets of short steps, each without the longest octave of the one before.

    Yields nothing if the cells or their masses are unknown, if no bound on an accepted step is
    known, or if r is so large that the slack matters beside a gene's change by 1.
    """
    stretch = _stretch(space)
    grid = space.grid
    if cells is None or cells.mass is None or not stretch:
        return
    if grid.bend_unit / stretch < 1024 * grid.slack:  # ties could use up the limits' margin
        return
    envelope = cells.envelope
    cumulative_mass = np.cumsum(cells.mass)
    # `_stretch` holds only for a loss below both the arc's size and its complement's.
    start, end = space.arcs[0]
    arc_share = float(end - start) / 2
    highest_limit = int(min(arc_share, 1 - arc_share) * grid.circle * 0.999) - 2 * grid.slack
    for octave in reversed(range(int(cells.octave[0]), int(cells.octave[-1]))):
        # The steps that are left out move a gene by 2^octave or more. The limit is that for a move
        # of 1/2 less, as a margin, since each tie can raise the loss by the slack.
        loss_limit = int((2**octave - 0.5) * grid.bend_unit / stretch * (1 - 1e-12))
        last_cell = np.searchsorted(cells.octave, octave, "right") - 1
        yield _ShortSteps(
            loss_limit=min(loss_limit, highest_limit),
            envelope_share=envelope[last_cell],
            chance=cumulative_mass[last_cell] / cumulative_mass[-1],
        )


def _stretch(space: Space) -> float | None:
    """Return s such that no accepted step moves a gene by more than s · loss / `grid.bend_unit`.

    A bend unit is the angle π/r, by which the bend changes if its gene moves by 1. Take one neuron
    and a problem of one arc. A loss below both that arc's size and its complement's is twice the
    larger of the centre's and the half-width's error. An accepted offspring has both errors within
    half the loss, so neither the centre nor the half-width moves by more than the loss. For other
    problems and networks no bound is known, and the result is None.
    """
    if not (space.neurons == len(space.arcs) == 1 and space.dimension == 2):
        return None
    if not space.free_bend:
        # Adding 1 to the angle gene moves the centre by two bend units, so s = 1/2 serves. Adding 1
        # to a bias gene adds 2/r to b, and moves the half-width arccos b by at least 2/π bend
        # units. So a free bias needs s ≥ π/2.
        has_free_bias = space.bias is None
        return 2.0 if has_free_bias else 0.5
    if space.bias is None or abs(space.bias) == 1:  # the bias evolves, or is fixed at ±1
        return None  # the bend can move far and leave the half-width as it is
    return float(1 / (1 - abs(space.bias)))  # the half-width's slope in the bend is ≥ 1 − |b|
