"""The elementary functions, and the closed list of textbook theorems about them.

Calling one of them builds a symbolic term, and a proof knows nothing of it but `TEXTBOOK`. The
numerical values serve only to test statements on numbers. There each function is total: outside
its domain it gives 0, or its value at the border.
"""

from collections.abc import Mapping
from fractions import Fraction

from neurodrift.theory.kernel.terms import Function, Term, all_of, implies, real
from neurodrift.theory.reals import Mpf, mp


def _real_power(base: Mpf, exponent: Mpf) -> Mpf:
    """Return base^exponent, or 0 where that is no real number."""
    if base > 0 or (base == 0 and exponent >= 0):
        return base**exponent
    if base < 0 and exponent == int(exponent):
        return base ** int(exponent)
    return 0


# Each has its LaTeX, with <0> and <1> for the arguments, then an empty meaning, since a report need
# not explain it, and then its value in mpmath. π is a function of no arguments.
ln = Function(r"\ln <0>", "", lambda x: mp.ln(x) if x > 0 else 0)
exp = Function(r"\exp <0>", "", mp.exp)
sin = Function(r"\sin <0>", "", mp.sin)
cos = Function(r"\cos <0>", "", mp.cos)
arcsin = Function(r"\arcsin <0>", "", lambda x: mp.asin(max(-1, min(x, 1))))
arccot = Function(r"\operatorname{arccot} <0>", "", lambda x: mp.pi / 2 - mp.atan(x))
power = Function(r"\left(<0>\right)^{<1>}", "", _real_power)
sqrt = Function(r"\sqrt{<0>}", "", lambda x: mp.sqrt(max(x, 0)))
pi = Function(r"\pi", "", lambda: +mp.pi)()

x = real("x")
y = real("y")
z = real("z")

# The formula of each title holds for all real x, y and z. `==` and `<` build formulas, `all_of` and
# `&` are "and", and `implies` takes the hypotheses and then the conclusion.
TEXTBOOK: Mapping[str, Term] = {
    "The logarithm lies below its tangents": all_of(
        ln(1) == 0, implies([x > 0, y > 0], ln(y) <= ln(x) + (y - x) / x)
    ),
    "The logarithm of a product": implies([x > 0, y > 0], ln(x * y) == ln(x) + ln(y)),
    "The exponential inverts the logarithm": all_of(exp(x) > 0, ln(exp(x)) == x),
    "The laws of powers": all_of(
        power(x, 0) == 1,
        implies([x >= 0, y >= 0], power(x, y + 1) == x * power(x, y)),
        implies(x > 0, (power(x, y) > 0) & (ln(power(x, y)) == y * ln(x))),
    ),
    "The square root": implies(x >= 0, all_of(sqrt(x) >= 0, sqrt(x) ** 2 == x)),
    "Bounds on π": all_of(pi > Fraction(314, 100), pi < Fraction(315, 100)),
    "The theorem of Pythagoras": sin(x) ** 2 + cos(x) ** 2 == 1,
    "The symmetries of sine and cosine": all_of(
        sin(-x) == -sin(x), sin(pi - x) == sin(x), cos(x) == sin(pi / 2 - x), cos(-x) == cos(x)
    ),
    "The sine of a difference": sin(x - y) == sin(x) * cos(y) - cos(x) * sin(y),
    "The sine rises": implies([x >= -pi / 2, x < y, y <= pi / 2], sin(x) < sin(y)),
    "Jordan's inequality": implies([x >= 0, x <= pi / 2], x <= pi / 2 * sin(x)),
    "The arcsine": implies(abs(x) <= 1, (abs(arcsin(x)) <= pi / 2) & (sin(arcsin(x)) == x)),
    # The slope 1/√(1 − t²) of the arcsine is no larger at zt than at t. Integrate from x to y.
    "The arcsine is flatter towards 0": implies(
        [abs(x) <= 1, abs(y) <= 1, abs(z) <= 1],
        abs(arcsin(z * y) - arcsin(z * x)) <= abs(z) * abs(arcsin(y) - arcsin(x)),
    ),
    "The arccotangent": all_of(arccot(x) > 0, arccot(x) < pi, cos(arccot(x)) == x * sin(arccot(x))),
}
