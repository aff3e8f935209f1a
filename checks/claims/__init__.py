"""Statements, the ways to check them, and their verdicts."""
