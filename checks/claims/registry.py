"""Claims: the decorator that makes one, and where they are found."""

import fnmatch
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from neurodrift.checks.claims import measuring, proving
from neurodrift.checks.claims.effort import Effort
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.results import HIDDEN, Record, Result
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused, Term
from neurodrift.theory.proving import typeset

Checker = Callable[[Effort], Any]


@dataclass(frozen=True, kw_only=True)
class Claim(Record):
    id: str
    source: str
    expected: str
    statement: str
    remarks: str
    formula: str | None
    fault: str | None
    effect: str | None
    headline: bool
    ours: bool  # it is new, and no paper has it
    formal: Statement | None = field(metadata=HIDDEN, repr=False, compare=False)
    citation: str | None = None  # of the paper that it belongs to
    origin: Path = field(default=Path(), metadata=HIDDEN, repr=False, compare=False)  # its file
    check: Checker = field(metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class ClaimList(Result):
    command = "claims"
    claims: tuple[Claim, ...]
    loaded: tuple[Claim, ...] = field(metadata=HIDDEN)  # also those that were not chosen


def claim(
    id: str,
    *,
    source: str = "",
    expected: str = "holds",
    formula: Statement | str | None = None,
    fault: str | None = None,
    effect: str | None = None,
    headline: bool = False,
) -> Callable[[Checker], Claim]:
    """Make a claim of a function that takes an `Effort`.

    The function returns a `Finding`, or what `simulate`, `exact` or `check_bound` return given a
    bound, or what `drift` returns given `at_least`. The first paragraph of its docstring is the
    statement. The rest are remarks, such as how the statement is read.

    Args:
        id: letters, digits, dots and dashes.
        source: where the statement is made. One that begins with "ours" marks a new result.
        expected: "holds", "fails" or "open".
        formula: a `theory.Statement`, which is typeset, tested on numbers, and the goal of
            `effort.prove`. Or LaTeX, which is only shown.
        fault: what kind of fault it is if the statement fails, such as "a misprint".
        effect: what that changes, and what is left standing.
        headline: whether reports put it first.

    >>> import neurodrift
    >>> @neurodrift.claim("squares", expected="holds")
    ... def squares(effort):
    ...     "No square is negative."
    ...     return neurodrift.for_all(n=range(-9, 10), holds=lambda n: (n * n, ">=", 0))
    >>> squares.statement
    'No square is negative.'
    """
    if not isinstance(id, str) or not re.fullmatch(r"\w[\w.-]*", id):
        raise InputError(
            f"The claim id {values.shown(id)} is not usable. "
            'Write @claim("my-claim"), with letters, digits, dots and dashes.'
        )
    expectation = values.choice(expected, "expectation", ("holds", "fails", "open"))
    if isinstance(formula, Term):
        raise InputError(f"The formula of {id} is a term. Give a Statement, with it as `then`.")
    formal = formula if isinstance(formula, Statement) else None
    latex = typeset.in_one_line(formula.formula) if isinstance(formula, Statement) else formula

    def decorate(function: Checker) -> Claim:
        statement, _, remarks = (inspect.getdoc(function) or id).partition("\n\n")
        return Claim(
            id=id,
            source=source,
            expected=expectation,
            statement=" ".join(statement.split()),
            remarks=" ".join(remarks.split()),
            formula=latex,
            fault=fault,
            effect=effect,
            headline=headline,
            ours=re.match(r"ours\b", str(source), re.IGNORECASE) is not None,
            formal=formal,
            check=function,
        )

    return decorate


def finding_of(claim: Claim, effort: Effort) -> Finding:
    """Run the claim's function, and hold what it says against the claim's own statement."""
    try:
        finding = measuring.as_finding(claim.check(replace(effort, _statement=claim.formal)))
    except Refused as error:
        finding = proving.refusal(error)
    return proving.settled(claim.formal, finding)


def select(patterns: Sequence[str], paper: Path, own: Iterable[Path]) -> ClaimList:
    """The claims in these files and folders whose ids match any of the globs. With no glob, all.

    A user's id wins over the paper's, or every claim that a release adds could break a user's file.
    """
    loaded = claims_in(paper)
    known, taken, notes = {each.id: each for each in loaded}, set(), []
    for path in own:
        for each in claims_in(path):
            if each.id in taken:
                raise InputError(f"The claim id {each.id!r} in {path} is taken. Choose another.")
            if known.pop(each.id, None):
                notes.append(f"{each.id} in {path} replaces the built-in claim of that id.")
            known[each.id] = each
            taken.add(each.id)
            loaded.append(each)
    for pattern in patterns:
        if not fnmatch.filter(known, pattern):
            error = values.unknown(pattern, "claim", list(known))
            raise InputError(f"{error} The command claims lists those of each `paper`.")
    ids = [id for id in known if not patterns or any(fnmatch.fnmatch(id, p) for p in patterns)]
    return ClaimList(
        claims=tuple(known[id] for id in ids), loaded=tuple(loaded), notes=tuple(notes)
    )


def claims_in(path: Path) -> list[Claim]:
    """They belong to the paper that the file, or a folder's `__init__.py`, has as `CITATION`."""
    return claims_of(files.run_python(path, "claims file"), path)


def claims_of(modules: Sequence[ModuleType], path: Path) -> list[Claim]:
    defined = (value for module in modules for value in vars(module).values())
    found = {id(value): value for value in defined if isinstance(value, Claim)}
    if not found:
        raise InputError(f"The claims file {path} has no claim. Mark a function with @claim.")
    citation = getattr(modules[0], "CITATION", None)
    citation, origin = citation and str(citation), path.expanduser().absolute()
    return [replace(each, citation=citation, origin=origin) for each in found.values()]
