"""The runtimes that the paper recalls from Fischer, Larsen and Witt (FOGA 2023), or extends.

These claims are not proved here. Exact or simulated times are held against the order of growth.

1. `na`: the (1+1) NA on Half, Quarter and Fraction_c.
2. `local_mutation`: steps of ±1 are slow, for the NA and for BINA.
"""
