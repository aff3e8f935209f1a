"""Section 2: the V-neuron and the problems, with the geometry that Section 3.2 adds.

A V-neuron has an angle φ, a bias b and a bend θ. It calls positive a wedge with the half-angle θ
around its unit normal n, whose apex is the point bn of the plane. Inputs are points of the unit
circle. For |b| ≤ 1 the wedge cuts one arc from the circle, of the half-width θ − arcsin(b sin θ).
The problem Fraction_c labels one arc positive, whose share of the circle is c, and TwoQuarters two
opposite quadrants. The algorithm BINA evolves a V-neuron, and the NA one whose bend is *straight*,
θ = π/2, so that its wedge is a half-plane.

1. `fraction`: the definition of the problem Fraction_c, as printed and corrected.
2. `arc`: the lemmas on the wedge, and on the arc that it covers.
3. `network`: a ReLU network computes the neuron, and a straight bend makes it a perceptron.
4. `best_bend`: at every bias, one bend fits Fraction_c perfectly.
5. `far_bias`: with a bias below −1, one neuron nearly fits TwoQuarters.
6. `straight_bend`: limited to straight bends, BINA has the optima of the NA.
"""
