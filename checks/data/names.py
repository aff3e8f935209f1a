"""The names by which columns are found. docs/data.md lists them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_USUAL = {
    "size": "r n size dimension dim resolution problemsize",
    "time": "time runtime iterations evaluations evals",
    "censored": "censored capped timedout timeout failed",
    "finished": "success successful solved foundoptimum optimumfound",
    "label": "operator algorithm problem function",
    "status": "status outcome result termination",
}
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
# Brackets that hold a unit, and no transform as in `evals (log10)` or `evals [per n]`.
_TRANSFORM = r"\b(log\d*|ln|lg|sqrt|normali[sz]ed|relative)\b|(\bper|/) *[nr]\b"
_UNIT = re.compile(rf"[(\[](?!.*({_TRANSFORM})).*[)\]]\s*$", re.IGNORECASE)
_LONGEST = 200  # characters of a name that are looked at
_STOPPED = re.compile(
    r"timed?out|censored|capped|fail(ed|ure)?|unsolved"
    r"|(budget|timelimit|max(eval|iter|gen)[a-z]*)(exhausted|exceeded|reached)?"
)


class Statistic(NamedTuple):
    kind: str | None
    subject: str  # what it is a statistic of, if the name says


def plain(name: str) -> str:
    """`Run time (s)` is `runtime`."""
    return re.sub(r"[\W_]", "", _UNIT.sub("", name[:_LONGEST])).casefold()


def words(name: str) -> list[str]:
    """`bestFitness` and `best_fitness` are both "best" and "fitness"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST])
    return re.findall(r"[^\W_]+%?", spaced.casefold())


def role(name: str) -> str | None:
    """One of "size", "time", "censored", "finished", "label" and "status"."""
    if plain(name).endswith("reason"):
        return "status"
    return _ROLE_OF.get(plain(name))


def is_blank(name: str) -> bool:
    """Whether this is what we, or pandas, call a column that has no name."""
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+", name))


def says_stopped(status: str) -> bool:
    """Whether this cell of a column such as `status` says that a run was cut off."""
    return bool(_STOPPED.fullmatch(plain(status)))


def called(names: Sequence[str], chosen: str) -> list[str]:
    """The columns that a user means by this name."""
    same = [name for name in names if name.strip() == chosen.strip()]
    return same or [name for name in names if plain(name) == plain(chosen) != ""]


def sizes_among(names: Sequence[str], chosen: str | None) -> list[str]:
    """The columns that could hold the sizes."""
    if chosen is not None:
        return called(names, chosen)
    return [name for name in names if role(name) == "size"]


def times_among(names: Sequence[str], chosen: str | None) -> list[str]:
    """The columns that could hold the times, or else those that could hold their means."""
    if chosen is not None:
        means = [name for name in names if statistic(name) == ("mean", plain(chosen))]
        return called(names, chosen) or means
    return [name for name in names if role(name) == "time"] or list(filter(is_mean_time, names))


def statistic(name: str) -> Statistic:
    """`evals_std`, `StdEvals` and `std(evals)` are all the `sd` of `evals`."""
    for parts in (words(_UNIT.sub("", name[:_LONGEST])), words(name)):
        for length in range(min(len(parts), 3), 0, -1):
            at_the_end = (parts[-length:], parts[:-length])
            at_the_start = (parts[:length], parts[length:])
            for term, rest in (at_the_end, at_the_start):
                if kind := _KIND_OF.get("".join(term)):
                    return Statistic(kind, "".join(word for word in rest if word != "of"))
    return Statistic(None, plain(name))


def is_mean_time(name: str) -> bool:
    kind, subject = statistic(name)
    return kind == "mean" and (not subject or role(subject) == "time")


def describes_spread(name: str) -> bool:
    """Whether, in a table of means, this is a further statistic such as `max` or `ci_low`."""
    is_comparison = name == "ratio" or "ci" in words(name)
    return is_comparison or statistic(name).kind in ("sd", "error", "variance", "extreme", "median")
