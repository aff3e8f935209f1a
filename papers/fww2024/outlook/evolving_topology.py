"""Section 6, future work: a network that adds and drops neurons, on TwoQuarters.

TwoQuarters labels two opposite quadrants of the circle positive. A neuron covers an arc, whose
centre is set by its *angle* and whose half-width is its *bend* times π/r. Both genes have the
values 0..r. The network has a fixed number of *places*, and its genes are the angle and the bend of
each place in turn. A neuron with the bend 0 covers nothing, so its place counts as empty.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from neurodrift import Draw, Effort, Finding, Process

from ..shared.words import measured_claim

from .two_neurons import TWO_NEURONS, check_polylogarithmic_time

_Genes = NDArray[np.int64]

_PLACES = 4
# The paper's (1+1) EA on TwoQuarters, until a loss of at most 4/r. Its methods are the parts of
# that algorithm: `compare(x, y, r)` is the sign of the loss of x less that of y.
_NETWORK = replace(TWO_NEURONS, neurons=_PLACES, rate="1/6")


def _start_with_one_neuron(draw: Draw, r: int) -> _Genes:
    """Return uniform genes, with all places but the first empty."""
    genes = _NETWORK.start(draw, r)
    for place in range(1, _PLACES):
        genes[2 * place + 1] = 0
    return genes


def _add_and_drop(parent: _Genes, draw: Draw, r: int) -> _Genes:
    """Return the genes after one iteration: mutate, fill or empty some places, and select."""
    offspring = _NETWORK.mutate(parent, draw, r)
    added_neurons = 0
    for bend in range(1, len(parent), 2):  # the index of each place's bend, after its angle
        if draw.chance(1 / 4):
            offspring[bend - 1] = draw.below(r)
            offspring[bend] = 0 if parent[bend] else 1 + draw.below(r // 2)
        elif not parent[bend]:
            offspring[bend] = 0  # mutation alone fills no place
        added_neurons += int(offspring[bend] > 0) - int(parent[bend] > 0)
    change_of_loss = _NETWORK.compare(offspring, parent, r)
    is_accepted = change_of_loss < 0 or (change_of_loss == 0 and added_neurons <= 0)
    return offspring if is_accepted else parent


ADDING_AND_DROPPING = Process(
    start=_start_with_one_neuron,
    step=_add_and_drop,
    done=_NETWORK.done,
    name="adding and dropping",
)


@measured_claim(
    "evolving-topology",
    source="Section 6, future work",
    expected="open",
    formula=r"E[T] = O(\log^3 r)",
)
def evolving_topology_runtime(effort: Effort) -> Finding:
    """A network that adds and drops neurons solves TwoQuarters in an expected time of O(log³ r).

    The paper only names changing topologies as future work. This algorithm is ours. It starts with
    one neuron and has four places. In an iteration each gene mutates at the rate 1/6, and each
    place, with probability 1/4, loses its neuron or gains a uniform one with a bend up to π/2. An
    offspring of equal loss is accepted unless it has more neurons. A run ends at a loss of at most
    4/r.

    Some runs come to cover three quarters of the circle, and only several changes at once lead on
    from there. The constants were chosen to make that likely. With 1/12 for 1/4 and any bend, such
    runs swamp the mean at the sizes that can be simulated.
    """
    return check_polylogarithmic_time(effort, ADDING_AND_DROPPING, power=3)
