"""What checking a claim found."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any

from neurodrift.checks.growth.bound import Growth
from neurodrift.checks.pictures import Picture
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.model.text import values

if TYPE_CHECKING:
    from neurodrift.checks.claims.proving import Derivation

HOLDING = ("proved", "argued", "verified", "consistent")
FAILING = ("contradicted", "refuted")
VERDICTS = (*HOLDING, "inconclusive", *FAILING, "error")  # from best to worst
_LISTS = ("tables", "pictures", "controls")
_GROUNDS = ("uses", "assumes", "argued", "queries")


@dataclass(frozen=True)
class Finding(Record):
    """A verdict, one or two sentences, and plain data that bear them out.

    Args:
        verdict: "proved", "argued", "verified", "consistent", "inconclusive", "contradicted",
            "refuted" or "error".
        summary: what was found.
        evidence: reports draw its `tables` (each a `title`, and `rows` of dictionaries),
            `pictures`, `controls` and `proof`. They list every other key with its value.
        witness: the counterexample, if there is one.
        uses: the ids of the claims that it rests on. It is no stronger than the weakest of them.
        assumes: the textbook theorems that its proof takes as known.
        argued: the steps of its proof that no tool confirmed.
        queries: what the solver was asked, by file name.
        derivation: the kernel's theorem, from `effort.prove`. Only this makes a claim `proved`.

    >>> Finding("verified", "All fit.").backed_by(Finding("refuted", "One does not.")).verdict
    'refuted'
    """

    verdict: str
    summary: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    witness: Mapping[str, Any] | None = None
    _: KW_ONLY
    uses: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    argued: tuple[str, ...] = ()
    queries: tuple[tuple[str, str], ...] = field(default=(), metadata=HIDDEN, repr=False)
    derivation: "Derivation | None" = field(
        default=None, metadata=HIDDEN, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        if self.verdict not in VERDICTS:
            raise values.unknown(self.verdict, "verdict", VERDICTS)
        super().__post_init__()

    @property
    def holds(self) -> bool:
        return self.verdict in HOLDING

    def backed_by(self, *others: "Finding") -> "Finding":
        """This finding with the others' evidence. If one of those is worse, it decides instead."""
        findings = (self, *others)
        lead = max(findings, key=lambda f: 0 if f.holds else VERDICTS.index(f.verdict))
        evidence = dict(lead.evidence)
        for key in _LISTS:
            if merged := [item for f in findings for item in f.evidence.get(key, ())]:
                evidence[key] = merged
        evidence["also"] = [
            *(line for f in findings for line in f.evidence.get("also", ())),
            *(f"{f.verdict.capitalize()}: {f.summary}" for f in findings if f is not lead),
        ]
        if "proof" in self.evidence:
            evidence["proof"] = self.evidence["proof"]
            growths = [f.evidence["growth"] for f in (lead, *others) if "growth" in f.evidence]
            evidence |= {"growth": growths[0]} if growths else {}
        derivation = self.derivation
        if not lead.holds:  # a failure stands beside the proof, whichever of them came first
            derivation = next((f.derivation for f in findings if f.derivation), None)
        grounds: dict[str, Any] = {
            name: tuple(dict.fromkeys(item for f in findings for item in getattr(f, name)))
            for name in _GROUNDS
        }
        return dataclasses.replace(lead, evidence=evidence, derivation=derivation, **grounds)

    def controlled_by(self, controls: Mapping[str, "Finding | Growth"]) -> "Finding":
        """With `controls`: by a few words on each, what the same check made of a false statement.

        A check that lets one of them pass shows nothing, so this finding then holds no longer.

        >>> blind = {"a bound that is too small": Finding("consistent", "It fits too.")}
        >>> Finding("consistent", "It fits.").controlled_by(blind).verdict
        'inconclusive'
        """
        rows = [
            {
                "control": words,
                "verdict": found.verdict,
                "summary": found.reason if isinstance(found, Growth) else found.summary,
            }
            for words, found in controls.items()
        ]
        finding = self.saying("", controls=[*self.evidence.get("controls", ()), *rows])
        missed = [row["control"] for row in rows if row["verdict"] not in FAILING]
        if not (self.holds and missed):
            return finding
        doubt = f"But the same check does not reject a control: {'; '.join(missed)}."
        return dataclasses.replace(finding.saying(doubt), verdict="inconclusive")

    def saying(self, sentence: str, **facts: Any) -> "Finding":
        """With this sentence after the summary, and these facts in the evidence."""
        summary = f"{self.summary} {sentence}".strip()
        return dataclasses.replace(self, summary=summary, evidence={**self.evidence, **facts})

    def with_table(self, title: str, rows: Iterable[Mapping[str, Any]]) -> "Finding":
        """With a table of this title, whose rows are dictionaries."""
        table = {"title": title, "rows": list(rows)}
        return self.saying("", tables=[*self.evidence.get("tables", ()), table])

    def with_picture(self, picture: Picture | None) -> "Finding":
        """With the `picture` of a result, if it has one."""
        pictures = [*self.evidence.get("pictures", ()), picture]
        return self.saying("", pictures=pictures) if picture else self
