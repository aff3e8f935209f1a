"""Tests statements on numbers, to catch those that are false or say nothing. No proof uses this.

trials           tries a statement on each of its cases
evaluation       the value of a term in one case
enclosures       an interval that holds that value, which confirms a counterexample
intervals        the arithmetic of those intervals
expected_times   the expected times of the kernel's models, at small sizes
"""
