"""The result of `conform`, which tests another implementation's runtimes against the law of T.

The law of the runtime T is computed exactly where that is feasible, and is otherwise estimated
from runs of our own. An *experiment* is one group of the user's runs, at one or more sizes.
"""

from typing import Annotated, Literal, TypedDict

from neurodrift.reports.schema.common import (
    AlgorithmJson,
    Constraint,
    Envelope,
    NonEmpty,
    Pair,
    Size,
)

# A list of times t, and a list with P(T > t) at each of them.
SurvivalCurveJson = Annotated[
    Pair[NonEmpty[float]],
    Constraint(lambda curve: len(curve[0]) == len(curve[1]), "should have a value for each time"),
]


class SurvivalCurvesJson(TypedDict):
    """Two curves of P(T > t) for a figure: that of the user's runs, and that of the law."""

    measured: SurvivalCurveJson
    law: SurvivalCurveJson


class ConformRowJson(TypedDict):
    """The test of one experiment at one size."""

    experiment: str | None  # its name, if the data have any
    r: Size
    runs: int
    censored: int  # how many of the runs were cut off
    mean: float | None  # a lower bound if runs are censored
    expected: float | None  # the law's mean, unless that is infinite or our own runs were cut off
    own_runs: int | None  # from how many runs the law is estimated, or null if it is exact
    p_value: float
    passed: bool
    # The test's power: it would fail 9 times in 10 if all times were shorter, or longer, by this
    # share (0.1 for 10%). It is null if the test could miss even a factor of 100.
    sees_shorter: float | None
    sees_longer: float | None
    mismatch: str | None  # how the runs differ from the law, in words
    curves: SurvivalCurvesJson


class CauseJson(TypedDict):
    """A common mistake in implementations that would explain a mismatch."""

    name: str
    p_value: float | None  # of the user's runtimes under the law that this mistake gives


class ExperimentJson(TypedDict):
    """The answer for one experiment, over all its sizes."""

    name: str | None
    passed: bool
    verdict: str  # in sentences
    explanation: str  # how much a pass shows, or what may have caused a mismatch
    causes: list[CauseJson]  # the best explanation first


class ConformJson(Envelope):
    """The result of `conform`."""

    command: Literal["conform"]
    setting: AlgorithmJson  # the algorithm that the user's runs should follow
    data: str  # where the runtimes came from, such as a file's name
    seed: int
    passed: bool
    false_alarm_rate: Annotated[  # a right implementation fails with at most this chance
        float, Constraint(lambda rate: rate > 0, "should be positive")
    ]
    experiments: list[ExperimentJson]
    rows: NonEmpty[ConformRowJson]
