"""Holds the simulator's runs against the literal algorithm's, in one trial at a time.

A run has several *quantities*: its time, whether it was censored, its last genes and their loss.
The simulator's must have the same law as the literal algorithm's. That law is exact at a small r,
and elsewhere known from literal runs. `laws` has the tests. Half of a trial's error rate goes to
the location of the times, and the other half to the shapes of all quantities.

The *detectable error* is the relative error in all times that the test of location rejects with
the chance `POWER`. It is an estimate, by the normal law, and decides no verdict.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Protocol

import numpy as np

from neurodrift import Effort, Process, Setting, simulate

from ..shared.type_names import Row
from .arrays import Ints, Numbers
from .laws import Law, p_value_of_location, p_value_of_shape
from .literal.algorithm import Runs
from .literal.chain import Chain
from .literal.landscape import Landscape
from .trials import Trial

POWER = 0.99
_PROBE = 0.1  # the error in the times at which the shift of a score is taken


class Reference(Protocol):
    """What is known of the literal algorithm's runs."""

    def law(self, name: str) -> Law:
        """Return the law of a quantity under the literal algorithm, or that among its runs."""

    def law_and_sample(self, name: str, simulated: Ints) -> tuple[Law, Ints]:
        """Return a law, and a sample that follows it if these values of a quantity are right."""

    def times_up_to(self, cap: int) -> "Reference":
        """Return what is known of the times alone, if runs are cut off at this lower cap."""

    def margin(self, simulated_runs: int, threshold: float, reserve: float) -> float:
        """Return by how many of its standard deviations a score must shift, to be rejected.

        The test rejects at `threshold` standard errors, and `reserve` more allow for bad luck.
        """


@dataclass(frozen=True)
class ExactLaws:
    """The law of each quantity, from the literal chain."""

    laws: dict[str, Law]

    def law(self, name: str) -> Law:
        return self.laws[name]

    def law_and_sample(self, name: str, simulated: Ints) -> tuple[Law, Ints]:
        return self.laws[name], simulated

    def times_up_to(self, cap: int) -> Reference:
        law = self.laws["time"]
        return ExactLaws({"time": Law.of(law.values.clip(max=cap), law.chances)})

    def margin(self, simulated_runs: int, threshold: float, reserve: float) -> float:
        return (threshold + reserve) / math.sqrt(simulated_runs)


@dataclass(frozen=True)
class LiteralRuns:
    """Each quantity's values in literal runs. The smaller sample is tested against the pool."""

    samples: dict[str, Ints]

    def law(self, name: str) -> Law:
        return Law.of(self.samples[name])

    def law_and_sample(self, name: str, simulated: Ints) -> tuple[Law, Ints]:
        both = (self.samples[name], simulated)
        return Law.of(np.concatenate(both)), min(both, key=len)

    def times_up_to(self, cap: int) -> Reference:
        return LiteralRuns({"time": self.samples["time"].clip(max=cap)})

    def margin(self, simulated_runs: int, threshold: float, reserve: float) -> float:
        fewer, more = sorted([simulated_runs, len(self.samples["time"])])
        # The tested sample pulls the pool its way, so only this share of a shift shows.
        share = more / (fewer + more)
        return (threshold / share + reserve / math.sqrt(share)) / math.sqrt(fewer)


@dataclass(frozen=True)
class Comparison:
    """The simulated runs of a trial, and what they are held against."""

    trial: Trial
    landscape: Landscape
    row: Row  # as the simulator gave it
    runs: Runs  # the same runs
    reference: Reference

    def p_values(self) -> dict[str, float]:
        """Return a p-value for each quantity, with Bonferroni's correction for all of them."""
        quantities = _quantities(self.landscape, self.runs)
        p_values = {"mean time": _p_value_of_times(self.reference, self.runs.times)}
        for name, simulated in quantities.items():
            p_value = p_value_of_shape(*self.reference.law_and_sample(name, simulated))
            p_values[name] = min(1.0, 2 * len(quantities) * p_value)
        return p_values

    def p_value_if_scaled(self, factor: float) -> float:
        """Return the p-value that the "mean time" gets if all times are scaled by the factor.

        A censored run's time is known only up to the cap. So if the times shrink, the cap does too.
        """
        cap = round(min(factor, 1) * self.trial.most_iterations)
        scaled = _scale(self.runs.times, factor, cap)
        return _p_value_of_times(self.reference.times_up_to(cap), scaled)

    def detectable_error(self, error_rate: float) -> float:
        """Return the detectable error, or infinity if the cap leaves no room for longer times.

        It is taken for times that are too long, which are harder to see than too short ones.
        """
        law = self.reference.law("time")
        scaled = _scale(law.values, 1 + _PROBE, self.trial.most_iterations)
        by_mean = _standardised_shift(law, law.values, scaled)
        by_rank = _standardised_shift(law, law.ranks(law.values), law.ranks(scaled))
        shift = max(by_mean, by_rank)

        # The location has half of the error rate, for two scores with two sides each.
        threshold = math.sqrt(2 * math.log(8 / error_rate))
        reserve = NormalDist().inv_cdf(POWER)
        margin = self.reference.margin(len(self.runs.times), threshold, reserve)
        return _PROBE * margin / shift if shift else math.inf


def compare_runs(effort: Effort, trial: Trial) -> Comparison:
    """Return the trial's simulated runs, with their exact laws or with literal runs."""
    landscape = Landscape(trial.setting, trial.r)
    run_count = round(trial.runs * effort.pick(quick=1, standard=1.3, deep=10))
    reference: Reference
    if trial.literal is None:
        reference = _exact_laws(Chain(landscape), trial.most_iterations, trial.start)
    else:
        rng = effort.rng(f"literal runs of {trial.name} at {trial.r}")
        algorithm = trial.literal(landscape, rng, run_count)
        literal_runs = algorithm.run(trial.most_iterations, trial.start)
        reference = LiteralRuns(_quantities(landscape, literal_runs))
        run_count = round(run_count * trial.simulated_per_literal)
    simulated = trial.process or trial.setting
    row = simulate_anew(effort, simulated, trial.r, run_count, trial.cap, trial.start)
    return Comparison(trial, landscape, row, _read_runs(trial, landscape, row), reference)


def simulate_anew(
    effort: Effort,
    algorithm: Setting | Process,
    r: int,
    runs: int,
    cap: int | None = None,
    start: tuple[int, ...] | None = None,
) -> Row:
    """Return a row of new runs. Those of the run store could hide an edit of the simulator."""
    simulation = simulate(
        algorithm, r, runs=runs, cap=cap, start=start, seed=effort.seed, workers=1
    )
    return simulation.rows[0]


def _read_runs(trial: Trial, landscape: Landscape, row: Row) -> Runs:
    """Return the runs of a row of `simulate`. Those of a process come without their genes."""
    if trial.process:
        return Runs(row.times, row.is_censored, genes=None)
    genes = np.array([row.final[name] for name in _gene_names(landscape)])
    counts = {"correct": row.final["correct"]} if trial.setting.evaluation == "rounds" else {}
    return Runs(row.times, row.is_censored, genes, counts)


def _exact_laws(chain: Chain, cap: int, start: tuple[int, ...] | None) -> ExactLaws:
    """Return the laws of the quantities of a run that is cut off after `cap` iterations."""
    finished, last_law = chain.follow(chain.start_law(start), cap)
    time_chances = np.diff(finished[:-1], prepend=0, append=1)  # a censored run has the time `cap`
    laws = {
        "time": Law.of(np.arange(cap + 1), time_chances),
        "censoring": Law.of((~chain.is_target).astype(np.int64), last_law),
    }
    for name, values in _quantities_of_genes(chain.landscape, chain.genes).items():
        laws[name] = Law.of(values, last_law)
    return ExactLaws(laws)


def _quantities(landscape: Landscape, runs: Runs) -> dict[str, Ints]:
    """Return each quantity's value in each run."""
    quantities = {"time": runs.times, "censoring": runs.is_censored.astype(np.int64), **runs.counts}
    if runs.genes is not None:
        quantities |= _quantities_of_genes(landscape, runs.genes)
    return quantities


def _quantities_of_genes(landscape: Landscape, genes: Ints) -> dict[str, Ints]:
    """Return the loss and the genes. Their last bits, which floats would lose, count apart."""
    quantities = {"loss": landscape.loss(genes)}
    for name, values in zip(_gene_names(landscape), genes, strict=True):
        quantities[name] = values
        quantities[f"{name} modulo 4"] = values % 4
    return quantities


def _gene_names(landscape: Landscape) -> list[str]:
    """Return what a row's `final` calls the genes."""
    if landscape.setting.neurons == 1:
        return landscape.names
    neurons = range(1, landscape.setting.neurons + 1)
    return [f"{name}_{neuron}" for neuron in neurons for name in landscape.names]


def _p_value_of_times(reference: Reference, times: Ints) -> float:
    """Return the p-value of the times' location, corrected for having half of the error rate."""
    return min(1.0, 2 * p_value_of_location(*reference.law_and_sample("time", times)))


def _scale(times: Numbers, factor: float, cap: int) -> Ints:
    """Return the times multiplied by the factor, rounded, and cut off at the cap."""
    return np.asarray(np.rint(times * factor).clip(max=cap), np.int64)


def _standardised_shift(law: Law, scores: Numbers, shifted_scores: Numbers) -> float:
    """Return how far the two scores' means are apart, in the larger of their deviations."""
    deviation = max(law.deviation(scores), law.deviation(shifted_scores))
    return abs(law.mean(shifted_scores) - law.mean(scores)) / deviation if deviation else 0.0
