"""Theorem 4.2: with harmonic steps, the NA reaches an error of O(1/log r) online in O(log² r).

The problem is online Half, and the NA has no bias. The paper waits until the gaps between the
points are short, and then uses multiplicative drift. Our proof needs no condition on the points:
every sample accepts a jump to the near side of the target, and such a jump is likely enough. The
package `theorem_4_2_sharper` reaches the error 1/log² r in the same time.

1. `proof`: the waiting time for a safe jump.
2. `claims`: the theorem, beside simulated times.

The printed proof:

3. `gap_bound`: its bound on the largest gap holds.
4. `printed_drift`: its drift is too large by a factor of 2, and its target is too small.
"""
