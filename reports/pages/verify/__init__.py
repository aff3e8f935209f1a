"""The report of `verify`: the answer first, then every verdict, then the evidence.

`page` puts it together from `first_page`, the graph of `dependencies`, and a `section` for each
claim. `bounds` sets the theorems' bounds beside the times, and `navigation` has the contents.
`verdicts` has the words for a verdict, `evidence` finds the parts of a claim's evidence that we
understand, and `witness` sets out a counterexample.
"""
