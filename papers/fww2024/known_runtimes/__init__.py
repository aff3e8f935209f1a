"""The runtimes that the paper recalls from Fischer, Larsen and Witt (FOGA 2023), or extends.

The NA and BINA are (1+1) algorithms that fit a neuron to an arc of a circle. These claims are not
proved here. Exact or simulated times are held against the claimed order of growth.

1. `na`: the NA on arcs that are a half, a quarter, or any share c of the circle.
2. `local_mutation`: steps of ±1 are slow, for the NA and for BINA.
"""
