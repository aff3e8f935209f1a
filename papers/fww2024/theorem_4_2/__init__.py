"""Theorem 4.2: with harmonic steps, the NA reaches an error of O(1/log r) online in O(log² r).

The NA is a (1+1) EA on a neuron's angle, which has the values 0..r. On *online Half* it learns a
half circle, from a sample that gains a uniform point in each iteration. Its error is the share of
the circle that it gets wrong.

The paper waits until the gaps between the points are short, and then uses multiplicative drift. Our
proof needs no condition on the points: every sample accepts a jump onto the target that does not
cross the optimum, and such a jump is likely enough. The package `theorem_4_2_sharper` reaches the
error 1/log² r in the same time.

1. `proof`: the waiting time for a safe jump.
2. `claims`: the theorem, beside simulated times.
3. `lower_bound`: the time to any small loss, from below, by the argument in `harmonic_distance`.

The printed proof:

4. `gap_bound`: its bound on the largest gap holds.
5. `printed_drift`: its drift is too large by a factor of 2, and its target is too small.
"""
