"""Shares runs out over threads or a cluster, and stores them as they come."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np

from neurodrift.impl.arrays import Bools, Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.runs import Job, Runs
from neurodrift.impl.simulator import seen
from neurodrift.impl.store import Store
from neurodrift.impl.threads import interruptibly
from neurodrift.impl.usercode import migration
from neurodrift.impl.usercode.fingerprints import HiddenInputError
from neurodrift.model import progress
from neurodrift.model.text import values

STORE_NAME = "runs.sqlite"
_CHUNK_SECONDS = 0.25  # unless one run takes longer


class Runner:
    """A context manager. The store and the cluster are opened at the first run."""

    def __init__(
        self,
        seed: values.Number = 0,
        workers: values.Number | None = None,
        cluster: str | None = None,
        out: Path | None = None,
        share: Callable[[], int] | None = None,
    ) -> None:
        """`share` says how many of the threads may be busy, if other processes have the rest."""
        if cluster and workers is not None:
            raise InputError(
                "`workers` does not apply with `cluster`, which has its own. Drop one."
            )
        self.seed = values.whole(seed, "`seed`", 0, 2**64)
        self.workers = values.whole(cores() if workers is None else workers, "`workers`", 1, 1024)
        self.address, self.out, self._share = cluster, out, share
        self._stop = np.zeros(1, np.int64)
        self._resources = ExitStack()
        self._threads = ThreadPoolExecutor(self.workers)
        # Not waiting, since a user's step may never come to look at the stop flag.
        self._resources.callback(self._threads.shutdown, wait=False, cancel_futures=True)
        self.notes: list[str] = []  # about the store
        self._store: Store | None = None
        self._cluster: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop[0] = 1
        self._resources.close()

    def open(self) -> None:
        if self.address and not self._cluster:
            from neurodrift.model.runs.cluster import Cluster

            self._cluster = Cluster(self.address)
            self._resources.callback(self._cluster.close)
        if self.out and not self._store:
            self._store = Store(self.out / STORE_NAME)
            self._resources.callback(self._store.flush)

    def flush(self) -> None:
        """Store the runs that are waiting, so that other processes find them."""
        if self._store:
            self._store.flush()

    def require_room(self, job: Job, remedy: str = "a smaller r, `cap` or `batch`") -> None:
        needed = job.most_points * seen.BYTES_PER_POINT * (1 if self.address else self.workers)
        if job.most_points > seen.MOST_POINTS or needed > _memory() // 2:
            raise InputError(
                f"A run could draw {job.most_points:.3g} points, which would take "
                f"{needed / 2**30:.3g} GiB on all workers. The limits are 2^31 points and half of "
                f"the memory ({_memory() / 2**31:.3g} GiB). Use {remedy}, or fewer `workers`."
            )

    def run(self, job: Job, runs: int, store: bool = True) -> Runs:
        self.require_room(job)
        require_room_for([job], runs)
        self.open()
        table = np.empty((runs, job.columns), np.int64)
        missing = np.ones(runs, bool)
        experiment = self._experiment(job) if store else ""
        saving = self._store if experiment else None
        for first, rows in self._stored(job, experiment, runs) if saving else ():
            table[first : first + len(rows)] = rows
            missing[first : first + len(rows)] = False
        reused = runs - int(missing.sum())
        if reused < runs and not self._cluster:
            interruptibly(lambda stop: job.run(0, 0, stop))  # compiling is not running
        begun = time.perf_counter()
        label = f"{job.name}, r = {values.power_of_two(job.r)}"
        with progress.task(label, runs - reused) as advance:
            for first, rows, seconds in self._chunks(job, missing):
                table[first : first + len(rows)] = rows
                if saving:
                    saving.save(experiment, first, rows, seconds)
                advance(len(rows))
        return Runs(table, time.perf_counter() - begun, reused, len(job.at))

    def _experiment(self, job: Job) -> str:
        """What the runs are filed under, or "" if they are not stored."""
        if not self._store:
            return ""
        try:
            experiment = job.experiment()
        except HiddenInputError as cause:
            self.notes.append(
                f"The runs of {job.name} were computed anew, and are not stored: its code {cause}, "
                "so a change could go unnoticed. Imports and files that are read at the top of "
                "your file are no hindrance."
            )
            return ""
        return migration.KEY_PREFIX + experiment if job.user_code else experiment

    def _stored(self, job: Job, experiment: str, runs: int) -> Iterator[tuple[int, Ints]]:
        """The first index and the table of each stored chunk that is known to be right."""
        assert self._store
        earlier = experiment.removeprefix(migration.KEY_PREFIX)
        if job.user_code and self._store.has(earlier):
            if job.can_use_runs_of_0_2():
                yield from self._store.load(earlier, runs)
            elif not self._store.has(experiment):
                self.notes.append(
                    f"The store has runs of {job.name} from release 0.2.0, which may have "
                    "compiled its code wrongly. They stay in the file, and were computed again."
                )
        yield from self._store.load(experiment, runs)

    def _chunks(self, job: Job, missing: Bools) -> Iterator[tuple[int, Ints, float]]:
        gaps = np.flatnonzero(np.diff(missing, prepend=False, append=False)).reshape(-1, 2).tolist()
        pending: dict[Future[tuple[Ints, float]], int] = {}
        left, size = int(missing.sum()), 1
        submit = self._cluster.submitter(job) if self._cluster else self._submitter(job)
        while gaps or pending:
            slots = self._cluster.slots() if self._cluster else self.workers
            while gaps and len(pending) < (self._share() if self._share else 2 * slots):
                first, end = gaps[0]
                # Chunks shrink towards the end, so that all workers finish together.
                count = min(size, end - first, max(left // (2 * slots), size // 32, 1))
                pending[submit(first, count)] = first
                gaps[:1] = [[first + count, end]] if first + count < end else []
                left -= count
            for future in wait(pending, timeout=1, return_when=FIRST_COMPLETED).done:
                rows, seconds = self._cluster.result(future) if self._cluster else future.result()
                size = max(1, int(len(rows) * min(32, _CHUNK_SECONDS / max(seconds, 1e-9))))
                yield pending.pop(future), rows, seconds

    def _submitter(self, job: Job) -> Callable[[int, int], Future[tuple[Ints, float]]]:
        return lambda first, count: self._threads.submit(timed_run, job, first, count, self._stop)


def require_room_for(jobs: Sequence[Job], runs: int) -> None:
    if (needed := 8 * runs * sum(job.columns for job in jobs)) > _memory() // 2:
        raise InputError(
            f"The states kept of {runs * len(jobs)} runs would take {needed / 2**30:.3g} GiB, "
            "which is more than half of the memory. Make fewer runs."
        )


def timed_run(job: Job, first: int, count: int, stop: Ints | None = None) -> tuple[Ints, float]:
    begun = time.perf_counter()
    return job.run(first, count, stop), time.perf_counter() - begun


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _memory() -> int:
    if not hasattr(os, "sysconf"):
        return 8 << 30
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    try:
        return min(physical, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    except (OSError, ValueError):
        return physical
