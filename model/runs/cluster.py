"""Sends chunks of runs to a Dask scheduler. Dask itself repeats those of a worker that dies."""

import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.impl.jit import SOURCE_DIGEST
from neurodrift.impl.runs import Job
from neurodrift.impl.usercode import references
from neurodrift.model.runs.runner import timed_run

_CONNECT_SECONDS, _POLL_SECONDS = 4, 0.2
_PYTHON = "{}.{}".format(*sys.version_info)
_UNPACKING = threading.Lock()


class Cluster:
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
        self._address, self._executor = address, self._client.get_executor(pure=False)

    def slots(self) -> int:
        """Counted afresh, since workers come and go. With none yet, the chunks wait."""
        try:
            return max(1, sum(self._client.nthreads().values()))
        except (OSError, AttributeError, RuntimeError):
            raise StorageError(
                f"The Dask scheduler at {self._address!r} went away. Start it again: "
                "with `out`, the same command goes on where it stopped."
            ) from None

    def submitter(self, job: Job) -> Callable[[int, int], Future[tuple[Ints, float]]]:
        parcel = _packed(job)
        return lambda first, count: self._executor.submit(
            _work, parcel, SOURCE_DIGEST, _PYTHON, first, count
        )

    def result(self, future: Future[tuple[Ints, float]]) -> tuple[Ints, float]:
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
            cause = (
                f"it answered {type(error).__name__}: {' '.join(str(error).split())[:300]} "
                f"Check that it is up, with this neurodrift and Python {_PYTHON} on every machine"
            )
        raise StorageError(
            f"The cluster at {self._address!r} failed: {cause}. With `out`, the same command goes "
            "on where it stopped."
        )

    def close(self) -> None:
        self._executor.shutdown(wait=False)
        self._client.close()


def _packed(job: Job) -> bytes:
    """With the user's own modules by value, since the workers may not have those files."""
    import cloudpickle

    names = {function.__module__ or "" for function in references.own_functions(*job.user_code)}
    own = [sys.modules[n] for n in names if n in sys.modules and not n.startswith("neurodrift")]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except (TypeError, pickle.PicklingError) as error:
        raise StorageError(
            f"The code of {job.name!r} cannot be sent to the cluster: {error}. "
            "Keep open files and the like out of it."
        ) from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


@lru_cache(maxsize=8)
def _prepared(parcel: bytes) -> Any:
    """Cached, so that a worker compiles a user's code once and not for every chunk."""
    try:
        job = pickle.loads(parcel)
    except ImportError as error:
        raise StorageError(
            f"A worker cannot load your code: {error}. Install that module on every worker."
        ) from None
    job.run(0, 0)
    return job


def _work(parcel: bytes, digest: str, python: str, first: int, count: int) -> tuple[Ints, float]:
    from distributed import Reschedule, get_worker

    if python != _PYTHON:  # the parcel has bytecode, on which another Python crashes
        raise StorageError(
            f"A worker runs Python {_PYTHON}, and this command runs Python {python}. Use the same "
            "version on every machine."
        )
    if digest != SOURCE_DIGEST:
        raise StorageError(
            "A worker has another version of neurodrift. Install the same one on every machine."
        )
    worker, stop, is_over = get_worker(), np.zeros(1, np.int64), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        """Dask cannot end a task that runs. It only marks one whose client has gone."""
        while not is_over.wait(_POLL_SECONDS):
            stop[0] |= task.state == "cancelled"

    threading.Thread(target=watch, daemon=True).start()
    try:
        with _UNPACKING:
            job = _prepared(parcel)
        rows, seconds = timed_run(job, first, count, stop)
    finally:
        is_over.set()
    if len(rows) < count:
        raise Reschedule  # in case the runs are wanted after all
    return rows, seconds
