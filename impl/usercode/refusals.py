"""Says which construct is not compiled, and what would be."""

import math
import operator
import re
from collections.abc import Sequence
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from neurodrift.impl.insides.operations import (
    Attribute,
    Method,
    Operation,
    Syntax,
    negative_power,
)
from neurodrift.impl.usercode.allowed import kinds
from neurodrift.impl.usercode.allowed.kinds import Kind
from neurodrift.impl.usercode.references import place, place_of

_USUAL_ADVICE = "use loops, numbers and flat arrays"
_ADVICE = {
    round: "write round(x * 10) / 10 for round(x, 1)",
    negative_power: "write the exponent as a float, as in n ** -2.0",
    operator.invert: "write not x for a truth value",
    operator.is_: "write == for numbers",
    operator.matmul: "write (a * b).sum()",
    np.dot: "write (a * b).sum()",
    np.exp: "apply it to a number, or to a flat array of floats",
    np.log: "apply it to a number, or to a flat array of floats",
    np.array: "write x.copy() for a copy of an array",
    np.clip: "write min(max(x, low), high) for a number",
    all: "use a loop, or np.all of an array",
    any: "use a loop, or np.any of an array",
    math.comb: "multiply in a loop",
    math.factorial: "multiply in a loop",
    reversed: "count down with range, or write x[::-1]",
    tuple: "keep the list, or use an array",
    print: "remove it",
}
_SYMBOLS = {
    operator.add: "+", operator.sub: "-", operator.mul: "*", operator.truediv: "/",
    operator.floordiv: "//", operator.mod: "%", operator.pow: "**", operator.matmul: "@",
    operator.iadd: "+=", operator.isub: "-=", operator.imul: "*=", operator.invert: "~",
    operator.neg: "-", operator.and_: "&", operator.or_: "|", operator.xor: "^",
    operator.eq: "==", operator.ne: "!=", operator.lt: "<", operator.le: "<=", operator.gt: ">",
    operator.ge: ">=", operator.is_: "is", operator.contains: "in", operator.getitem: "indexing",
    operator.setitem: "assigning an item", negative_power: "a negative power", iter: "a loop",
}  # fmt: skip
_WORDS = {  # the first that has room for the kind
    Kind.PYTHON_BOOL: "a truth value",
    kinds.BOOL: "a truth value that may be numpy's",
    Kind.PYTHON_INT: "an integer",
    Kind.EITHER_INT: "an integer that may be numpy's",
    Kind.SMALL_INT: "an integer of fewer than 64 bits",
    kinds.FLOAT: "a float",
    kinds.TUPLE | Kind.SLICE_TUPLE: "a tuple",
    kinds.LIST: "a list",
    Kind.INT_SET: "a set",
    kinds.MATRIX & kinds.NUMBER_ARRAY: "a two-dimensional array",
    kinds.BOOL_ARRAY: "an array of truth values",
    kinds.INT_ARRAY: "an array of integers",
    kinds.SMALL_ARRAY: "an array of integers of fewer than 64 bits",
    kinds.FLOAT_ARRAY: "an array of floats",
    kinds.DTYPE: "a dtype",
    Kind.NONE: "None",
    Kind.TEXT: "a text",
    Kind.SLICE: "a slice",
    Kind.RANGE: "a range",
    Kind.DRAW: "draw",
    Kind.GENERATOR: "the generator",
}
_NUMBAS_PLACE = re.compile(r'([^\s"\\/]+?)(?:", line | \()(\d+)')
_NO_IMPLEMENTATION = re.compile(r"No implementation of function Function\(<[\w -]*?function (\w+)")


def of_constant(constant: Any, where: str) -> str:
    if callable(constant):
        advice = next((text for key, text in _ADVICE.items() if key is constant), _USUAL_ADVICE)
        return f"{where} uses {_name(constant)}, which is not compiled ({advice})"
    if type(constant) in (int, float):
        return f"{where} has a NaN or an integer beyond 64 bits (use a finite float)"
    return (
        f"{where} uses a value of the class {type(constant).__name__}, which is not compiled (use "
        "numbers, tuples and arrays)"
    )


def of_operation(operation: Operation, operand_kinds: Sequence[Kind]) -> str:
    if operation.function == Syntax.UNKNOWN:
        return f"{operation.place} has a statement that is not compiled ({_USUAL_ADVICE})"
    operands = " and ".join(map(_in_words, operand_kinds)) or "nothing"
    keywords = "".join(f", with {keyword}=" for keyword in operation.keywords)
    return (
        f"{operation.place} applies {_name(operation.function)} to {operands}{keywords}, which is "
        f"not compiled ({_advice(operation.function, operand_kinds)})"
    )


def of_conversion(source: Any, target: Any, where: str) -> str:
    first, second = (_in_words(kinds.kind_of(numba_type)) for numba_type in (source, target))
    return (
        f"in {where}, {first} has to be kept as {second} (give a variable, a list or a result one "
        "type, with int() or float())"
    )


def of_numba(error: Exception, codes: Sequence[CodeType]) -> str:
    """Why numba itself refused, with the innermost line of the user's that it names."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))  # numba colours its messages
    files = {Path(code.co_filename).name for code in codes}
    places = [place(name, int(line)) for name, line in _NUMBAS_PLACE.findall(text) if name in files]
    where = places[0] if places else place_of(codes[0])
    if unknown := _NO_IMPLEMENTATION.search(text):
        advice = _ADVICE.get(getattr(np, unknown[1], None), _USUAL_ADVICE)
        return f"{where} calls {unknown[1]} with arguments that are not compiled ({advice})"
    lines = [line.strip() for line in text.splitlines() if line.strip() and "pipeline" not in line]
    cause = lines[0][:120].rstrip(".:") if lines else type(error).__name__
    return f"numba cannot compile {where}: {cause} ({_USUAL_ADVICE})"


def _advice(function: Any, operand_kinds: Sequence[Kind]) -> str:
    if Kind.INT_SET in operand_kinds:
        return "a set's order differs when compiled, so use sorted() of it"
    if any(kind in Kind.SMALL_INT | kinds.SMALL_ARRAY for kind in operand_kinds):
        return "convert with int() or astype(int) first"
    if function not in _ADVICE and operand_kinds and operand_kinds[-1] in kinds.BOOL:
        return "convert a truth value with int() first"
    return _ADVICE.get(function, _USUAL_ADVICE)


def _name(function: Any) -> str:
    if isinstance(function, Method | Attribute):
        return f".{function.name}"
    if isinstance(function, Syntax):
        return function.value
    symbols = (symbol for key, symbol in _SYMBOLS.items() if key is function)
    return next(symbols, str(getattr(function, "__name__", type(function).__name__)))


def _in_words(kind: Kind) -> str:
    return next((words for room, words in _WORDS.items() if kind in room), "another value")
