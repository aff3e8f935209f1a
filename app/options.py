"""The command line's options. All arrive as text, so that the Python API reads them its one way."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

import neurodrift


def text(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


_SIZES = "Resolutions: 64 or 64,100,2^20 or 2^8..2^20 or 2^8..2^60:4."
Sizes = Annotated[str, text("SIZES", _SIZES, "-r")]
SomeSizes = Annotated[str | None, text("SIZES", _SIZES, "-r")]
Size = Annotated[str | None, text("R", "The resolution.", "-r")]
Json = Annotated[bool, flag("--json", "Print one JSON object.")]
Out = Annotated[str | None, text("DIR", "Write the results and a report there.")]
Seed = Annotated[str | None, text("N", "Default: 0.")]
Workers = Annotated[str | None, text("N", "Threads. Default: all cores.")]
Cluster = Annotated[str | None, text("ADDRESS", "Run on this Dask scheduler.")]
Bound = Annotated[str | None, text("EXPR", "Hold the growth against O(EXPR), e.g. 'log(r)^2'.")]
Cap = Annotated[str | None, text("N", "Most iterations of a run. Default: 10^7.")]
Start = Annotated[str | None, text("GENES", "Begin at these free genes, e.g. 3,1.")]
Plot = Annotated[str | None, text("FILE", "Draw it to a .svg, .pdf or .png file.")]
ClaimFiles = Annotated[list[str] | None, text("FILE.py", "Add your own claims.")]

_SETTING = {
    "algorithm": ("NAME", "bina (default) or na."),
    "problem": ("P", "half, quarter (default), two-quarters, fraction:1/3 or arcs:0-60,120-180."),
    "neurons": ("N", "Default: 1."),
    "dimension": ("D", "Default: 2."),
    "bias": ("B", "A number in [-1, 1], or free. Default: 0."),
    "angle": ("MODE", "free (default) or optimal."),
    "operator": (
        "OP",
        "harmonic (default), local, uniform, power-law:1.5, self-adjusting or FILE.py:NAME. "
        "simulate and exact compare several.",
    ),
    "rate": ("P", "Each gene's chance to mutate. Default: as printed in the paper."),
    "tolerance": ("EXPR", "End at this loss, e.g. 2/r. Default: the best grid point."),
    "evaluation": ("MODE", "standard (default), online or rounds."),
    "batch": ("N", "Online: new points in each iteration. Default: 1."),
    "errors": ("N", "Rounds: wrong points that are allowed. Default: 1."),
}
_TYPES = {"operator": list[str]}


def with_setting(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter `setting` by the options that make one.

    A command with a parameter `operators` takes several, and one with `operator` has its own.
    """
    signature = inspect.signature(command)
    own = [p for name, p in signature.parameters.items() if name not in ("setting", "operators")]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[_TYPES.get(name, str) | None, text(*help)],
        )
        for name, help in _SETTING.items()
        if name not in signature.parameters
    ]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = given(**{parameter.name: arguments.pop(parameter.name) for parameter in added})
        operators = options.pop("operator", [])
        if "operators" in signature.parameters:
            arguments["operators"] = operators
        elif len(operators) > 1:
            raise neurodrift.InputError(
                f"--operator was given {len(operators)} times, but only simulate and exact "
                "compare operators. Give one."
            )
        elif operators:
            options["operator"] = operators[0]
        command(setting=neurodrift.Setting(**options), **arguments)

    wrapper.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper


def given(**options: Any) -> dict[str, Any]:
    """Without those left out, so that defaults stand once, in the Python API."""
    return {name: value for name, value in options.items() if value is not None}
