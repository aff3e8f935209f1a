"""Writes an order of growth in plain text, as a claim's words have it: O(log² r), or Ω(r)."""

from neurodrift.theory.display.typeset import plain_name
from neurodrift.theory.kernel.functions import ln, sqrt
from neurodrift.theory.kernel.orders import Order
from neurodrift.theory.kernel.terms import Refused, Term

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def order_text(order: Order) -> str:
    """Return the order with its O or Ω. Raise `Refused` if its term has no such plain form."""
    sign = "O" if order.is_upper else "Ω"
    return f"{sign}({_write(order.term)})"


def _write(term: Term) -> str:
    """Return a product or a quotient of powers and logarithms of one variable."""
    if term.op == "variable":
        return plain_name(term)
    if term.op == "number" and term.data.denominator == 1 and term.data > 0:
        return str(term.data)
    if term.op == "*":
        left, right = map(_write_factor, term.args)
        # A logarithm would seem to take in a later factor, unless that is a logarithm too.
        would_take_in = "log" in left and not right.startswith("log")
        return f"({left}) {right}" if would_take_in else f"{left} {right}"
    if term.op == "/":
        dividend, divisor = term.args
        return f"{_write(dividend)}/{_write_argument(divisor)}"
    if term.op == "^":
        base, exponent = term.args
        superscript = str(exponent.data).translate(_SUPERSCRIPTS)
        if base.data is ln:
            return f"log{superscript} {_write_argument(base.args[0])}"
        return _write_operand(base) + superscript
    if term.data is ln:
        return f"log {_write_argument(term.args[0])}"
    if term.data is sqrt:
        return f"√{_write_operand(term.args[0])}"
    raise Refused(f"An order is a product of powers and logarithms of the size, and not {term!r}.")


def _write_factor(term: Term) -> str:
    """Return a factor of a product, which needs brackets if it is a quotient."""
    return f"({_write(term)})" if term.op == "/" else _write(term)


def _write_argument(term: Term) -> str:
    """Return a divisor or a logarithm's argument, in brackets if it is a product or a quotient."""
    return f"({_write(term)})" if term.op in ("*", "/") else _write(term)


def _write_operand(term: Term) -> str:
    """Return the base of a power or what stands under a root, in brackets unless it is the size."""
    return _write(term) if term.op == "variable" else f"({_write(term)})"
