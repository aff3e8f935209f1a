"""What a neuron with any real parameters covers, and its loss on the sphere, in floating point.

A neuron is a cone. Its axis is a unit vector n, its apex lies at b·n for the bias b, and its bend θ
is the angle between its axis and its surface. It covers the points of the unit sphere that lie in
the cone, and a network calls a point positive if any of its neurons covers it. The loss is the
share of the sphere that it gets wrong. Angles are in radians, except in `Arcs`, whose unit is π.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from neurodrift.impl.arrays import Arcs, Bools, Floats
from neurodrift.impl.space import sphere

Cone = tuple[Floats, float, float]  # the spherical coordinates of its axis, its bias and its bend


def half_width(bias: ArrayLike, bend: ArrayLike) -> Floats:
    """Return w = θ − arcsin(b sin θ), the angle from the axis at which the cone cuts the sphere.

    The arcsine is taken as an arctangent, which keeps its digits near |b sin θ| = 1. Beyond 1 the
    cone does not cut the sphere, and the arcsine counts as ±π/2.
    """
    b = np.asarray(bias, float)
    theta = np.asarray(bend, float)
    sine = np.sin(theta)
    cosine_squared = np.cos(theta) ** 2 + (1 - b) * (1 + b) * sine**2  # 1 − (b sin θ)²
    arcsine = np.arctan2(b * sine, np.sqrt(np.maximum(cosine_squared, 0)))
    return np.asarray(theta - arcsine)


def covered_offsets(bias: ArrayLike, bend: ArrayLike) -> Floats:
    """Return the angles from its axis that a neuron covers, as two ranges (low, high) in [0, π].

    The result has the shape (..., 2, 2), and either range may be empty. With |b| ≤ 1 the neuron
    covers the cap [0, w]. Otherwise its apex is outside the sphere. If its surface then cuts the
    sphere it does so twice, and covers a band for b > 1, or both poles for b < −1. If not, it
    covers nothing for b > 1, and everything for b < −1.
    """
    b, theta = np.broadcast_arrays(np.asarray(bias, float), np.asarray(bend, float))
    first_cut = half_width(b, theta)
    second_cut = 2 * theta - first_cut - np.pi
    meets_sphere = np.abs(b * np.sin(theta)) < 1
    covers_band = (b > 1) & meets_sphere & (theta > np.pi / 2)
    covers_poles = (b < -1) & meets_sphere & (theta < np.pi / 2)
    is_cut = (np.abs(b) <= 1) | covers_band | covers_poles

    near_low = np.where(covers_band, second_cut, 0)
    near_high = np.select([is_cut, b < -1], [first_cut, np.pi], default=0.0)
    far_low = np.where(covers_poles, second_cut + 2 * np.pi, np.pi)
    far_high = np.full_like(first_cut, np.pi)
    return np.stack([near_low, near_high, far_low, far_high], axis=-1).reshape(*b.shape, 2, 2)


def direction(angles: ArrayLike) -> Floats:
    """Return the unit vector in D dimensions that has these D − 1 spherical coordinates."""
    coordinates = np.atleast_1d(np.asarray(angles, float))
    sine_products = np.append(1, np.cumprod(np.sin(coordinates)))
    cosines = np.append(np.cos(coordinates), 1)
    return np.asarray(sine_products * cosines)


def classify(points: Floats, angles: ArrayLike, bias: float, bend: float) -> Bools:
    """Return whether each of the points, of shape (..., D), lies in the neuron's cone."""
    axis = direction(angles)
    from_apex = points - bias * axis
    return np.asarray(from_apex @ axis >= np.linalg.norm(from_apex, axis=-1) * np.cos(bend))


def sphere_loss(arcs: Arcs, cones: Sequence[Cone]) -> tuple[float, float]:
    """Return the share of the sphere that a network misclassifies, and a bound on its error.

    The sphere has D ≥ 3 dimensions, and a point is truly positive if its polar angle in the plane
    of the last two coordinates lies in `arcs`. One neuron's loss is integrated. That of several is
    counted on a fixed sample, for which the bound holds with probability 99.9%.
    """
    angles, bias, bend = cones[0]
    dimension = len(angles) + 1
    arcs_in_radians = np.pi * np.array(arcs, float)
    if len(cones) > 1:
        # The sample has a column for each point: its coordinates, and then 1 if it is positive.
        cloud = sphere.labelled_cloud(dimension, arcs_in_radians)
        points = cloud[:-1].T
        labels = cloud[-1]
        is_covered = np.any([classify(points, *cone) for cone in cones], axis=0)
        return float(np.mean(is_covered != labels)), sphere.CLOUD_ERROR

    *outside_plane, x, y = direction(angles)

    def cap_loss(radius: float) -> float:
        """Return the loss of covering just the points within the angle `radius` of the axis."""
        length = np.hypot(x, y)  # of the axis, projected to the plane of the arcs
        lift = float(np.linalg.norm(outside_plane))
        polar_angle = np.arctan2(y, x)
        return sphere.cap_loss(dimension, arcs_in_radians, length, lift, polar_angle, radius)

    # A band is one cap less another, and loss is additive in what is covered.
    changes = [cap_loss(high) - cap_loss(low) for low, high in covered_offsets(bias, bend)]
    return cap_loss(0.0) + sum(changes), sphere.QUADRATURE_ERROR
