"""Holds the exact solver against the literal chain, and against the reference in fractions.

T is the number of iterations until the target. Where the literal chain is too large to solve, the
solver's times are put into the *first-step equations*: off the target, the expected time from a
state is 1 more than its mean after one iteration. Only the true times satisfy them all.
"""

import math
from dataclasses import replace

import numpy as np

from neurodrift import InputError, Setting, exact

from .literal.chain import Chain
from .literal.landscape import Landscape
from .matches import Match
from .trials import SMALL, Trial

_ITERATIONS = 50  # up to which the law of T is compared
_MOST_EQUATIONS = 60
_NA = Setting(algorithm="na", problem="half")
_LARGER = [
    ("BINA", Setting(), 96),
    ("BINA, local", Setting(operator="local"), 64),
    ("BINA, bias 1/2", Setting(bias="1/2"), 64),
    ("BINA, free bias", Setting(problem="half", bias="free"), 16),
    ("BINA, fixed angle", Setting(angle="optimal"), 512),
    ("NA, Half", _NA, 1024),
    ("NA, Half, local", replace(_NA, operator="local"), 1024),
    ("NA, free bias, local", Setting(algorithm="na", bias="free", operator="local"), 64),
]
_IN_FRACTIONS = [
    ("BINA", Setting(), 6),
    ("BINA, Fraction 1/3, rate 1/2", Setting(problem="fraction:1/3", rate="1/2"), 5),
    ("BINA, fixed angle", Setting(angle="optimal"), 7),
    ("NA, Half, local", replace(_NA, operator="local"), 8),
    ("NA, free bias", Setting(algorithm="na", bias="free"), 4),
]
_SWEPT_RATES = (0.5, 0.65, 0.8)


def solver_matches() -> list[Match]:
    """Return all comparisons of the exact solver."""
    matches = []
    for trial in SMALL:
        if trial.start is None:
            matches += _match_whole_chain(trial)
    for name, setting, r in _LARGER:
        matches += _match_first_steps(name, setting, r)
    matches += [_match_fractions(name, setting, r) for name, setting, r in _IN_FRACTIONS]
    return matches + _match_sweep(r=12)


def _match_whole_chain(trial: Trial) -> list[Match]:
    chain = Chain(Landscape(trial.setting, trial.r))
    start_law = chain.start_law()
    means, mean_squares = chain.time_moments()
    mean = start_law @ means
    deviation = math.sqrt(start_law @ mean_squares - mean**2)
    finished, _ = chain.follow(start_law, _ITERATIONS)

    (row,) = exact(trial.setting, trial.r).rows
    place = trial.place
    return [
        Match(place, "mean", row.mean, mean),
        Match(place, "sd", row.sd, deviation),
        Match(place, "times by state", row.times.ravel(), means),
        Match(place, "law of T", row.distribution(_ITERATIONS).cumsum(), finished),
    ]


def _match_first_steps(name: str, setting: Setting, r: int) -> list[Match]:
    """Return the matches at a larger size, with the equations of states at all levels of loss."""
    chain = Chain(Landscape(setting, r))
    by_loss = np.argsort(chain.losses)
    off_target = by_loss[~chain.is_target[by_loss]]
    parents = off_target[np.linspace(0, len(off_target) - 1, _MOST_EQUATIONS).astype(int)]

    (row,) = exact(setting, r).rows
    times = row.times.ravel()
    falls = times[parents] - chain.next_laws(parents) @ times
    place = f"{name}, r = {r}"
    return [
        Match(place, "first-step equations", falls, np.ones(len(parents))),
        Match(place, "target", times == 0, chain.is_target),
        Match(place, "mean", row.mean, chain.start_law() @ times),
    ]


def _match_fractions(name: str, setting: Setting, r: int) -> Match:
    """Return the match of the literal mean with that in fractions, whose loss has no formula."""
    try:
        (row,) = exact(setting, r, rational=True).rows
        in_fractions = float(row.exact or 0)
    except InputError:  # the solver's floats disagree with the fractions
        in_fractions = math.nan
    return Match(f"{name}, r = {r}", "mean in fractions", in_fractions, _literal_mean(setting, r))


def _match_sweep(r: int) -> list[Match]:
    means = [_literal_mean(Setting(rate=rate), r) for rate in _SWEPT_RATES]
    sweep = exact(Setting(), r, sweep={"rate": _SWEPT_RATES})
    place = f"BINA, a sweep of rates, r = {r}"
    return [
        Match(place, "means", [row.mean for row in sweep.rows], means),
        Match(place, "best mean", [row.mean for row in sweep.best], [min(means)]),
    ]


def _literal_mean(setting: Setting, r: int) -> float:
    chain = Chain(Landscape(setting, r))
    means, _ = chain.time_moments()
    return float(chain.start_law() @ means)
