"""Derived rules: the larger steps in which proofs are written.

Each one only calls the rules of the kernel, which is the trusted proof checker. So a mistake here
makes the kernel refuse a step, and cannot give a false theorem.

    algebra    linear steps, lemmas, and facts about products and logarithms
    sums       inequalities between sums, by induction
    means      inequalities between means over a mutation, from those on sums
    drift      waiting times and multiplicative drift, from additive drift
    guessing   a search for the constants of a piecewise-linear inequality
"""
