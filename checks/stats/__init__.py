"""Intervals, tests and the growth check."""
