"""The loss of one neuron without bias on Half, in three dimensions.

The neuron calls positive a *cap* of the unit sphere: the points within its bend of its axis. The
axis is (cos t, sin t cos φ, sin t sin φ), for the *tilt* t and the angle φ. Half labels positive
the hemisphere in which the last coordinate is positive. Angles are in radians.
"""

import numpy as np

from ..arrays import Floats


def loss_on_half(tilt: Floats, angle: Floats, bend: Floats) -> Floats:
    """Return the share of the sphere on which the cap and the hemisphere differ.

    The area of their overlap is by the theorem of Gauss and Bonnet. If the two rims do not cross,
    `half_chord` is 0, and the same formula still holds.
    """
    height = np.sin(tilt) * np.sin(angle)  # of the axis, above the hemisphere's rim
    squared_radius = np.cos(tilt) ** 2 + (np.sin(tilt) * np.cos(angle)) ** 2  # 1 − height²
    cosine = np.cos(bend)
    half_chord = np.sqrt(np.maximum(squared_radius - cosine**2, 0))
    corner = np.arctan2(half_chord, height)
    rim_inside = np.arctan2(half_chord, -height * cosine)  # half the angle of the cap's rim inside
    overlap = (np.pi - corner - cosine * rim_inside) / (2 * np.pi)
    cap = (1 - cosine) / 2
    return np.asarray(cap + 1 / 2 - 2 * overlap)
