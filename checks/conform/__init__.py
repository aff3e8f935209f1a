"""The command `conform`: whether another implementation's runtimes follow an algorithm's law of T.

T is the number of iterations until a run reaches its target, and its law is its distribution.

`request` reads the user's runs, and `check` tests them size by size to give the `result`. Each size
is a `case`: the user's runs beside the `law`, which is exact if the algorithm's Markov chain is
small, and else sampled by neurodrift's own runs. The test itself is in `checks.stats.runtimes`, and
`stalls` adds one for a few runs far beyond a sampled law.

After a pass, `sensitivity` says which faults would have been seen. After a mismatch, `causes` looks
for a common mistake that explains it. `wording` has the sentences on a pass.
"""
