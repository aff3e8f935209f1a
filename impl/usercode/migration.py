"""Decides which runs of a user's code that release 0.2.0 stored can still be used.

That release compiled without an allow-list, so some of its runs are wrong. It filed them under the
same digest as later releases do, but without `KEY_PREFIX`. The allow-list's guards mark the
constructs whose compiled form can differ from Python, so they also tell which runs are in doubt.
"""

from collections.abc import Iterable

from neurodrift.impl.usercode.allowed import array_guards, limits, randomness
from neurodrift.impl.usercode.compiling.compiler import Compilation
from neurodrift.impl.usercode.inspection.bytecode import all_names
from neurodrift.impl.usercode.inspection.references import user_codes

KEY_PREFIX = "checked:"

# The release had these guards too, or without them it could only miss a number's last digit, or
# draw other numbers from the same law.
_HARMLESS_GUARDS = (
    limits.sum_overflows,
    limits.difference_overflows,
    limits.product_overflows,
    limits.negation_overflows,
    limits.shift_is_too_wide,
    limits.left_shift_overflows,
    limits.is_negative_exponent,
    limits.power_overflows,
    limits.is_extreme_bound,
    limits.is_beyond_exact_floats,
    limits.comparison_rounds,
    limits.quotient_rounds_twice,
    limits.sum_may_round,
    limits.product_may_round,
    limits.power_may_be_of_integers,
    array_guards.shapes_differ,
    array_guards.is_empty,
    randomness.is_empty_range,
    randomness.is_wide_range,
)


def is_sound_in_0_2(compilations: Iterable[Compilation]) -> bool:
    """Return whether the code has only constructs that release 0.2.0 compiled to what they mean."""
    for compilation in compilations:
        if compilation.refusal or _needs_newer_guard(compilation) or _calls_pow(compilation):
            return False
    return True


def _needs_newer_guard(compilation: Compilation) -> bool:
    # One guard appears with various positions of operands, so guards are compared by their tests.
    harmless = {guard.test for guard in _HARMLESS_GUARDS}
    needed = {guard.test for entry in compilation.usage.entries for guard in entry.guards}
    return not needed <= harmless


def _calls_pow(compilation: Compilation) -> bool:
    """Return whether the code names `pow`. The release guarded only `**`."""
    return any("pow" in all_names(code) for code in user_codes(*compilation.functions))
