"""Checks claims: in worker processes if there are many, and otherwise in this one."""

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
from neurodrift.checks.results import plain
from neurodrift.impl.errors import InputError, StorageError
from neurodrift.model import progress
from neurodrift.model.runs import worker
from neurodrift.model.runs.pool import Death, Pool
from neurodrift.model.runs.runner import Runner

CLAIMS_PER_WORKER = 8  # fewer would not repay its imports
# sympy, mpmath and the proofs' caches are shared by all threads, so they check claims in turn.
_CHECKING = threading.RLock()


class Checked(NamedTuple):
    finding: Finding
    seconds: float


class Workers:
    """A context manager. The processes, and what they have cached, last from round to round."""

    def __init__(self, runner: Runner, profile: str) -> None:
        self._runner, self._profile = runner, profile
        self._resources = ExitStack()
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        self._resources.enter_context(_CHECKING)
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def check(self, claims: Sequence[Claim]) -> list[Checked]:
        """One round, in the order given. A worker finds each claim by its `origin` and id."""
        results = {}
        with progress.task("Claims", len(claims)) as advance:
            for index, result in self._as_they_come(claims):
                results[index] = result
                advance(1)
        return [results[index] for index in range(len(claims))]

    def _as_they_come(self, claims: Sequence[Claim]) -> Iterator[tuple[int, Checked]]:
        runner, effort = self._runner, Effort(self._profile, self._runner)
        size = 1 if runner.address else min(runner.workers, len(claims) // CLAIMS_PER_WORKER)
        if size > 1 and not self._pool:
            self._pool = self._resources.enter_context(Pool(size, runner.workers))
        if not self._pool:
            yield from enumerate(_checked(claim, effort) for claim in claims)
            return
        runner.flush()
        work = partial(_in_worker, self._profile, runner.seed, runner.workers, runner.out)
        for index, answer in self._pool.map(work, [(claim.origin, claim.id) for claim in claims]):
            yield index, _unpacked(answer) if answer else _checked(claims[index], effort)


def _checked(claim: Claim, effort: Effort) -> Checked:
    begun = time.perf_counter()
    try:
        finding = registry.finding_of(claim, effort)
    except StorageError:  # no fault of the claim, and the next one would meet it too
        raise
    except (Exception, SystemExit) as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        exception = f"{type(error).__name__}: {error}"
        place = f"{Path(last.filename).name}, line {last.lineno}"
        finding = Finding(
            "error", f"The check raised {exception}", {"exception": exception, "place": place}
        )
    return Checked(finding, time.perf_counter() - begun)


def _in_worker(
    profile: str, seed: int, workers: int, out: Path | None, claim: tuple[Path, str]
) -> tuple[Checked, bytes] | None:
    """The result as plain data, and the finding itself if it can be pickled.

    None if only the first process has the claim, as when its file imports from a notebook.
    """
    origin, id = claim
    if id not in _claims_in(origin):
        return None
    runner = _runner(seed, workers, out)
    finding, seconds = _checked(_claims_in(origin)[id], Effort(profile, runner))
    runner.flush()
    data = {field.name: plain(getattr(finding, field.name)) for field in fields(Finding)}
    parcel = b""
    with suppress(Exception):
        parcel = pickle.dumps(finding)
    return Checked(Finding(**data), seconds), parcel


def _unpacked(answer: tuple[Checked, bytes] | Death) -> Checked:
    if isinstance(answer, Death):
        summary = f"The check ended its process, with the status {answer.status}."
        return Checked(Finding("error", summary), 0.0)
    result, parcel = answer
    with suppress(Exception):  # evidence may be anything, such as an object of the user's class
        if (finding := pickle.loads(parcel)).to_dict() == result.finding.to_dict():
            return result._replace(finding=finding)
    return result


@cache
def _runner(seed: int, workers: int, out: Path | None) -> Runner:
    return Runner(seed, workers, out=out, share=worker.share)


@cache
def _claims_in(origin: Path) -> dict[str, Claim]:
    repeated = io.StringIO()  # what the file prints, which the first process has shown
    with redirect_stdout(repeated), redirect_stderr(repeated), suppress(InputError):
        return {claim.id: claim for claim in registry.claims_in(origin)}
    return {}
