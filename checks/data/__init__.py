"""Reads runtimes that anyone measured, for the commands `bound` and `conform`.

There are three steps. First, `loading` turns each of the `sources` into a `table` of text: a
`text_table` under its `header`, a DataFrame, a mapping, or an `ioh` folder. Data of other `shapes`
are refused with advice. Then the `columns` of sizes and times and the `marks` of runs that were cut
off are chosen, by their `names` or by the user's `choices`, and read as `numbers` into `runs`.
Last, the runs are put into `groups` by their `codes`, one group for each experiment. `dataset`
takes these steps. The `diagnoses` stand apart and change no number: they refuse the data, or offer
a second reading under which a verdict must hold as well. `experiments` is the door to all this.

A cell is one entry of a table. A sample is the rows of one experiment at one size.
"""
