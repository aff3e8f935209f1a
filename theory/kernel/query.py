"""Translates formulas to a query in SMT-LIB, the input language of solvers.

Every number is multiplied out to a polynomial, whose factors are names in the query: of variables,
and of parts such as ln x, ⌊x⌋ or 1/x. In a linear query each product of factors is a new unknown.
That only forgets facts, so it is sound, and it makes the query decidable. 1/0 counts as 0.

A name ends in the number of the line that introduces it, so names never clash, and the order in
which parts are translated decides the text.

A term has an operation `op` and its `args`. A "defined" term is a name for a longer one. A
"function", such as ln, and a "bound" term, such as a sum, are unknown functions to the solver.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from neurodrift.theory.kernel.terms import CONNECTIVES, Term, apply, either, expand_name, floor

Factors = tuple[str, ...]  # sorted names, each as often as its exponent says
Polynomial = dict[Factors, Fraction]  # the coefficient of each monomial, which is never 0

_SMT_SPELLINGS = {"implies": "=>", "iff": "=", "==": "=", "!=": "distinct"}


def write_query(formulas: Iterable[Term], *, is_linear: bool) -> str:
    """Return a query that is unsatisfiable only if the formulas contradict each other."""
    return _QueryWriter(is_linear).write(formulas)


class _QueryWriter:
    """Writes one query. A `sort` here is one of SMT-LIB: "Bool", "Int" or "Real"."""

    def __init__(self, is_linear: bool) -> None:
        self._is_linear = is_linear
        # Whether all numbers are written as reals, for z3's complete method for polynomials. That
        # ends when an unknown function occurs.
        self._is_real_algebra = not is_linear
        self._lines: list[str] = []  # declarations, definitions, and facts about floors and 1/x
        self._names: dict[object, str] = {}  # of each term, text or product that has one
        self._polynomials: dict[Term, Polynomial] = {}
        self._integers: set[str] = set()  # the names of the sort Int
        self._conditions: dict[str, str] = {}  # from an indicator's name to its condition's
        self._inverses: dict[str, str] = {}  # from the name of x to that of 1/x, and back

    def write(self, formulas: Iterable[Term]) -> str:
        """Return the whole query that asserts these formulas."""
        assertions = [f"(assert {self._name_formula(formula)})" for formula in formulas]
        lines = [f"(set-logic {self._logic()})", *self._lines, *assertions, "(check-sat)"]
        return "\n".join(lines) + "\n"

    def _logic(self) -> str:
        """Return the SMT-LIB logic: nonlinear reals alone, or reals, integers and functions."""
        if self._is_real_algebra and not self._integers:
            return "QF_NRA"
        # These allow arrays too, since older versions of z3 know no narrower logic that fits.
        return "QF_AUFLIRA" if self._is_linear else "QF_AUFNIRA"

    def _name_formula(self, formula: Term) -> str:
        """Return the name of the formula in the query, and define it on first use."""
        if formula not in self._names:
            self._names[formula] = self._define(self._formula_text(formula), "Bool")
        return self._names[formula]

    def _formula_text(self, formula: Term) -> str:
        """Return the formula in SMT-LIB, with names for the formulas within it."""
        if formula.op == "defined":
            return self._name_formula(expand_name(formula))
        if formula.op == "bound":
            return self._unknown_function_text(formula)
        if formula.op in CONNECTIVES:
            if not formula.args:  # the empty conjunction
                return "true"
            operands = [self._name_formula(arg) for arg in formula.args]
        else:  # a comparison
            sides = [self._polynomial(arg) for arg in formula.args]
            sort = self._common_sort(sides)
            operands = [self._polynomial_text(side, sort) for side in sides]
        return _call(_SMT_SPELLINGS.get(formula.op, formula.op), operands)

    def _polynomial(self, number: Term) -> Polynomial:
        """Return the number as a polynomial, which is multiplied out only once."""
        if number not in self._polynomials:
            self._polynomials[number] = self._multiply_out(number)
        return self._polynomials[number]

    def _multiply_out(self, number: Term) -> Polynomial:
        """Return the number as a polynomial, from the polynomials of its arguments."""
        args = number.args
        match number.op:
            case "number":
                return _collect([((), number.data)])
            case "+":
                left, right = map(self._polynomial, args)
                return _collect([*left.items(), *right.items()])
            case "minus":
                negated = self._polynomial(args[0])
                return {factors: -coefficient for factors, coefficient in negated.items()}
            case "*":
                left, right = map(self._polynomial, args)
                return _multiply(left, right)
            case "/":
                dividend, divisor = map(self._polynomial, args)
                return _multiply(dividend, self._invert(divisor))
            case "variable" | "function" | "bound" | "floor" | "indicator" | "if":
                return _as_polynomial(self._name_factor(number))
        return self._polynomial(_in_simpler_operations(number))

    def _name_factor(self, number: Term) -> str:
        """Return the name of a number that cannot be multiplied out."""
        match number.op:
            case "variable":
                stem = re.sub("[^A-Za-z]", "", number.data.symbol) or "x"
                return self._declare(number, stem, number.sort.capitalize())
            case "function" | "bound":
                return self._define(self._unknown_function_text(number), "Real")
            case "floor":
                return self._name_floor(self._real_text(number.args[0]))
            case "indicator":
                condition = self._name_formula(number.args[0])
                name = self._define(f"(ite {condition} 1 0)", "Int")
                self._conditions[name] = condition
                return name
            case "if":
                branches = [self._polynomial(branch) for branch in number.args[1:]]
                sort = self._common_sort(branches)
                then, otherwise = (self._polynomial_text(branch, sort) for branch in branches)
                condition = self._name_formula(number.args[0])
                return self._define(f"(ite {condition} {then} {otherwise})", sort)
        raise AssertionError(number.op)

    def _name_floor(self, x: str) -> str:
        """Return the name of an integer k, of which the query asserts k ≤ x < k + 1."""
        key = ("floor", x)
        if key not in self._names:
            k = _call("to_real", [self._declare(key, "floor", "Int")])
            self._lines.append(f"(assert (and (<= {k} {x}) (< {x} (+ {k} 1.0))))")
        return self._names[key]

    def _invert(self, divisor: Polynomial) -> Polynomial:
        """Return 1/divisor: the product of its factors' inverses. A sum counts as one factor."""
        if not divisor:  # 1/0 is 0
            return {}
        if len(divisor) > 1:
            divisor = _as_polynomial(self._define(self._polynomial_text(divisor, "Real"), "Real"))
        ((factors, coefficient),) = divisor.items()
        inverses = [self._name_inverse(factor) for factor in factors]
        return {tuple(sorted(inverses)): 1 / coefficient}

    def _name_inverse(self, factor: str) -> str:
        """Return the name of 1/factor. Only a nonlinear query asserts what that is."""
        if factor not in self._inverses:
            inverse = self._declare(("1/", factor), f"inverse_{factor}", "Real")
            self._inverses[factor] = inverse
            self._inverses[inverse] = factor
            if not self._is_linear:
                x = self._polynomial_text(_as_polynomial(factor), "Real")
                self._lines.append(
                    f"(assert (ite (= {x} 0.0) (= {inverse} 0.0) (= (* {x} {inverse}) 1.0)))"
                )
        return self._inverses[factor]

    def _unknown_function_text(self, term: Term) -> str:
        """Return a function or a bound term as an uninterpreted function of its arguments."""
        self._is_real_algebra = False
        argument_sorts = [_bool_or_real(arg) for arg in term.args]
        key = (term.data, *argument_sorts)
        name = self._declare(key, term.op, _bool_or_real(term), argument_sorts)
        arguments = [
            self._name_formula(arg) if arg.sort == "bool" else self._real_text(arg)
            for arg in term.args
        ]
        return _call(name, arguments) if arguments else name

    def _common_sort(self, polynomials: Sequence[Polynomial]) -> str:
        """Return "Int" if all coefficients and factors are integers, and else "Real"."""
        if self._is_real_algebra:
            return "Real"
        for polynomial in polynomials:
            for factors, coefficient in polynomial.items():
                if coefficient.denominator != 1 or not self._integers.issuperset(factors):
                    return "Real"
        return "Int"

    def _real_text(self, number: Term) -> str:
        """Return the number in SMT-LIB, in the sort "Real"."""
        return self._polynomial_text(self._polynomial(number), "Real")

    def _polynomial_text(self, polynomial: Polynomial, sort: str) -> str:
        """Return the polynomial in SMT-LIB, as a sum in this sort."""
        summands = [
            self._monomial_text(factors, coefficient, sort)
            for factors, coefficient in sorted(polynomial.items())
        ]
        if not summands:
            return _constant_text(0, sort)
        return _call("+", summands) if len(summands) > 1 else summands[0]

    def _monomial_text(self, factors: Factors, coefficient: Fraction, sort: str) -> str:
        """Return the monomial, with a case distinction for each indicator and each x·(1/x)."""
        zero = _constant_text(0, sort)
        for factor in factors:
            rest = _remove_factor(factors, factor)
            if factor in self._conditions:  # [b]·y is y where b holds, and 0 elsewhere
                y = self._monomial_text(rest, coefficient, sort)
                return f"(ite {self._conditions[factor]} {y} {zero})"
            inverse = self._inverses.get(factor)
            if inverse in rest:  # x·(1/x)·y is 0 where x is 0, and y elsewhere
                divisor = min(factor, inverse, key=len)  # the name of 1/x contains that of x
                y = self._monomial_text(_remove_factor(rest, inverse), coefficient, sort)
                x = self._polynomial_text(_as_polynomial(divisor), sort)
                return f"(ite (= {x} {zero}) {zero} {y})"
        return self._product_text(factors, coefficient, sort)

    def _product_text(self, factors: Factors, coefficient: Fraction, sort: str) -> str:
        """Return coefficient · factors. In a linear query, several factors become one unknown."""
        if len(factors) > 1 and self._is_linear:
            product_sort = "Int" if self._integers.issuperset(factors) else "Real"
            factors = (self._declare(factors, "*".join(factors), product_sort),)
        operands = []
        if coefficient != 1 or not factors:
            operands.append(_constant_text(coefficient, sort))
        for factor in factors:
            needs_conversion = sort == "Real" and factor in self._integers
            operands.append(f"(to_real {factor})" if needs_conversion else factor)
        return _call("*", operands) if len(operands) > 1 else operands[0]

    def _declare(
        self, key: object, stem: str, sort: str, argument_sorts: Iterable[str] = ()
    ) -> str:
        """Return the name of the unknown that `key` identifies, and declare it on first use."""
        if key not in self._names:
            name = self._new_name(key, stem, sort)
            self._lines.append(f"(declare-fun {name} ({' '.join(argument_sorts)}) {sort})")
        return self._names[key]

    def _define(self, text: str, sort: str) -> str:
        """Return a name that abbreviates the text, and define it on first use."""
        if text not in self._names:
            name = self._new_name(text, "b" if sort == "Bool" else "t", sort)
            self._lines.append(f"(define-fun {name} () {sort} {text})")
        return self._names[text]

    def _new_name(self, key: object, stem: str, sort: str) -> str:
        """Return a new name, such as x.7, and record it under `key`."""
        name = f"{stem}.{len(self._lines)}"
        self._names[key] = name
        if sort == "Int":
            self._integers.add(name)
        return name


def _in_simpler_operations(number: Term) -> Term:
    """Return an equal term, in which the outermost operation is replaced by its definition."""
    args = number.args
    match number.op:
        case "defined":
            return expand_name(number)
        case "-":
            return args[0] + -args[1]
        case "^":
            base = args[0]
            exponent = int(args[1].data)
            return base if exponent == 1 else base * base ** (exponent - 1)
        case "abs":
            return either(args[0] >= 0, args[0], -args[0])
        case "max" | "min":
            first = args[0]
            rest = apply(number.op, *args[1:]) if len(args) > 2 else args[-1]
            first_wins = first >= rest if number.op == "max" else first <= rest
            return either(first_wins, first, rest)
        case "ceiling":
            return -floor(-args[0])
    raise AssertionError(number.op)


def _as_polynomial(factor: str) -> Polynomial:
    return {(factor,): Fraction(1)}


def _collect(monomials: Iterable[tuple[Factors, Fraction]]) -> Polynomial:
    """Return the sum of the monomials, without those that cancel."""
    total: Polynomial = defaultdict(Fraction)
    for factors, coefficient in monomials:
        total[factors] += coefficient
    return {factors: coefficient for factors, coefficient in total.items() if coefficient}


def _multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    monomials = []
    for left_factors, left_coefficient in left.items():
        for right_factors, right_coefficient in right.items():
            factors = tuple(sorted(left_factors + right_factors))
            monomials.append((factors, left_coefficient * right_coefficient))
    return _collect(monomials)


def _remove_factor(factors: Factors, factor: str) -> Factors:
    """Return the factors without one occurrence of this factor."""
    position = factors.index(factor)
    return factors[:position] + factors[position + 1 :]


def _bool_or_real(term: Term) -> str:
    return "Bool" if term.sort == "bool" else "Real"


def _call(function: str, arguments: Iterable[str]) -> str:
    """Return the function's application in SMT-LIB, such as (+ x y)."""
    return f"({function} {' '.join(arguments)})"


def _constant_text(value: Fraction | int, sort: str) -> str:
    """Return a rational in SMT-LIB, which has no negative literals: −1/2 is (- (/ 1.0 2.0))."""
    text = str(abs(value.numerator))
    if sort == "Real":
        text += ".0"
    if value.denominator != 1:
        text = f"(/ {text} {value.denominator}.0)"
    return text if value >= 0 else f"(- {text})"
