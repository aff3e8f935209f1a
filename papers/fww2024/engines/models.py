"""Holds the kernel's models, of which the theorems speak, against the literal algorithm.

A model has a `loss`, which is r times the share of the circle that a state gets wrong. `next(Z)` is
the mean of a term Z after one iteration, and `time(target)` the expected time until the target. A
*case* gives a value to each variable: the resolution r, the problem's share c, the rate p, the bias
b, and the genes. In a model the angle r is a state of its own, which acts as the angle 0 does.

An online model does not know the points. A move is *forced* if the offspring is wrong only where
its parent is. After any other move, `next` takes the larger of the two values of Z, and `best_next`
the smaller.
"""

from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

import numpy as np

from neurodrift import Setting, theory
from neurodrift.theory import BIASED_BINA, BINA, FIXED_ANGLE, ONLINE_LOCAL_NA, ONLINE_NA, Term

from ..shared.type_names import Case
from .arrays import Floats
from .literal.chain import Chain, select
from .literal.landscape import Landscape
from .literal.sampling import Online, shares_wrong_alone
from .matches import Match

_Model: TypeAlias = Any

_STANDARD_MODELS = [
    (BINA, Setting(problem="quarter", rate="1/3"), 8),
    (BINA, Setting(problem="fraction:2/3", rate="1/2"), 5),
    (FIXED_ANGLE, Setting(problem="fraction:1/3", angle="optimal", rate="1/3"), 7),
    (BIASED_BINA, Setting(problem="quarter", bias="1/2", rate="1/3"), 5),
    (BIASED_BINA, Setting(problem="half", bias="-9/10", rate="1/2"), 4),
]
_ONLINE_MODELS = [(ONLINE_NA, "harmonic"), (ONLINE_LOCAL_NA, "local")]
_ONLINE_SIZE = 12
_MOST_PARENTS = 9  # at which `next` is evaluated, which is slow
# An online model's time is the mean of a few hundred runs from each start, with a fixed seed. The
# literal runs have a fixed seed too, so this match does not depend on that of `verify`.
_ONLINE_TOLERANCE = 0.09  # about five standard errors of the mean over all starts
_ONLINE_RUNS = 10_000
_ONLINE_CAP = 400


def model_matches() -> list[Match]:
    """Return all comparisons of the kernel's models."""
    matches = []
    for model, setting, r in _STANDARD_MODELS:
        matches += _match_standard_model(model, setting, r)
    for model, operator in _ONLINE_MODELS:
        matches += _match_online_model(model, operator, _ONLINE_SIZE)
    return matches


def _match_standard_model(model: _Model, setting: Setting, r: int) -> list[Match]:
    chain = Chain(Landscape(setting, r))
    all_genes = list(product(range(r + 1), repeat=len(model.state)))
    states = np.array([chain.state_of(genes) for genes in all_genes])
    cases = [_case(model, chain.landscape, genes) for genes in all_genes]
    losses = chain.losses / chain.landscape.circle * r
    times, _ = chain.time_moments()
    # Any bound between the least loss and the next one makes the target.
    bound = (losses.min() + losses[~chain.is_target].min()) / 2
    time = model.time(model.loss <= Fraction(bound))

    chosen = np.linspace(0, len(cases) - 1, _MOST_PARENTS).astype(int)
    chosen_cases = [cases[index] for index in chosen]
    probe, probe_by_state = _probe(model, chain)
    next_means = chain.next_laws(states[chosen]) @ probe_by_state

    place = f"{model.name}, {setting.problem}, r = {r}"
    return [
        _match_domain(place, model, cases),
        Match(place, "loss", _values(model.loss, cases), losses[states]),
        Match(place, "next", _values(model.next(probe), chosen_cases), next_means),
        Match(place, "best_next", _values(model.best_next(probe), chosen_cases), next_means),
        Match(place, "times by state", _values(time, cases), times[states]),
    ]


def _match_online_model(model: _Model, operator: str, r: int) -> list[Match]:
    setting = Setting(
        algorithm="na", problem="half", operator=operator, rate="1/2", evaluation="online"
    )
    landscape = Landscape(setting, r)
    chain = Chain(landscape)  # for its states and offspring, which do not depend on the points
    states = np.arange(r + 1) % r
    cases = [_case(model, landscape, (angle,)) for angle in range(r + 1)]
    losses = chain.losses / landscape.circle * r

    probe, probe_by_state = _probe(model, chain)
    offspring_laws = chain.offspring_laws(states)
    wrong_alone = [shares_wrong_alone(landscape, state)[0] for state in states.tolist()]
    is_forced = np.array(wrong_alone) == 0
    rises = probe_by_state > probe_by_state[states, None]
    most = select(states, offspring_laws, 1.0 * (is_forced | rises)) @ probe_by_state
    least = select(states, offspring_laws, 1.0 * (is_forced | ~rises)) @ probe_by_state

    literal_runs = Online(landscape, np.random.default_rng(0), _ONLINE_RUNS).run(_ONLINE_CAP)
    mean_time = _values(model.time(model.loss <= 0), cases).mean()

    place = f"{model.name}, r = {r}"
    return [
        _match_domain(place, model, cases),
        Match(place, "loss", _values(model.loss, cases), losses[states]),
        Match(place, "next", _values(model.next(probe), cases), most),
        Match(place, "best_next", _values(model.best_next(probe), cases), least),
        Match(place, "sampled mean time", mean_time, literal_runs.times.mean(), _ONLINE_TOLERANCE),
    ]


def _match_domain(place: str, model: _Model, cases: list[Case]) -> Match:
    """Return the match that the model speaks of all these cases."""
    return Match(place, "domain", _values(model.domain & model.on_grid, cases), np.ones(len(cases)))


def _probe(model: _Model, chain: Chain) -> tuple[Term, Floats]:
    """Return a term whose mean changes with nearly any change of a law, and its value by state.

    It is an irregular function of the state's number, and has the same value at the angles 0 and r.
    """
    first_gene, *later_genes = model.state
    moduli = chain.landscape.moduli.ravel().tolist()
    number = theory.either(first_gene < moduli[0], first_gene, 0)
    for gene, modulus in zip(later_genes, moduli[1:], strict=True):
        number = number * modulus + gene
    multiple = (number + 1) ** 2 * Fraction(37, 101)
    multiples = (chain.states + 1) ** 2 * 37
    return multiple - theory.floor(multiple), multiples % 101 / 101


def _case(model: _Model, landscape: Landscape, genes: tuple[int, ...]) -> Case:
    setting = landscape.setting
    ((_, share),) = landscape.problem
    parameters = {
        theory.r: landscape.r,
        theory.c: share,
        theory.p: setting.rate,
        theory.b: setting.bias,
    }
    return parameters | dict(zip(model.state, genes, strict=True))


def _values(term: Term, cases: list[Case]) -> Floats:
    return np.array([float(theory.value(term, case)) for case in cases])
