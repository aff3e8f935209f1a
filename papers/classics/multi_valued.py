"""The (1+1) EA on OneMax with r values at each of three positions, which lie on a ring."""

from collections.abc import Callable
from typing import Any

from neurodrift import Draw, Effort, Finding, Process, claim


_SOURCE = "Doerr, Doerr and Kötzing (2018)"
_LINEAR_SIZES = "2^4..2^12"


def _with_steps(length: Callable[[Draw, int], int], name: str) -> Process:
    """Each position moves with probability 1/3. The optimum is 0 everywhere."""

    def moved(value: int, draw: Draw, r: int) -> int:
        return (value + draw.sign() * length(draw, r)) % r if draw.chance(1 / 3) else value

    def distance(x: Any, r: int) -> Any:
        return min(x[0], r - x[0]) + min(x[1], r - x[1]) + min(x[2], r - x[2])

    def step(x: Any, draw: Draw, r: int) -> Any:
        y = moved(x[0], draw, r), moved(x[1], draw, r), moved(x[2], draw, r)
        return y if distance(y, r) <= distance(x, r) else x

    return Process(
        lambda draw, r: (draw.below(r), draw.below(r), draw.below(r)),
        step,
        lambda x, r: distance(x, r) == 0,
        name=f"(1+1) EA with {name} steps",
    )


@claim("multi-valued-uniform", source=_SOURCE, formula=r"E[T] = \Theta(r)")
def uniform_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(r) if a position moves to any other value."""
    process = _with_steps(lambda draw, r: 1 + draw.below(r - 1), "uniform")
    return _is_linear(effort, process)


@claim("multi-valued-unit", source=_SOURCE, formula=r"E[T] = \Theta(r)")
def unit_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(r) with steps of ±1."""
    process = _with_steps(lambda draw, r: 1, "unit")
    return _is_linear(effort, process)


@claim("multi-valued-harmonic", source=_SOURCE, formula=r"E[T] = \Theta(\log^2 r)")
def harmonic_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(log² r) with harmonic steps."""
    process = _with_steps(lambda draw, r: draw.harmonic(r - 1), "harmonic")
    runs = effort.simulate(process, "2^8..2^60:4", bound="Theta(log(r)^2)")
    return effort.judge(runs, control=["log r", "Omega(log(r)^3)"])


def _is_linear(effort: Effort, process: Process) -> Finding:
    runs = effort.simulate(process, _LINEAR_SIZES, bound="Theta(r)")
    return effort.judge(runs, control=["sqrt(r)", "Omega(r^1.5)"])
