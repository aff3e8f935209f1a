"""What speaks against a formal statement, whether or not it has a proof.

The statement is evaluated in its cases, each of which gives a number to every variable. An
objection is a counterexample, hypotheses or a range that no case meets, or a symbol with two
meanings. A doubt is a case that seems to fail, though rounding could be why.
"""

from functools import lru_cache

from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.orders import objection_to_range
from neurodrift.checks.claims.search import format_value
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.display.glossary import ambiguous_symbols
from neurodrift.theory.display.typeset import plain_name
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import RELATIONS, Term, all_of
from neurodrift.theory.numerics.evaluation import Case, Value, relative_error, value
from neurodrift.theory.numerics.expected_times import SAMPLING_ERROR
from neurodrift.theory.numerics.trials import Trial, try_statement


@lru_cache(maxsize=64)
def cached_trial(statement: Statement) -> Trial:
    """Return the result of evaluating the statement in all its cases, which is done only once."""
    return try_statement(statement)


def objection(statement: Statement) -> Finding | None:
    """Return the finding that speaks against the statement, or None if nothing does."""
    ambiguous = ambiguous_symbols(all_of(statement.formula, *statement.side_goals))
    if ambiguous:
        summary = f"Its formula would mislead, as {ambiguous[0]} stands for two different things."
        return Finding(Verdict.ERROR, summary)
    trial = cached_trial(statement)
    if trial.witness is None:  # a trial's witness is a case that meets the hypotheses
        summary = "None of its cases meets the hypotheses, so they may contradict each other."
        return Finding(Verdict.INCONCLUSIVE, summary)
    if trial.unmet is not None:  # the hypotheses of an implication inside the conclusion
        summary = (
            f"None of its cases meets the hypotheses {trial.unmet!r} within its conclusion, so "
            "they may contradict each other."
        )
        return Finding(Verdict.INCONCLUSIVE, summary)
    if trial.counterexample is None or trial.false_part is None:
        return objection_to_range(statement)
    return _counterexample_finding(statement, trial.counterexample, trial.false_part)


def rounding_doubt(statement: Statement) -> str | None:
    """Return a sentence on a case that seems to fail but is no sure counterexample, if any does."""
    suspect = cached_trial(statement).suspect
    if suspect is None:
        return None
    return f"It seems to fail at {_describe_case(suspect)}, but rounding could be why."


def _counterexample_finding(statement: Statement, case: Case, false_part: Term) -> Finding:
    """Return the finding for a case in which `false_part`, a part of the conclusion, fails.

    The verdict is "refuted", or only "contradicted" if the statement has an expected time that is
    estimated from random runs.
    """
    summary = f"It fails at {_describe_case(case)}."
    witness = _values_by_name(case)
    if false_part.op in RELATIONS:  # it is a comparison, such as left ≤ right
        left, right = false_part.args
        left_text = format_value(value(left, case))
        right_text = format_value(value(right, case))
        witness |= {"left": left_text, "relation": false_part.op, "right": right_text}
        summary += f" There the left side is {left_text}, and the right side {right_text}."
        if left_text == right_text:  # the digits that are shown do not tell them apart
            difference = value(abs(left - right), case)
            if difference:
                summary += f" They differ by {format_value(difference)}."
    # Sampling is the largest source of error, so it sets the formula's error wherever it occurs.
    is_sampled = relative_error(statement.formula) == SAMPLING_ERROR
    verdict = Verdict.CONTRADICTED if is_sampled else Verdict.REFUTED
    return Finding(verdict, summary, witness=witness)


def _values_by_name(case: Case) -> dict[str, Value]:
    return {plain_name(variable): number for variable, number in case.items()}


def _describe_case(case: Case) -> str:
    """Return a phrase such as "r = 4, c = 1/4"."""
    return ", ".join(
        f"{name} = {format_value(number)}" for name, number in _values_by_name(case).items()
    )
