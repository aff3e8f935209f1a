"""How long an algorithm takes: the commands `simulate`, `exact` and `trace`.

`request` parses their options. `simulate` and `exact` each compute one of the `rows` for every
algorithm and size, and `series` has what they share: it compares the rows, finds the `best` point
of a sweep, and asks about growth. `fixed_times` says how runs stand at given times. `run_table` and
`ioh_export` write out the single runs, and `trace` replays one of them.
"""
