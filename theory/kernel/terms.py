"""The language of statements: terms, which stand for numbers or for formulas.

A term is a tree of operations over variables and rational constants. It cannot be changed, and
terms of the same structure are one object. So `is` compares two terms, whereas `==` builds an
equation. A term's sort is its type: "int", "real", or "bool" for a formula.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Never, TypeAlias

TermLike: TypeAlias = "Term | int | Fraction"
Sort = Literal["bool", "int", "real"]

CONNECTIVES = ("and", "or", "not", "implies", "iff")
RELATIONS = ("<", "<=", "==", "!=", ">=", ">")
_INFIX = ("+", "-", "*", "/", "^", "and", "or", "implies", "iff", *RELATIONS)
_LONGEST_REPR = 120  # characters


class Refused(Exception):
    """The kernel does not accept a term, or a step of a proof."""


def require(condition: object, complaint: str) -> None:
    """Raise `Refused` with the complaint, unless the condition is true."""
    if not condition:
        raise Refused(complaint)


def _binary(op: str) -> Callable[["Term", TermLike], "Term"]:
    """Return the method for `term op right`."""
    return lambda term, right: apply(op, term, right)


def _reflected(op: str) -> Callable[["Term", TermLike], "Term"]:
    """Return the method for `left op term`, where the left side is a plain number."""
    return lambda term, left: apply(op, left, term)


class Term:
    """A number or a formula. Write + − * / ** and comparisons as usual, and & | ~ for logic.

    Attributes:
        op: a built-in operation such as "+", "<" or "and", or one of the five kinds under `data`.
        args: the terms that the operation applies to.
        data: None for a built-in operation. A "number" has its `Fraction` here, a "variable" its
            `Variable`, a "defined" name its `Definition`, a "function" its `Function`, and a
            "bound" term, such as a sum, its `operators.Binding`.
        sort: whether it is a formula, an integer or a real number.
        variables: its free variables.
    """

    __slots__ = ("args", "data", "op", "sort", "variables")
    op: str
    args: tuple["Term", ...]
    data: Any
    sort: Sort
    variables: frozenset["Term"]

    __add__ = _binary("+")
    __sub__ = _binary("-")
    __mul__ = _binary("*")
    __truediv__ = _binary("/")
    __radd__ = _reflected("+")
    __rsub__ = _reflected("-")
    __rmul__ = _reflected("*")
    __rtruediv__ = _reflected("/")
    __lt__ = _binary("<")
    __le__ = _binary("<=")
    __ge__ = _binary(">=")
    __gt__ = _binary(">")
    __and__ = _binary("and")
    __or__ = _binary("or")
    __hash__ = object.__hash__

    def __eq__(self, other: TermLike) -> "Term":  # type: ignore[override]
        return apply("iff" if self.sort == "bool" else "==", self, other)

    def __ne__(self, other: TermLike) -> "Term":  # type: ignore[override]
        return apply("!=", self, other)

    def __neg__(self) -> "Term":
        return apply("minus", self)

    def __abs__(self) -> "Term":
        return apply("abs", self)

    def __invert__(self) -> "Term":
        return apply("not", self)

    def __pow__(self, exponent: int) -> "Term":
        require(type(exponent) is int and exponent > 0, "An exponent must be a positive integer.")
        return apply("^", self, exponent)

    def __bool__(self) -> Never:
        raise Refused("A term is neither true nor false. Write (a < b) & (b < c) for a < b < c.")

    def __setattr__(self, name: str, value: object) -> Never:
        raise Refused("A term cannot be changed.")

    def __repr__(self) -> str:
        """Return at most a line of plain text for messages. A name shows no arguments."""
        if self.op in _INFIX:
            text = "(" + f" {self.op} ".join(map(repr, self.args)) + ")"
        elif self.data is None:
            text = f"{self.op}({', '.join(map(repr, self.args))})"
        elif self.op == "number":
            text = str(self.data)
        elif self.op == "bound":
            text = _strip_latex(self.data.operator.symbol)
        else:
            text = _strip_latex(self.data.symbol)
        return text if len(text) <= _LONGEST_REPR else f"{text[:_LONGEST_REPR]}…"

    def at(self, values: Mapping["Term", TermLike]) -> "Term":
        """Return the term with these variables, or other parts, replaced all at once.

        An integer may replace a real number. Otherwise the sorts must agree.
        """
        replacements = {old: as_term(new) for old, new in values.items()}
        for old, new in replacements.items():
            fits = new.sort == old.sort or (old.sort == "real" and new.sort == "int")
            require(fits, f"A term of the sort {new.sort} cannot replace one of {old.sort}.")
        return substitute(self, replacements)


def _strip_latex(symbol: str) -> str:
    """Return the symbol as plain text, with a dot for each placeholder such as <x>."""
    text = re.sub(r"<[^<> ]+>", "·", str(symbol))
    return re.sub(r"\\(left|right|mathrm|mathcal|var)?|[{}]", "", text)


class Variable(NamedTuple):
    """A variable's name and meaning. Two variables are the same if these and their sorts are."""

    symbol: str  # in LaTeX
    meaning: str  # in words, for a report's list of symbols


class Definition(NamedTuple):
    """What a defined name stands for. Such a name, made by `define`, abbreviates a longer term."""

    symbol: str  # in LaTeX
    meaning: str
    body: Term
    parameters: tuple[Term, ...]  # the body's variables, in the order of the name's `args`


class Function(NamedTuple):
    """A real function of which the kernel knows nothing. Only tests on numbers use its `value`."""

    symbol: str  # in LaTeX, with <0>, <1> and so on for the arguments
    meaning: str
    value: Callable[..., Any]

    def __call__(self, *args: TermLike) -> Term:
        return make_term("function", tuple(map(as_term, args)), data=self, sort="real")


_ALL_TERMS: dict[tuple[object, ...], Term] = {}  # every term that was made, by its structure


def make_term(op: str, args: tuple[Term, ...], data: object, sort: Sort) -> Term:
    """Return the one term with these fields, and create it on first use. Sorts are not checked."""
    key = (op, data, sort, *map(id, args))
    if key not in _ALL_TERMS:
        term = Term()
        variables = frozenset([term]) if op == "variable" else free_variables(args)
        fields = {"op": op, "args": args, "data": data, "sort": sort, "variables": variables}
        for name, value in fields.items():
            object.__setattr__(term, name, value)
        _ALL_TERMS[key] = term
    return _ALL_TERMS[key]


def free_variables(terms: Iterable[Term]) -> frozenset[Term]:
    """Return the variables that are free in any of the terms."""
    return frozenset[Term]().union(*(term.variables for term in terms))


def sort_by_name(variables: Iterable[Term]) -> tuple[Term, ...]:
    r"""Return the variables in alphabetical order. \varphi counts as \phi, so φ precedes θ."""

    def name(variable: Term) -> tuple[str, Variable]:
        return variable.data.symbol.replace("var", ""), variable.data

    return tuple(sorted(variables, key=name))


def as_term(value: TermLike) -> Term:
    """Return a term as it is, and an integer or a `Fraction` as a constant. A float is refused."""
    if type(value) is Term:
        return value
    is_rational = type(value) is int or isinstance(value, Fraction)
    require(is_rational, f"{value!r} is no term, integer or Fraction.")
    assert not isinstance(value, Term)
    number = Fraction(value.numerator, value.denominator)
    sort: Sort = "int" if number.denominator == 1 else "real"
    return make_term("number", args=(), data=number, sort=sort)


def apply(op: str, *values: TermLike) -> Term:
    """Return the built-in operation `op` on these arguments, if their sorts fit it."""
    args = tuple(map(as_term, values))
    for position, arg in enumerate(args):
        needs_formula = op in CONNECTIVES or (op in ("if", "indicator") and position == 0)
        is_formula = arg.sort == "bool"
        require(is_formula == needs_formula, f"“{op}” mixes up a formula and a number.")
    return make_term(op, args, data=None, sort=_result_sort(op, args))


def _result_sort(op: str, args: tuple[Term, ...]) -> Sort:
    """Return the sort of a built-in operation's result, for these arguments."""
    if op in CONNECTIVES or op in RELATIONS:
        return "bool"
    if op in ("floor", "ceiling"):
        return "int"
    if op == "/" or any(arg.sort == "real" for arg in args):
        return "real"
    return "int"


def replace_args(term: Term, args: tuple[Term, ...]) -> Term:
    """Return the term's operation on other arguments. A built-in one works out its sort anew."""
    if term.data is None:
        return apply(term.op, *args)
    return make_term(term.op, args, term.data, term.sort)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Return the term with these parts replaced all at once. The caller checks their sorts.

    A sum or a mean keeps the variable that it binds in its `data`, and not among its `args`. So no
    variable of a new part can be captured.
    """
    results = dict(replacements)
    replaced_variables = free_variables(replacements)
    replaces_a_constant = any(not old.variables for old in replacements)

    def visit(part: Term) -> Term:
        if part not in results:
            if not part.args:
                return part
            if not replaces_a_constant and replaced_variables.isdisjoint(part.variables):
                return part  # nothing that is to be replaced can lie within it
            results[part] = replace_args(part, tuple(map(visit, part.args)))
        return results[part]

    return visit(term)


def integer(symbol: str, meaning: str = "") -> Term:
    """Return a variable for any whole number. The symbol is LaTeX."""
    return _variable(symbol, meaning, "int")


def real(symbol: str, meaning: str = "") -> Term:
    """Return a variable for any real number. The symbol is LaTeX."""
    return _variable(symbol, meaning, "real")


def _variable(symbol: str, meaning: str, sort: Sort) -> Term:
    require(not symbol.startswith("#"), "Names that begin with # are the kernel's own.")
    return make_term("variable", args=(), data=Variable(symbol, meaning), sort=sort)


def define(symbol: str, meaning: str, body: Term) -> Term:
    """Return a name for `body`. In the symbol, <x> shows what takes the variable x's place."""
    parameters = sort_by_name(body.variables)
    definition = Definition(symbol, meaning, body, parameters)
    return make_term("defined", args=parameters, data=definition, sort=body.sort)


def expand_name(name: Term) -> Term:
    """Return the body of a defined name, with the name's arguments for its parameters."""
    definition: Definition = name.data
    return substitute(definition.body, dict(zip(definition.parameters, name.args, strict=True)))


def expand_outer_names(term: Term) -> Term:
    """Return what the term stands for, expanded until it is not itself a defined name."""
    while term.op == "defined":
        term = expand_name(term)
    return term


def all_of(*formulas: Term) -> Term:
    """Return the conjunction of the formulas. That of none is true."""
    return formulas[0] if len(formulas) == 1 else apply("and", *formulas)


def implies(given: Term | Iterable[Term], then: Term) -> Term:
    """Return the formula that `then` holds if the hypothesis, or all the hypotheses, do."""
    hypothesis = given if isinstance(given, Term) else all_of(*given)
    return apply("implies", hypothesis, then)


def either(condition: Term, then: TermLike, otherwise: TermLike) -> Term:
    """Return the number that is `then` where the condition holds, and `otherwise` elsewhere."""
    return apply("if", condition, then, otherwise)


def indicator(condition: Term) -> Term:
    """Return the number that is 1 where the condition holds, and 0 elsewhere."""
    return apply("indicator", condition)


def least(*values: TermLike) -> Term:
    """Return the minimum of the values."""
    return apply("min", *values)


def greatest(*values: TermLike) -> Term:
    """Return the maximum of the values."""
    return apply("max", *values)


def floor(value: TermLike) -> Term:
    """Return the greatest integer that is at most the value."""
    return apply("floor", value)


def ceiling(value: TermLike) -> Term:
    """Return the least integer that is at least the value."""
    return apply("ceiling", value)
