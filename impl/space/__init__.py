"""The grid of genes, and the loss of each of its points in integer arithmetic."""
