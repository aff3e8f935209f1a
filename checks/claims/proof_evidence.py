"""Describes formal statements and their proofs as JSON, for the evidence that a report shows.

The proofs are those that the kernel, the proof checker, has accepted. Each step's `note` has its
title and its kind: a "lemma" was derived, whereas a "textbook" theorem, a step in "prose" and a
cited "claim" are taken on trust.

All formulas are written in LaTeX. Each symbol is explained once, at the first formula that has it.
"""

import hashlib
from collections.abc import Sequence
from fractions import Fraction

from neurodrift.checks.claims.objections import cached_trial
from neurodrift.checks.claims.search import format_value
from neurodrift.reports.schema.claims import EvidenceJson
from neurodrift.reports.schema.proofs import (
    ClaimProofJson,
    ClaimStatementJson,
    OrderJson,
    ShortStepJson,
    StatementJson,
    StepJson,
)  # fmt: skip
from neurodrift.theory.display.glossary import Symbol, list_symbols
from neurodrift.theory.display.orders import order_text
from neurodrift.theory.display.transcript import Step
from neurodrift.theory.display.typeset import latex, latex_clauses, one_line_latex
from neurodrift.theory.kernel.orders import Order
from neurodrift.theory.kernel.query import write_query
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Term, all_of, as_term, sort_by_name

_DIGEST_LENGTH = 16  # hexadecimal digits
_LONGEST_EXACT_NUMBER = 9  # characters


def statement_digest(statement: Statement) -> str:
    """Return a short hash of what a reader and the solver see of the statement.

    Worker processes cannot share a statement's objects, so statements are compared by this hash.
    """
    formula = statement.formula
    views = (latex(formula), list_symbols(formula), write_query([formula], is_linear=True))
    return hashlib.sha256(repr(views).encode()).hexdigest()[:_DIGEST_LENGTH]


def describe_formula(formula: Term, explained: set[Symbol]) -> StatementJson:
    """Return the hypotheses, the conclusions, and the symbols that are not yet `explained`."""
    hypotheses, conclusions = latex_clauses(formula)
    new_symbols = [symbol for symbol in list_symbols(formula) if symbol not in explained]
    return {
        "given": hypotheses,
        "then": conclusions,
        "symbols": [
            {"symbol": symbol, "meaning": meaning, "definition": definition}
            for symbol, meaning, definition in new_symbols
        ],
    }


def describe_statement(statement: Statement, *, has_proof: bool) -> ClaimStatementJson:
    """Return a claim's formula, with its range and its orders of growth if a proof shows them."""
    formula = describe_formula(statement.formula, explained=set())
    if not has_proof:
        return {**formula, "covers": [], "orders": []}
    _, covered = latex_clauses(all_of(*statement.covers))
    orders = [_describe_order(order) for order in statement.orders]
    return {**formula, "covers": covered, "orders": orders}


def _describe_order(order: Order) -> OrderJson:
    return {
        "of": latex(order.inequality.args[0]),
        "order": order_text(order),
        "fixed": [latex(constant) for constant in sort_by_name(order.constants)],
    }


def describe_proof(statement: Statement, steps: Sequence[Step]) -> EvidenceJson:
    """Return the evidence for a statement that has been derived in these steps.

    The keys "steps" and "rests_on" repeat the proof in short, in the form that programs written for
    the first release read.
    """
    return {
        "proof": _describe_derivation(statement, steps),
        "steps": [_describe_in_short(step) for step in steps if step.note.kind == "lemma"],
        "rests_on": [step.note.title for step in steps if step.note.kind != "lemma"],
    }


def _describe_derivation(statement: Statement, steps: Sequence[Step]) -> ClaimProofJson:
    """Return the whole proof: its numbered steps, and how the statement was tested on numbers."""
    explained = set(list_symbols(statement.formula))
    described_steps = []
    for number, step in enumerate(steps, start=1):
        described_steps.append(_describe_step(number, step, explained))
        explained.update(list_symbols(step.formula))

    trial = cached_trial(statement)  # the statement, evaluated in each of its test cases
    witness = trial.witness or {}  # a case that shows that the hypotheses can be met
    return {
        "witness": [f"{latex(name)} = {_latex_number(number)}" for name, number in witness.items()],
        "digest": statement_digest(statement),
        "cases": trial.cases,
        "queries": sum(len(step.queries) for step in steps),
        "steps": described_steps,
    }


def _describe_step(number: int, step: Step, explained: set[Symbol]) -> StepJson:
    """Return one step, with a citation's id and digest, or a prose step's number of test cases."""
    note = step.note
    cited = note.statement if note.kind == "claim" else None
    argued = note.statement if note.kind == "prose" else None
    return {
        "number": number,
        "kind": note.kind,
        "title": note.title,
        "words": note.words,
        **describe_formula(step.formula, explained),
        "assumes": list(note.assumes),
        "from": list(step.rests_on),
        "claim": note.title if cited else None,
        "digest": statement_digest(cited) if cited else None,
        "queries": [file_name for file_name, _ in step.queries],
        "cases": cached_trial(argued).cases if argued else None,
    }


def _describe_in_short(lemma: Step) -> ShortStepJson:
    """Return a lemma in the short form. It always holds, or the kernel would have refused it."""
    return {
        "says": lemma.note.title,
        "tool": "z3",
        "query": one_line_latex(lemma.formula),
        "holds": True,
        "counterexample": None,
    }


def _latex_number(number: Fraction | int) -> str:
    """Return a short rational exactly, and a long one to six digits."""
    is_short = len(str(number)) <= _LONGEST_EXACT_NUMBER
    return latex(as_term(number)) if is_short else format_value(number)
