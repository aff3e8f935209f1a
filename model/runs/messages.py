"""What a pool of processes and its workers tell each other, as pickles on a pipe."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, Literal, NamedTuple

StreamName = Literal["stdout", "stderr"]


class Call(NamedTuple):
    """To a worker: call a function on an item."""

    # The pair (function, item). It is pickled by itself, so that a worker which fails to load it
    # can still read the message, and answer with the error.
    pickled: bytes


class Share(NamedTuple):
    """To a worker: this is how many threads it may keep busy from now on."""

    threads: int


class Returned(NamedTuple):
    """From a worker: its call has ended with a value."""

    value: Any


class Raised(NamedTuple):
    """From a worker: its call has ended with an exception."""

    error: BaseException


class Printed(NamedTuple):
    """From a worker: its call has written some text."""

    stream: StreamName
    text: str


class TaskBegun(NamedTuple):
    """From a worker: its call has begun something that deserves a progress bar."""

    task: int  # tells this worker's tasks apart
    description: str
    total: int | None  # how many steps it has, if that is known


class TaskAdvanced(NamedTuple):
    """From a worker: further steps of a task are done."""

    task: int
    steps: int


class TaskFinished(NamedTuple):
    """From a worker: a task is over."""

    task: int


Message = Call | Share | Returned | Raised | Printed | TaskBegun | TaskAdvanced | TaskFinished


def send(pipe: IO[bytes], message: Message) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Message]:
    """Yield messages as they arrive, until the other end is gone."""
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
