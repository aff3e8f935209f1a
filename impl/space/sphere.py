"""Loss on the sphere in D ≥ 3 dimensions, where a neuron covers a cap and a problem is wedges.

A point's polar angle is its angle in the plane of the last two coordinates, the problem's plane.
The point is positive if that angle lies in one of the problem's arcs, so each arc gives a wedge.
A cap is the set of points within some angle, its radius, of its centre. The loss is the share of
the sphere on which a network's caps and the wedges disagree. For one cap it is found by quadrature.
For several it is counted on the cloud, a fixed sample of uniform points. Angles are in radians.
"""

import math

import numpy as np

from neurodrift.impl.arrays import Floats
from neurodrift.impl.jit import compiled_helper, entry_point

CLOUD_POINTS = 1 << 14
# Hoeffding: a given network's loss on the cloud is this close to its true loss with chance 99.9%.
CLOUD_ERROR = math.sqrt(math.log(2 / 0.001) / (2 * CLOUD_POINTS))
QUADRATURE_ERROR = 1e-12

# Tanh-sinh nodes on [0, 1]. They crowd the ends, where the integrand has a root singularity.
_SPACING = 1 / 12
_STEPS = np.arange(-38, 39) * _SPACING
_NODES = 1 / (1 + np.exp(np.pi * np.sinh(_STEPS)))
_WEIGHTS = _SPACING * np.pi * np.cosh(_STEPS) / (2 * np.cosh(np.pi / 2 * np.sinh(_STEPS))) ** 2


def labelled_cloud(dimension: int, arcs: Floats) -> Floats:
    """Return uniform points of the sphere, always the same, with their labels under the problem.

    The shape is (D + 1, `CLOUD_POINTS`). The last row is 1 for a positive point, and 0 otherwise.
    `arcs` has the problem's rows (start, end).
    """
    points = np.random.default_rng(dimension).standard_normal((dimension, CLOUD_POINTS))
    points /= np.linalg.norm(points, axis=0)
    polar_angles = np.arctan2(points[-1], points[-2])
    starts, ends = arcs.T
    past_starts = (polar_angles[:, None] - starts) % (2 * np.pi)
    is_positive = (past_starts <= ends - starts).any(axis=1)
    return np.vstack([points, is_positive])


@entry_point
def cap_loss(
    dimension: int, arcs: Floats, spread: float, lift: float, angle: float, radius: float
) -> float:
    """Return the share of the sphere on which one cap and the problem's wedges disagree.

    Projected to the problem's plane, the cap's centre has the length `spread` and the polar angle
    `angle`. Its distance from that plane is `lift`. That is √(1 − spread²), but a small one cannot
    be recovered from a rounded spread. `arcs` has the problem's rows (start, end).

    The loss is problem + cap − 2·overlap. The overlap with a wedge is the part of the cap that is
    swept from its centre to the wedge's end, less the part that is swept up to the wedge's start.
    """
    is_inverted = radius > math.pi / 2
    if is_inverted:  # what the cap leaves out is a smaller cap, whose loss is 1 less this one's
        radius = math.pi - radius
        angle = angle + math.pi
    cap = _cap_share(dimension, math.cos(radius), math.sin(radius))
    problem = 0.0
    overlap = 0.0
    for arc in range(len(arcs)):
        problem += (arcs[arc, 1] - arcs[arc, 0]) / (2 * math.pi)
        for side in range(2):
            turns, offset = divmod(arcs[arc, side] - angle, 2 * math.pi)
            if offset <= math.pi:
                swept = cap / 2 - _share_beyond(dimension, spread, lift, radius, offset)
            else:
                swept = cap / 2 + _share_beyond(
                    dimension, spread, lift, radius, 2 * math.pi - offset
                )
            sign = 2 * side - 1  # −1 at the start, and +1 at the end
            overlap += sign * (turns * cap + swept)
    loss = problem + cap - 2 * overlap
    return min(max(1 - loss if is_inverted else loss, 0.0), 1.0)


@compiled_helper
def _cap_share(dimension: int, cosine: float, sine: float) -> float:
    """Return the share of the sphere within the angle α of a pole, given cos α and sin α.

    It is ∫ sin^k from 0 to α, divided by the same up to π, for k = D − 2. Integration by parts
    leads from k to k + 2 by subtracting `term`, so the recurrence begins at k = 0 or 1.
    """
    if dimension % 2:
        power = 1
        share = (1 - cosine) / 2
        term = cosine * sine * sine / 4
    else:
        power = 0
        share = math.atan2(sine, cosine) / math.pi
        term = cosine * sine / math.pi
    while power < dimension - 2:
        share -= term
        power += 2
        term *= sine * sine * power / (power + 1)
    return share


@compiled_helper
def _share_beyond(
    dimension: int, spread: float, lift: float, radius: float, offset: float
) -> float:
    """Return the share of the sphere that lies in a cap, and at a polar angle from `offset` to π.

    Here polar angles are counted from that of the cap's centre. The cap's radius is at most π/2,
    and `spread` and `lift` place its centre as in `cap_loss`. The wall is the hyperplane at the
    polar angle `offset`. A cap that does not reach it gives exactly 0, so that equal losses come
    out equal. Otherwise the share is 1/(2π) times the integral that `_integral_up_to` describes,
    from t = `first` to t = `last`.
    """
    wall = spread * math.sin(offset)  # the sine of the centre's distance from the wall
    sine = math.sin(radius)
    cosine = math.cos(radius)
    # This is sine² − wall². Sines near 1 have lost the digits that their cosines still have.
    if sine < cosine:
        reach = (sine - wall) * (sine + wall)
    else:
        wall_cosine = math.hypot(lift, spread * math.cos(offset))
        reach = (wall_cosine - cosine) * (wall_cosine + cosine)
    if reach <= 0:
        return 0.0
    last = math.atan2(math.sqrt(reach), wall)  # arccos(wall/sine)
    first = max(-last, offset - math.pi / 2)
    if first >= last:
        return 0.0
    # The integrand is even, so both halves can be integrated from their singular end.
    from_zero = _integral_up_to(dimension, sine, cosine, last, last)
    tail = _integral_up_to(dimension, sine, cosine, last, last - abs(first))
    return (tail if first > 0 else 2 * from_zero - tail) / (2 * math.pi)


@compiled_helper
def _integral_up_to(
    dimension: int, sine: float, cosine: float, last: float, length: float
) -> float:
    """Return ∫ S(α(t)) dt from t = last − length to t = last, by tanh-sinh quadrature.

    S(α) is the share of the sphere within α of a pole. `sine` and `cosine` are those of the cap's
    radius. Then tan α(t) = sine·√(cos² t − cos² last) divided by cosine·cos t. Under the root is
    sin(last − t)·sin(last + t), in which nothing cancels.
    """
    if length <= 0:
        return 0.0
    sin_last = math.sin(last)
    cos_last = math.cos(last)
    total = 0.0
    for node in range(len(_NODES)):
        sin_gap = math.sin(length * _NODES[node])  # the gap is last − t
        cos_gap = math.cos(length * _NODES[node])
        cos_t = cos_last * cos_gap + sin_last * sin_gap
        sin_t = sin_last * cos_gap - cos_last * sin_gap
        opposite = sine * math.sqrt(max(sin_gap * (sin_last * cos_t + cos_last * sin_t), 0.0))
        adjacent = cosine * cos_t
        norm = math.hypot(opposite, adjacent)
        if norm > 0:
            total += _WEIGHTS[node] * _cap_share(dimension, adjacent / norm, opposite / norm)
    return total * length
