"""One run of a simulation, replayed move by move."""

from dataclasses import dataclass
from typing import Any

from neurodrift.checks import pictures
from neurodrift.checks.inputs import values
from neurodrift.checks.instance import GenesLike, Instance
from neurodrift.checks.results import Record, Result
from neurodrift.checks.runs.runner import Runner
from neurodrift.checks.runs.simulation import MOST_RUNS, cap_of, interpreter_notes
from neurodrift.checks.setting import Setting
from neurodrift.impl.simulator import loop
from neurodrift.impl.space.loss import losses

MOST_MOVES = 10_000


@dataclass(frozen=True)
class Move(Record):
    time: int
    genes: list[dict[str, int]]
    loss: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Trace(Result):
    command = "trace"
    setting: Setting
    seed: int
    r: int
    run: int
    time: int
    censored: bool
    moves: tuple[Move, ...]  # the start, then each accepted offspring
    final: Move
    picture: dict[str, Any] | None


def trace(
    runner: Runner,
    instance: Instance,
    run: values.Number,
    cap: values.Number | None,
    start: GenesLike | None,
) -> Trace:
    index, space = values.whole(run, "--run", 0, MOST_RUNS), instance.space
    genes = () if start is None else instance.genes(start)
    job = instance.job(runner.seed, cap_of(instance.setting, cap), genes)
    runner.require_room(job)
    log = runner.interruptibly(lambda stop: job.log(index, MOST_MOVES, stop=stop))
    states, last = log.proposals[:, loop.LOG_GENES :], log.result[loop.RESULT_GENES :]
    times, time = log.proposals[:, loop.LOG_TIME].tolist(), int(log.result[loop.TIME])
    moves = map(
        Move, times, map(instance.named, states), space.to_floats(losses(space, states)).tolist()
    )
    notes = interpreter_notes([job]) + Instance.accuracy_notes(space)
    if log.total > MOST_MOVES:
        notes.append(f"These are the first {MOST_MOVES} of {log.total} moves.")
    return Trace(
        setting=instance.setting,
        seed=runner.seed,
        r=instance.r,
        run=index,
        time=time,
        censored=bool(log.result[loop.CENSORED]),
        moves=tuple(moves),
        final=Move(
            time, instance.named(last), float(space.to_floats(losses(space, last[None]))[0])
        ),
        picture=pictures.circle(space.arcs, instance.network(last))
        if space.dimension == 2
        else None,
        notes=tuple(notes),
    )
