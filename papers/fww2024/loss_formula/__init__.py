"""The loss of one neuron on Fraction_c in closed form. The theorems of the paper rest on it.

The neuron calls one arc of the circle positive, and the problem labels another, whose share of the
circle is c. The loss is the share on which they differ. It is the least of three terms: one for
arcs that overlap, one for disjoint arcs, and one for arcs that together cover the circle. Lemma 3.2
of the paper has the first term only.

1. `two_arcs`: the formula for any two arcs, which is the loss without bias.
2. `fitness`: the same for real angles and bends, with what it says about the optimum.
3. `with_bias`: a bias changes only the half-width of the neuron's arc.
"""
