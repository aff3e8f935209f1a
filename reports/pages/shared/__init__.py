"""The parts that the pages of several commands use.

`titles` names the algorithm. `runtimes` makes the table of runtimes, and follows it with the blocks
of `sweep`, `fixed_times` and `growth`; `identity` says which row is which in those tables. `proofs`
sets out formal statements and their proofs.
"""
