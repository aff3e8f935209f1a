"""Section 5.2, Table 1: the NA and BINA on Quarter, with the points arriving in rounds.

The NA and BINA are the paper's (1+1) EAs for a neuron at the resolution r, and Quarter labels a
quarter of the circle positive. Each of k = r/2 rounds adds one point, and the algorithm then runs
until it misclassifies at most one of the points so far, or until the round stalls. Under that
protocol the table does not reproduce. Its columns on quality reproduce if BINA is allowed two
errors. Its times reproduce under none of the readings of the protocol that we tried.

1. `published`: the figures of the table.
2. `runs`: the readings of the protocol, and our runs of each.
3. `comparison`: the tests and the tables that set the two side by side.
4. `claims`: one claim for each group of columns, and one for the paper's conclusion.
"""
