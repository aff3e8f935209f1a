"""The kernel alone refuses a proved statement that an edit has made false.

Each proved claim's statement is edited in many small ways, and handed to the kernel with the facts
of the claim's own proof. An edit that the kernel accepts must be true on numbers.
"""

import dataclasses
from fractions import Fraction
from itertools import islice

import pytest

import neurodrift
from neurodrift.checks.claims import proving
from neurodrift.model.runs.runner import Runner
from neurodrift.theory import Refused
from neurodrift.theory.kernel import terms
from neurodrift.theory.kernel.operators import instantiate_body
from neurodrift.theory.numerics import trials

WITHOUT_PROOF = {"theorem-3.4-potential-corrected"}  # its statement is only checked on numbers
PROVED_CLAIMS = {
    claim.id: claim
    for claim in neurodrift.claims().claims
    if claim.formal and claim.expected == "holds" and claim.id not in WITHOUT_PROOF
}
FLIPPED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<", "==": "!=", "+": "-", "-": "+", "*": "/"}


class ProofReached(Exception):
    """Ends a claim's function at its call of `effort.prove`, and carries the facts of that call."""


def facts_of_proof(claim, monkeypatch):
    """Return the facts that the claim hands to the kernel, and skip all tests on numbers."""

    def stop(statement, facts, order, asymptotics):
        raise ProofReached(facts)

    monkeypatch.setattr(proving, "objection", lambda statement: None)
    monkeypatch.setattr(proving, "prove_statement", stop)
    with Runner(workers=1) as runner, pytest.raises(ProofReached) as reached:
        claim.check(neurodrift.Effort("quick", runner, claim.formal))
    return reached.value.args[0]


def edited_terms(term):
    """Yield each term that differs in one constant, exponent, factor, sign or named quantity."""
    yield from edits_of_leaf_or_power(term)
    yield from edits_of_operation(term)
    is_built_in_operation = term.data is None
    if is_built_in_operation:
        editable = term.args[:1] if term.op == "^" else term.args  # an exponent must stay whole
        for place, argument in enumerate(editable):
            for edited in edited_terms(argument):
                yield terms.apply(term.op, *term.args[:place], edited, *term.args[place + 1 :])


def edits_of_leaf_or_power(term):
    """Yield changed values of a number, a power, a name, a function or an expected time."""
    if term.op == "number":
        for number in (term.data + 1, term.data - 1, term.data * 100):
            yield terms.as_term(number)
    elif term.op == "^":
        base, exponent = term.args
        yield from (base, base ** int(exponent.data + 1))
    elif term.op == "defined" and term.sort != "bool":
        yield from (term * Fraction(1, 100), term + 1, term**2)
    elif term.op == "bound" and term.data.operator.definition is None:  # the time to some target
        target = instantiate_body(term, *term.data.bound)
        for other_target in islice(edited_terms(target), 4):
            yield term.data.operator.over(term.data.bound, other_target)
    elif term.op == "function":
        yield from (term * Fraction(1, 100), term + 1)


def edits_of_operation(term):
    """Yield the term with its operation flipped, with one operand alone, or with a scaled bound."""
    if term.op in FLIPPED:
        yield terms.apply(FLIPPED[term.op], *term.args)
    if term.op in ("+", "*", "/"):
        yield from term.args
    if term.op in ("<=", ">=") and term.args[1].op != "number":
        left, bound = term.args
        for factor in (0, 100):
            yield terms.apply(term.op, left, bound * factor)


def edited_statements(statement):
    """Yield the statement without each hypothesis in turn, and with each edited conclusion."""
    given = list(statement.given)
    for place in range(len(given)):
        yield dataclasses.replace(statement, given=given[:place] + given[place + 1 :])
    for then in dict.fromkeys(edited_terms(statement.then)):
        yield dataclasses.replace(statement, then=then)


def is_false_on_numbers(statement):
    try:
        trial = trials.try_statement(statement)
    except (Refused, ArithmeticError, ValueError):  # it has no value in one of its cases
        return False
    return trial.counterexample is not None or trial.suspect is not None


@pytest.mark.parametrize("claim_id", PROVED_CLAIMS)
def test_no_false_edit_gets_through(claim_id, monkeypatch, figure):
    claim = PROVED_CLAIMS[claim_id]
    statement = claim.formal
    facts = facts_of_proof(claim, monkeypatch)
    assert proving.derive_statement(statement, facts).formula is statement.formula

    refused = []
    accepted = []
    for edit in edited_statements(statement):
        try:
            proving.derive_statement(edit, facts)
            accepted.append(edit)
        except Refused:
            refused.append(edit)
    assert not any(is_false_on_numbers(edit) for edit in accepted)
    has_false_edit = any(is_false_on_numbers(edit) for edit in reversed(refused))
    assert has_false_edit, "no edit is false, so this test shows nothing"
    edits = len(refused) + len(accepted)
    figure(f"edits of {claim_id} that the kernel refuses", f"{len(refused)} of {edits}")
