"""The argument behind all lower bounds on harmonic steps: those to Theorems 3.3, 3.4 and 4.2.

A gene lives on a cycle of about r values, and a step of the length ℓ has a chance proportional to
1/ℓ. The gene's *level* is the harmonic number of its distance from the optimum. From a uniform
start the level is near ln r, and whatever selection does, it falls by O(1/log r) in an iteration.
This package holds no claim.

1. `sums`: sums of harmonic numbers over the distances on a cycle.
2. `level`: the level starts high, and falls slowly.
3. `time`: so the mean time from a uniform start is large.
"""
