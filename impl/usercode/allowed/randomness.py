"""The entries of the allow-list for `draw`, and for the numpy generator that a sampler is given.

`draw` is the argument that gives a user's step its random numbers, and a sampler is a user's
`sample(rng, r)`.

The allow-list has the constructs of a user's function that may be compiled.
`Entry(functions, kinds, guards)` allows each of the functions on operands of these kinds, and the
first entry that fits counts. A guard is a test of the operands at run time. Where it holds, Python
repeats the whole call. Operand 0 is the object itself, so `guard.on(1, 2)` tests a method's first
two arguments. Among the kinds, REAL means an integer or a float, and NUMBER adds truth values.
"""

from dataclasses import dataclass

from neurodrift.impl.insides.operations import Method
from neurodrift.impl.usercode.allowed import limits
from neurodrift.impl.usercode.allowed.entry import Entry, guard
from neurodrift.impl.usercode.allowed.kinds import (
    INT,
    NUMBER,
    NUMBER_LIST,
    NUMBER_TUPLE,
    NUMBER_VECTOR,
    REAL,
    Kind,
)


@dataclass(frozen=True, eq=False)
class _DrawEntry(Entry):
    """An entry for methods of `draw`, which take any keywords and need no guards.

    Python and compiled code call the same compiled samplers, which check their own arguments.
    """

    def takes_keywords(self, keywords: tuple[str, ...]) -> bool:
        return True


@guard("the generator is asked for a number from an empty range")
def is_empty_range(low: float, high: float) -> bool:
    return not low < high


@guard("the generator is given a probability outside 10^-9 to 1")
def _is_unusual_probability(p: float) -> bool:
    return not 1e-9 <= p <= 1


@guard("the generator is asked for one of more than 2^32 integers, and that is no power of 2")
def is_wide_range(low: int, high: int) -> bool:
    """Return whether numba would reject other random words than numpy does for this range."""
    width = high - low
    return width >= 1 << 32 and width & (width - 1) != 0


_DRAWS = [
    _DrawEntry([Method("sign")], [Kind.DRAW]),
    _DrawEntry([Method("chance")], [Kind.DRAW, NUMBER]),
    _DrawEntry([Method("below"), Method("harmonic")], [Kind.DRAW, INT]),
    _DrawEntry([Method("binomial"), Method("power_law")], [Kind.DRAW, NUMBER, NUMBER]),
    _DrawEntry([Method("choice")], [Kind.DRAW, NUMBER_TUPLE | NUMBER_LIST | NUMBER_VECTOR]),
]

# A range is bad if it is empty, or if an end reaches ±2^62.
_BAD_RANGE = [is_empty_range.on(1, 2), limits.is_extreme_bound.on(1), limits.is_extreme_bound.on(2)]
# An end is inexact if it is an integer beyond ±2^53, which a float may not hold.
_INEXACT_ENDS = [limits.is_beyond_exact_floats.on(1), limits.is_beyond_exact_floats.on(2)]
_GENERATOR = [
    Entry([Method("random")], [Kind.GENERATOR]),
    Entry([Method("integers")], [Kind.GENERATOR, INT, INT], [*_BAD_RANGE, is_wide_range.on(1, 2)]),
    Entry([Method("uniform")], [Kind.GENERATOR, REAL, REAL], [*_BAD_RANGE, *_INEXACT_ENDS]),
    Entry([Method("geometric")], [Kind.GENERATOR, REAL], [_is_unusual_probability.on(1)]),
]

ENTRIES = [*_DRAWS, *_GENERATOR]
