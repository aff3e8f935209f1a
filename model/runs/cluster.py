"""Sends chunks of runs to a Dask scheduler. Dask itself repeats those of a worker that dies.

A job is a simulation whose runs are numbered, and a chunk is a range of consecutive runs. The job
travels pickled, with the user's code in it. Dask is an optional dependency, so it is imported only
when it is needed.
"""

import pickle
import sys
import threading
from concurrent.futures import Future
from functools import lru_cache
from types import ModuleType

import numpy as np

from neurodrift.impl.errors import InputError, StorageError
from neurodrift.impl.jit import SOURCE_DIGEST
from neurodrift.impl.runs import Job
from neurodrift.impl.usercode.inspection import references
from neurodrift.model.runs.chunks import Chunk, Submit, run_chunk

_CONNECT_SECONDS = 4
_POLL_SECONDS = 0.2  # how often a worker looks whether its chunk is still wanted
_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_UNPACKING = threading.Lock()  # so that a worker's threads share one compiled job


class Cluster:
    """A connection to the Dask scheduler at an address. Its failures are `StorageError`s."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise StorageError(
                "`cluster` needs Dask. Install neurodrift with its extra: pip install '.[cluster]'."
            ) from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise StorageError(
                f"No Dask scheduler answers at {address!r}: {error}. "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        self._address = address
        self._executor = self._client.get_executor(pure=False)

    def slots(self) -> int:
        """Return how many threads the workers have, counted afresh since workers come and go.

        With no worker yet the result is 1, and the chunks wait.
        """
        try:
            return max(1, sum(self._client.nthreads().values()))
        except (OSError, AttributeError, RuntimeError):
            raise StorageError(
                f"The Dask scheduler at {self._address!r} went away. Start it again: "
                "with `out`, the same command goes on where it stopped."
            ) from None

    def submitter(self, job: Job) -> Submit:
        """Return a function that starts a chunk of this job, given its first run and its size."""
        pickled_job = _pickle_job(job)
        return lambda first, count: self._executor.submit(
            _run_on_worker, pickled_job, SOURCE_DIGEST, _PYTHON, first, count
        )

    def result(self, future: Future[Chunk]) -> Chunk:
        """Return a finished chunk, or raise its `InputError`, or else a `StorageError` for it."""
        from distributed import KilledWorker

        try:
            return future.result()
        except InputError:
            raise
        except KilledWorker as error:
            cause = (
                f"{error.allowed_failures + 1} workers died on the same runs, so Dask gave them "
                "up. See the workers' logs for a crash or a lack of memory"
            )
        except Exception as error:
            one_line = " ".join(str(error).split())
            cause = (
                f"it answered {type(error).__name__}: {one_line[:300]} "
                f"Check that it is up, with this neurodrift and Python {_PYTHON} on every machine"
            )
        raise StorageError(
            f"The cluster at {self._address!r} failed: {cause}. With `out`, the same command goes "
            "on where it stopped."
        )

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def _pickle_job(job: Job) -> bytes:
    """Pickle the job with the user's own modules by value, since workers may lack those files."""
    import cloudpickle

    modules = _user_modules(job)
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except (TypeError, pickle.PicklingError) as error:
        raise StorageError(
            f"The code of {job.name!r} cannot be sent to the cluster: {error}. "
            "Keep open files and the like out of it."
        ) from None
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _user_modules(job: Job) -> list[ModuleType]:
    """Return the loaded modules that define the user's functions of the job, and their helpers."""
    names = {
        function.__module__ or "" for function in references.reachable_functions(*job.user_code)
    }
    not_ours = [name for name in names if not name.startswith("neurodrift")]
    return [sys.modules[name] for name in not_ours if name in sys.modules]


def _run_on_worker(pickled_job: bytes, digest: str, python: str, first: int, count: int) -> Chunk:
    """Compute `count` runs from number `first` on. This is the task that a Dask worker runs.

    `digest` is that of the sender's simulator source, and `python` is the sender's Python version.
    """
    from distributed import Reschedule, get_worker

    _require_same_versions(digest, python)
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    stop = np.zeros(1, np.int64)
    is_over = threading.Event()

    def stop_if_cancelled() -> None:
        """Set the flag that ends the runs, once Dask marks the task as cancelled.

        Dask does so if the client has gone, but cannot itself end a task that runs.
        """
        while not is_over.wait(_POLL_SECONDS):
            if task.state == "cancelled":
                stop[0] = 1

    threading.Thread(target=stop_if_cancelled, daemon=True).start()
    try:
        with _UNPACKING:
            job = _load_and_compile(pickled_job)
        chunk = run_chunk(job, first, count, stop)
    finally:
        is_over.set()
    if len(chunk.rows) < count:
        raise Reschedule  # in case the runs are wanted after all
    return chunk


def _require_same_versions(digest: str, python: str) -> None:
    """Raise unless this worker has the sender's Python, and the sender's source of `impl/`."""
    if python != _PYTHON:  # the pickled job has bytecode, on which another Python crashes
        raise StorageError(
            f"A worker runs Python {_PYTHON}, and this command runs Python {python}. Use the same "
            "version on every machine."
        )
    if digest != SOURCE_DIGEST:
        raise StorageError(
            "A worker has another version of neurodrift. Install the same one on every machine."
        )


@lru_cache(maxsize=8)
def _load_and_compile(pickled_job: bytes) -> Job:
    """Return the job, ready to run. A worker compiles it once, and not for every chunk."""
    try:
        job: Job = pickle.loads(pickled_job)
    except ImportError as error:
        raise StorageError(
            f"A worker cannot load your code: {error}. Install that module on every worker."
        ) from None
    job.run(first=0, count=0)  # asking for no runs only compiles
    return job
