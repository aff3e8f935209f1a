"""The options of the commands that look at claims, and at stored results.

A claim is a statement from the literature, with the code that checks it, and a collection is a
folder of claims. Each field is one option. Its `Flag`, `Switch` or `Argument` says how it appears
on the command line, and has its help, followed by any sentences for Python's docstring alone.
"""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from neurodrift.checks.options.kinds import Argument, Flag, Switch
from neurodrift.checks.options.shared import PathLike, RunOptions
from neurodrift.model.papers import MAIN_PAPER


@dataclass(frozen=True, kw_only=True)
class CollectionOptions:
    """Where the claims come from."""

    paper: Annotated[
        str, Flag("The collection: fww2024 for the GECCO paper, or classics.", placeholder="NAME")
    ] = MAIN_PAPER
    claims: Annotated[
        PathLike | Iterable[PathLike],
        Flag(
            "A file or folder with claims of your own, which join the collection's.",
            "Give several as a list.",
            placeholder="FILE.py",
            is_repeatable=True,
        ),
    ] = ()


@dataclass(frozen=True)
class VerifyOptions(RunOptions, CollectionOptions):
    """The options of `verify`."""

    ids: Annotated[
        str | Iterable[str],
        Argument(
            "The claims' ids, or globs. Default: all.", placeholder="[ID]...", is_repeatable=True
        ),
    ] = ()
    _: KW_ONLY
    profile: Annotated[
        str, Flag("How hard to look: quick, standard or deep.", placeholder="NAME")
    ] = "standard"
    strict: Annotated[bool, Switch("Fail on an inconclusive claim, unless it is open.")] = False
    out: Annotated[
        PathLike | None,
        Flag(
            "A folder for the report and the runs. The command line's default is results.",
            placeholder="DIR",
        ),
    ] = None


@dataclass(frozen=True)
class ClaimsOptions(CollectionOptions):
    """The options of `claims`."""

    id: Annotated[
        str | None, Argument("A claim's id, or a glob. Default: all.", placeholder="[ID]")
    ] = None


@dataclass(frozen=True)
class ReportOptions:
    """The options of `report`."""

    folder: Annotated[
        PathLike,
        Argument("A folder of results that a command wrote.", placeholder="DIR", is_required=True),
    ]
