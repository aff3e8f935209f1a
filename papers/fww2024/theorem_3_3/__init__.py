"""Theorem 3.3: with the angle fixed at its optimum, BINA without bias takes O(log² r).

BINA is a (1+1) algorithm that evolves a neuron's angle and bend on a grid of the resolution r.

The paper only indicates the proof. With the angle fixed, the loss is the error of the bend. A
harmonic step of each length up to that error lowers it, so the error has multiplicative drift, and
the time is at most 2H(1 + ln r)/p. Here H is the r-th harmonic number, and p the mutation rate.

1. `proof`: the loss, the drift and the time. The error's mean fall is from `two_phases.gain`.
2. `claims`: the theorem, beside exact and simulated times.
3. `lower_bound`: the theorem is tight, by the argument in `harmonic_distance`.
"""
