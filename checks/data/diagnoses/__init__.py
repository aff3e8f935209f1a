"""Looks for signs that measured runtimes are not what they seem. A diagnosis changes no number.

Three diagnoses refuse the data, since no verdict would be safe: rows that are `repeats` of one
run, a column that may mark `failures`, and `mixtures` of several experiments.

Three raise a doubt, which is a second reading of the data under which a verdict must hold as well:
`budgets` that cut runs off unmarked, other `clocks` that could be the time, and `blind_spots` where
runs are too few to show a mixture.

`signs` has what they share, and `rank_test` compares times. docs/reference/data.md gives the
measured error rates. The thresholds that no comment derives were tuned on random tables.
"""
