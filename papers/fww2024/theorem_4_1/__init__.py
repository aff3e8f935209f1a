"""Theorem 4.1: with steps of ±1, the NA without bias takes O(r log r) on online Half.

The NA is a (1+1) EA on a neuron's angle, which has the values 0..r. On *online Half* it learns a
half circle, from a sample that gains a uniform point in each iteration.

The paper waits for 4πr ln r points, so that every cell between two neighbouring angles likely holds
one, and then follows the distance to the optimum. Our proof waits just until they all do, so it
needs no condition. The package `theorem_4_1_linear` argues that even this wait is not needed.

1. `symbols`: the time, the hypotheses, and an angle's two neighbours.
2. `proof`: the drift once every cell holds a point, and the bound.
3. `claims`: the theorem, beside simulated times.
4. `lower_bound`: steps of ±1 take Ω(r).

The printed proof, whose distance ξ is in `online_half.distance`:

5. `gap_bound`: its bound on the largest gap, as printed and corrected.
6. `printed_drift`: its chance of 1/4 for a step inwards, measured.
"""
