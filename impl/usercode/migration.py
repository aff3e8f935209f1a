"""Which runs of a user's code that release 0.2.0 stored can still be used.

That release compiled without an allow-list, so some of its runs are wrong. It filed them under the
same digest as we do, without `KEY_PREFIX`.
"""

from collections.abc import Iterable

from neurodrift.impl.usercode.allowed import arrays, elementwise, limits, randomness
from neurodrift.impl.usercode.compiler import Compiled
from neurodrift.impl.usercode.references import codes, user_codes

KEY_PREFIX = "checked:"

# The release had these guards too, or without them it could only miss a number's last digit, or
# draw other numbers from the same law.
_HARMLESS = (
    limits.sum_overflows,
    limits.difference_overflows,
    limits.product_overflows,
    limits.has_no_negative,
    limits.shift_is_too_wide,
    limits.left_shift_overflows,
    limits.is_negative_exponent,
    limits.power_overflows,
    limits.is_extreme,
    limits.is_beyond_floats,
    limits.comparison_rounds,
    limits.quotient_rounds_twice,
    limits.sum_may_round,
    limits.product_may_round,
    limits.power_may_be_of_integers,
    elementwise.shapes_differ,
    arrays.is_empty,
    randomness.is_empty_range,
    randomness.is_wide_range,
)


def ran_as_in_python(program: Iterable[Compiled]) -> bool:
    """Whether the code uses only constructs that the release compiled to what they mean."""
    harmless = {guard.test for guard in _HARMLESS}
    for compiled in program:
        guards = {guard.test for entry in compiled.usage.entries for guard in entry.guards}
        if compiled.refusal or not guards <= harmless or _calls_pow(compiled):
            return False
    return True


def _calls_pow(compiled: Compiled) -> bool:
    """The release guarded `**`, and not `pow`."""
    nested = [code for outer in user_codes(*compiled.functions) for code in codes(outer)]
    return any("pow" in code.co_names for code in nested)
