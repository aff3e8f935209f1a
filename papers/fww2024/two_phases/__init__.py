"""The proof that BINA takes O(log² r), which serves Theorem 3.4 and every fixed bias alike.

BINA is a (1+1) algorithm that evolves a neuron's angle and bend on a grid of the resolution r. The
neuron calls an arc of a circle positive, and should match an arc whose share of the circle is c.
The states with a fitness above 1 − c form a *box* around the optimum, in which the loss is the
larger of the two genes' errors. One potential covers both phases of the paper's proof:

- Outside the box, it is a waiting time of O(log r). A better angle is accepted whenever the bend
  stays, and once the angle is near, one jump of the bend enters the box.
- In the box, the smaller error can rise for free. That harm, and the gain of the larger error, are
  both proportional to the gap between the two. So a heavy weight on the larger error pays for the
  harm. The potential grows like the logarithm of the larger error.

Each lemma takes a `Geometry`, which says how the arc grows with the bend. `without_bias` is the
one of Theorem 3.4, and `fixed_bias` has the other. This package holds no claim.

1. `geometry`: what the proof needs to know of the arc, and the genes' heights above the target.
2. `without_bias`: the geometry of a neuron without bias.
3. `box`: the box.
4. `angle_error`: how far the angle's error falls and rises outside the box.
5. `entry`: the potential outside the box.
6. `gain` and `harm`: how far mutation lowers and raises a height.
7. `box_drift`: the drifts of the sum of the heights, and of the larger one.
8. `box_potential`: the potential in the box.
9. `runtime`: both phases together, and grids that are too coarse for a box.
10. `order`: the bound is O(log² r).
"""
