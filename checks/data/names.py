"""What a column's name says about it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from neurodrift.checks.data import numbers

_USUAL = {
    "size": "r n size dimension dim resolution problemsize",
    "time": "time runtime iterations evaluations evals",
    "censored": "censored capped timedout timeout timeouts failed failures",
    "success": "success successes successful solved foundoptimum optimumfound",
    "label": "operator algorithm problem function",
}
# These may also be a limit, or something that a run counts.
DOUBTFUL_FLAGS = (
    "timeout",
    "timeouts",
    "successes",
    "failed",
    "failures",
    "foundoptimum",
    "optimumfound",
)
_STATISTICS = {
    "mean": "mean avg average",
    "sd": "sd std stdev stddev deviation stddeviation standarddeviation",
    "error": "se sem stderr stderror standarderror",
    "variance": "var variance",
    "count": "count runs nruns numruns numberofruns trials ntrials numtrials reps nreps "
    "repetitions replicates samples nsamples numsamples samplesize nobs",
    "share": "rate ratio share fraction percent pct",
    "sum": "sum",
    "25%": "25% q1 q25",
    "median": "median 50%",
    "75%": "75% q3 q75",
    "extreme": "min max",
}
_ROLE_OF = {name: role for role, names in _USUAL.items() for name in names.split()}
_KIND_OF = {name: kind for kind, names in _STATISTICS.items() for name in names.split()}
_UNIT = re.compile(r"\s*[(\[].*[)\]]\s*$")
_COUNTER = re.compile(
    r"(.*seed|run|rep|repeat|repetition|replicate|replication|trial|job)(id|index|no|nr|number)?"
    r"|id|idx|index|.*timestamp|(start|end)?date(time)?|(start|finish|end|creat)ed(at)?"
)
_ENDING = re.compile(r"status|outcome|result|termination|.*reason")
_STOPPED = re.compile(
    r"timed?out|censored|capped|fail(ed|ure)?|unsolved"
    r"|(budget|timelimit|max(eval|iter|gen)[a-z]*)(exhausted|exceeded|reached)?"
)
_MEASURED = re.compile(
    r"(final|best|last|elapsed|wall|cpu).*|(run|start|end|total)?time(s|ms|sec)?|seconds|secs"
    r"|duration|(n|num|total)?(fitness|loss|generations?|gens?|iterations|eval(uation)?s|restarts)"
)


class Statistic(NamedTuple):
    kind: str | None
    subject: str  # what it is a statistic of, if the name says


def plain(name: str) -> str:
    """`Run time (s)` is `runtime`."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", name)).casefold()


def role(name: str) -> str | None:
    return _ROLE_OF.get(plain(name))


def called(names: Sequence[str], chosen: str) -> list[str]:
    """The columns that a user means by this name."""
    same = [name for name in names if name.strip() == chosen.strip()]
    return same or [name for name in names if plain(name) == plain(chosen) != ""]


def statistic(name: str) -> Statistic:
    """`evals_std`, `StdEvals` and `std(evals)` are all the `sd` of `evals`."""
    for text in (_UNIT.sub("", name), name):
        words = re.findall(r"[^\W_]+%?", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
        for length in range(min(len(words), 3), 0, -1):
            first, last = (words[:length], words[length:]), (words[-length:], words[:-length])
            for own, rest in (last, first):
                if kind := _KIND_OF.get("".join(own)):
                    return Statistic(kind, "".join(word for word in rest if word != "of"))
    return Statistic(None, plain(name))


def means_of(names: Sequence[str], subject: str) -> list[str]:
    return [name for name in names if statistic(name) == ("mean", plain(subject))]


def is_mean_time(name: str) -> bool:
    kind, subject = statistic(name)
    return kind == "mean" and (not subject or role(subject) == "time")


def stopped_among(name: str, cells: Sequence[str]) -> list[str]:
    """The words by which a column such as `status` says that a run was cut off."""
    if not _ENDING.fullmatch(plain(name)):
        return []
    return [cell for cell in dict.fromkeys(cells) if _STOPPED.fullmatch(plain(cell))]


def is_of_a_run(name: str, cells: Sequence[str]) -> bool:
    """Whether it numbers the runs or says how each ended. A `run` in words names a setting."""
    if _COUNTER.fullmatch(plain(name)):
        return any(map(str.isdigit, "".join(cells)))
    if _MEASURED.fullmatch(plain(name)):
        return any(numbers.is_number(cell.lstrip("-")) for cell in cells)
    return bool(_ENDING.fullmatch(plain(name)))
