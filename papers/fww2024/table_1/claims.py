"""Section 5.2: whether Table 1 reproduces, under the stated protocol or under other readings of it.

The table compares two (1+1) EAs, the NA and BINA, that train a neuron at the resolution r. A run
has k = r/2 *rounds*. Each adds one point, and lasts until the neuron has few enough *errors* on the
points so far, or *stalls* and is cut off. The *quality* columns are the points that the final
neuron gets right, and its fitness on the whole circle.

The time T counts the offspring of all rounds. A `Reading` says with how many errors a round may
end, and whether the time is T + k (`counts_rounds`), since each round also evaluates the parent
anew. `run_protocol` returns our runs of a reading for each r. `check_means` tests the published
means against them, and `count_misfits` counts the means that fail. A *control* is a reading or a
figure that must not fit, to show that the check can reject.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from neurodrift import Effort, Finding, claim

from ..shared.confidence import share_interval
from ..shared.ratios import RowPair, check_ratios, format_ratios, format_span, pair_rows
from ..shared.type_names import Row
from .comparison import (
    add_tables, check_means, count_misfits, panel_of_times, rank_test, standard_deviations,
)  # fmt: skip
from .published import PUBLISHED
from .runs import Reading, run_protocol

_SOURCE = "Section 5.2, Table 1"
_NOT_REPRODUCED: dict[str, Any] = {
    "source": _SOURCE,
    "expected": "open",
    "fault": "an experiment not reproduced",
}
_MAY_DIFFER = "The protocol that was run may differ from the text. No theorem depends on it."
_QUALITY_FORMULA = r"\mathrm{correct},\ \mathrm{true\ fitness} \approx \mathrm{Table\ 1}"

_NA_ONE_ERROR = Reading("na", errors=1)
_NA_TWO_ERRORS = Reading("na", errors=2)
_BINA_ONE_ERROR = Reading("bina", errors=1)
_BINA_TWO_ERRORS = Reading("bina", errors=2)
_READINGS = [_NA_ONE_ERROR, _NA_TWO_ERRORS, _BINA_ONE_ERROR, _BINA_TWO_ERRORS]

_QUALITY_COLUMNS = ("correct", "true_fitness")
_TIME_COLUMN = ("time",)


def _check_controls(
    effort: Effort, readings: list[Reading], columns: tuple[str, ...]
) -> dict[str, Finding]:
    """Return, as named controls, whether the published means fit each of these readings alone."""
    return {
        f"the runs of {reading}": check_means(effort, [reading], columns) for reading in readings
    }


def _add_controls_if_it_holds(finding: Finding, controls: dict[str, Finding]) -> Finding:
    """Return the finding with these controls if the claim holds, and else unchanged."""
    return finding.controlled_by(controls) if finding.holds else finding


@claim(
    "table-1-protocol",
    **_NOT_REPRODUCED,
    effect="BINA's columns fit only if a round may end with two errors, where the text allows one. "
    "No theorem depends on it.",
    formula=_QUALITY_FORMULA,
)
def stated_protocol_reproduces(effort: Effort) -> Finding:
    """The columns "# Correct" and "True Fitness" reproduce under the stated protocol, which allows
    one error.

    Unless its last round stalls, such a run ends with at least k − 1 of its k points correct. The
    table has about k − 1.5 for BINA.
    """
    finding = check_means(effort, [_NA_ONE_ERROR, _BINA_ONE_ERROR], _QUALITY_COLUMNS)
    controls = _check_controls(effort, [_NA_TWO_ERRORS], _QUALITY_COLUMNS)
    return _add_controls_if_it_holds(finding, controls)


@claim("table-1-quality", source=_SOURCE, formula=_QUALITY_FORMULA)
def quality_reproduces(effort: Effort) -> Finding:
    """The columns "# Correct" and "True Fitness" reproduce, with one error allowed for the NA (free
    bias) and two for BINA.

    We chose two errors because they fit. The stated protocol allows one, and does not fit: see
    table-1-protocol.
    """
    controls = _check_controls(effort, [_NA_TWO_ERRORS, _BINA_ONE_ERROR], _QUALITY_COLUMNS)
    finding = check_means(effort, [_NA_ONE_ERROR, _BINA_TWO_ERRORS], _QUALITY_COLUMNS)
    return add_tables(finding.controlled_by(controls), effort, _READINGS, _QUALITY_COLUMNS)


@claim(
    "table-1-runtime",
    **_NOT_REPRODUCED,
    effect=f"BINA's means come close if each round counts one evaluation. {_MAY_DIFFER}",
    formula=r"E[T] \approx \mathrm{Table\ 1}",
)
def mean_times_reproduce(effort: Effort) -> Finding:
    """The column "Mean" reproduces, with one or with two errors allowed, and with or without one
    more evaluation for each of the k rounds.

    The quality columns suggest that the protocol that was run differs from the one described, so
    a failure says only that none of these readings gives the paper's times.
    """
    readings = [*_READINGS, *(replace(reading, counts_rounds=True) for reading in _READINGS)]
    misfits = partial(count_misfits, effort, columns=_TIME_COLUMN)
    closest = [min(_readings_for(algorithm, readings), key=misfits) for algorithm in PUBLISHED]
    finding = check_means(effort, closest, _TIME_COLUMN).saying("No other reading fits better.")
    farthest = max(readings, key=misfits)
    finding = _add_controls_if_it_holds(finding, _check_controls(effort, [farthest], _TIME_COLUMN))

    for reading in (_BINA_ONE_ERROR, _NA_ONE_ERROR):
        finding = finding.saying(_describe_times_with_rounds(effort, reading))
    finding = add_tables(finding, effort, _READINGS, _TIME_COLUMN)
    panels = {algorithm.upper(): panel_of_times(effort, algorithm) for algorithm in PUBLISHED}
    title = "Table 1: mean times with 95% intervals, the paper's and ours"
    return finding.with_picture({"kind": "means", "title": title, "panels": panels})


def _readings_for(algorithm: str, readings: list[Reading]) -> list[Reading]:
    """Return the readings that are about this algorithm."""
    return [reading for reading in readings if reading.algorithm == algorithm]


def _describe_times_with_rounds(effort: Effort, reading: Reading) -> str:
    """Return a sentence on the ratios of the published mean times to our means of T + k."""
    ours = run_protocol(effort, replace(reading, counts_rounds=True))
    ratios = np.divide(PUBLISHED[reading.algorithm]["time"], [runs.time.mean for runs in ours])
    return (
        f"For {reading} and T + k, the paper's means are {format_span(list(ratios))} times ours, "
        f"and {ratios.mean():.2f} on average."
    )


@claim(
    "table-1-deviations",
    **_NOT_REPRODUCED,
    effect=_MAY_DIFFER,
    formula=r"\mathrm{sd}(T) \approx \mathrm{Table\ 1}",
)
def deviations_reproduce(effort: Effort) -> Finding:
    """The column "Stdev." reproduces, with one or with two errors allowed.

    The times have long tails, so each figure is ranked among the deviations of our own sets of 100
    runs. Counting the rounds changes no deviation.
    """
    finding = _check_deviations(effort, scale=1).saying(
        "The other number of errors fits no better."
    )
    controls = {"deviations ten times as large": _check_deviations(effort, scale=10)}
    return _add_controls_if_it_holds(finding, controls)


def _check_deviations(effort: Effort, scale: float) -> Finding:
    """Check `scale` times the published deviations against each algorithm's closest reading."""
    sentences = []
    p_values = []
    for algorithm, figures in PUBLISHED.items():
        published = scale * np.array(figures["sd"])
        # For each reading, the deviations of our times, by r and by set of 100 runs.
        ours = {
            reading: standard_deviations(effort, reading)
            for reading in _readings_for(algorithm, _READINGS)
        }
        # `rank_test` is the p-value for the published figures coming from the same law as ours.
        best = max(ours, key=lambda reading: rank_test(published, ours[reading]))
        p_value = rank_test(published, ours[best])
        ratios = format_span(list(published / np.median(ours[best], axis=1)), digits=1)
        sentences.append(f"For {best}, the deviations are {ratios} times ours (p = {p_value:.2g}).")
        p_values.append(p_value)
    fits = min(p_values) >= effort.error_rate / len(PUBLISHED)
    verdict = "consistent" if fits else "contradicted"
    return Finding(verdict, " ".join(sentences), {"error_rate": effort.error_rate})


@claim(
    "table-1-bina-faster",
    **_NOT_REPRODUCED,
    effect=_MAY_DIFFER,
    formula=r"E[T_{\mathrm{NA}}] \geq 2\ E[T_{\mathrm{BINA}}]",
)
def bina_is_faster_in_rounds(effort: Effort) -> Finding:
    """In rounds, BINA is much more effective than the NA.

    Read as: the NA's mean time is at least twice BINA's, as it is in every row of the table. The
    errors allowed are those that fit the quality columns, which favour BINA. A few runs of the NA
    stall round after round, so its true mean can be far above that of any sample without them.
    """
    pairs = _pair_times(effort, _NA_ONE_ERROR, _BINA_TWO_ERRORS)
    finding = check_ratios(effort, pairs, low=2)  # the NA's mean over BINA's is at least 2

    runs = pairs[0].numerator.runs
    share_needed = max(_stalled_share_needed(pair.numerator, pair.denominator) for pair in pairs)
    # The upper confidence limit for the chance of an event that none of the runs showed.
    _, share_that_could_go_unseen = share_interval(
        hits=0, trials=runs, error_rate=effort.error_rate
    )
    if finding.verdict == "contradicted" and share_needed < share_that_could_go_unseen:
        one_in = float(f"{1 / share_needed:.2g}")
        summary = (
            f"The claim would hold if about one run of the NA in {one_in:,.0f} stalled in every "
            f"round, which {runs} runs at each size cannot rule out."
        )
        finding = Finding("inconclusive", summary, finding.evidence)

    as_stated = _pair_times(effort, _NA_ONE_ERROR, _BINA_ONE_ERROR)
    return finding.saying(
        f"In our samples the NA's mean is {format_ratios(pairs)} times BINA's, and "
        f"{format_ratios(as_stated)} times if BINA too is allowed one error."
    )


def _pair_times(effort: Effort, numerator: Reading, denominator: Reading) -> list[RowPair]:
    """Pair our times under two readings, size by size."""
    return pair_rows(
        f"({numerator}) / ({denominator})",
        [runs.time for runs in run_protocol(effort, numerator)],
        [runs.time for runs in run_protocol(effort, denominator)],
    )


def _stalled_share_needed(na: Row, bina: Row) -> float:
    """Return the share of runs that must stall in all rounds to lift the NA to twice BINA's mean.

    There are r/2 rounds, and one that stalls is cut off after 10r ln r iterations.
    """
    longest = na.r // 2 * 10 * na.r * math.log(na.r)
    return float((2 * bina.mean - na.mean) / longest)
