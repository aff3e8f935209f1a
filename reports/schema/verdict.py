"""The verdicts that the check of a statement can give."""

from enum import StrEnum


class Verdict(StrEnum):
    """A verdict. It equals its word, so `verdict == "proved"` holds for `Verdict.PROVED`."""

    PROVED = "proved"  # a machine checked the proof, from definitions and textbook theorems
    ARGUED = "argued"  # the same, but some steps are prose, which is only tested on numbers
    VERIFIED = "verified"  # it holds at every point of a finite range
    CONSISTENT = "consistent"  # measured data agree
    INCONCLUSIVE = "inconclusive"  # the check cannot tell
    CONTRADICTED = "contradicted"  # measured data disagree
    REFUTED = "refuted"  # there is an exact counterexample
    ERROR = "error"  # the check itself broke

    def __repr__(self) -> str:
        """Return the quoted word, which is what users compare a verdict with."""
        return repr(self.value)
