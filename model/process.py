"""Any algorithm at all, as three functions of a state."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from neurodrift.impl.errors import InputError
from neurodrift.model import definitions
from neurodrift.model.definitions import Definition
from neurodrift.model.text import names, values

# These name the columns of a trace and of runs.csv, and a state's attributes.
_RESERVED = {"r", "genes", "value", "state", "time", "run", "censored", "operator", *names.LOGIC}


@dataclass(frozen=True, eq=False)
class Process:
    """An algorithm of your own. It goes wherever a `Setting` goes.

    A state is an integer, or a tuple, list or array of integers whose length depends on the size n
    alone. All randomness comes from `draw`. T counts the steps until `done` first holds.

    Args:
        start: `start(draw, n)` is the state in which a run begins.
        step: `step(state, draw, n)` is the next state. It may change the array that it is given.
        done: `done(state, n)` is whether the run ends there.
        variables: functions `(state, n)` by name, for potentials, regions and traces.
        name: what tables call it. By default, its name in the module that defines `step`.

    >>> import neurodrift
    >>> local_search = neurodrift.Process(
    ...     start=lambda draw, n: 0,
    ...     step=lambda ones, draw, n: ones + (draw.below(n) >= ones),
    ...     done=lambda ones, n: ones == n,
    ... )
    >>> print(neurodrift.exact(local_search, n=4, rational=True).rows[0].exact)
    25/3
    """

    start: Callable[..., Any]
    step: Callable[..., Any]
    done: Callable[..., Any]
    variables: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    name: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.variables, Mapping):
            raise InputError('A process takes its variables by name: {"zeros": lambda x, n: ...}.')
        for name in self.variables:
            if not (isinstance(name, str) and name.isidentifier()) or name in _RESERVED:
                raise InputError(
                    f"{values.shown(name)} cannot name a variable. Use letters, digits and _, and "
                    f"none of {', '.join(sorted(_RESERVED))}."
                )

    def to_dict(self) -> dict[str, Any]:
        """What results record as their setting."""
        return {"process": self.name}


@dataclass(frozen=True, eq=False)
class _FromFile(Process):
    source: str = field(default="", kw_only=True)
    made_with: Mapping[str, Any] = field(default_factory=dict, kw_only=True)

    def to_dict(self) -> dict[str, Any]:
        return {"process": self.source}


def resolve(given: Process | str) -> Process:
    """Load the process if it is in a file, give it its name, and bind its parameters."""
    if isinstance(given, Process):
        return given if isinstance(given, _FromFile) else of_definition(Definition(given))
    return of_definition(definitions.load(given, "process", Process), given.strip())


def of_definition(definition: Definition, source: str = "") -> Process:
    process, parameters, label, arguments = definition
    if not isinstance(process, Process):
        raise InputError(
            f"{source} is a {type(process).__name__}, not a process. Name a "
            "neurodrift.Process(start, step, done), or a function that returns one."
        )
    name = label or (process.name or _name_in_module(process)) + definitions.written(parameters)
    usual = {
        "start": (process.start, "draw, n"),
        "step": (process.step, "state, draw, n"),
        "done": (process.done, "state, n"),
        **{f"variable {key}": (value, "state, n") for key, value in process.variables.items()},
    }
    start, step, done, *rest = definitions.with_parameters(
        f"process {name!r}", usual, parameters
    ).values()
    parts = start, step, done, dict(zip(process.variables, rest, strict=True))
    if source:
        return _FromFile(*parts, name=name, source=source, made_with=arguments)
    return Process(*parts, name=name)


def made_with(algorithm: object) -> Mapping[str, Any]:
    """The arguments of the function in a user's file that returned this process, if one did."""
    return algorithm.made_with if isinstance(algorithm, _FromFile) else {}


def is_from_a_file(process: Process) -> bool:
    return isinstance(process, _FromFile)


def _name_in_module(process: Process) -> str:
    """The NAME of FILE.py:NAME, so that a seed gives the same runs either way."""
    scope = getattr(process.step, "__globals__", {})
    found = (name for name, value in scope.items() if value is process and name[0] != "_")
    return next(found, "process")
