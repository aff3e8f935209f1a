"""Cuts the runs of a simulation into chunks, and keeps some executor busy with them.

A `Job` is a simulation whose runs are numbered, and can be computed in any order. A chunk is a
range of consecutive runs. Its size adapts to how long runs take, so that results arrive steadily to
be stored and shown, while the overhead of each chunk stays small.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple, Protocol

import numpy as np

from neurodrift.impl.arrays import Bools, Ints
from neurodrift.impl.runs import Job

_CHUNK_SECONDS = 0.25  # how long a chunk should take, unless one run takes longer
_MOST_GROWTH = 32  # by what factor a chunk may be larger than the last one that was timed
_MOST_SHRINKAGE = 32  # by what factor it may be below the usual size, as the runs come to an end


class Chunk(NamedTuple):
    """Consecutive runs that have been computed."""

    first: int  # the number of the first run
    rows: Ints  # one for each run, with its time and its final state
    seconds: float  # how long they took


Submit = Callable[[int, int], Future[Chunk]]  # starts a chunk, given its first run and its size


class Executor(Protocol):
    """Where chunks are computed: in this process's threads, or on a cluster."""

    def slots(self) -> int:
        """Return how many chunks can be computed at the same time."""

    def submitter(self, job: Job) -> Submit:
        """Return a function that starts chunks of this job."""

    def result(self, future: Future[Chunk]) -> Chunk:
        """Return a finished chunk, or raise what went wrong with it."""


class Threads:
    """The executor for this process. Compiled runs release the GIL, so threads run in parallel."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = ThreadPoolExecutor(count)
        self._stop = np.zeros(1, np.int64)  # a flag that every running chunk polls

    def slots(self) -> int:
        return self._count

    def submitter(self, job: Job) -> Submit:
        return lambda first, count: self._pool.submit(run_chunk, job, first, count, self._stop)

    def result(self, future: Future[Chunk]) -> Chunk:
        return future.result()

    def stop(self) -> None:
        """Tell all chunks to end. It does not wait, since a user's step may never see the flag."""
        self._stop[0] = 1
        self._pool.shutdown(wait=False, cancel_futures=True)


def run_chunk(job: Job, first: int, count: int, stop: Ints) -> Chunk:
    """Compute and time `count` runs from number `first` on, or fewer if stop[0] is set."""
    begun = time.perf_counter()
    rows = job.run(first, count, stop)
    return Chunk(first, rows, time.perf_counter() - begun)


def compute_missing(
    job: Job, is_missing: Bools, executor: Executor, most_pending: Callable[[], int] | None
) -> Iterator[Chunk]:
    """Compute the runs whose numbers are marked as missing, and yield the chunks as they finish.

    `most_pending` says how many chunks may be under way. If it is None, that is two for each slot,
    so that no slot waits for its next.
    """
    gaps = _stretches(is_missing)
    unassigned = int(is_missing.sum())
    usual_size = 1
    pending: set[Future[Chunk]] = set()
    submit = executor.submitter(job)
    while gaps or pending:
        slots = executor.slots()
        while gaps and len(pending) < (most_pending() if most_pending else 2 * slots):
            first, end = gaps.popleft()
            # Chunks shrink towards the end, so that all workers finish together.
            fair_size = max(unassigned // (2 * slots), usual_size // _MOST_SHRINKAGE, 1)
            count = min(usual_size, fair_size, end - first)
            pending.add(submit(first, count))
            unassigned -= count
            if first + count < end:
                gaps.appendleft((first + count, end))
        for future in wait(pending, timeout=1, return_when=FIRST_COMPLETED).done:
            chunk = executor.result(future)
            pending.remove(future)
            growth = min(_MOST_GROWTH, _CHUNK_SECONDS / max(chunk.seconds, 1e-9))
            usual_size = max(1, int(len(chunk.rows) * growth))
            yield chunk


def _stretches(flags: Bools) -> deque[tuple[int, int]]:
    """Return (first, end) for each stretch of consecutive flags that are set."""
    changes = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return deque(zip(changes[::2], changes[1::2], strict=True))
