"""Section 3.2: the geometry of bias."""

import math
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy
from scipy import optimize

from neurodrift.checks import pictures
from neurodrift.checks.claims.effort import Effort
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.reasoning import Point, Points, for_all, proved
from neurodrift.checks.claims.registry import claim
from neurodrift.checks.claims.wedges import best_bend_is_perfect
from neurodrift.checks.inputs.problems import arcs_of
from neurodrift.impl import geometry as fast
from neurodrift.theory import formulas, geometry, reals
from neurodrift.theory.proofs import identity


@claim(
    "bend-optimum",
    source="Section 3.2",
    formula=r"\theta = \arctan\frac{\sin c\pi}{\cos c\pi - b} \in [0, \pi]",
)
def bend_optimum(effort: Effort) -> Finding:
    """At the bias b, the best bend is arctan(sin cπ / (cos cπ − b)), on the branch in [0, π].

    That branch is atan2. The principal branch is wrong when b > cos cπ.
    """
    half = Fraction(1, 2)
    right = 180 * float(formulas.best_bend(half, half))
    principal = math.degrees(math.atan(math.tan(math.radians(right))))
    return best_bend_is_perfect().saying(
        f"On Half at b = 1/2 it is {right:.2f}°, where the principal branch gives {principal:.2f}°."
    )


@claim(
    "bias-move",
    source="Section 3.2",
    expected="fails",
    fault="a gap in an informal argument",
    effect="The conjecture that it motivates is consistent with measurement.",
    formula=r"f(\varphi, b', \theta) > f(\varphi, b, \theta)"
    r" \Rightarrow \max(X', Y) \leq \max(X, Y)",
)
def bias_move(effort: Effort) -> Finding:
    """An accepted change of bias reduces the larger of the angle's and the bend's distance from
    their optimum for that bias.

    Read in the weakest way: a strict improvement, where f > 1 − c and |b| < 1, does not raise that
    distance.
    """
    r = 8
    grid = {p.genes: p for p in Points(["quarter"], [r], bias="free") if 0 < p.genes[1] < r}

    @cache
    def distance(p: Point) -> Any:
        error = p.neuron.bend - formulas.best_bend(p.c, p.neuron.bias)
        return r * reals.greatest(p.offset, error, -error)

    def moved(p: Point, new_bias: int) -> Point:
        return grid[p.genes[0], new_bias, p.genes[2]]

    return for_all(
        p=[p for p in grid.values() if reals.compare(p.fitness, 1 - p.c) > 0],
        new_bias=range(1, r),
        where=lambda p, new_bias: reals.compare(moved(p, new_bias).fitness, p.fitness) > 0,
        holds=lambda p, new_bias: (distance(moved(p, new_bias)), "<=", distance(p)),
    ).saying("Those are the distances after and before.")


@claim(
    "two-quarters-far-bias",
    source="Section 3.2, Figure 5",
    formula=r"\lim_{b \to -\infty}\ \max_{\varphi, \theta} f(\varphi, b, \theta) = 1",
)
def two_quarters_far_bias(effort: Effort) -> Finding:
    """One neuron's best fitness on TwoQuarters tends to 1 as b → −∞."""
    arcs, far = arcs_of("two-quarters"), sympy.Symbol("far", positive=True)
    bend = sympy.asin(1 / (sympy.sqrt(2) * far))  # its edges pass the origin at sin(π/4)
    loss = 2 * bend / sympy.pi  # each of four ends is off by the bend
    turn = sympy.asin(-far * sympy.sin(bend))

    def formula_holds(b: int) -> Any:
        neuron = geometry.Neuron(Fraction(1, 4), Fraction(b), bend.subs(far, -b) / sympy.pi)
        return geometry.loss(arcs, [neuron]), "==", loss.subs(far, -b)

    search = optimize.differential_evolution(
        lambda x: -fast.fitness(arcs, x[0][..., None], -4, x[1][..., None]),
        [(0, 2 * np.pi), (0, math.asin(1 / 4))],
        tol=1e-12, seed=0, vectorized=True, updating="deferred", polish=False,
    )  # fmt: skip
    angle, best = (Fraction(x / np.pi) for x in search.x)
    picture = pictures.circle(
        arcs, [geometry.Neuron(angle, Fraction(-4), best)], "Figure 5, redone"
    )
    return (
        proved(
            identity(
                "with φ = π/4, the near arc ends θ too late", bend - turn, sympy.pi / 4 + bend
            ),
            identity(
                "the far arc begins θ too late", sympy.pi + bend + turn, 3 * sympy.pi / 4 + bend
            ),
            identity("the loss tends to 0", sympy.Limit(loss, far, sympy.oo), 0),
            rests_on=["an edge meets the circle at x where sin(θ − x) = b sin θ"],
        )
        .backed_by(for_all(formula_holds, b=[-2, -4, -100, -(10**6)]))
        .saying(f"At b = −4 a numerical search finds {-search.fun:.6f} at best.")
        .with_picture(picture)
    )
