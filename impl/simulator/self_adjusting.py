"""The built-in operator with state, wrapped as `callbacks` wraps a user's, but cached on disk.

numba cannot cache the closures that `callbacks` makes, and compiling them takes a second.
"""

from neurodrift.impl import operators
from neurodrift.impl.jit import c_function, float_pointer, helper
from neurodrift.impl.simulator.callbacks import Callback

_step, _update = helper(operators.step_within_size), helper(operators.next_size)


def _stepping(pointer: int, u: float, r: float) -> float:
    return _step(float_pointer(pointer)[0], u, r)


def _updating(pointer: int, outcome: float, r: float) -> float:
    state = float_pointer(pointer)
    state[0] = _update(state[0], outcome, r)
    return 0.0


STEP, UPDATE = (Callback(each.address, each) for each in map(c_function, (_stepping, _updating)))
