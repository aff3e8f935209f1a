"""The conjecture of Section 3.2 holds: BINA takes O(log² r) at every fixed bias b in (−1, 1).

BINA is a (1+1) algorithm that evolves a neuron's angle and bend on a grid of the resolution r. The
neuron calls an arc of a circle positive, and should match an arc whose share of the circle is c.

The proof has the two phases of Theorem 3.4: a jump into the *box* of the states with a fitness
above 1 − c, and then multiplicative drift. What is new is that the half-width of the neuron's arc
is not linear in the bend. Raising the bend by 1 adds between λ = 1 − |b| and 2 units of π/r to it,
and the rest of the proof uses nothing else about the bias.

1. `box`: how the arc grows with the bend, and the box.
2. `entry`: the first phase.
3. `heights`: how far mutation lowers and raises a gene's distance to the target.
4. `drift`: the second phase, and both phases together.
5. `claims`: the bound on the time, and a quadratic potential that is checked at single sizes.
"""
