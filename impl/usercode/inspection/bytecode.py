"""The instructions in a function's bytecode, and their places in the source for messages."""

import dis
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")  # the instructions for `owner.name`


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    """Yield the code itself, and that of all functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def all_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the instructions of the code, and then those of the functions inside it."""
    for nested in nested_codes(code):
        yield from dis.get_instructions(nested)


def all_names(code: CodeType) -> set[str]:
    """Return the names of globals and attributes in the code and in the functions inside it."""
    return {name for nested in nested_codes(code) for name in nested.co_names}


def line_number(instruction: dis.Instruction) -> int | None:
    """Return the instruction's line, or None for one that Python added without a line."""
    if instruction.positions is None:
        return None
    return instruction.positions.lineno or None


def format_place(filename: str, line: int | None) -> str:
    return f"line {line} of {Path(filename).name}"


def definition_place(code: CodeType) -> str:
    """Return where a function begins, such as "line 7 of my.py"."""
    return format_place(code.co_filename, code.co_firstlineno)


def instruction_places(code: CodeType) -> list[str]:
    """Return "my.py:7" or the like for each instruction of the code and of its inner functions."""
    filename = Path(code.co_filename).name
    lines = map(line_number, all_instructions(code))
    return [f"{filename}:{line}" for line in lines]
