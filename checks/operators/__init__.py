"""The command `operator check`: whether an operator or process is sound, and no slower than it was.

An operator is the mutation of a built-in algorithm, and a process is a user's whole algorithm.

`request` parses the options, `examination` runs the checks in order, and `rows` has the result. The
checks themselves are in `lengths` (the law of step lengths alone), `behaviour` (runs and exact
chains) and `baseline` (runtimes on record).
"""
