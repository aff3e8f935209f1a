"""What the diagnoses share: a doubt, and the names that make a column suspect or harmless.

A diagnosis looks for signs that a table of runtimes would mislead a verdict on it. The verdict is
about a claimed bound on their growth, and is `contradicted` if the times speak against it.

The patterns are for a name's letters and digits, in lower case. No name here decides how a number
is read.
"""

import re
from typing import NamedTuple

from neurodrift.checks.data.groups import Column
from neurodrift.checks.data.runs import Runs

# The number or the seed of a run.
_RUN_NUMBER = re.compile(
    r"(.*seed|run|rep|repeat|repetition|replicate|replication|trial)(id|idx|index|no|nr|number)?"
    r"|i|id|idx|index|no|nr|number|rank"
)
# A count of a run's steps, which could serve as its time.
STEPS = re.compile(
    r"(n|num|numberof|total)?(f|fitness|function|func)?"
    r"(gen(eration)?s?|iter(ation)?s?|eval(uation)?s?|steps|epochs|rounds|queries|calls|fes|fev)"
    r"(used|count)?|(hitting|optimi[sz]ation)time"
)
# Anything else that is measured in a run, such as its duration in seconds.
MEASUREMENT = re.compile(
    r"(elapsed|wall|cpu|duration).*|.*(seconds|secs|timestamp)|(run)?time|restarts|improvements"
)
# The quality that a run reached.
FITNESS = re.compile(r"(final|best|last).*|.*(fitness|loss|objective).*|(raw)?y|fx?|value|score")
# Where a run was made.
MACHINE = re.compile(r"(host|node|machine|worker|thread|job)(name|id)?|pid")
# The most that a run may take.
LIMIT = re.compile(r".*(budget|limit|cutoff).*|cap|timeout|max.*")


class Doubt(NamedTuple):
    """A second reading of one experiment, under which a verdict must hold as well."""

    text: str  # sentences on what suggests this reading, and on the option that settles it
    runs_by_size: list[Runs]  # as they are if the doubt is right
    spares_contradictions: bool = False  # if so, the verdict `contradicted` need not hold under it


def format_option(name: str, value: str) -> str:
    """Return an option as messages write it, such as `by='gap'`."""
    return f"`{name}={value!r}`"


def advise_apart_or_pooled(column: Column) -> str:
    """Return a sentence on how to keep runs apart by this column, or to pool them over it."""
    return (
        f"If it tells experiments apart, give {format_option('by', column.name)}, and if it does "
        f"not matter, {format_option('by', 'not ' + column.name)}."
    )


def is_run_number(column: Column) -> bool:
    """Return whether the column is called `run` or `seed` or the like, and has digits."""
    has_digits = any(re.search(r"\d", cell) for cell in column.cells[:100])
    return has_digits and column.has_name_like(_RUN_NUMBER)
