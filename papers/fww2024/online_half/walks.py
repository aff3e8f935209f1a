"""A random walk that drifts downwards is soon above its start for the last time.

On a growing sample of points, the mistakes of a better neuron less those of a worse one are such a
walk. So this bounds how long the sample can prefer the worse neuron. Each step of the walk S is +1
with the chance α (`up`), −1 with the chance β (`down`), and else 0. z > 1 (`base`) is free to
choose, and γ (`DECAY`) depends on it.

The step is prose, which the proof checker takes on trust. It is tested on the statement's `cases`,
with `mean_last_visit` for the values of Λ.
"""

from fractions import Fraction

from neurodrift.theory import Function, Statement, Theorem, argue, define, integer, log_spread, real

from .numbers import mean_last_visit

up = real(r"\alpha")
down = real(r"\beta")
base = real("z")
_slowdown = integer("n")  # only in the cases, where it divides both chances

last_visit = Function(
    r"\Lambda_{<0>}(<1>, <2>)",
    "Λₘ(α, β) is the mean of the last time at which a walk is at m or above, or 0 if it never is. "
    "The walk starts at 0, and each step is +1 with the chance α, −1 with the chance β, and else 0",
    mean_last_visit,
)
DECAY = define(
    r"\gamma",
    "the share by which a step of the walk S lowers the mean of zˢ",
    down * (1 - 1 / base) - up * (base - 1),
)


def last_visit_is_early() -> Theorem:
    """Argue in prose that the mean last visit to the level m = 0 or 1 is at most 1/(zᵐγ)."""
    chances = [Fraction(percent, 100) for percent in (0, 1, 3, 25, 27, 100)]
    # The proofs apply this step to chances of the order 1/r or ε, which can be tiny.
    slowed_chances = [chance / _slowdown for chance in chances]
    statement = Statement(
        given=[up >= 0, down >= 0, up + down <= 1, base > 1, DECAY > 0],
        then=(last_visit(0, up, down) <= 1 / DECAY)
        & (last_visit(1, up, down) <= 1 / (base * DECAY)),
        cases={
            _slowdown: log_spread(1, 10**18, draws=10),
            up: slowed_chances,
            down: slowed_chances,
            base: [Fraction(26, 25), 2, 100],
        },
    )
    words = (
        "Each step of the walk S multiplies the mean of zˢ by 1 − γ, so zˢ is a positive "
        "supermartingale. By Ville's inequality, S is at m or above at some time from t on with a "
        "chance of at most (1 − γ)ᵗ/zᵐ. The mean of the last such time is the sum of these "
        "chances over t ≥ 1, which is a geometric series."
    )
    return argue("The last visit of a walk", words, statement, assumes=("Ville's inequality",))
