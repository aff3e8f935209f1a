"""Theorem 3.4: BINA without bias takes O(log² r) on Fraction_c.

BINA is a (1+1) algorithm that evolves a neuron's angle and bend on a grid of the resolution r. The
problem Fraction_c asks it to call an arc positive whose share of the circle is c.

The theorem holds, but the proof printed in the paper has gaps. Ours keeps its two phases. Let X and
Y be the errors of the bend and of the angle. The states with a fitness above 1 − c form a *box*
around the optimum, in which r times the loss is max(X, Y).

- First phase: from any state, the genes enter the box in an expected time O(log r).
- Second phase: in the box, the smaller error can rise for free. So the paper's potential 2X + Y
  has no drift, but one with a heavy weight on max(X, Y) has multiplicative drift.

The package `two_phases` has that proof, and `harmonic_distance` the argument for the lower bound.

1. `claims`: the theorem and the time of its first phase, beside exact and simulated times.
2. `lower_bound`: the theorem is tight, since BINA takes Ω(log² r).

The printed proof, and what can be saved of it:

3. `printed_entry`: the box that the paper states is never entered from some states.
4. `printed_drift`: its three bounds on a drift fail.
5. `bend_drift`: the bound on the drift of X holds with a smaller constant.
6. `linear_potentials`: no potential aX + bY drifts, but X + Y + 7 max(X, Y) does.
7. `quadratic_potential`: a quadratic potential, checked at single sizes.
8. `any_potential`: the proof of a drift for a user's potential, behind `drift --prove`.
"""
