"""Tells from a column's name what it usually holds, such as sizes, times or their deviations.

Letter case, punctuation and a unit in brackets do not matter. A header is the names of all columns.
docs/reference/data.md lists the usual names.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_NAMES_BY_ROLE = {
    "size": "r n size dimension dim resolution problemsize",
    "time": "time runtime iterations evaluations evals",
    "censored": "censored capped timedout timeout failed",
    "finished": "success successful solved foundoptimum optimumfound",
    "label": "operator algorithm problem function",
    "status": "status outcome result termination",
}
_NAMES_BY_STATISTIC = {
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
_MOST_WORDS_OF_A_STATISTIC = 3  # as in "number of runs"
_LONGEST_NAME = 200  # characters that are looked at, so that a huge cell costs no time

# Brackets at the end that hold a unit, and no transform as in `evals (log10)` or `evals [per n]`.
_TRANSFORM = r"\b(log\d*|ln|lg|sqrt|normali[sz]ed|relative)\b|(\bper|/) *[nr]\b"
_UNIT = re.compile(rf"[(\[](?!.*({_TRANSFORM})).*[)\]]\s*$", re.IGNORECASE)
_STOPPED = re.compile(
    r"timed?out|censored|capped|fail(ed|ure)?|unsolved"
    r"|(budget|timelimit|max(eval|iter|gen)[a-z]*)(exhausted|exceeded|reached)?"
)


def _by_name(names_by_meaning: dict[str, str]) -> dict[str, str]:
    """Return the meaning of each name, given the names of each meaning with spaces between."""
    return {name: meaning for meaning, names in names_by_meaning.items() for name in names.split()}


_ROLE_BY_NAME = _by_name(_NAMES_BY_ROLE)
_STATISTIC_BY_NAME = _by_name(_NAMES_BY_STATISTIC)


class Statistic(NamedTuple):
    """What a name such as `evals_std` says."""

    kind: str | None  # such as "mean", "sd" or "count". None if it names no statistic.
    subject: str  # what it is a statistic of, normalised. Empty if the name does not say.


def normalise(name: str) -> str:
    """Return the name's letters and digits in lower case: `Run time (s)` becomes `runtime`."""
    return re.sub(r"[\W_]", "", _without_unit(name)).casefold()


def _without_unit(name: str) -> str:
    return _UNIT.sub("", name[:_LONGEST_NAME])


def split_words(name: str) -> list[str]:
    """Return the name's words in lower case. `bestFitness` and `best_fitness` give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:_LONGEST_NAME])
    return re.findall(r"[^\W_]+%?", spaced.casefold())


def usual_role(name: str) -> str | None:
    """Return "size", "time", "censored", "finished", "label" or "status", if the name says so."""
    if normalise(name).endswith("reason"):
        return "status"
    return _ROLE_BY_NAME.get(normalise(name))


def is_blank(name: str) -> bool:
    """Return whether this is a placeholder for a missing name, either ours or that of pandas."""
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+", name))


def says_stopped(status: str) -> bool:
    """Return whether this cell of a column such as `status` says that a run was cut off."""
    return bool(_STOPPED.fullmatch(normalise(status)))


def find_columns(header: Sequence[str], chosen: str) -> list[str]:
    """Return the columns that a user means by a name: those spelled so, or else spelled alike."""
    if same := [name for name in header if name.strip() == chosen.strip()]:
        return same
    normalised = normalise(chosen)
    return [name for name in header if normalise(name) == normalised] if normalised else []


def find_size_columns(header: Sequence[str], chosen: str | None) -> list[str]:
    """Return the columns that could hold the sizes. `chosen` is the user's name for it, if any."""
    if chosen is not None:
        return find_columns(header, chosen)
    return [name for name in header if usual_role(name) == "size"]


def find_time_columns(header: Sequence[str], chosen: str | None) -> list[str]:
    """Return the columns that could hold the times, or else those that could hold their means."""
    if chosen is not None:
        mean_of_chosen = Statistic("mean", normalise(chosen))
        means = [name for name in header if parse_statistic(name) == mean_of_chosen]
        return find_columns(header, chosen) or means
    times = [name for name in header if usual_role(name) == "time"]
    return times or [name for name in header if is_mean_time(name)]


def parse_statistic(name: str) -> Statistic:
    """Return the kind of statistic that a column's name stands for, and its subject.

    Each of `evals_std`, `StdEvals` and `std(evals)` gives the kind "sd" and the subject "evals".
    """
    # Brackets may hold a unit or the subject, so the name is tried without them and with them.
    for words in (split_words(_without_unit(name)), split_words(name)):
        for length in range(min(len(words), _MOST_WORDS_OF_A_STATISTIC), 0, -1):
            at_the_end = (words[-length:], words[:-length])
            at_the_start = (words[:length], words[length:])
            for term, rest in (at_the_end, at_the_start):
                if kind := _STATISTIC_BY_NAME.get("".join(term)):
                    return Statistic(kind, "".join(word for word in rest if word != "of"))
    return Statistic(None, normalise(name))


def is_mean_time(name: str) -> bool:
    """Return whether the name is one such as `mean` or `avg_evals`."""
    kind, subject = parse_statistic(name)
    return kind == "mean" and (not subject or usual_role(subject) == "time")


def is_further_statistic(name: str) -> bool:
    """Return whether, in a table of means, this is a statistic such as `max` or `ci_low`."""
    if name == "ratio" or "ci" in split_words(name):  # as in the tables that `simulate` writes
        return True
    return parse_statistic(name).kind in ("sd", "error", "variance", "extreme", "median")
