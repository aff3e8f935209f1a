"""The (1+1) EA on multi-valued OneMax: its known runtimes with uniform, unit and harmonic steps.

The string has n = 3 positions, each with a value on a ring of r values. The fitness to minimise is
the sum of their distances from 0. Each claim simulates growing r, and its *controls* are false
bounds that the same runs must contradict. `draw.below(k)` is uniform on 0..k − 1, and
`draw.harmonic(k)` is ℓ in 1..k with a chance proportional to 1/ℓ. A uniform, unit or harmonic step
is the move of one position, but the `step` of a `Process` is a whole iteration.
"""

from collections.abc import Callable

from neurodrift import Draw, Effort, Finding, Process, claim

_SOURCE = "Doerr, Doerr and Kötzing (2018)"
_String = tuple[int, int, int]


def _ea_with_steps(draw_length: Callable[[Draw, int], int], name: str) -> Process:
    """Return the EA in which each position moves with probability 1/3, by ± a drawn length."""

    def mutate(value: int, draw: Draw, r: int) -> int:
        if draw.chance(1 / 3):
            return (value + draw.sign() * draw_length(draw, r)) % r
        return value

    def distance(string: _String, r: int) -> int:
        first, second, third = string
        return min(first, r - first) + min(second, r - second) + min(third, r - third)

    def step(parent: _String, draw: Draw, r: int) -> _String:
        offspring = (
            mutate(parent[0], draw, r),
            mutate(parent[1], draw, r),
            mutate(parent[2], draw, r),
        )
        return offspring if distance(offspring, r) <= distance(parent, r) else parent

    return Process(
        start=lambda draw, r: (draw.below(r), draw.below(r), draw.below(r)),
        step=step,
        done=lambda string, r: distance(string, r) == 0,
        name=f"(1+1) EA with {name} steps",
    )


def _check_time_is_linear(effort: Effort, process: Process) -> Finding:
    """Check that the simulated times are Θ(r), and neither O(√r) nor Ω(r^1.5)."""
    simulation = effort.simulate(process, "2^4..2^12", bound="Theta(r)")
    return effort.judge(simulation, control=["sqrt(r)", "Omega(r^1.5)"])


@claim("multi-valued-uniform", source=_SOURCE, formula=r"E[T] = \Theta(r)")
def uniform_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(r) if a position moves to any other value."""
    process = _ea_with_steps(lambda draw, r: 1 + draw.below(r - 1), "uniform")
    return _check_time_is_linear(effort, process)


@claim("multi-valued-unit", source=_SOURCE, formula=r"E[T] = \Theta(r)")
def unit_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(r) with steps of ±1."""
    process = _ea_with_steps(lambda draw, r: 1, "unit")
    return _check_time_is_linear(effort, process)


@claim("multi-valued-harmonic", source=_SOURCE, formula=r"E[T] = \Theta(\log^2 r)")
def harmonic_steps(effort: Effort) -> Finding:
    """At a fixed n, multi-valued OneMax takes Θ(log² r) with harmonic steps."""
    process = _ea_with_steps(lambda draw, r: draw.harmonic(r - 1), "harmonic")
    simulation = effort.simulate(process, "2^8..2^60:4", bound="Theta(log(r)^2)")
    return effort.judge(simulation, control=["log r", "Omega(log(r)^3)"])
