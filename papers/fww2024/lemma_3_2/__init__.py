"""Lemma 3.2: without bias, the fitness is f = 1 − max(d_φ, d_θ)/π.

A neuron calls an arc of the circle positive, whose centre is its angle φ and whose half-width is
its bend θ. It should match the problem's arc, whose share of the circle is c. d_φ and d_θ are the
distances of φ and θ from their optimum.

The paper assumes f > 0 and a bend of at most π/2, but its proof needs the two arcs to overlap,
which does not follow. With that hypothesis, the lemma is one case of the package `loss_formula`.

1. `as_printed`: a counterexample, and a map of where the printed lemma fails.
2. `corrected`: the lemma for overlapping arcs, and so wherever f > 1 − c.
"""
