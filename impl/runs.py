"""What every simulator is asked for, and the tables in which it answers."""

from dataclasses import dataclass
from typing import Any

from neurodrift.impl.arrays import Bools, Ints
from neurodrift.impl.jit import helper

# Runs are stored under this name. It must change whenever a seed comes to give other numbers.
STREAM_VERSION = "687e0e5f0231a923"

# The columns of a run's result. Its final state follows, and then its state at each time of
# `Job.at`. A process has only the first two.
TIME, CENSORED, WHOLE, PART, POINTS, WRONG, STALLED, STATE = range(8)
# The columns of a logged proposal, which its state follows.
LOG_TIME, LOG_OUTCOME, LOG_POINTS, LOG_STATE = range(4)
WORSE, EQUAL, BETTER = -1, 0, 1


def _column(index: int | slice) -> Any:
    return property(lambda self: self.table[:, index])


@dataclass(frozen=True)
class Runs:
    """One row for each run."""

    table: Ints
    seconds: float = 0.0
    reused: int = 0  # how many came from the store
    moments: int = 0  # how many times `Job.at` has

    times = _column(TIME)
    losses = _column(slice(WHOLE, PART + 1))
    points = _column(POINTS)
    wrong = _column(WRONG)
    stalled = _column(STALLED)

    @property
    def states(self) -> Ints:
        return self._all_states[:, 0]

    @property
    def states_at(self) -> Ints:
        """By run, time and entry."""
        return self._all_states[:, 1:]

    @property
    def _all_states(self) -> Ints:
        length = (self.table.shape[1] - STATE) // (1 + self.moments)
        return self.table[:, STATE:].reshape(len(self.table), 1 + self.moments, length)

    @property
    def censored(self) -> Bools:
        return self.table[:, CENSORED] > 0


@dataclass(frozen=True)
class Log:
    """One run: a row for its start, and one for each proposal that was kept."""

    table: Ints
    total: int  # how many rows there were, of which `table` has those that fitted
    run: Runs  # empty if the work was stopped
    positions: Ints | None = None  # of the points drawn online, in order

    times = _column(LOG_TIME)
    outcomes = _column(LOG_OUTCOME)
    points = _column(LOG_POINTS)
    states = _column(slice(LOG_STATE, None))


@dataclass(frozen=True, kw_only=True)
class Job:
    """A simulation in plain values, which can be run in any thread or sent to another machine."""

    name: str
    r: int
    cap: int
    key: int  # of its random numbers
    start: tuple[int, ...] = ()  # empty for the algorithm's own start
    at: tuple[int, ...] = ()  # rising times, at which each run's state is kept

    @property
    def columns(self) -> int:
        return STATE + self.state_length * (1 + len(self.at))

    @property
    def state_length(self) -> int:
        raise NotImplementedError

    @property
    def most_points(self) -> int:
        """How many points one run could draw, and keep in memory."""
        return 0

    @property
    def user_code(self) -> tuple[Any, ...]:
        """The functions that a user wrote."""
        raise NotImplementedError

    def experiment(self) -> str:
        """A digest of all that a run depends on but its index, or else `HiddenInputError`."""
        raise NotImplementedError

    def can_use_runs_of_0_2(self) -> bool:
        """Whether release 0.2.0 is known to have run the user's code as Python does."""
        raise NotImplementedError

    def require_valid(self) -> None:
        """Raise now what can be known to be wrong before any run."""
        raise NotImplementedError

    def run(self, first: int, count: int, stop: Ints | None = None) -> Ints:
        """The table of these runs. It has fewer rows if stop[0] is set meanwhile."""
        raise NotImplementedError

    def log(self, run: int, room: int, log_from: int = EQUAL, stop: Ints | None = None) -> Log:
        """Replay one run, and keep its first `room` proposals with an outcome of `log_from` up."""
        raise NotImplementedError


@helper
def keep_state(result: Ints, state: Ints, at: Ints, kept: int, before: int) -> int:
    """Write the state for the further times of `at` below `before`. Returns how many have one."""
    while kept < len(at) and at[kept] < before:
        kept += 1
        for index in range(len(state)):
            result[STATE + kept * len(state) + index] = state[index]
    return kept
