"""What several of the paper's claims share about the points seen online."""

import math
from typing import Any

import sympy

from neurodrift.theory import gaps


def points_of_4_1(r: int) -> int:
    return math.ceil(4 * math.pi * r * math.log(r))


def points_of_4_2(r: int) -> int:
    return math.ceil(6 * math.log(r) ** 2)


def long_gap_chance(t: int, radians: Any) -> Any:
    """The chance that some gap among t points exceeds this angle, to 30 digits."""
    return sympy.Float(str(gaps.largest_survival(t, radians / (2 * sympy.pi))), 30)
