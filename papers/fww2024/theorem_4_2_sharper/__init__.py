"""A sharper Theorem 4.2: online, harmonic steps reach a loss ε in O(1/ε + log r · log(1/ε)).

The NA is a (1+1) EA on a neuron's angle, which has the values 0..r. On *online Half* it learns a
half circle, from a sample that gains a uniform point in each iteration. Its loss is the share of
the circle that it gets wrong.

So O(log² r) iterations give the loss 1/log² r, where the paper has 1/log r. After O(1/ε) points the
sample tells apart any two losses above ε that differ by a sixth. From then on no long step outwards
is accepted, and the distance to the optimum has multiplicative drift. The proof builds on
`online_half`. The lower bound is in `theorem_4_2`.

1. `marks`: a geometric scale of losses.
2. `numbers`: the last bad iteration on samples of points, to test prose steps.
3. `bad_iterations`: after O(1/ε) points, the sample orders all neighbouring marks rightly.
4. `drift`: the drift from then on.
5. `upper_bound`: the mean over the points gives the time.
6. `claims`: both bounds, beside simulated times and beside a walk without selection.
"""
