"""Exact runtimes and drift from the Markov chain, without building its matrix."""
