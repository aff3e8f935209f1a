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

_HUGE_EXPONENT = 256  # an order needs a case whose size is about 2 to this power
_RESIDUES = 12  # so many sizes from there are tried, since a range may ask for an odd one, say
# O, Ω or Θ, and then brackets, which may hold one more level of brackets.
_ORDER_IN_WORDS = re.compile(r"(?<!\w)[OΩΘ]\((?:[^()]|\([^()]*\))*\)")
_RANGE_WORDS = "The statement's hypotheses hold wherever it has to apply."
_ORDER_WORDS = (
    "On that whole range, the statement's bound is within a constant factor of its order."
)


def derive_side_goals(statement: Statement, facts: Sequence[Theorem]) -> list[Theorem]:
    """Derive the statement's `side_goals` from the facts, as numbered steps, or raise `Refused`."""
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
        try:
            can_grow = _has_a_case(_at_huge_size(statement, order))
        except (Refused, OverflowError):  # the range has a sum, a time or a power of that size
            can_grow = False
        if not can_grow:
            summary = (
                "None of its cases was found to lie in its range near the size "
                f"2^{_HUGE_EXPONENT} with the constants fixed, so the order {order_text(order)} "
                "may say nothing."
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
    cases[order.size] = [as_term(2**_HUGE_EXPONENT + offset) for offset in range(_RESIDUES)]
    return replace(statement, given=[*statement.range, order.size >= order.start], cases=cases)


def hold_words_against_orders(words: str, statement: Statement, finding: Finding) -> Finding:
    """Return the finding, but as an "error" if the words name an order that is not declared.

    The words of a statement that declares no order are not read.
    """
    if not (statement.orders and finding.holds):
        return finding
    declared = _declared_orders(statement)
    for named in _ORDER_IN_WORDS.findall(words):
        if not any(named.replace(" ", "") == text.replace(" ", "") for text in declared):
            reason = f"But its words say {named}, and it declares {join_words(declared)}."
            return replace(finding.saying(reason), verdict=Verdict.ERROR)
    return finding


def _declared_orders(statement: Statement) -> list[str]:
    """Return the orders in plain text, and Θ(·) where one quantity has both O(·) and Ω(·)."""
    texts = [order_text(order) for order in statement.orders]
    upper_sides = {order.inequality.args for order in statement.orders if order.is_upper}
    for order in statement.orders:
        if not order.is_upper and order.inequality.args in upper_sides:
            texts.append(order_text(order).replace("Ω", "Θ"))
    return texts
