"""Patterns for the paths of a report's tables and figures, which are known before the work is."""

import re
from collections.abc import Iterable

from neurodrift.reports.document import slug

_GROWTH = r"runtimes|growth(-\d+)?|quantiles"
_EXPLORED = rf"{_GROWTH}|best|sweep|at|tail|loss|variable-\d+"
_OVERVIEW = "theorems|ours|caveats|corrections|denied|what-rests-on-what"
_OF_COMMAND = {
    "simulate": _EXPLORED,
    "exact": _EXPLORED,
    "bound": _GROWTH,
    "operator check": f"checks|{_GROWTH}",
    "conform": "conformance|survival",
    "drift": r"drift(-\d+(-samples|-worst|-bounds|-tails)?)?|scaling|obstruction",
    "verify": f"{_OVERVIEW}|verdicts|supporting|quantiles",
}
_OF_CLAIM = r"(-table)?(-\d+){0,2}|-witness|-controls|-proof"

_RELEASED = (
    r"runtimes|growth(-\d+)?|checks|drift(-\d+(-samples|-worst|-bounds)?)?"
    "|theorems|corrections|verdicts"
)
_RELEASED_OF_CLAIM = r"(-table)?(-\d+){0,2}|-witness"


def of_command(command: str, claims: Iterable[str] = ()) -> str:
    return _paths(_OF_COMMAND[command], claims, _OF_CLAIM)


def of_the_first_release(claims: Iterable[str]) -> str:
    """What any of its commands could write."""
    return _paths(_RELEASED, claims, _RELEASED_OF_CLAIM)


def _paths(fixed: str, claims: Iterable[str], endings: str) -> str:
    stems = "|".join([fixed, *(f"{re.escape(slug(id))}({endings})" for id in claims)])
    return rf"tables/({stems})\.(tex|csv)|figures/({stems})\.(svg|pdf)"
