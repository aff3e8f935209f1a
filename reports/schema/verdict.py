"""The verdicts that a claim, a bound or a control can get."""

from enum import StrEnum


class Verdict(StrEnum):
    """A verdict. It equals its word, so `verdict == "proved"` holds for `Verdict.PROVED`."""

    PROVED = "proved"
    ARGUED = "argued"
    VERIFIED = "verified"
    CONSISTENT = "consistent"
    INCONCLUSIVE = "inconclusive"
    CONTRADICTED = "contradicted"
    REFUTED = "refuted"
    ERROR = "error"

    def __repr__(self) -> str:
        """Return the quoted word, which is what users compare a verdict with."""
        return repr(self.value)
