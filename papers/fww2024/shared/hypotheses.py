"""The hypotheses under which a statement concludes an inequality, and the sizes that meet them.

The *size* r is the resolution of the genes. The *parameters* are values for other variables, such
as the rate. A hypothesis *on states* has a further variable, such as a gene of the start.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from neurodrift import theory
from neurodrift.theory import Statement, Term


def hypotheses_of(inequality: Term, statement: Statement) -> list[Term]:
    """Return the hypotheses under which the statement concludes the inequality, which it must."""
    for premises, conclusion in _conclusions(statement.formula):
        if conclusion is inequality:
            return premises
    raise ValueError(f"The statement does not conclude {inequality!r}.")


def meets_hypotheses(hypotheses: Sequence[Term], parameters: Mapping[Term, Any], r: int) -> bool:
    """Return whether all hypotheses on r and the parameters hold. Those on states are ignored."""
    with_parameters = [hypothesis.at(parameters) for hypothesis in hypotheses]
    on_size = [hypothesis for hypothesis in with_parameters if hypothesis.variables <= {theory.r}]
    return all(theory.value(hypothesis, {theory.r: r}) for hypothesis in on_size)


def _conclusions(formula: Term) -> Iterator[tuple[list[Term], Term]]:
    """Yield each part that the formula asserts, with the premises under which it does."""
    if formula.op == "and":
        for part in formula.args:
            yield from _conclusions(part)
    elif formula.op == "implies":
        premise, consequence = formula.args
        for premises, conclusion in _conclusions(consequence):
            yield [*_conjuncts(premise), *premises], conclusion
    else:
        yield [], formula


def _conjuncts(formula: Term) -> list[Term]:
    """Return the formulas that "and" joins into this one, at any depth."""
    if formula.op != "and":
        return [formula]
    return [conjunct for part in formula.args for conjunct in _conjuncts(part)]
