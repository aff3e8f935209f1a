"""One run of a simulation, replayed move by move."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurodrift.checks import pictures
from neurodrift.checks.results import Record, Result
from neurodrift.checks.simulate import MOST_RUNS, cap_of, planned
from neurodrift.impl.threads import interruptibly
from neurodrift.model.instance import Algorithm, Instance, StateLike, notes_on
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting_instance import SettingInstance
from neurodrift.model.text import values

_MOST_MOVES, _MOST_ENTRIES = 10_000, 10**7


@dataclass(frozen=True, kw_only=True)
class Move(Record):
    time: int
    genes: list[dict[str, int]] | None = None  # these two for a setting,
    loss: float | None = None
    state: Any = None  # and these for a process
    variables: dict[str, float] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Trace(Result):
    command = "trace"
    setting: Algorithm
    seed: int
    r: int
    run: int
    time: int
    censored: bool
    moves: tuple[Move, ...]  # the start, then each accepted offspring or each change of state
    final: Move
    picture: dict[str, Any] | None


def trace(
    runner: Runner,
    instance: Instance,
    run: values.Number,
    cap: values.Number | None,
    start: StateLike | None,
) -> Trace:
    index = values.whole(run, "`run`", 0, MOST_RUNS)
    job = planned(runner, instance, cap_of(instance, cap), start)
    room = min(_MOST_MOVES, _MOST_ENTRIES // job.state_length)
    log = interruptibly(lambda stop: job.log(index, room, stop=stop))
    times, states = np.append(log.times, log.run.times), np.vstack([log.states, log.run.states])
    observed = {name: column.tolist() for name, column in instance.observed(states).items()}
    moves, picture = [], None
    for row, (time, state) in enumerate(zip(times.tolist(), states, strict=True)):
        own: dict[str, Any] = {name: column[row] for name, column in observed.items()}
        own = own if isinstance(instance, SettingInstance) else {"variables": own}
        moves.append(Move(time=time, **instance.described(state), **own))
    if isinstance(instance, SettingInstance) and instance.space.dimension == 2:
        picture = pictures.circle(instance.space.arcs, instance.network(states[-1]))
    notes = notes_on([instance])
    if log.total > room:
        notes.append(f"These are the first {room} of {log.total} moves.")
    return Trace(
        setting=instance.algorithm,
        seed=runner.seed,
        r=instance.r,
        run=index,
        time=moves[-1].time,
        censored=bool(log.run.censored[0]),
        moves=tuple(moves[:-1]),
        final=moves[-1],
        picture=picture,
        notes=tuple(notes),
    )
