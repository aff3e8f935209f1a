"""Section 5.1, Figure 6: the median times of the NA and of BINA on Half and on Quarter.

The NA and BINA are the paper's (1+1) EAs for a neuron at the resolution r. Half and Quarter are
problems that label that share of the circle positive. The figure is redone by simulation. The paper
does not state its stopping rule, and ours is a loss of at most 2/r. Each thing that the paper reads
from the figure is a claim on ratios of medians.

1. `runs`: the figure's five algorithms, our runs of them, and their medians.
2. `claims`: which algorithm is faster than which.
"""
