"""`claims`: list the claims, or explain some."""

from collections.abc import Iterable
from pathlib import Path

from neurodrift.api.command import command
from neurodrift.checks.claims import registry
from neurodrift.checks.claims.registry import ClaimList
from neurodrift.checks.options.claims import ClaimsOptions
from neurodrift.checks.options.shared import PathLike
from neurodrift.model.papers import paper_folder


@command(ClaimsOptions)
def claims(options: ClaimsOptions) -> ClaimList:
    """List the claims, or explain some.

    >>> [claim.id for claim in claims("lemma-3.2*").claims]
    ['lemma-3.2', 'lemma-3.2-corrected']
    """
    patterns = [options.id] if options.id else []
    return registry.select(patterns, paper_folder(options.paper), paths(options.claims))


def paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return [Path(path) for path in (given if several else [given])]  # type: ignore[arg-type, union-attr]
