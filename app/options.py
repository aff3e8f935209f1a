"""The command line's options. All arrive as text, so that the Python API reads them its one way."""

import functools
import inspect
import re
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import neurodrift


def text(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


def flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


_SIZES = "Sizes: 64 or 64,100,2^20 or 2^8..2^20 or 2^8..2^60:4."
Sizes = Annotated[str, text("SIZES", _SIZES, "-r", "-n")]
SomeSizes = Annotated[str | None, text("SIZES", _SIZES, "-r", "-n")]
Size = Annotated[str | None, text("R", "The resolution.", "-r")]
Json = Annotated[bool, flag("--json", "Print one JSON object.")]
Out = Annotated[str | None, text("DIR", "Write the results and a report there.")]
Seed = Annotated[str | None, text("N", "Default: 0.")]
Workers = Annotated[str | None, text("N", "Cores to use. Default: all.")]
Cluster = Annotated[str | None, text("ADDRESS", "Run on this Dask scheduler.")]
Bound = Annotated[str | None, text("EXPR", "E.g. 'log^2 r', 'Omega(n)' or 'Theta(n log n)'.")]
Quantile = Annotated[str | None, text("Q", "Bound or fit this quantile of T, not the mean.")]
Fit = Annotated[bool, flag("--fit", "Find the order of growth.")]
Strict = Annotated[bool, flag("--strict", "Fail if the bound is inconclusive.")]
Sweep = Annotated[
    list[str] | None,
    text("NAME=VALUES", "Vary it, e.g. rate=1/4,1/2 or rate=0.1..0.9:9. Up to two."),
]
At = Annotated[list[str] | None, text("TIMES", "Give P(T > t) at these times, e.g. 100,500.")]
Data = Annotated[
    list[str], typer.Argument(metavar="DATA...", help="Tables, IOH folders, or - for stdin.")
]
Column = Annotated[str | None, text("COLUMN", "Default: found by its name.")]
Finished = Annotated[str | None, text("COLUMN", "It marks the runs that finished. Or status=ok.")]
Censored = Annotated[str | None, text("COLUMN", "It marks the runs that were cut off.")]
Budget = Annotated[str | None, text("EXPR", "Runs at or above this time were cut off. Or none.")]
By = Annotated[list[str] | None, text("COLUMN", "Check its values apart. 'not COLUMN' pools them.")]
Target = Annotated[str | None, text("EXPR", "IOH: the value that is a success, or recorded.")]
Cap = Annotated[str | None, text("N", "Most iterations of a run. Default: 10^7.")]
Start = Annotated[str | None, text("STATE", "Begin at these genes or this state, e.g. 3,1.")]
Plot = Annotated[str | None, text("FILE", "Draw it to a .svg, .pdf or .png file.")]
ClaimFiles = Annotated[list[str] | None, text("FILE.py", "Add your own claims.")]
Paper = Annotated[str | None, text("NAME", "fww2024 (default) or classics.")]

_SETTING = {
    "process": ("FILE.py:NAME", "An algorithm of your own, in place of the options below."),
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
    "tolerance": ("EXPR", "End at this loss, e.g. 2/r or best_loss + 1/r. Default: best_loss."),
    "evaluation": ("MODE", "standard (default), online or rounds."),
    "batch": ("N", "Online: new points in each iteration. Default: 1."),
    "errors": ("N", "Rounds: wrong points that are allowed. Default: 1."),
}
_REPEATABLE = ("operator", "process")


class Command(TyperCommand):
    """It says so when an option that takes one value is given several."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        last, _, met = self.make_parser(ctx).parse_args(args=list(args))
        for option in dict.fromkeys(met):
            takes_one = not (option.multiple or getattr(option, "is_flag", True))
            if takes_one and met.count(option) > 1:
                print(
                    f"Note: {option.opts[0]} was given {met.count(option)} times, and only the "
                    f"last counts: {last[str(option.name)]}.{self._advice(str(option.name))}",
                    file=sys.stderr,
                )
        return super().parse_args(ctx, args)

    def _advice(self, name: str) -> str:
        from neurodrift.model.sweeps import OPTIONS  # --help does without numpy

        if name == "r" and self.name not in ("trace", "fitness"):
            return " For several sizes, write -r 16,32."
        if name in OPTIONS:
            return f" To compare values, give simulate or exact --sweep {name}=A,B."
        return ""


def with_setting(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter `setting` by the options that make one.

    A command with a parameter `operators` takes several, and one with `operator` has its own.
    One whose `setting` is annotated as a `Setting` takes no process.
    """
    signature = inspect.signature(command)
    own = [p for name, p in signature.parameters.items() if name not in ("setting", "operators")]
    takes_process = signature.parameters["setting"].annotation is Any
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[(list[str] if name in _REPEATABLE else str) | None, text(*help)],
        )
        for name, help in _SETTING.items()
        if name not in signature.parameters and (name != "process" or takes_process)
    ]

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = given(**{parameter.name: arguments.pop(parameter.name) for parameter in added})
        operators, processes = options.pop("operator", []), options.pop("process", [])
        if processes and (unused := [*options, *["operator"] * len(operators)]):
            raise neurodrift.InputError(
                f"--{unused[0]} does not apply with --process, which is the whole algorithm. "
                "Drop one of them."
            )
        if "operators" in signature.parameters:
            arguments["operators"] = operators
        elif len(operators) > 1:
            raise neurodrift.InputError(
                f"--operator was given {len(operators)} times, but only simulate and exact "
                "compare operators. Give one."
            )
        elif operators:
            options["operator"] = operators[0]
        command(setting=processes or neurodrift.Setting(**options), **arguments)

    wrapper.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
    return wrapper


def given(**options: Any) -> dict[str, Any]:
    """Without those left out, so that defaults stand once, in the Python API."""
    return {name: value for name, value in options.items() if value is not None}


def as_flags(message: str, commands: Any) -> str:
    """Write `rate` and `evaluation=online` as the flags that they are here."""

    def flags(command: Any) -> set[str]:
        own = {flag for parameter in command.params for flag in parameter.opts}
        return own.union(*map(flags, getattr(command, "commands", {}).values()))

    def written(match: re.Match[str]) -> str:
        flag = f"--{match[1].replace('_', '-')}"
        return f"{flag} {match[2] or ''}".strip() if flag in flags(commands) else match[0]

    return re.sub(r"`(\w+)(?:=([^`]*))?`", written, message)
