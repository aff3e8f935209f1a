"""What the paper conjectures or leaves to future work, and some questions of our own.

BINA is the paper's (1+1) EA on a neuron's angle and bend, and a *free* bias evolves with them.
Nothing here is proved. The times are simulated, and held against an order of growth or against the
times of another algorithm. The conjecture on a fixed bias has a proof, in the package `fixed_bias`.

The paper's conjectures:

1. `bias_move`: a step of the informal argument for a free bias (Section 3.2).
2. `free_bias`: BINA's time with a free bias, with a tolerance and without.
3. `two_neurons`: two neurons on TwoQuarters (Section 3.2), and the same with restarts.
4. `online`: other problems, and BINA, under online evaluation (Section 4).

Beyond the paper:

5. `parameters`: the best mutation rate, and the best power law for the steps.
6. `variants`: one gene at a time, and four offspring at a time.
7. `self_adjusting`: step sizes that adapt.
8. `three_dimensions`: a neuron on the sphere.
9. `evolving_topology`: a network that adds and drops neurons.
"""
