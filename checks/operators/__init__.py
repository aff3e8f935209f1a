"""Checks that a mutation operator is sound, and no slower than it was."""
