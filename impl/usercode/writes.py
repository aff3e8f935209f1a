"""Whether compiled code could change a list or an array that it is given."""

import dis
from collections.abc import Callable
from types import CodeType
from typing import Any

from neurodrift.impl.usercode.references import codes, own_functions, references

# Those of the allow-list.
_WRITING_METHODS = {"append", "extend", "fill", "insert", "pop", "remove", "reverse", "sort"}


def may_write(function: Callable[..., Any]) -> bool:
    """False only if neither the function nor a helper has any construct that could."""
    for reached in own_functions(function):
        if any(map(_has_writing_statement, codes(reached.__code__))):
            return True
        homes = [getattr(value, "__module__", None) for _, value, _ in references(reached)]
        if "_operator" in homes:  # such as `operator.setitem`
            return True
    return False


def _has_writing_statement(code: CodeType) -> bool:
    for instruction in dis.get_instructions(code):
        is_in_place = instruction.opname == "BINARY_OP" and instruction.argrepr.endswith("=")
        if is_in_place or instruction.opname in ("STORE_SUBSCR", "STORE_SLICE"):
            return True
    return not _WRITING_METHODS.isdisjoint(code.co_names)
