"""Shares Python work out over worker processes, where threads would wait for the GIL.

A worker is a fresh interpreter. A fork is not safe beside threads, and `multiprocessing` would run
the user's script again. `worker.py` is the other end, and pickles on pipes connect the two.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import groupby
from queue import SimpleQueue
from typing import IO, Any, NamedTuple, Self, TypeVar

from neurodrift.model import progress
from neurodrift.model.runs import messages, worker

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
# A worker's messages with their sender, and None in place of a message once it has ended.
_Inbox = SimpleQueue[tuple["_Worker", messages.Message | None]]

# Ctrl-C is for the pool's process to answer. Its workers end with it.
_WORKER_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    f"from {worker.__name__} import serve; serve()"
)
_WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # the other cores have their own workers
    # glibc would return freed memory at once, and fetch it again for each array and solver query.
    "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
    "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
}


@dataclass(frozen=True)
class WorkerDeath:
    """What stands in place of a value, if the worker's process ended before it had one."""

    status: int  # the process's exit status


class Pool:
    """At most `size` worker processes, which divide `cores` among them for their threads.

    It is a context manager. Workers start when there is work, and stay for the next `map`.
    """

    def __init__(self, size: int, cores: int) -> None:
        self._size = size
        self._cores = cores
        self._workers: list[_Worker] = []
        self._inbox: _Inbox = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._workers:
            self._workers.pop().end()

    def map(
        self, function: Callable[[_Item], _Value], items: Sequence[_Item]
    ) -> Iterator[tuple[int, _Value | WorkerDeath]]:
        """Yield (index, function(items[index])) for all items, in the order in which they finish.

        What the function prints, reports as progress or raises is passed on to this process. If a
        worker dies, a `WorkerDeath` stands in for the value of its item.
        """
        waiting = set(range(len(items)))
        busy: set[_Worker] = set()
        while waiting or busy:
            while waiting and len(busy) < self._size:
                idle = self._idle_worker(busy)
                idle.item_index = next_index(waiting, idle.item_index, len(items))
                waiting.remove(idle.item_index)
                busy.add(idle)
                idle.send(messages.Call(pickle.dumps((function, items[idle.item_index]))))
            for busy_worker in busy:
                busy_worker.send(messages.Share(threads=self._cores // len(busy)))
            sender, value = self._next_answer()
            if sender in busy:  # an idle worker's death costs no item
                busy.remove(sender)
                yield sender.item_index, value

    def _idle_worker(self, busy: set["_Worker"]) -> "_Worker":
        """Return the first worker that is not busy, or start a new one."""
        for candidate in self._workers:
            if candidate not in busy:
                return candidate
        self._workers.append(_Worker(self._inbox))
        return self._workers[-1]

    def _next_answer(self) -> tuple["_Worker", Any]:
        """Return the next worker that finishes a call or dies, with its value or a `WorkerDeath`.

        Meanwhile show what the workers print and report. An exception of a call is raised here.
        """
        while True:
            sender, message = self._inbox.get()
            if message is None:
                self._workers.remove(sender)
                return sender, WorkerDeath(sender.end())
            if isinstance(message, messages.Returned):
                return sender, message.value
            if isinstance(message, messages.Raised):
                raise message.error
            sender.show(message)


def next_index(waiting: set[int], last: int, count: int) -> int:
    """Choose a worker's next item among those of 0..count − 1 that wait, given its last one.

    Neighbouring items tend to share caches. So a worker keeps to the neighbours of its last item.
    Otherwise it starts far from the others: at an end, or amid the longest stretch that waits.
    `last` is −1 for a new worker.
    """
    for index in (last + 1, last - 1, 0, count - 1):
        if index in waiting:
            return index
    groups = groupby(range(count), key=lambda index: index in waiting)
    stretches = [list(indices) for is_waiting, indices in groups if is_waiting]
    longest = max(stretches, key=len)
    return longest[len(longest) // 2]


class _ProgressBar(NamedTuple):
    """How this process shows one task of a worker."""

    advance: progress.Advance
    close: Callable[[], None]


class _Worker:
    """The pool's end of one worker process, whose messages a thread puts into `inbox`."""

    def __init__(self, inbox: _Inbox) -> None:
        self.item_index = -1  # of its latest item
        self._bars: dict[int, _ProgressBar] = {}  # by the number of the task
        # The worker finds its modules where this process does, and not in the current folder (-P).
        python_path = os.pathsep.join(map(str, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER_PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_WORKER_ENVIRONMENT, **os.environ, "PYTHONPATH": python_path},
        )
        assert self._process.stdin
        self._requests = self._process.stdin
        answers = self._process.stdout
        threading.Thread(target=self._listen, args=(answers, inbox), daemon=True).start()

    def send(self, message: messages.Message) -> None:
        with suppress(OSError):  # it has ended, and `_listen` says so
            messages.send(self._requests, message)

    def show(self, report: messages.Message) -> None:
        """Print the worker's text, or move its progress bar, in this process."""
        match report:
            case messages.Printed(stream, text):
                print(text, end="", file=getattr(sys, stream))
            case messages.TaskBegun(task, description, total):
                context = ExitStack()
                advance = context.enter_context(progress.task(description, total))
                self._bars[task] = _ProgressBar(advance, context.close)
            case messages.TaskAdvanced(task, steps):
                self._bars[task].advance(steps)
            case messages.TaskFinished(task):
                self._bars.pop(task).close()

    def end(self) -> int:
        """Kill the process, and return its exit status.

        Killing is safe, since the store and the caches are written atomically.
        """
        self._process.kill()
        for bar in self._bars.values():
            bar.close()
        with suppress(OSError):
            self._requests.close()
        return self._process.wait()

    def _listen(self, answers: IO[bytes], inbox: _Inbox) -> None:
        """Put each of the worker's messages into the inbox, and None once its pipe has closed."""
        with answers:
            for message in messages.receive(answers):
                inbox.put((self, message))
        inbox.put((self, None))
