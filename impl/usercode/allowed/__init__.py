"""The allow-list: every construct that is compiled, with the kinds of its operands.

An entry either means what Python means for all operands of those kinds, or has guards that hand
the step to Python wherever it might not. The tests try each entry against CPython by themselves.

Two facts hold in all compiled code, and the entries rely on them. No float is NaN. And an integer
that is kept as a float lies within ±2^53, so that it is exact.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from neurodrift.impl.insides.operations import Operation
from neurodrift.impl.usercode.allowed import arrays, containers, elementwise, randomness, scalars
from neurodrift.impl.usercode.allowed.entry import Entry
from neurodrift.impl.usercode.allowed.kinds import Kind

ENTRIES = [
    *scalars.ENTRIES,
    *containers.ENTRIES,
    *arrays.ENTRIES,
    *elementwise.ENTRIES,
    *randomness.ENTRIES,
]

_BY_FUNCTION: dict[Any, list[Entry]] = defaultdict(list)
for _entry in ENTRIES:
    for _function in _entry.functions:
        _BY_FUNCTION[_function].append(_entry)


def has_function(function: Any) -> bool:
    """Whether the function is compiled for operands of any kind."""
    return any(function is listed for listed in _BY_FUNCTION)


def entry_for(operation: Operation, kinds: Sequence[Kind]) -> Entry | None:
    """The first entry that fits the operation, whose operands are of these kinds."""
    candidates = _BY_FUNCTION.get(operation.function, [])
    return next((entry for entry in candidates if entry.fits(operation, kinds)), None)
