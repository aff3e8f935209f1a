"""What the diagnoses share: a doubt, and the names that make a column suspect or harmless.

No name here decides how a number is read.
"""

import re
from typing import NamedTuple

from neurodrift.checks.data import names
from neurodrift.checks.data.groups import Column
from neurodrift.checks.data.runs import Runs

_RUN_NUMBER = re.compile(
    r"(.*seed|run|rep|repeat|repetition|replicate|replication|trial)(id|idx|index|no|nr|number)?"
    r"|i|id|idx|index|no|nr|number|rank"
)
_CLOCK = re.compile(
    r"(elapsed|wall|cpu|clock).*|(run|start|end|total)?time(s|ms|sec|secs|seconds)?|duration.*"
    r"|.*(seconds|secs|millis|timestamp)|ms|(start|end)?date(time)?|(start|finish|end|creat)edat"
)
_STEPS = re.compile(
    r"(n|num|numberof|total)?(f|fitness|function|func)?"
    r"(gen(eration)?s?|iter(ation)?s?|eval(uation)?s?|steps|epochs|rounds|queries|calls|fes|fev)"
    r"(used|count)?|(hitting|optimi[sz]ation)time"
)
_EVENTS = re.compile(
    r"(n|num|total)?(restarts|improvements|successes|failures|accepted.*|mutations|flips)"
)
_FITNESS = re.compile(r"(final|best|last).*|.*(fitness|loss|objective).*|(raw)?y|fx?|value|score")
_MACHINE = re.compile(
    r"(host|node|machine|server|computer|worker|thread|core|process|job|task)(name|id|no|nr)?|pid"
)
_BATCH = re.compile(
    r"(batch|block|chunk|shard|fold|session|day|run|rep|repeat|repetition|replicate|trial)"
    r"(id|no|nr)?"
)
_LIMIT = re.compile(r".*(budget|limit|cutoff).*|cap|timeout|max.*")


class Doubt(NamedTuple):
    text: str  # the sign, and the option that settles it
    cells: list[Runs]  # the experiment's runs at each size, as they are if the doubt is right


def option(name: str, value: str) -> str:
    """As a message writes it, such as `by='gap'`."""
    return f"`{name}={value!r}`"


def numbers_the_runs(column: Column) -> bool:
    """Whether it is called `run` or `seed` or the like, and has digits."""
    has_digits = any(re.search(r"\d", cell) for cell in column.cells[:100])
    return has_digits and _fits(_RUN_NUMBER, column.name)


def is_a_clock(name: str) -> bool:
    return _fits(_CLOCK, name)


def counts_steps(name: str) -> bool:
    """Whether it is a usual name for a runtime, such as `generations`."""
    return _fits(_STEPS, name)


def counts_events(name: str) -> bool:
    """Whether it is a usual name for what a run counts besides, such as `restarts`."""
    return _fits(_EVENTS, name)


def is_a_fitness(name: str) -> bool:
    return _fits(_FITNESS, name)


def is_a_machine(name: str) -> bool:
    """Whether it is a usual name for where a run was made, such as `host`."""
    return _fits(_MACHINE, name)


def is_a_batch(name: str) -> bool:
    """Whether it is a usual name for a part of one experiment."""
    return _fits(_BATCH, name)


def is_a_limit(name: str) -> bool:
    return _fits(_LIMIT, name)


def _fits(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.fullmatch(names.plain(name)))
