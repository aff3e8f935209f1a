"""Writes terms in LaTeX, with as few brackets as leave no doubt.

A term is a tree, with an operation `op` and its `args`. A "defined" term is a name for a longer
one. A "bound" term, such as a sum, is an operator that binds variables in a body. The symbol of a
name, a function or an operator is LaTeX with placeholders, such as <x> or <0>, where its arguments
go. A part's `place` is the least precedence at which it needs no brackets.
"""

import re
from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from fractions import Fraction
from typing import NamedTuple

from neurodrift.theory.kernel.operators import SUM, instantiate_body
from neurodrift.theory.kernel.terms import RELATIONS, Term, apply, free_variables, integer


class Precedence(IntEnum):
    """How tightly a form binds. A part that binds less tightly than its place asks is bracketed."""

    IMPLICATION = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    SUM = auto()
    PRODUCT = auto()
    FUNCTION = auto()  # such as ln x, which has no brackets of its own
    FRACTION = auto()  # or a power
    ATOM = auto()


class _Text(NamedTuple):
    """A term in LaTeX without outer brackets, and how tightly its outermost form binds."""

    latex: str
    precedence: Precedence


PLACEHOLDER = re.compile(r"<([^<> ]+)>")
_RELATION_SIGNS = {"<": "<", "<=": r"\leq", "==": "=", "!=": r"\neq", ">=": r"\geq", ">": ">"}
_NEGATED_RELATIONS = {"<": ">=", "<=": ">", ">=": "<", ">": "<=", "==": "!="}
_MIRRORED_RELATIONS = {">": "<", ">=": "<="}
_DELIMITERS = {
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceiling": r"\left\lceil {}\right\rceil",
    "indicator": r"\mathbf{{1}}\left[{}\right]",
    "min": r"\min\left({}\right)",
    "max": r"\max\left({}\right)",
}
# Patterns for what sets an argument off in a symbol: a bracket, a bar, a comma or a semicolon.
_OPENING = r"(?:[{(\[,;]|[,;]\\? |\\left\|)"
_CLOSING = r"(?=[})\],;]|\\right)"


def latex(term: Term, place: Precedence = Precedence.IMPLICATION) -> str:
    """Return the term in LaTeX, in brackets if it binds less tightly than its place asks."""
    text, precedence = _write(term)
    return text if precedence >= place else rf"\left({text}\right)"


def plain_name(variable: Term) -> str:
    r"""Return the variable's symbol without LaTeX's marks, such as phi for \varphi."""
    return re.sub(r"\\(var|math[a-z]+)?|[{}^]", "", variable.data.symbol)


def latex_clauses(formula: Term) -> tuple[list[str], list[str]]:
    """Return the formula's distinct hypotheses, and its conclusions, each in LaTeX."""
    hypotheses = []
    while formula.op == "implies":
        hypothesis, formula = formula.args
        hypotheses += _write_conjuncts(hypothesis)
    return list(dict.fromkeys(hypotheses)), _write_conjuncts(formula)


def one_line_latex(formula: Term) -> str:
    """Return the formula in LaTeX as its hypotheses, a long arrow, and its conclusions."""
    hypotheses, conclusions = (r",\quad ".join(clauses) for clauses in latex_clauses(formula))
    return rf"{hypotheses} \quad\Longrightarrow\quad {conclusions}" if hypotheses else conclusions


def fill_placeholders(symbol: str, texts: Mapping[str, str]) -> str:
    """Return the symbol with texts["x"] in the place of each <x>."""
    return PLACEHOLDER.sub(lambda match: texts[match[1]], symbol)


def _write(term: Term) -> _Text:
    """Return the term in LaTeX without outer brackets, and how tightly it binds."""
    if term.op in RELATIONS:
        sides = [latex(side, Precedence.SUM) for side in term.args]
        return _Text(f" {_RELATION_SIGNS[term.op]} ".join(sides), Precedence.RELATION)
    if term.op in _DELIMITERS:
        inside = ", ".join(map(latex, term.args))
        return _Text(_DELIMITERS[term.op].format(inside), Precedence.ATOM)
    match term.op:
        case "number":
            return _write_number(term.data)
        case "variable":
            return _Text(term.data.symbol, Precedence.ATOM)
        case "and" | "or" | "not" | "implies" | "iff":
            return _write_connective(term)
        case "if":
            condition, then, otherwise = map(latex, term.args)
            text = rf"\left({then} \text{{ if }} {condition} \text{{, else }} {otherwise}\right)"
            return _Text(text, Precedence.ATOM)
        case "function":
            return _write_function(term.data.symbol, term.args)
        case "defined":
            text = _write_name(term.data.symbol, term.data.parameters, term.args, texts={})
            return _Text(text, Precedence.ATOM)
        case "bound":
            return _write_bound_term(term)
    return _write_arithmetic(term)


def _write_connective(formula: Term) -> _Text:
    """Write "and", "or", "not", "implies" or "iff". A negated comparison becomes its opposite."""
    args = formula.args
    match formula.op:
        case "and":
            conjuncts = list(_conjuncts(formula))
            if any(part.op in ("or", "implies", "iff") for part in conjuncts):
                texts = [latex(part, Precedence.RELATION) for part in conjuncts]
            else:
                texts = _write_conjuncts(formula)
            return _Text(r" \;\land\; ".join(texts) or r"\mathrm{true}", Precedence.AND)
        case "or":
            texts = [latex(arg, Precedence.RELATION) for arg in args]
            return _Text(r" \;\lor\; ".join(texts), Precedence.OR)
        case "implies" | "iff":
            arrow = r"\Rightarrow" if formula.op == "implies" else r"\Leftrightarrow"
            texts = [latex(arg, Precedence.OR) for arg in args]
            return _Text(rf" \;{arrow}\; ".join(texts), Precedence.IMPLICATION)
        case "not" if args[0].op in _NEGATED_RELATIONS:
            return _write(apply(_NEGATED_RELATIONS[args[0].op], *args[0].args))
        case "not":
            return _Text(rf"\lnot {latex(args[0], Precedence.ATOM)}", Precedence.RELATION)
    raise AssertionError(formula.op)


def _conjuncts(formula: Term) -> Iterator[Term]:
    """Yield the parts of a conjunction, however it is nested, or else the formula itself."""
    if formula.op == "and":
        for part in formula.args:
            yield from _conjuncts(part)
    else:
        yield formula


def _write_conjuncts(formula: Term) -> list[str]:
    """Return each conjunct in LaTeX. x > 0 and x ≤ r, one after the other, become 0 < x ≤ r."""
    waiting = list(_conjuncts(formula))
    texts = []
    while waiting:
        part = waiting.pop(0)
        if waiting and _is_range(part, waiting[0]):
            sign = _RELATION_SIGNS[_MIRRORED_RELATIONS[part.op]]
            upper_bound = waiting.pop(0)
            texts.append(f"{latex(part.args[1])} {sign} {latex(upper_bound)}")
        else:
            texts.append(latex(part))
    return texts


def _is_range(first: Term, second: Term) -> bool:
    """Return whether the formulas bound the same left side, first from below, then from above."""
    return first.op in (">", ">=") and second.op in ("<", "<=") and first.args[0] is second.args[0]


def _write_arithmetic(term: Term) -> _Text:
    """Write a sum, a difference, a negation, a product, a quotient or a power of numbers."""
    args = term.args
    match term.op:
        case "+" | "-":
            left, right = args
            is_signed = term.op == "-" or latex(right).startswith("-")
            right_text = latex(right, Precedence.PRODUCT if is_signed else Precedence.SUM)
            return _Text(f"{latex(left, Precedence.SUM)} {term.op} {right_text}", Precedence.SUM)
        case "minus":
            return _Text(f"-{latex(args[0], Precedence.PRODUCT)}", Precedence.SUM)
        case "*":
            return _write_product(*args)
        case "/":
            return _Text(rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}", Precedence.FRACTION)
        case "^":
            base = latex(args[0], Precedence.ATOM)
            if "^" in base or "'" in base:  # LaTeX refuses a double superscript
                base = f"{{{base}}}"
            return _Text(f"{base}^{{{latex(args[1])}}}", Precedence.FRACTION)
    raise AssertionError(term.op)


def _write_product(left: Term, right: Term) -> _Text:
    """Write a dot only where the factors would run together: in ln x · n, or before a number."""
    left_text = latex(left, Precedence.PRODUCT)
    right_text = latex(right, Precedence.PRODUCT)
    last_factor = left
    while last_factor.op == "*":
        last_factor = last_factor.args[1]
    ends_in_function = _write(last_factor).precedence == Precedence.FUNCTION
    starts_with_number = re.match(r"\d|\\frac", right_text) is not None
    sign = r" \cdot " if ends_in_function or starts_with_number else r"\,"
    return _Text(left_text + sign + right_text, Precedence.PRODUCT)


def _write_number(number: Fraction) -> _Text:
    """Write a decimal if three places hold the number exactly, and else a fraction.

    Halves, quarters and fifths stay fractions.
    """
    if number < 0:
        return _Text(f"-{_write_number(-number).latex}", Precedence.SUM)
    if number.denominator == 1:
        return _Text(str(number), Precedence.ATOM)
    if number.denominator > 5 and 1000 % number.denominator == 0:
        whole, thousandths = divmod(int(number * 1000), 1000)
        return _Text(f"{whole}.{thousandths:03}".rstrip("0"), Precedence.ATOM)
    return _Text(rf"\frac{{{number.numerator}}}{{{number.denominator}}}", Precedence.FRACTION)


def _write_function(symbol: str, args: tuple[Term, ...]) -> _Text:
    """Write a function at its arguments. Arguments without a placeholder follow the symbol."""
    if symbol.endswith(" <0>") and len(args) == 1:  # such as ln x
        argument = latex(args[0], Precedence.FRACTION)
        return _Text(fill_placeholders(symbol, {"0": argument}), Precedence.FUNCTION)

    args_by_name = {str(position): arg for position, arg in enumerate(args)}
    texts = {name: _write_argument(symbol, name, arg) for name, arg in args_by_name.items()}
    text = fill_placeholders(symbol, texts)
    unplaced = [latex(arg) for name, arg in args_by_name.items() if f"<{name}>" not in symbol]
    if unplaced and symbol.endswith(">)"):  # they join the symbol's own list of arguments
        text = rf"{text[:-1]};\ {', '.join(unplaced)})"
    elif unplaced:
        text = rf"{text}\left({', '.join(unplaced)}\right)"
    is_power = symbol.endswith("^{<1>}")
    return _Text(text, Precedence.FUNCTION if is_power else Precedence.ATOM)


def _write_bound_term(term: Term) -> _Text:
    """Write a sum, a mean or a time. A bound variable is renamed if a free one has its symbol."""
    operator = term.data.operator
    lifted_parts = term.args[len(operator.parameters) :]  # the body's parts without bound variables
    taken_symbols = {latex(variable) for variable in free_variables(lifted_parts)}
    bound = [_rename_apart(variable, taken_symbols) for variable in term.data.bound]
    body_place = Precedence.PRODUCT if operator is SUM else Precedence.IMPLICATION
    texts = {"body": latex(instantiate_body(term, *bound), body_place), "bound": latex(bound[0])}
    text = _write_name(operator.symbol, operator.parameters, term.args, texts)
    if operator is SUM:
        return _Text(text, Precedence.SUM)
    return _Text(text, Precedence.RELATION if term.sort == "bool" else Precedence.ATOM)


def _rename_apart(variable: Term, taken_symbols: set[str]) -> Term:
    """Return the integer variable, with as many tildes as make its symbol a new one."""
    while latex(variable) in taken_symbols:
        variable = integer(rf"\tilde{{{latex(variable)}}}")
    return variable


def _write_name(
    symbol: str, parameters: tuple[Term, ...], args: tuple[Term, ...], texts: Mapping[str, str]
) -> str:
    """Write a name or an operator at its arguments. `texts` fills its other placeholders.

    An argument that the symbol has no place for is shown only if it is not the parameter itself:
    as X(θ') if it is a variant of the parameter, and else as X(θ = 0).
    """
    texts = dict(texts)
    changes = []
    for parameter, arg in zip(parameters, args, strict=False):
        name = parameter.data.symbol
        if f"<{name}>" in symbol:
            texts[name] = _write_argument(symbol, name, arg)
        elif arg is not parameter:
            changes.append(latex(arg) if _is_variant(arg, name) else f"{name} = {latex(arg)}")
    text = fill_placeholders(symbol, texts)
    return rf"{text}\left({', '.join(changes)}\right)" if changes else text


def _is_variant(term: Term, symbol: str) -> bool:
    """Return whether the term is a variable with this symbol, and a prime or an index on it."""
    pattern = rf"{re.escape(symbol)}['^_].*"
    return term.op == "variable" and re.fullmatch(pattern, latex(term)) is not None


def _write_argument(symbol: str, name: str, arg: Term) -> str:
    """Write what fills the placeholder <name>: in brackets if it is compound.

    It needs none if the symbol itself sets it off, in every place where it stands.
    """
    placeholder = f"<{re.escape(name)}>"
    places = re.findall(placeholder, symbol)
    enclosed_places = re.findall(_OPENING + placeholder + _CLOSING, symbol)
    is_limit_of_sum = name.startswith("#")  # a sum's placeholders are <#first> and <#last>
    if len(enclosed_places) == len(places) or is_limit_of_sum:
        return latex(arg)
    return latex(arg, Precedence.ATOM)
