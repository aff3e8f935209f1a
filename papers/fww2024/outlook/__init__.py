"""What the paper conjectures or leaves to future work, and some questions of our own.

BINA is the paper's (1+1) EA on a neuron's angle and bend, and a *free* bias evolves with them.
Nothing here is proved. The times are simulated, and held against an order of growth or against the
times of another algorithm. The conjecture on a fixed bias has a proof, in the package `fixed_bias`.

The paper's conjectures:

1. `free_bias`: BINA with a free bias (Section 3.2).
2. `two_neurons`: two neurons on TwoQuarters (Section 3.2), and the same with restarts.
3. `online`: other problems, and BINA, under online evaluation (Section 4).

Beyond the paper:

4. `parameters`: the best mutation rate, and the best power law for the steps.
5. `variants`: one gene at a time, and four offspring at a time.
6. `self_adjusting`: step sizes that adapt.
7. `three_dimensions`: a neuron on the sphere.
8. `evolving_topology`: a network that adds and drops neurons.
"""
