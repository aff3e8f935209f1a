"""The conjecture of Section 3.2 holds: BINA takes O(log² r) at every fixed bias b in (−1, 1).

BINA is a (1+1) algorithm that evolves a neuron's angle and bend on a grid of the resolution r. The
neuron calls an arc of a circle positive, and should match an arc whose share of the circle is c.

The proof is that of Theorem 3.4, in the package `two_phases`. What is new is that the half-width of
the neuron's arc is not linear in the bend. Raising the bend by 1 adds between 1 − |b| and 2 units
of π/r to it, and the proof uses nothing else about the bias.

1. `half_width`: how the arc grows with the bend.
2. `geometry`: the heights above the target, and the other things that the proof asks for.
3. `claims`: the bound on the time, and a quadratic potential that is checked at single sizes.
"""
