"""Writes formulas in SMT-LIB, and asks z3 whether they contradict each other.

Every number is multiplied out to a polynomial. In a linear query each product of unknowns is a new
unknown. That only forgets facts, and it makes the query decidable. 1/0 counts as 0.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

import z3

from neurodrift.theory.kernel.terms import LOGIC, Term, apply, either, floor, spelled_out

Polynomial = dict[tuple[str, ...], Fraction]  # the sorted names of the factors, and the coefficient
# z3's own count of work, not seconds, so that a busy machine gives the same answer.
WORK_LIMIT = 20_000_000
_SPELLINGS = {"implies": "=>", "iff": "=", "==": "=", "!=": "distinct"}


@lru_cache(maxsize=4096)
def answer(query: str) -> str:
    """One of unsat, sat and unknown. A new context keeps it independent of earlier queries."""
    context = z3.Context()
    solver = solver_for(query, context)
    solver.set(rlimit=WORK_LIMIT, ctrl_c=False)  # else z3 takes Ctrl-C for "unknown"
    solver.from_string(query)
    return str(solver.check())


def solver_for(query: str, context: z3.Context) -> z3.Solver:
    """One that never looks at the clock. z3's own choice for QF_NRA gives its tactics seconds."""
    if query.startswith("(set-logic QF_NRA)"):
        return z3.Tactic("qfnra-nlsat", context).solver()
    return z3.SimpleSolver(context)


class Query:
    def __init__(self, formulas: Iterable[Term], is_linear: bool) -> None:
        self._is_linear, self._lines = is_linear, list[str]()
        self._names: dict[object, str] = {}
        self._polynomials: dict[Term, Polynomial] = {}
        self._integers: set[str] = set()
        self._conditions: dict[str, str] = {}  # of the factors that are indicators
        self._inverses: dict[str, str] = {}  # of the factors that have one, and back
        self._is_real_algebra = not is_linear
        asserted = [f"(assert {self._formula(formula)})" for formula in formulas]
        mixed = "QF_AUFLIRA" if is_linear else "QF_AUFNIRA"  # older z3s know no narrower one
        logic = "QF_NRA" if self._is_real_algebra and not self._integers else mixed
        self.text = "\n".join([f"(set-logic {logic})", *self._lines, *asserted, "(check-sat)\n"])

    def _formula(self, term: Term) -> str:
        if term not in self._names:
            op = _SPELLINGS.get(term.op, term.op)
            if term.op == "defined":
                text = self._formula(spelled_out(term))
            elif term.op == "bound":
                text = self._uninterpreted(term)
            elif term.op in LOGIC:
                text = f"({op} {' '.join(map(self._formula, term.args))})" if term.args else "true"
            else:
                text = f"({op} {' '.join(self._numbers(*map(self._polynomial, term.args))[1:])})"
            self._names[term] = self._named(text, "Bool")
        return self._names[term]

    def _polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            self._polynomials[term] = self._multiplied_out(term)
        return self._polynomials[term]

    def _multiplied_out(self, term: Term) -> Polynomial:
        of, args = self._polynomial, term.args
        match term.op:
            case "number":
                return _collected([((), term.data)])
            case "variable":
                stem = re.sub("[^A-Za-z]", "", term.data.symbol) or "x"
                return _single(self._declared(term, stem, term.sort.capitalize()))
            case "defined":
                return of(spelled_out(term))
            case "function" | "bound":
                return _single(self._named(self._uninterpreted(term), "Real"))
            case "+":
                return _collected([*of(args[0]).items(), *of(args[1]).items()])
            case "-":
                return of(args[0] + -args[1])
            case "minus":
                return {factors: -value for factors, value in of(args[0]).items()}
            case "*":
                return _product(of(args[0]), of(args[1]))
            case "^":
                return of(
                    args[0] if args[1].data == 1 else args[0] * args[0] ** int(args[1].data - 1)
                )
            case "/":
                return _product(of(args[0]), self._inverse(of(args[1])))
            case "abs":
                return of(either(args[0] >= 0, args[0], -args[0]))
            case "max" | "min":
                first, rest = args[0], apply(term.op, *args[1:]) if args[2:] else args[-1]
                return of(either(first >= rest if term.op == "max" else first <= rest, first, rest))
            case "ceiling":
                return of(-floor(-args[0]))
            case "floor":
                return _single(self._floor(self._text(of(args[0]), "Real")))
            case "indicator":
                name = self._named(f"(ite {self._formula(args[0])} 1 0)", "Int")
                self._conditions[name] = self._formula(args[0])
                return _single(name)
            case "if":
                sort, then, otherwise = self._numbers(of(args[1]), of(args[2]))
                return _single(
                    self._named(f"(ite {self._formula(args[0])} {then} {otherwise})", sort)
                )
        raise AssertionError(term.op)

    def _floor(self, x: str) -> str:
        if ("floor", x) not in self._names:
            k = f"(to_real {self._declared(('floor', x), 'floor', 'Int')})"
            self._lines.append(f"(assert (and (<= {k} {x}) (< {x} (+ {k} 1.0))))")
        return self._names["floor", x]

    def _inverse(self, divisor: Polynomial) -> Polynomial:
        if not divisor:
            return {}
        if len(divisor) > 1:
            divisor = _single(self._named(self._text(divisor, "Real"), "Real"))
        ((factors, value),) = divisor.items()
        for factor in factors:
            if factor not in self._inverses:
                inverse = self._declared(("1/", factor), f"inverse_{factor}", "Real")
                self._inverses |= {factor: inverse, inverse: factor}
                if not self._is_linear:
                    x = self._text(_single(factor), "Real")
                    self._lines.append(
                        f"(assert (ite (= {x} 0.0) (= {inverse} 0.0) (= (* {x} {inverse}) 1.0)))"
                    )
        return {tuple(sorted(self._inverses[factor] for factor in factors)): 1 / value}

    def _uninterpreted(self, term: Term) -> str:
        self._is_real_algebra = False
        sorts = ["Bool" if arg.sort == "bool" else "Real" for arg in term.args]
        result = "Bool" if term.sort == "bool" else "Real"
        name = self._declared((term.data, *sorts), term.op, result, sorts)
        args = [
            self._formula(arg) if arg.sort == "bool" else self._text(self._polynomial(arg), "Real")
            for arg in term.args
        ]
        return f"({name} {' '.join(args)})" if args else name

    def _numbers(self, *polynomials: Polynomial) -> list[str]:
        """A sort that fits them all, and then their texts."""
        is_whole = not self._is_real_algebra and all(
            value.denominator == 1 and self._integers.issuperset(factors)
            for polynomial in polynomials
            for factors, value in polynomial.items()
        )
        sort = "Int" if is_whole else "Real"
        return [sort, *(self._text(polynomial, sort) for polynomial in polynomials)]

    def _text(self, polynomial: Polynomial, sort: str) -> str:
        parts = [self._monomial(*item, sort) for item in sorted(polynomial.items())]
        return f"(+ {' '.join(parts)})" if parts[1:] else "".join(parts) or _constant(0, sort)

    def _monomial(self, factors: tuple[str, ...], value: Fraction, sort: str) -> str:
        zero = _constant(0, sort)
        for factor in factors:
            rest = _without(factors, factor)
            if factor in self._conditions:  # [b]·y is y where b holds, and 0 elsewhere
                return (
                    f"(ite {self._conditions[factor]} {self._monomial(rest, value, sort)} {zero})"
                )
            if self._inverses.get(factor) in rest:  # x·(1/x)·y is y, unless x is 0
                divisor = min(factor, self._inverses[factor], key=len)
                cancelled = self._monomial(_without(rest, self._inverses[factor]), value, sort)
                return f"(ite (= {self._text(_single(divisor), sort)} {zero}) {zero} {cancelled})"
        if len(factors) > 1 and self._is_linear:
            own_sort = "Int" if self._integers.issuperset(factors) else "Real"
            factors = (self._declared(factors, "*".join(factors), own_sort),)
        is_widened = sort == "Real"
        texts = [f"(to_real {f})" if is_widened and f in self._integers else f for f in factors]
        if value != 1 or not texts:
            texts.insert(0, _constant(value, sort))
        return f"(* {' '.join(texts)})" if texts[1:] else texts[0]

    def _declared(self, key: object, stem: str, sort: str, takes: Iterable[str] = ()) -> str:
        if key not in self._names:
            name = self._new_name(key, stem, sort)
            self._lines.append(f"(declare-fun {name} ({' '.join(takes)}) {sort})")
        return self._names[key]

    def _named(self, text: str, sort: str) -> str:
        if text not in self._names:
            name = self._new_name(text, "b" if sort == "Bool" else "t", sort)
            self._lines.append(f"(define-fun {name} () {sort} {text})")
        return self._names[text]

    def _new_name(self, key: object, stem: str, sort: str) -> str:
        name = self._names[key] = f"{stem}.{len(self._lines)}"
        if sort == "Int":
            self._integers.add(name)
        return name


def _single(factor: str) -> Polynomial:
    return {(factor,): Fraction(1)}


def _collected(monomials: Iterable[tuple[tuple[str, ...], Fraction]]) -> Polynomial:
    total: Polynomial = defaultdict(Fraction)
    for factors, value in monomials:
        total[factors] += value
    return {factors: value for factors, value in total.items() if value}


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    return _collected((tuple(sorted(a + b)), left[a] * right[b]) for a in left for b in right)


def _without(factors: tuple[str, ...], factor: str) -> tuple[str, ...]:
    place = factors.index(factor)
    return factors[:place] + factors[place + 1 :]


def _constant(value: Fraction | int, sort: str) -> str:
    size = f"{abs(value.numerator)}" + (".0" if sort == "Real" else "")
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"
