"""The program of a worker process in `pool.py`.

It reads calls from its standard input, and answers on its standard output. What a call prints and
how far it has come are sent back too, so that the pool's process shows them.
"""

import gc
import io
import itertools
import os
import pickle
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO

from neurodrift.model import progress
from neurodrift.model.runs import messages

# The file descriptors of the standard streams.
_STDIN = 0
_STDOUT = 1
_STDERR = 2

_thread_share = 1


def thread_share() -> int:
    """Return how many threads this worker may keep busy. It grows as others run out of work."""
    return _thread_share


def serve() -> None:
    """Answer the pool's calls one after another, until the pool is gone."""
    gc.set_threshold(200_000)  # the default spends a fifth of the time on imports' objects
    requests, answers = _take_over_pipes()
    outbox = _Outbox(answers)
    calls = SimpleQueue[messages.Call]()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
    sys.stdout = _Relay("stdout", outbox)
    sys.stderr = _Relay("stderr", outbox)
    progress.listener.set(outbox.report_task)  # the progress of every long task goes to the pool
    while True:
        try:
            function, item = pickle.loads(calls.get().pickled)
            outbox.send(messages.Returned(function(item)))
        except BaseException as error:
            outbox.send(messages.Raised(error))


def _take_over_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Return the pipes from and to the pool, moved out of the way of all else that reads or prints.

    Standard input then is empty, and standard output goes where standard error does.
    """
    requests = os.fdopen(os.dup(_STDIN), "rb")
    answers = os.fdopen(os.dup(_STDOUT), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)
    return requests, answers


def _listen(requests: IO[bytes], calls: SimpleQueue[messages.Call]) -> None:
    """Queue the pool's calls, and take on a new share of threads at once, even during a call."""
    global _thread_share
    for message in messages.receive(requests):
        if isinstance(message, messages.Share):
            _thread_share = message.threads
        elif isinstance(message, messages.Call):
            calls.put(message)
    os._exit(0)  # the pool's process is gone, even if by `kill -9`


class _Outbox:
    """The pipe to the pool, which any thread may write to."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = threading.RLock()
        self._task_numbers = itertools.count()

    def send(self, message: messages.Message) -> None:
        with self._lock, suppress(OSError):  # if the pool is gone, `_listen` ends the process
            messages.send(self._pipe, message)

    @contextmanager
    def report_task(self, description: str, total: int | None) -> Iterator[progress.Advance]:
        """Pass the progress of a task on to the pool, for the length of a `with` block."""
        task = next(self._task_numbers)
        self.send(messages.TaskBegun(task, description, total))
        try:
            yield lambda steps: self.send(messages.TaskAdvanced(task, steps))
        finally:
            self.send(messages.TaskFinished(task))


class _Relay(io.TextIOBase):
    """A stand-in for stdout or stderr, which has the pool's process print its text.

    The pool's own stream may be a notebook's, which no other process can write to.
    """

    encoding = "utf-8"

    def __init__(self, name: messages.StreamName, outbox: _Outbox) -> None:
        self._name = name
        self._outbox = outbox

    def write(self, text: str) -> int:
        self._outbox.send(messages.Printed(self._name, str(text)))
        return len(text)

    def fileno(self) -> int:
        """Return standard error's descriptor, for code that bypasses `write`, as a subprocess does.

        It serves for stdout too, since the worker's original standard output is the pipe to the
        pool, which must carry messages only.
        """
        return _STDERR
