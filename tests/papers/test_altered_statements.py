"""The kernel alone refuses a proved statement that an edit has made false."""

import dataclasses
from fractions import Fraction
from itertools import islice

import pytest

import neurodrift
from neurodrift.checks.claims import proving
from neurodrift.model.runs.runner import Runner
from neurodrift.theory import Refused
from neurodrift.theory.kernel import terms
from neurodrift.theory.kernel.operators import body_at
from neurodrift.theory.proving import numbers

VERIFIED = {"theorem-3.4-potential-corrected"}  # it has a statement, but no proof
FORMAL = {
    c.id: c
    for c in neurodrift.claims().claims
    if c.formal and c.expected == "holds" and c.id not in VERIFIED
}
FLIPPED = {"<": ">", "<=": ">=", ">=": "<=", ">": "<", "==": "!=", "+": "-", "-": "+", "*": "/"}


class ProofReached(Exception):
    pass


def facts_for(claim, monkeypatch):
    """What the claim's own proof hands to the kernel, with no test on numbers before or after."""

    def stop(statement, facts, order):
        raise ProofReached(facts)

    monkeypatch.setattr(proving, "objection", lambda statement: None)
    monkeypatch.setattr(proving, "proved", stop)
    with Runner(workers=1) as runner, pytest.raises(ProofReached) as reached:
        claim.check(neurodrift.Effort("quick", runner, claim.formal))
    return reached.value.args[0]


def edits(term):
    """Each term that differs in one constant, exponent, factor or sign, also behind a name."""
    if term.op == "number":
        yield from (terms.as_term(new) for new in (term.data + 1, term.data - 1, term.data * 100))
    elif term.op == "^":
        yield from (term.args[0], term.args[0] ** int(term.args[1].data + 1))
    elif term.op == "defined" and term.sort != "bool":
        yield from (term * Fraction(1, 100), term + 1, term**2)
    elif term.op == "bound" and term.data.operator.definition is None:  # another target
        for target in islice(edits(body_at(term, *term.data.bound)), 4):
            yield term.data.operator.over(term.data.bound, target)
    elif term.op == "function":
        yield from (term * Fraction(1, 100), term + 1)
    if term.op in FLIPPED:
        yield terms.apply(FLIPPED[term.op], *term.args)
    if term.op in ("+", "*", "/"):
        yield from term.args
    if term.op in ("<=", ">=") and term.args[1].op != "number":
        yield from (terms.apply(term.op, term.args[0], term.args[1] * k) for k in (0, 100))
    if term.data is None:
        for place, arg in enumerate(term.args[:1] if term.op == "^" else term.args):
            for new in edits(arg):
                yield terms.apply(term.op, *term.args[:place], new, *term.args[place + 1 :])


def altered(statement):
    given = list(statement.given)
    for place in range(len(given)):
        yield dataclasses.replace(statement, given=given[:place] + given[place + 1 :])
    for then in dict.fromkeys(edits(statement.then)):
        yield dataclasses.replace(statement, then=then)


def is_false(statement):
    try:
        trial = numbers.tried(statement)
        return trial.counterexample is not None or trial.suspect is not None
    except (Refused, ArithmeticError, ValueError):  # it has no value there
        return False


@pytest.mark.parametrize("id", FORMAL)
def test_no_false_edit_gets_through(id, monkeypatch, figure):
    """So each edit is either refused, or true on numbers."""
    statement = FORMAL[id].formal
    facts = facts_for(FORMAL[id], monkeypatch)
    assert proving.derived(statement, facts).formula is statement.formula
    refused, accepted = [], []
    for edit in altered(statement):
        try:
            proving.derived(edit, facts)
            accepted.append(edit)
        except Refused:
            refused.append(edit)
    assert not any(map(is_false, accepted))
    assert any(map(is_false, reversed(refused))), "no edit is false, so this test shows nothing"
    figure(f"edits of {id} that the kernel refuses", f"{len(refused)} of {len(refused + accepted)}")
