"""The grid of genes that the paper's algorithms search, and the loss of each of its points.

A point of the grid is a row of integer genes, which describe a network that classifies the points
of a circle or a sphere. Its loss is the share of them that it gets wrong.

`grid.py` describes the search space, and translates it into whole numbers. `loss.py` computes a
grid point's loss from those, with `widths.py` for neurons that have a bias and `sphere.py` for
three or more dimensions. `optimum.py` finds the grid point of least loss.
"""
