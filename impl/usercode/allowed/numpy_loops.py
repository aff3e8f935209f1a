"""numpy's own inner loops, for compiled code.

numpy brings its own `exp` and `log`, and adds floats in an order of its own. numba's versions
differ from them in the last digit.
"""

import ctypes
from typing import Any

import numpy as np
from numba import float64

from neurodrift.impl.arrays import Floats
from neurodrift.impl.insides.instructions import call_loop, local_words, view
from neurodrift.impl.usercode.allowed.entry import compiled


class _Ufunc(ctypes.Structure):
    """How `PyUFuncObject` of numpy's C API begins."""

    _fields_ = (
        ("python_object", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("loops", ctypes.POINTER(ctypes.c_int64)),
    )


def _loop(ufunc: np.ufunc, dtypes: str) -> np.int64:
    """The address of the ufunc's loop for these dtypes."""
    return np.int64(_Ufunc.from_address(id(ufunc)).loops[ufunc.types.index(dtypes)])


def of_one_number(ufunc: np.ufunc) -> Any:
    """A compiled function that gives `ufunc(number)`."""
    loop = _loop(ufunc, "d->d")

    def applied(number: float) -> float:
        cells = view(local_words(32), float64, 32)  # numpy wants room between input and output
        cells[0] = number
        address = np.int64(cells.ctypes.data)
        call_loop(loop, (address, address + 8 * 31), 1, (0, 0))
        return float(cells[31])

    return compiled(applied)


def of_vector(ufunc: np.ufunc) -> Any:
    """A compiled function that gives `ufunc(vector)`, for floats that lie side by side."""
    loop = _loop(ufunc, "d->d")

    def applied(vector: Floats) -> Floats:
        results = np.empty(len(vector))
        operands = (np.int64(vector.ctypes.data), np.int64(results.ctypes.data))
        call_loop(loop, operands, len(vector), (8, 8))
        return results

    return compiled(applied)


_ADD = _loop(np.add, "dd->d")


@compiled
def float_sum(vector: Floats) -> float:
    total = view(local_words(1), float64, 1)
    total[0] = 0.0
    address = np.int64(total.ctypes.data)
    operands = (address, np.int64(vector.ctypes.data), address)
    call_loop(_ADD, operands, len(vector), (0, vector.strides[0], 0))
    return float(total[0])
