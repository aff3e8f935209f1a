"""Holds a formal statement to its range and to its orders of growth, such as O(log² r).

A statement may name a *range* that its hypotheses must cover, and the *orders* of its bounds. The
kernel, which is the proof checker, derives both. Two things lie outside of it, and are checked
here: that the size can grow while the order's constants stay fixed, and that the claim's words name
no other order. A *case* gives a number to each of the statement's variables.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from neurodrift.checks.claims.finding import Finding
from neurodrift.reports.phrases import join_words
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.display.orders import order_text
from neurodrift.theory.kernel.orders import Order
from neurodrift.theory.kernel.rules import Theorem, follows, label
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused, Term, as_term
from neurodrift.theory.numerics.trials import admissible_cases, few_values

_HUGE_EXPONENT = 256  # an order needs a case of the size 2 to this power
# O, Ω or Θ, and then brackets, which may hold one more level of brackets.
_ORDER_IN_WORDS = re.compile(r"(?<!\w)([OΩΘ])(\((?:[^()]|\([^()]*\))*\))")
_RANGE_WORDS = "The statement's hypotheses hold wherever it has to apply."
_ORDER_WORDS = (
    "On that whole range, the statement's bound is within a constant factor of its order."
)


def side_goals(statement: Statement) -> list[Term]:
    """Return what a proof must show besides the statement's formula: its range and its orders."""
    goals = [statement.range_goal] if statement.covers else []
    return goals + [statement.order_goal(order) for order in statement.orders]


def derive_side_goals(statement: Statement, facts: Sequence[Theorem]) -> list[Theorem]:
    """Derive the `side_goals` from the facts, each as a numbered step. Raise `Refused` if not."""
    steps = []
    if statement.covers:
        steps.append(_derive_step("The range", _RANGE_WORDS, statement.range_goal, facts))
    for order in statement.orders:
        title = f"The order {order_text(order)}"
        steps.append(_derive_step(title, _ORDER_WORDS, statement.order_goal(order), facts))
    return steps


def _derive_step(title: str, words: str, goal: Term, facts: Sequence[Theorem]) -> Theorem:
    """Derive the goal by linear arithmetic. A refusal carries the title as a note."""
    try:
        return label(title, words, follows(goal, *facts))
    except Refused as error:
        error.add_note(title)
        raise


def objection_to_range(statement: Statement) -> Finding | None:
    """Return a finding if the range may be empty, or may keep an order's size from growing."""
    if statement.covers and not _has_a_case(replace(statement, given=statement.range)):
        return Finding(Verdict.INCONCLUSIVE, "None of its cases lies in the range that it covers.")
    for order in statement.orders:
        if not _has_a_case(_at_huge_size(statement, order)):
            summary = (
                f"None of its cases lies in its range at the size 2^{_HUGE_EXPONENT} with the "
                f"constants fixed, so the order {order_text(order)} may say nothing."
            )
            return Finding(Verdict.INCONCLUSIVE, summary)
    return None


def _has_a_case(statement: Statement) -> bool:
    return next(admissible_cases(statement), None) is not None


def _at_huge_size(statement: Statement, order: Order) -> Statement:
    """Return the statement on its range alone, with the cases that show that the size can grow.

    A stretch of whole numbers gives way to two at each end. A constant of the order keeps only
    those values that are plain numbers.
    """
    cases = {}
    for variable, domain in statement.cases.items():
        values = few_values(domain)
        if variable in order.constants:
            values = [value for value in values if not value.variables]
        cases[variable] = values
    cases[order.size] = [as_term(2**_HUGE_EXPONENT)]
    return replace(statement, given=[*statement.range, order.size >= order.start], cases=cases)


def hold_words_against_orders(words: str, statement: Statement, finding: Finding) -> Finding:
    """Return the finding, but as an "error" if the words name an order that is not declared.

    Θ stands for both O and Ω. The words of a statement that declares no order are not read.
    """
    if not (statement.orders and finding.holds):
        return finding
    declared = [order_text(order) for order in statement.orders]
    declared_without_spaces = {text.replace(" ", "") for text in declared}
    for sign, brackets in _ORDER_IN_WORDS.findall(words):
        signs = "OΩ" if sign == "Θ" else sign
        named = {one_sign + brackets.replace(" ", "") for one_sign in signs}
        if not named <= declared_without_spaces:
            reason = f"But its words say {sign}{brackets}, and it proves {join_words(declared)}."
            return replace(finding.saying(reason), verdict=Verdict.ERROR)
    return finding
