"""Holds theory, implementation and measurements against each other."""
