"""Runs the functions of claims: in worker processes if there are many, and else in this one.

A worker is not sent a claim's function. It runs the claim's file, its `origin`, again, and finds
the claim by id. A `Runner` makes the simulations that claims ask for, and stores their runs in the
folder `out`. The profile says how hard to look: "quick", "standard" or "deep".
"""

import io
import pickle
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from dataclasses import fields
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self

from neurodrift.checks.claims import registry
from neurodrift.checks.claims.effort import Effort
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.registry import Claim
from neurodrift.checks.results import to_json_data
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model import progress
from neurodrift.model.runs import worker
from neurodrift.model.runs.pool import Pool, WorkerDeath
from neurodrift.model.runs.runner import Runner
from neurodrift.reports.schema.verdict import Verdict

CLAIMS_PER_WORKER = 8  # fewer would not repay a worker's imports
# sympy, mpmath and the proofs' caches are shared by all threads, so they check claims in turn.
_CHECKING_LOCK = threading.RLock()


class TimedFinding(NamedTuple):
    """A claim's finding, and how long its check took."""

    finding: Finding
    seconds: float


class _WorkerReply(NamedTuple):
    """A finding in two forms, since its evidence may be anything, such as a user's own object."""

    plain_finding: Finding  # with its evidence as JSON data, which always arrives
    pickled_finding: bytes  # the finding itself, or empty if it cannot be pickled
    seconds: float


class Workers:
    """A context manager that checks claims, in one round or in several.

    A round is one call of `check`. The worker processes and their caches last from round to round.
    """

    def __init__(self, runner: Runner, profile: str) -> None:
        self._runner = runner
        self._profile = profile
        self._resources = ExitStack()
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        self._resources.enter_context(_CHECKING_LOCK)
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def check(self, claims: Sequence[Claim]) -> list[TimedFinding]:
        """Check one round of claims, and return their findings in the same order."""
        results = {}
        with progress.task("Claims", len(claims)) as advance:
            for index, result in self._check_in_any_order(claims):
                results[index] = result
                advance(1)
        return [results[index] for index in range(len(claims))]

    def _check_in_any_order(self, claims: Sequence[Claim]) -> Iterator[tuple[int, TimedFinding]]:
        """Yield each claim's index and finding, as soon as that is ready."""
        runner = self._runner
        effort = Effort(self._profile, runner)
        pool = self._pool or self._start_pool(len(claims))
        if not pool:
            yield from enumerate(_check_claim(claim, effort) for claim in claims)
            return
        runner.flush()  # so that the workers find the runs that were made here
        work = partial(_check_in_worker, self._profile, runner.seed, runner.workers, runner.out)
        for index, reply in pool.map(work, [(claim.origin, claim.id) for claim in claims]):
            if reply is None:  # the worker could not load the claim
                yield index, _check_claim(claims[index], effort)
            else:
                yield index, _read_reply(reply)

    def _start_pool(self, claim_count: int) -> Pool | None:
        """Start worker processes, unless the claims are few or the runs go to a cluster."""
        if self._runner.cluster_address:
            return None
        size = min(self._runner.workers, claim_count // CLAIMS_PER_WORKER)
        if size > 1:
            self._pool = self._resources.enter_context(Pool(size, cores=self._runner.workers))
        return self._pool


def _check_claim(claim: Claim, effort: Effort) -> TimedFinding:
    """Run the claim's function in this process. If that raises, the verdict is "error"."""
    start = time.perf_counter()
    try:
        finding = registry.run_claim(claim, effort)
    except StorageError:  # no fault of the claim, and the next one would meet it too
        raise
    except (Exception, SystemExit) as error:
        innermost_frame = traceback.extract_tb(error.__traceback__)[-1]
        exception = f"{type(error).__name__}: {error}"
        place = f"{Path(innermost_frame.filename).name}, line {innermost_frame.lineno}"
        evidence = {"exception": exception, "place": place}
        finding = Finding(Verdict.ERROR, f"The check raised {exception}", evidence)
    return TimedFinding(finding, time.perf_counter() - start)


def _check_in_worker(
    profile: str, seed: int, workers: int, out: Path | None, origin_and_id: tuple[Path, str]
) -> _WorkerReply | None:
    """Check one claim in a worker process.

    `seed`, `workers` and `out` are those of the main process's runner.

    Return None if only the main process has the claim, as when its file imports from a notebook.
    """
    origin, id = origin_and_id
    claim = _load_claims(origin).get(id)
    if claim is None:
        return None
    runner = _worker_runner(seed, workers, out)
    finding, seconds = _check_claim(claim, Effort(profile, runner))
    runner.flush()
    plain_fields = {
        field.name: to_json_data(getattr(finding, field.name)) for field in fields(Finding)
    }
    try:
        pickled_finding = pickle.dumps(finding)
    except Exception:
        pickled_finding = b""
    return _WorkerReply(Finding(**plain_fields), pickled_finding, seconds)


def _read_reply(reply: _WorkerReply | WorkerDeath) -> TimedFinding:
    """Return the worker's own finding if it survived pickling, and else its plain copy.

    If the check killed the worker, the verdict is "error".
    """
    if isinstance(reply, WorkerDeath):
        summary = f"The check ended its process, with the status {reply.status}."
        return TimedFinding(Finding(Verdict.ERROR, summary), seconds=0.0)
    with suppress(Exception):
        finding = pickle.loads(reply.pickled_finding)
        if finding.to_dict() == reply.plain_finding.to_dict():
            return TimedFinding(finding, reply.seconds)
    return TimedFinding(reply.plain_finding, reply.seconds)


@cache
def _worker_runner(seed: int, workers: int, out: Path | None) -> Runner:
    """Return the one runner that all claims in this worker process share.

    `thread_share` tells it how many threads it may keep busy beside the other workers.
    """
    return Runner(seed, workers, out=out, share=worker.thread_share)


@cache
def _load_claims(origin: Path) -> dict[str, Claim]:
    """Return the claims of a file or folder by id, or none if a worker cannot load it."""
    discarded = io.StringIO()  # the main process has already shown what the file prints
    try:
        with redirect_stdout(discarded), redirect_stderr(discarded):
            return {claim.id: claim for claim in registry.load_claims(origin)}
    except InputError:
        return {}
