"""The symbols of a formula that a reader needs explained, and those that would mislead.

A formula is a tree of terms, each with an operation `op`, its `args`, and a `sort`, which says
whether it is a formula, an integer or a real number. The `data` of a "variable", a "function" or a
"defined" term holds its symbol and its meaning. A "defined" term is a name for a longer `body`. A
term with the op "bound", such as a sum, has an `operator` and its own variables, such as the index,
in its `data`. `instantiate_body(term, *variables)` gives its body, such as the summand, in these
variables. A symbol is LaTeX with placeholders, such as <x>, where its arguments go.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from neurodrift.theory.kernel.operators import instantiate_body
from neurodrift.theory.kernel.terms import Term
from neurodrift.theory.display.typeset import PLACEHOLDER, fill_placeholders, latex


class Symbol(NamedTuple):
    """An entry in a report's list of symbols."""

    symbol: str  # in LaTeX
    meaning: str  # in words
    definition: str | None = None  # in LaTeX, for a defined name


def list_symbols(formula: Term) -> list[Symbol]:
    """Return the formula's symbols once each. A name comes after those in its definition."""
    return list(dict.fromkeys(_symbols_with_repeats(formula)))


def ambiguous_symbols(formula: Term) -> list[str]:
    """Return the symbols that stand for more than one thing in a formula or its definitions."""
    things_by_symbol: dict[str, set[object]] = defaultdict(set)
    for part in _visible_parts(formula, local_variables=set()):
        if part.op == "bound":
            things_by_symbol[part.data.operator.symbol].add(part.data.operator)
        elif part.op in ("variable", "defined", "function"):
            things_by_symbol[part.data.symbol].add((part.data, part.sort))
    ambiguous = [symbol for symbol, things in things_by_symbol.items() if len(things) > 1]
    return [PLACEHOLDER.sub("·", symbol) for symbol in ambiguous]


def _visible_parts(term: Term, local_variables: set[Term]) -> Iterator[Term]:
    """Yield all parts of the term and of its definitions, except local variables.

    A variable is local if a sum or a mean binds it, or if a name's symbol has a placeholder for it.
    """
    if term not in local_variables:
        yield term
    if term.op == "defined":
        definition = term.data
        shown_parameters = {
            parameter
            for parameter in definition.parameters
            if f"<{parameter.data.symbol}>" in definition.symbol
        }
        yield from _visible_parts(definition.body, shown_parameters)
    elif term.op == "bound":
        own_variables = term.data.bound
        yield from _visible_parts(
            instantiate_body(term, *own_variables), local_variables | set(own_variables)
        )
    for arg in term.args:
        yield from _visible_parts(arg, local_variables)


def _symbols_with_repeats(term: Term) -> Iterator[Symbol]:
    """Yield an entry for each part that needs explaining, also within definitions and bodies."""
    if term.op == "variable" and term.data.meaning:
        sort_remark = " (an integer)" if term.sort == "int" else ""
        yield Symbol(term.data.symbol, term.data.meaning + sort_remark)
    elif term.op == "variable" and term.sort == "int":
        yield Symbol(term.data.symbol, "an integer")
    elif term.op == "defined":
        definition = term.data
        yield from _symbols_with_repeats(definition.body)
        with_parameters = PLACEHOLDER.sub(r"\1", definition.symbol)
        yield Symbol(with_parameters, definition.meaning, latex(definition.body))
    elif term.op == "function" and term.data.meaning:
        yield Symbol(PLACEHOLDER.sub(r"\\cdot ", term.data.symbol), term.data.meaning)
    elif term.op == "indicator":
        yield Symbol(r"\mathbf{1}[\cdot]", "1 where the condition holds, and 0 elsewhere")
    elif term.op == "bound":
        operator, own_variables, _ = term.data
        yield from _symbols_with_repeats(instantiate_body(term, *own_variables))
        if operator.meaning:
            texts = {"body": r"\cdot", "bound": latex(own_variables[0])}  # by placeholder
            yield Symbol(fill_placeholders(operator.symbol, texts), operator.meaning)
    for arg in term.args:
        yield from _symbols_with_repeats(arg)
