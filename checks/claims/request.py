"""Checks the options of the commands `claims` and `verify`, and parses them into requests.

`claims` lists claims, and `verify` checks them. They come from collections: the built-in folder of
one paper, and any Python files or folders that the user names.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from neurodrift.checks import replay
from neurodrift.checks.claims import registry
from neurodrift.checks.claims.effort import PROFILES
from neurodrift.checks.claims.registry import ClaimList
from neurodrift.checks.options.claims import ClaimsOptions, CollectionOptions, VerifyOptions
from neurodrift.checks.options.shared import PathLike
from neurodrift.model.papers import MAIN_PAPER, paper_folder
from neurodrift.model.text import values


@dataclass(frozen=True)
class ClaimsRequest:
    """Which claims are asked for, and where they are found."""

    patterns: list[str]  # ids or globs. With none, all claims are asked for.
    paper_folder: Path  # the built-in collection
    user_paths: list[Path]  # the files and folders with the user's claims

    @classmethod
    def parse(cls, options: ClaimsOptions) -> Self:
        """Return the request for these options, or raise `InputError` if one is bad."""
        return cls.parse_collection(options, patterns=[options.id] if options.id else [])

    @classmethod
    def parse_collection(cls, options: CollectionOptions, patterns: list[str]) -> Self:
        """Return the request for those claims of the options' collections that match a pattern."""
        return cls(patterns, paper_folder(options.paper), _parse_paths(options.claims))

    def load(self) -> ClaimList:
        """Run the files of claims, and return the claims that are asked for."""
        return registry.select_claims(self.patterns, self.paper_folder, self.user_paths)


@dataclass(frozen=True)
class VerificationRequest:
    """What `verify` is asked."""

    claims: ClaimsRequest
    profile: str  # how hard to look: "quick", "standard" or "deep"
    strict: bool  # whether an inconclusive claim fails, unless it is marked as an open question
    source_flags: list[str]  # the flags with which a shell command loads the same claims

    @classmethod
    def parse(cls, options: VerifyOptions) -> Self:
        """Return the request for these options, or raise `InputError` if one is bad."""
        profile = values.parse_choice(options.profile, "profile", PROFILES)
        patterns = [options.ids] if isinstance(options.ids, str) else list(options.ids)
        claims = ClaimsRequest.parse_collection(options, patterns)
        source_flags = [replay.format_flags({"claims": path}) for path in claims.user_paths]
        if options.paper != MAIN_PAPER:
            source_flags.append(replay.format_flags({"paper": options.paper}))
        return cls(claims, profile, options.strict, source_flags)


def _parse_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """Return one path, or several, as a list."""
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        return [Path(paths)]
    return [Path(path) for path in paths]
