"""A refusal that comes after some rows were computed, and that carries them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from neurodrift.checks.results import Result
from neurodrift.impl.errors import InputError

_Row = TypeVar("_Row")
_Result = TypeVar("_Result", bound=Result)


class UnfinishedError(InputError):
    """A refusal, with the result as far as it was computed."""

    def __init__(self, refusal: InputError, so_far: Result) -> None:
        super().__init__(refusal, so_far)
        self.refusal = refusal
        self.so_far = so_far

    def __str__(self) -> str:
        return f"{self.refusal} The result has only the rows that were computed before this."

    @property
    def result(self) -> Result:
        """The rows from before the refusal, with this error's message as a note."""
        return replace(self.so_far, notes=(*self.so_far.notes, str(self)))


def until_refused(rows: Iterable[_Row]) -> tuple[tuple[_Row, ...], InputError | None]:
    """The rows, and the refusal that cut them short, if any. One before any row is raised."""
    done: list[_Row] = []
    try:
        with memory_explained():
            for row in rows:
                done.append(row)
    except InputError as refusal:
        if not done:
            raise
        return tuple(done), refusal
    return tuple(done), None


def finished(result: _Result, refusal: InputError | None) -> _Result:
    """The result. If a refusal cut it short, an error that carries it is raised."""
    if refusal:
        raise UnfinishedError(refusal, result) from refusal
    return result


@contextmanager
def memory_explained() -> Iterator[None]:
    """Turn a lack of memory into a refusal."""
    try:
        yield
    except MemoryError as error:
        detail = f" ({error})" if str(error) else ""
        raise InputError(
            f"The memory ran out{detail}. Use smaller sizes, or fewer runs or `workers`."
        ) from error
