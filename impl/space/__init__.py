"""The grid of genes that the paper's algorithms search, and the loss of each of its points.

`grid.py` describes the search space, and translates it into whole numbers. `loss.py` computes a
point's loss from those, with `widths.py` for neurons that have a bias and `sphere.py` for three or
more dimensions. `optimum.py` finds the point of least loss.
"""
