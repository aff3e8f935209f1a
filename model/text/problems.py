"""Reads a classification problem, such as `quarter`, `fraction:1/3` or `arcs:0-60,120-180`.

A problem is a set of arcs of the unit circle, whose points are the positive ones. Users give
degrees, and the result is in units of π, so the whole circle is 2.
"""

import re
from fractions import Fraction

from neurodrift.impl.arrays import Arc, Arcs
from neurodrift.impl.errors import InputError
from neurodrift.model.text import values

_NAMED = {"half": "arcs:0-180", "quarter": "arcs:0-90", "two-quarters": "arcs:0-90,180-270"}
_ARC = re.compile(r"\s*(?P<start>-?[^-]+)-(?P<end>-?[^-]+)")  # either end may be negative
_FULL_TURN = 2
_MOST_ARCS = 32


def parse_problem(problem: str) -> Arcs:
    """Return the problem's arcs as pairs (start, end), disjoint and in order.

    Each starts in [0, 2), and the last may end past 2. `fraction:C` is one arc from 0, which takes
    the share C of the circle.
    """
    kind, colon, detail = _NAMED.get(problem, problem).partition(":")
    if colon and kind == "fraction":
        share = values.parse_number(detail, "The fraction")
        if not 0 < share < 1:
            raise InputError(f"The problem {problem!r} is no proper share. Give 0 < C < 1.")
        return ((Fraction(0), _FULL_TURN * share),)
    if colon and kind == "arcs":
        arcs = _merge([_parse_arc(text) for text in detail.split(",")])
        if any(end - start >= _FULL_TURN for start, end in arcs):
            raise InputError(f"The problem {problem!r} is the whole circle. Leave some of it out.")
        if len(arcs) > _MOST_ARCS:
            raise InputError(f"The problem has {len(arcs)} arcs. Give at most {_MOST_ARCS}.")
        return arcs
    raise values.unknown_name_error(
        problem, "problem", [*_NAMED, "fraction:C", "arcs:0-60,120-180"]
    )


def _parse_arc(text: str) -> Arc:
    """Return the arc that text such as `120-180` gives in degrees. It starts in [0, 2)."""
    match = _ARC.fullmatch(text)
    if not match:
        raise InputError(f"The arc {values.quote(text)} lacks an end. Write it like 120-180.")
    start = values.parse_number(match["start"], "The arc's end") / 180
    end = values.parse_number(match["end"], "The arc's end") / 180
    length = end - start
    if length < 0:  # 300-30 passes through 0
        length += _FULL_TURN
    if length <= 0 or max(abs(start), abs(end)) > 2 * _FULL_TURN:
        raise InputError(
            f"The arc {values.quote(text)} is empty or out of range. "
            "Give two different angles in degrees, such as 120-180."
        )
    start %= _FULL_TURN
    return start, start + length


def _merge(arcs: list[Arc]) -> Arcs:
    """Return the union of the arcs, in order. Those that touch or overlap become one."""
    first_arc, *later_arcs = sorted(arcs)
    merged = [first_arc]
    for start, end in later_arcs:
        last_start, last_end = merged[-1]
        if start <= last_end:
            merged[-1] = (last_start, max(end, last_end))
        else:
            merged.append((start, end))
    # The last arc may pass through 0, and reach into the first ones.
    while len(merged) > 1:
        first_start, first_end = merged[0]
        last_start, last_end = merged[-1]
        if last_end < first_start + _FULL_TURN:
            break
        merged[-1] = (last_start, max(last_end, first_end + _FULL_TURN))
        del merged[0]
    return tuple(merged)
