"""Formal statements and their proofs, as a reader sees them. All formulas are LaTeX.

The *kernel* is the small trusted program that derives theorems, with the help of an SMT solver.
A *claim* is a paper's or a user's statement, and has an id. A *digest* is a short hash by which two
copies of a statement are compared. A *case* is a choice of numbers for a statement's variables.
"""

from typing import Literal, NotRequired, TypedDict

# A "lemma" is checked by the kernel. The other kinds are taken on trust: a named "textbook"
# theorem, a step that is argued in "prose", and another "claim".
StepKind = Literal["lemma", "textbook", "prose", "claim"]

# `from` is a keyword, which the body of a class cannot have as a key.
_Premises = TypedDict("_Premises", {"from": list[int]})  # the numbers of the steps that are used


class SymbolJson(TypedDict):
    """A symbol of a formula, explained."""

    symbol: str
    meaning: str  # in words
    definition: str | None  # as a formula, unless the symbol is a variable


class StatementJson(TypedDict):
    """A statement of the form: if all of `given` hold, then all of `then` do."""

    given: list[str]
    then: list[str]
    symbols: list[SymbolJson]  # those that no earlier statement of the same proof explains


class OrderJson(TypedDict):
    """The order of growth of one of a statement's bounds."""

    of: str  # the quantity that is bounded
    order: str  # in plain text, such as "O(log² r)"
    fixed: list[str]  # the variables on which the hidden constants depend


class ClaimStatementJson(StatementJson):
    """A claim's own statement. Results of releases before 0.3 lack the further keys."""

    covers: NotRequired[list[str]]  # the range on which it must apply, if it names one
    orders: NotRequired[list[OrderJson]]


class StepJson(StatementJson, _Premises):
    """One numbered step of a proof, with its statement and the steps that it follows `from`."""

    number: int  # from 1
    kind: StepKind
    title: str
    words: str  # the argument, as a paragraph
    assumes: list[str]  # the textbook theorems that a step in prose calls on
    claim: str | None  # for a step that cites another claim, that claim's id
    digest: str | None  # for such a step, the digest of the cited statement
    queries: list[str]  # the names of the files with the solver's queries for this step
    cases: int | None  # for a step in prose, on how many cases its statement was tested


class DerivationJson(TypedDict):
    """The steps of a proof, and how its statement was tested on numbers."""

    steps: list[StepJson]  # each after those that it uses. The last is the statement itself.
    witness: list[str]  # values of the variables that meet the hypotheses, such as "r = 8"
    cases: int  # on how many cases the statement was tested
    queries: int  # how many queries the solver answered


class ClaimProofJson(DerivationJson):
    """The kernel's proof of a claim."""

    digest: str  # of the claim's statement


class ShortStepJson(TypedDict):
    """A step that a tool checked, in short. Every release writes these, and 0.1 only these."""

    says: str  # the step's title
    tool: str  # "z3" or "sympy"
    query: str  # what the tool was asked
    holds: bool | None  # null if the tool could not decide
    counterexample: str | None
