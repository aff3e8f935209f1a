"""Holds the words of a measured claim against the checks that its function made.

A claim's *words* are its docstring, and its *statement* is the first paragraph. No proof ties them
to the code, so three things are compared: each bound that was checked must be in the words, each
order of growth in the statement must have been checked, and each kind of setting that the statement
names must have been run. A finding's `checked` has the bound and the setting of each check.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import Any

from neurodrift import Effort, Finding, claim

_Check = Callable[[Effort], Finding]

_ORDER = re.compile(r"\b[OΩΘ]\((?:[^()]|\([^()]*\))*\)")
# The phrases that name a kind of setting, with the option and the value that they stand for.
_KINDS_OF_SETTING = {
    "BINA": ("algorithm", "bina"),
    "NA": ("algorithm", "na"),
    "Half": ("problem", "half"),
    "Quarter": ("problem", "quarter"),
    "TwoQuarters": ("problem", "two-quarters"),
    "online": ("evaluation", "online"),
    "free bias": ("bias", "free"),
    "without bias": ("bias", "0"),
    "local": ("operator", "local"),
    "self-adjusting": ("operator", "self-adjusting"),
    "two neurons": ("neurons", "2"),
    "three dimensions": ("dimension", "3"),
}


def measured_claim(id: str, **options: Any) -> Callable[[_Check], object]:
    """Return a decorator like `claim`, whose verdict is "error" if words and checks disagree."""

    def decorate(function: _Check) -> object:
        words = inspect.getdoc(function) or ""

        @wraps(function)
        def check(effort: Effort) -> Finding:
            finding = function(effort)
            disagreement = next(disagreements(words, finding), None)
            return (
                replace(finding.saying(disagreement), verdict="error") if disagreement else finding
            )

        return claim(id, **options)(check)

    return decorate


def disagreements(words: str, finding: Finding) -> Iterator[str]:
    """Yield a sentence on each way in which the words say something else than was checked."""
    statement = " ".join(words.partition("\n\n")[0].split())
    bounds = [check.bound for check in finding.checked]
    for bound in bounds:
        if _plain(bound) not in _plain(words):
            yield f"But it checks {bound}, which its words do not name."
    for order in _ORDER.findall(statement):
        if _plain(order) not in map(_plain, bounds):
            yield f"But its words say {order}, which it does not check."

    settings = [check.setting for check in finding.checked if check.setting]
    for phrase, (option, value) in _KINDS_OF_SETTING.items():
        is_named = re.search(rf"\b{phrase}\b", statement, re.IGNORECASE)
        was_run = any(str(setting[option]) == value for setting in settings)
        if settings and is_named and not was_run:
            yield f"But its words say “{phrase}”, and it runs no such setting."


def _plain(text: str) -> str:
    """Return the text without white space, and with ^2 and ^3 for the superscripts."""
    return "".join(text.split()).replace("²", "^2").replace("³", "^3")
