"""The language of statements. Terms are immutable, and equal terms are one object."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, Never, TypeAlias

Like: TypeAlias = "Term | int | Fraction"
LOGIC, RELATIONS = ("and", "or", "not", "implies", "iff"), ("<", "<=", "==", "!=", ">=", ">")
_INFIX = ("+", "-", "*", "/", "^", "and", "or", "implies", "iff", *RELATIONS)


class Refused(Exception):
    """The kernel does not accept a term, or a step of a proof."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


def _binary(op: str, reflected: bool = False) -> Callable[["Term", Like], "Term"]:
    return lambda own, other: apply(op, other, own) if reflected else apply(op, own, other)


class Term:
    """A number or a formula. Write + − * / ** and comparisons as usual, and & | ~ for logic."""

    __slots__ = ("args", "data", "op", "sort", "variables")
    op: str
    args: tuple["Term", ...]
    data: Any  # a constant's value, or what says which variable, function or operator this is
    sort: str  # "bool", "int" or "real"
    variables: frozenset["Term"]

    __add__, __radd__ = _binary("+"), _binary("+", reflected=True)
    __sub__, __rsub__ = _binary("-"), _binary("-", reflected=True)
    __mul__, __rmul__ = _binary("*"), _binary("*", reflected=True)
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", reflected=True)
    __lt__, __le__, __ge__, __gt__ = _binary("<"), _binary("<="), _binary(">="), _binary(">")
    __and__, __or__ = _binary("and"), _binary("or")
    __hash__ = object.__hash__

    def __eq__(self, other: Like) -> "Term":  # type: ignore[override]
        return apply("iff" if self.sort == "bool" else "==", self, other)

    def __ne__(self, other: Like) -> "Term":  # type: ignore[override]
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
        """For messages: at most a line, and without the arguments of names."""
        parts = [repr(arg) for arg in self.args] if self.op in _INFIX or self.data is None else []
        if self.op in _INFIX:
            text = f"({f' {self.op} '.join(parts)})"
        elif self.data is None:
            text = f"{self.op}({', '.join(parts)})"
        else:
            named = self.data.operator if self.op == "bound" else self.data
            text = re.sub(r"<[^<> ]+>", "·", str(getattr(named, "symbol", named)))
            text = re.sub(r"\\(left|right|mathrm|mathcal|var)?|[{}]", "", text)
        return text if len(text) <= 120 else f"{text[:120]}…"

    def at(self, values: Mapping["Term", Like]) -> "Term":
        """With these variables, or other parts, replaced all at once."""
        terms = {old: as_term(new) for old, new in values.items()}
        for old, new in terms.items():
            fits = new.sort == old.sort or (old.sort, new.sort) == ("real", "int")
            require(fits, f"A term of the sort {new.sort} cannot replace one of {old.sort}.")
        return substituted(self, terms)


class Variable(NamedTuple):
    symbol: str  # in LaTeX
    meaning: str


class Definition(NamedTuple):
    symbol: str
    meaning: str
    body: Term
    parameters: tuple[Term, ...]


class Function(NamedTuple):
    """A real function of which the kernel knows nothing. Only tests on numbers use its `value`."""

    symbol: str  # with <0>, <1> and so on for the arguments
    meaning: str
    value: Callable[..., Any]

    def __call__(self, *args: Like) -> Term:
        return node("function", tuple(map(as_term, args)), self, "real")


_TERMS: dict[tuple[object, ...], Term] = {}


def node(op: str, args: tuple[Term, ...], data: object, sort: str) -> Term:
    key = (op, data, sort, *map(id, args))
    if key not in _TERMS:
        new = _TERMS[key] = Term()
        inner = frozenset([new]) if op == "variable" else variables_of(args)
        for name, value in zip(Term.__slots__, (args, data, op, sort, inner), strict=True):
            object.__setattr__(new, name, value)
    return _TERMS[key]


def variables_of(terms: Iterable[Term]) -> frozenset[Term]:
    return frozenset[Term]().union(*(term.variables for term in terms))


def in_order(variables: Iterable[Term]) -> tuple[Term, ...]:
    """By name, with φ before θ."""
    return tuple(
        sorted(variables, key=lambda each: (each.data.symbol.replace("var", ""), each.data))
    )


def as_term(value: Like) -> Term:
    if type(value) is Term:
        return value
    is_rational = type(value) is int or isinstance(value, Fraction)
    require(is_rational, f"{value!r} is no term, integer or Fraction.")
    assert not isinstance(value, Term)
    return node("number", (), Fraction(value), "int" if value.denominator == 1 else "real")


def apply(op: str, *values: Like) -> Term:
    args = tuple(map(as_term, values))
    formulas = len(args) if op in LOGIC else int(op in ("if", "indicator"))
    for place, arg in enumerate(args):
        is_formula = arg.sort == "bool"
        require(is_formula == (place < formulas), f"“{op}” mixes up a formula and a number.")
    if op in LOGIC or op in RELATIONS:
        return node(op, args, None, "bool")
    is_real = op == "/" or any(arg.sort == "real" for arg in args)
    return node(op, args, None, "real" if is_real and op not in ("floor", "ceiling") else "int")


def substituted(term: Term, values: Mapping[Term, Term]) -> Term:
    """No term has a bound variable among its `args`, so nothing can be captured."""
    done, touched = dict(values), variables_of(values)
    can_skip = all(part.variables for part in values)

    def visit(part: Term) -> Term:
        if part not in done:
            if not part.args or (can_skip and touched.isdisjoint(part.variables)):
                return part
            args = tuple(map(visit, part.args))
            is_built_in = part.data is None
            new = (
                apply(part.op, *args) if is_built_in else node(part.op, args, part.data, part.sort)
            )
            done[part] = new
        return done[part]

    return visit(term)


def integer(symbol: str, meaning: str = "") -> Term:
    """A variable for any whole number. The symbol is LaTeX."""
    return _variable(symbol, meaning, "int")


def real(symbol: str, meaning: str = "") -> Term:
    """A variable for any real number. The symbol is LaTeX."""
    return _variable(symbol, meaning, "real")


def _variable(symbol: str, meaning: str, sort: str) -> Term:
    require(not symbol.startswith("#"), "Names that begin with # are the kernel's own.")
    return node("variable", (), Variable(symbol, meaning), sort)


def define(symbol: str, meaning: str, body: Term) -> Term:
    """A name for `body`. In the symbol, <x> stands for whatever takes the variable x's place."""
    parameters = in_order(body.variables)
    return node("defined", parameters, Definition(symbol, meaning, body, parameters), body.sort)


def spelled_out(term: Term) -> Term:
    """What a defined name stands for."""
    return substituted(term.data.body, dict(zip(term.data.parameters, term.args, strict=True)))


def behind_names(term: Term) -> Term:
    return behind_names(spelled_out(term)) if term.op == "defined" else term


def all_of(*formulas: Term) -> Term:
    return formulas[0] if len(formulas) == 1 else apply("and", *formulas)


def implies(given: Term | Iterable[Term], then: Term) -> Term:
    return apply("implies", given if isinstance(given, Term) else all_of(*given), then)


def either(condition: Term, then: Like, otherwise: Like) -> Term:
    return apply("if", condition, then, otherwise)


def indicator(condition: Term) -> Term:
    """1 where the condition holds, and 0 elsewhere."""
    return apply("indicator", condition)


def least(*values: Like) -> Term:
    return apply("min", *values)


def greatest(*values: Like) -> Term:
    return apply("max", *values)


def floor(value: Like) -> Term:
    return apply("floor", value)


def ceiling(value: Like) -> Term:
    return apply("ceiling", value)
