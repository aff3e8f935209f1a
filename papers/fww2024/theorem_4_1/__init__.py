"""Theorem 4.1: with steps of ±1, the NA without bias takes O(r log r) on online Half.

The NA is a (1+1) EA on a neuron's angle, which has the values 0..r. On *online Half* it learns a
half circle, from a sample that gains a uniform point in each iteration.

The paper waits for 4πr ln r points, so that every cell between two neighbouring angles holds one,
and then follows the distance to the optimum. We prove more: the time is Θ(r), with no condition.
After only r points some cells are still empty, and the angle can walk outwards across them. But
runs of empty cells are short, and a potential that weighs them has additive drift.

The proof, which builds on `online_half`:

1. `potential`: the potential, for a fixed sequence of points.
2. `drift`: it falls by p/2 in each iteration, where p is the mutation rate.
3. `numbers`: the mean of its largest value on samples of points, to test prose steps.
4. `upper_bound`: the mean over the points gives the time O(r).
5. `lower_bound`: steps of ±1 take Ω(r).
6. `claims`: the theorem, and its linear form.

The printed proof, whose distance ξ is in `online_half.distance`:

7. `gap_bound`: its bound on the largest gap, as printed and corrected.
8. `printed_drift`: its chance of 1/4 for a step inwards, measured.
"""
