"""What the diagnoses share: a doubt, and the names that make a column suspect or harmless.

No name here decides how a number is read.
"""

import re
from typing import NamedTuple

from neurodrift.checks.data.groups import Column
from neurodrift.checks.data.runs import Runs

_RUN_NUMBER = re.compile(
    r"(.*seed|run|rep|repeat|repetition|replicate|replication|trial)(id|idx|index|no|nr|number)?"
    r"|i|id|idx|index|no|nr|number|rank"
)
STEPS = re.compile(
    r"(n|num|numberof|total)?(f|fitness|function|func)?"
    r"(gen(eration)?s?|iter(ation)?s?|eval(uation)?s?|steps|epochs|rounds|queries|calls|fes|fev)"
    r"(used|count)?|(hitting|optimi[sz]ation)time"
)
MEASURED = re.compile(  # by a run, besides its steps
    r"(elapsed|wall|cpu|duration).*|.*(seconds|secs|timestamp)|(run)?time|restarts|improvements"
)
FITNESS = re.compile(r"(final|best|last).*|.*(fitness|loss|objective).*|(raw)?y|fx?|value|score")
MACHINE = re.compile(r"(host|node|machine|worker|thread|job)(name|id)?|pid")
LIMIT = re.compile(r".*(budget|limit|cutoff).*|cap|timeout|max.*")


class Doubt(NamedTuple):
    text: str  # the sign, and the option that settles it
    cells: list[Runs]  # the experiment's runs at each size, as they are if the doubt is right
    spares_contradictions: bool = False


def option(name: str, value: str) -> str:
    """As a message writes it, such as `by='gap'`."""
    return f"`{name}={value!r}`"


def apart_or_pooled(column: Column) -> str:
    """The sentence that ends a message on a column which may be harmless."""
    return (
        f"If it tells experiments apart, give {option('by', column.name)}, and if it does not "
        f"matter, {option('by', 'not ' + column.name)}."
    )


def numbers_the_runs(column: Column) -> bool:
    """Whether it is called `run` or `seed` or the like, and has digits."""
    has_digits = any(re.search(r"\d", cell) for cell in column.cells[:100])
    return has_digits and column.is_called(_RUN_NUMBER)
