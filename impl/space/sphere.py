"""Loss on the sphere in D ≥ 3 dimensions, where a neuron covers a cap and a problem is wedges."""

import math

import numpy as np

from neurodrift.impl.arrays import Floats
from neurodrift.impl.jit import entry, helper

CLOUD_POINTS = 1 << 14
# Hoeffding: a given network's loss on the cloud is this close to its true loss with chance 99.9%.
CLOUD_ERROR = math.sqrt(math.log(2 / 0.001) / (2 * CLOUD_POINTS))
QUADRATURE_ERROR = 1e-12

# Tanh-sinh nodes on [0, 1]. They crowd the ends, where the integrand has a root singularity.
_SPACING = 1 / 12
_TIMES = np.arange(-38, 39) * _SPACING
_NODES = 1 / (1 + np.exp(np.pi * np.sinh(_TIMES)))
_WEIGHTS = _SPACING * np.pi * np.cosh(_TIMES) / (2 * np.cosh(np.pi / 2 * np.sinh(_TIMES))) ** 2


def cloud(dimension: int, arcs: Floats) -> Floats:
    """Uniform points, always the same, one to a column, with their labels as a last row."""
    points = np.random.default_rng(dimension).standard_normal((dimension, CLOUD_POINTS))
    points /= np.linalg.norm(points, axis=0)
    offsets = (np.arctan2(points[-1], points[-2])[:, None] - arcs[:, 0]) % (2 * np.pi)
    return np.vstack([points, (offsets <= arcs[:, 1] - arcs[:, 0]).any(axis=1)])


@helper
def _cap_share(dimension: int, cosine: float, sine: float) -> float:
    """The share of the sphere within an angle of a pole, by the recurrence for ∫ sin^k."""
    if dimension % 2:
        power, share, term = 1, (1 - cosine) / 2, cosine * sine * sine / 4
    else:
        power, share, term = 0, math.atan2(sine, cosine) / math.pi, cosine * sine / math.pi
    while power < dimension - 2:
        share -= term
        power += 2
        term *= sine * sine * power / (power + 1)
    return share


@helper
def _beyond(dimension: int, spread: float, width: float, offset: float) -> float:
    """The share of the sphere in a cap whose polar angle is between `offset` and π from its own.

    The cap's radius is `width` ≤ π/2, and its centre projects to length `spread` in the problem's
    plane. A cap that does not reach the wall at `offset` gives exactly 0, so plateaus stay flat.
    """
    wall = spread * math.sin(offset)  # the sine of the centre's distance from the wall
    sine, cosine = math.sin(width), math.cos(width)
    if sine <= wall:
        return 0.0
    last = math.atan2(math.sqrt((sine - wall) * (sine + wall)), wall)
    first = max(-last, offset - math.pi / 2)
    if first >= last:
        return 0.0
    # The integrand is even, so both halves can be integrated from their singular end.
    whole = _to_end(dimension, wall, sine, cosine, last, last)
    rest = _to_end(dimension, wall, sine, cosine, last, last - abs(first))
    return (rest if first > 0 else 2 * whole - rest) / (2 * math.pi)


@helper
def _to_end(
    dimension: int, wall: float, sine: float, cosine: float, last: float, length: float
) -> float:
    if length <= 0:
        return 0.0
    total = 0.0
    for node in range(len(_NODES)):
        along = math.cos(last - length * _NODES[node])
        across = math.sqrt(max((sine * along - wall) * (sine * along + wall), 0.0))
        norm = math.hypot(across, cosine * along)
        if norm > 0:
            total += _WEIGHTS[node] * _cap_share(dimension, cosine * along / norm, across / norm)
    return total * length


@entry
def cap_loss(dimension: int, arcs: Floats, spread: float, angle: float, width: float) -> float:
    """The loss of one cap of radius `width`, centred at the polar angle `angle`."""
    inverted = width > math.pi / 2
    if inverted:  # what the cap leaves out is a smaller cap
        width, angle = math.pi - width, angle + math.pi
    cap = _cap_share(dimension, math.cos(width), math.sin(width))
    size = shared = 0.0
    for arc in range(len(arcs)):
        size += (arcs[arc, 1] - arcs[arc, 0]) / (2 * math.pi)
        for side in range(2):
            turns, offset = divmod(arcs[arc, side] - angle, 2 * math.pi)
            if offset <= math.pi:
                below = cap / 2 - _beyond(dimension, spread, width, offset)
            else:
                below = cap / 2 + _beyond(dimension, spread, width, 2 * math.pi - offset)
            shared += (2 * side - 1) * (turns * cap + below)
    loss = size + cap - 2 * shared
    return min(max(1 - loss if inverted else loss, 0.0), 1.0)
