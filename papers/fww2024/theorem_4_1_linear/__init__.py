"""Theorem 4.1 without its logarithm: with steps of ±1, the NA takes Θ(r) on online Half.

The NA is a (1+1) EA on a neuron's angle, which has the values 0..r. On *online Half* it learns a
half circle, from a sample that gains a uniform point in each iteration.

Theorem 4.1 waits until every cell between two neighbouring angles holds a point. After only r
points some cells are still empty, and the angle can walk outwards across them. But runs of empty
cells are short, and a potential that weighs them has additive drift. The steps on the law of the
points are prose. The proof builds on `online_half`, and the lower bound is in `theorem_4_1`.

1. `potential`: the potential, for a fixed sequence of points.
2. `drift`: it falls by p/2 in each iteration, where p is the mutation rate.
3. `numbers`: the mean of its largest value on samples of points, to test prose steps.
4. `upper_bound`: the mean over the points gives the time O(r).
5. `claims`: both bounds, beside simulated times.
"""
