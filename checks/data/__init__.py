"""Reads runtimes that anyone measured, for the commands `bound` and `conform`.

`experiments` is the entry point, and `dataset` takes three steps for it.

- `loading` turns each of the `sources` into a `table` of text: a `text_table` under its `header`, a
  DataFrame, a mapping, or an `ioh` folder. Data of other `shapes` are refused with advice.
- The `columns` of sizes and times, and the `marks` of runs that were cut off, are chosen by their
  `names` or by the user's `choices`. They are read as `numbers` into `runs`.
- The runs are put into `groups` by their `codes`, one group for each experiment.

The `diagnoses` stand apart and change no number: they refuse the data, or offer a second reading
under which a verdict must hold as well.

A cell is one entry of a table. An experiment is one algorithm with fixed parameters, and a sample
is its rows at one size.
"""
