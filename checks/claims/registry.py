"""Claims: the decorator that makes one, and how they are collected from files and folders.

A claim is a statement together with the function that checks it. That function takes an `Effort`,
which says how hard to look, and its result becomes a `Finding`, which has the verdict. The
built-in claims are in one folder for each paper. The kernel is the proof checker.
"""

import fnmatch
import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType

from neurodrift.checks.claims import measuring, orders, proving
from neurodrift.checks.claims.effort import Effort
from neurodrift.checks.claims.finding import Finding, ordered_union
from neurodrift.checks.results import HIDDEN, Record, Result
from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.display import typeset
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused, Term

# A claim's function returns a `Finding`, or a result with a verdict, such as a checked bound.
CheckFunction = Callable[[Effort], object]

_MEASURED_VERDICTS = (Verdict.CONSISTENT, Verdict.INCONCLUSIVE, Verdict.CONTRADICTED)


@dataclass(frozen=True, kw_only=True)
class Claim(Record):
    """A statement, the function that checks it, and what a report says about it."""

    id: str
    source: str  # where the statement is made, such as "Section 3.1"
    expected: str  # "holds", "fails" or "open"
    statement: str  # in words
    remarks: str
    formula: str | None  # in LaTeX
    fault: str | None  # what kind of fault it is if the statement fails, such as "a misprint"
    effect: str | None  # what such a failure changes
    headline: bool  # reports put it first
    ours: bool  # it is new, and no paper has it
    # The formula, if it is given in the form that can be tested on numbers and proved.
    formal: Statement | None = field(metadata=HIDDEN, repr=False, compare=False)
    citation: str | None = None  # of the paper that it belongs to
    # The id of the claim that it uses whenever its verdict comes from measurement.
    measurements_use: str | None = field(default=None, metadata=HIDDEN, repr=False)
    # The file or folder that it was loaded from. A worker process loads it from there again.
    origin: Path = field(default=Path(), metadata=HIDDEN, repr=False, compare=False)
    check: CheckFunction = field(metadata=HIDDEN, repr=False, compare=False)


@dataclass(frozen=True, repr=False, kw_only=True)
class ClaimList(Result):
    """The claims that were asked for, which is the result of the command `claims`."""

    command = "claims"
    claims: tuple[Claim, ...]
    # All claims of the same files, since a chosen claim may rest on one that was not chosen.
    loaded: tuple[Claim, ...] = field(metadata=HIDDEN)


def claim(
    id: str,
    *,
    source: str = "",
    expected: str = "holds",
    formula: Statement | str | None = None,
    fault: str | None = None,
    effect: str | None = None,
    headline: bool = False,
) -> Callable[[CheckFunction], Claim]:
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
            f"The claim id {values.quote(id)} is not usable. "
            'Write @claim("my-claim"), with letters, digits, dots and dashes.'
        )
    expectation = values.parse_choice(expected, "expectation", ("holds", "fails", "open"))
    if isinstance(formula, Term):
        raise InputError(f"The formula of {id} is a term. Give a Statement, with it as `then`.")
    formal = formula if isinstance(formula, Statement) else None
    latex = typeset.one_line_latex(formula.formula) if isinstance(formula, Statement) else formula
    is_ours = re.match(r"ours\b", str(source), re.IGNORECASE) is not None

    def decorate(function: CheckFunction) -> Claim:
        docstring = inspect.getdoc(function) or id
        statement, _, remarks = docstring.partition("\n\n")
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
            ours=is_ours,
            formal=formal,
            check=function,
        )

    return decorate


def run_claim(claim: Claim, effort: Effort) -> Finding:
    """Run the claim's function, and return its finding.

    If the claim has a formal statement, the verdict is no better than its proof and its test cases
    allow. If the kernel refuses a step of a proof, the verdict is "error".
    """
    effort_with_goal = replace(effort, _statement=claim.formal)
    try:
        finding = measuring.as_finding(claim.check(effort_with_goal))
    except Refused as error:
        finding = proving.refusal_finding(error)
    finding = proving.settle_finding(claim.formal, finding)
    if claim.formal:
        finding = orders.hold_words_against_orders(claim.statement, claim.formal, finding)
    return _add_use_of_measurements(claim, finding)


def _add_use_of_measurements(claim: Claim, finding: Finding) -> Finding:
    """Return the finding, which also uses `claim.measurements_use` if its verdict is measured.

    A proof or an exact counterexample does not use it, and so keeps its strength. A theorem that
    measurements contradict does, since the fault may lie with them.
    """
    used_id = claim.measurements_use
    if used_id is None or used_id == claim.id or finding.verdict not in _MEASURED_VERDICTS:
        return finding
    return replace(finding, uses=ordered_union(finding.uses, [used_id]))


def select_claims(patterns: Sequence[str], paper: Path, user_paths: Iterable[Path]) -> ClaimList:
    """Load the paper's claims and the user's, and choose those whose ids match one of the globs.

    With no glob, all are chosen. A user's claim replaces a built-in one of the same id. If that
    clash were an error, every claim that a release adds could break a user's file.
    """
    loaded = load_claims(paper)
    claims_by_id = {built_in.id: built_in for built_in in loaded}
    user_ids = set()
    notes = []
    for path in user_paths:
        for user_claim in load_claims(path):
            claim_id = user_claim.id
            if claim_id in user_ids:
                raise InputError(f"The claim id {claim_id!r} in {path} is taken. Choose another.")
            if claim_id in claims_by_id:
                del claims_by_id[claim_id]  # so that the new claim is listed among the user's
                notes.append(f"{claim_id} in {path} replaces the built-in claim of that id.")
            claims_by_id[claim_id] = user_claim
            user_ids.add(claim_id)
            loaded.append(user_claim)

    chosen_ids = _match_ids(list(claims_by_id), patterns)
    chosen = tuple(claims_by_id[claim_id] for claim_id in chosen_ids)
    return ClaimList(claims=chosen, loaded=tuple(loaded), notes=tuple(notes))


def _match_ids(ids: list[str], patterns: Sequence[str]) -> list[str]:
    """Return the ids that match a glob, or all if there is none. Each glob must match some id."""
    if not patterns:
        return ids
    matching_ids = set()
    for pattern in patterns:
        matches = fnmatch.filter(ids, pattern)
        if not matches:
            error = values.unknown_name_error(pattern, "claim", ids)
            raise InputError(f"{error} The command claims lists those of each `paper`.")
        matching_ids.update(matches)
    return [claim_id for claim_id in ids if claim_id in matching_ids]


def load_claims(path: Path) -> list[Claim]:
    """Run a Python file, or a folder of them with an `__init__.py`, and return its claims."""
    return collect_claims(files.run_python(path, kind="claims file"), path)


def collect_claims(modules: Sequence[ModuleType], path: Path) -> list[Claim]:
    """Return the claims that these modules define or import, in the order of their first mention.

    The modules are those that running `path` gave. If the first, which is the file itself or a
    folder's `__init__.py`, has a variable `CITATION`, that is the citation of all the claims. Its
    variable `MEASUREMENTS_USE` is the id of a claim that all their measured verdicts use.
    """
    claims_by_identity = {}  # a claim that several modules import counts once
    for module in modules:
        for value in vars(module).values():
            if isinstance(value, Claim):
                claims_by_identity[id(value)] = value
    if not claims_by_identity:
        raise InputError(f"The claims file {path} has no claim. Mark a function with @claim.")

    citation = getattr(modules[0], "CITATION", None)
    if citation:
        citation = str(citation)
    measurements_use = getattr(modules[0], "MEASUREMENTS_USE", None)
    if not isinstance(measurements_use, str | None):
        raise InputError(f"MEASUREMENTS_USE in {path} is no text. Give the id of one claim.")
    origin = path.expanduser().absolute()
    return [
        replace(claim, citation=citation, measurements_use=measurements_use, origin=origin)
        for claim in claims_by_identity.values()
    ]
