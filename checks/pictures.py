"""The plain data behind figures. `reports` draws them, and computes nothing."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from neurodrift.checks.stats.runtimes import Curve
from neurodrift.impl.arrays import Floats
from neurodrift.impl.space.grid import Space

if TYPE_CHECKING:
    from neurodrift.theory.geometry import Arc, Neuron

Picture = dict[str, Any]
_MOST_CELLS, _MOST_POINTS = 130**2, 300


def circle(problem: Sequence["Arc"], network: Sequence["Neuron"], title: str = "") -> Picture:
    """Angles are in units of π."""
    from neurodrift.theory import geometry  # sympy is slow to import

    def floats(rows: Iterable[Iterable[Any]]) -> list[list[float]]:
        return [[float(value) for value in row] for row in rows]

    return {
        "kind": "circle",
        "title": title or "The network on the circle",
        "problem": floats(problem),
        "neurons": floats(network),
        "wrong": floats(geometry.wrong_arcs(problem, network)),
    }


def grid(space: Space, values: Floats, title: str, **legend: Any) -> Picture | None:
    """One value for each state of two genes, NaN for none. None if there is no such picture."""
    if len(space.moduli) != 2 or space.states > _MOST_CELLS:
        return None
    cells = [[float(f"{value:.4g}") for value in row] for row in np.reshape(values, space.moduli)]
    axes = space.gene_names * space.neurons
    return {"kind": "grid", "title": title, "axes": axes, "cells": cells, **legend}


def least_drifts(potentials: Floats, drifts: Floats, title: str) -> Picture:
    """The state of least drift at each value of the potential, or in each stretch of values."""
    distinct, stretches = np.unique(potentials, return_inverse=True)
    stretches = stretches * min(len(distinct), _MOST_POINTS) // len(distinct)
    order = np.lexsort((drifts, stretches))
    kept = order[np.unique(stretches[order], return_index=True)[1]]
    points = {"potentials": potentials[kept].tolist(), "drifts": drifts[kept].tolist()}
    return {"kind": "drifts", "title": title, **points}


def survival(measured: Curve, law: Curve) -> Picture:
    """Each curve's times and values, thinned to steps of half a percent."""

    def thinned(curve: Curve) -> list[list[float]]:
        times = curve.quantiles(np.append(np.arange(1, 200) / 200, 0.999))
        times = np.union1d(0, np.minimum(times, curve.times[-1]))
        return [times.tolist(), curve.at(times).round(5).tolist()]

    return {"measured": thinned(measured), "law": thinned(law)}
