"""Functions of arrays of integers that wrap around at 64 bits, as numpy's do.

numba tells LLVM that signed integers never overflow, so LLVM takes a square for positive even after
it has wrapped. These compute without a sign, where wrapping is defined.
"""

from typing import Any

import numpy as np

from neurodrift.impl.usercode.allowed.entry import compiled


@compiled
def total(array: Any) -> Any:
    return np.int64(array.view(np.uint64).sum())


@compiled
def totals_along(matrix: Any, axis: int) -> Any:
    return matrix.view(np.uint64).sum(axis=axis).view(np.int64)


@compiled
def running_totals(array: Any) -> Any:
    return array.view(np.uint64).cumsum().view(np.int64)


@compiled
def product(array: Any) -> Any:
    return np.int64(array.view(np.uint64).prod())


@compiled
def squares(array: Any, exponent: int) -> Any:
    words = array.view(np.uint64)
    return (words * words).view(np.int64)


@compiled
def powers(base: int, exponents: Any) -> Any:
    """By repeated squaring. No exponent may be negative."""
    results = np.ones(len(exponents), np.uint64)
    for index, exponent in enumerate(exponents):
        square = np.uint64(base)
        while exponent:
            if exponent & 1:
                results[index] *= square
            square *= square
            exponent >>= 1
    return results.view(np.int64)
