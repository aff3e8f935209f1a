"""Keeps the rows that were computed before a command was refused.

A result has a row for each size of an algorithm. A refusal is an `InputError`. It can come late, as
when only the largest size turns out to have too many states. The earlier rows then travel with the
error, to be printed and saved.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from neurodrift.checks.results import Result
from neurodrift.impl.errors import InputError

_Row = TypeVar("_Row")
_Result = TypeVar("_Result", bound=Result)


class UnfinishedError(InputError):
    """A refusal that came after some rows were computed. `so_far` is the result with those rows."""

    def __init__(self, refusal: InputError, so_far: Result) -> None:
        super().__init__(refusal, so_far)
        self.refusal = refusal
        self.so_far = so_far

    def __str__(self) -> str:
        return f"{self.refusal} The result has only the rows that were computed before this."

    @property
    def result(self) -> Result:
        """A copy of `so_far` that has this error's message as one more note."""
        return replace(self.so_far, notes=(*self.so_far.notes, str(self)))


def collect_until_refused(rows: Iterable[_Row]) -> tuple[tuple[_Row, ...], InputError | None]:
    """Compute the lazy rows, and return them with any refusal that cut them short.

    A refusal before the first row is raised, since there is nothing to keep.
    """
    computed_rows: list[_Row] = []
    try:
        with explain_memory_errors():
            for row in rows:
                computed_rows.append(row)
    except InputError as refusal:
        if not computed_rows:
            raise
        return tuple(computed_rows), refusal
    return tuple(computed_rows), None


def require_finished(result: _Result, refusal: InputError | None) -> _Result:
    """Return the result. If a refusal cut it short, raise an `UnfinishedError` that carries it."""
    if refusal:
        raise UnfinishedError(refusal, result) from refusal
    return result


@contextmanager
def explain_memory_errors() -> Iterator[None]:
    """Turn a lack of memory in the block into a refusal that says what to do."""
    try:
        yield
    except MemoryError as error:
        detail = f" ({error})" if str(error) else ""
        raise InputError(
            f"The memory ran out{detail}. Use smaller sizes, or fewer runs or `workers`."
        ) from error
