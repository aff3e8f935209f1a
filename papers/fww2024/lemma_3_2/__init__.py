"""Lemma 3.2: without bias, the fitness is f = 1 − max(d_φ, d_θ)/π.

d_φ and d_θ are the distances of the angle and of the bend from their optimum. The paper assumes
f > 0 and a bend of at most π/2, but its proof needs the neuron's arc and the problem's to overlap,
which does not follow. With that hypothesis, the lemma is one case of the package `loss_formula`.

1. `as_printed`: a counterexample, and a map of where the printed lemma fails.
2. `corrected`: the lemma for overlapping arcs, and so wherever f > 1 − c.
"""
