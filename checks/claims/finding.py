"""A finding: what checking a claim gave, as a verdict with a summary and evidence.

The verdicts, from best to worst:

    proved        the kernel, which is the proof checker in theory/kernel, derived the statement
    argued        the same, but some steps are prose
    verified      it holds in every case of a finite range
    consistent    measured data agree with it
    inconclusive  the data cannot tell
    contradicted  measured data disagree with it
    refuted       there is an exact counterexample
    error         the check broke, a proof was refused, or a claim that it uses fails
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from neurodrift.checks.claims.bounds import Contribution
from neurodrift.checks.claims.proved_bounds import BoundBesideTimes
from neurodrift.checks.growth.bound import Growth
from neurodrift.checks.pictures import Picture
from neurodrift.checks.results import HIDDEN, Record
from neurodrift.model.text import values
from neurodrift.reports.schema.claims import ControlJson
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.kernel.rules import Theorem
from neurodrift.theory.kernel.terms import Term

HOLDING = (Verdict.PROVED, Verdict.ARGUED, Verdict.VERIFIED, Verdict.CONSISTENT)
FAILING = (Verdict.CONTRADICTED, Verdict.REFUTED)
_BEST_TO_WORST = (*HOLDING, Verdict.INCONCLUSIVE, *FAILING, Verdict.ERROR)

_Item = TypeVar("_Item")


def severity(verdict: Verdict | str) -> int:
    """Return the verdict's place in the order from "proved", which is 0, to "error"."""
    return _BEST_TO_WORST.index(Verdict(verdict))


def ordered_union(*groups: Iterable[_Item]) -> tuple[_Item, ...]:
    """Return the items of all the groups, each once, in the order in which they first occur."""
    return tuple(dict.fromkeys(item for group in groups for item in group))


class Derivation(NamedTuple):
    """The kernel's theorem for a claim's statement, from which `verify` reads the proof."""

    theorem: Theorem
    order: tuple[Theorem, ...]  # the lemmas that a report shows first


class Check(NamedTuple):
    """A bound that runtimes or drifts were held against."""

    bound: str  # such as "O(log^2 r)", or a claimed drift such as "Z/(18H)"
    setting: Mapping[str, Any] | None  # the options of the setting, or None for a process or data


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
        checked: the bounds that `effort.judge` held results against, without the controls.
        requested_bounds: what `with_bounds` asked to show in the table of bound beside measurement.
        bounds: its contributions to that table, which `verify` computes from the requests.
        queries: the file name and the text of each query that was put to the solver.
        derivation: the kernel's theorem, from `effort.prove`. Only this makes a claim `proved`.

    >>> Finding("verified", "All fit.").backed_by(Finding("refuted", "One does not.")).verdict
    'refuted'
    """

    verdict: Verdict | str  # a word is turned into its `Verdict`
    summary: str
    evidence: Mapping[str, Any] = field(default_factory=dict)
    witness: Mapping[str, Any] | None = None
    _: KW_ONLY
    uses: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    argued: tuple[str, ...] = ()
    checked: tuple[Check, ...] = field(default=(), metadata=HIDDEN, repr=False, compare=False)
    requested_bounds: tuple[BoundBesideTimes, ...] = field(
        default=(), metadata=HIDDEN, repr=False, compare=False
    )
    bounds: tuple[Contribution, ...] = field(default=(), repr=False)
    queries: tuple[tuple[str, str], ...] = field(default=(), metadata=HIDDEN, repr=False)
    derivation: Derivation | None = field(default=None, metadata=HIDDEN, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.verdict not in _BEST_TO_WORST:
            raise values.unknown_name_error(self.verdict, "verdict", map(str, _BEST_TO_WORST))
        object.__setattr__(self, "verdict", Verdict(self.verdict))
        super().__post_init__()

    @property
    def holds(self) -> bool:
        """Whether the verdict is "proved", "argued", "verified" or "consistent"."""
        return self.verdict in HOLDING

    def backed_by(self, *others: "Finding") -> "Finding":
        """Return this finding with the others' evidence added.

        Unless all of the findings hold, the worst one gives the verdict and the summary.
        """
        findings = (self, *others)
        failures = [finding for finding in findings if not finding.holds]
        deciding = max(failures, key=lambda finding: severity(finding.verdict), default=self)
        derivation = self.derivation
        if failures:  # keep the proof even if it belongs to one of the others
            derivations = [finding.derivation for finding in findings if finding.derivation]
            derivation = derivations[0] if derivations else None
        return replace(
            deciding,
            evidence=_merge_evidence(findings, deciding),
            derivation=derivation,
            uses=ordered_union(*(finding.uses for finding in findings)),
            assumes=ordered_union(*(finding.assumes for finding in findings)),
            argued=ordered_union(*(finding.argued for finding in findings)),
            checked=tuple(check for finding in findings for check in finding.checked),
            requested_bounds=tuple(
                request for finding in findings for request in finding.requested_bounds
            ),
            queries=ordered_union(*(finding.queries for finding in findings)),
        )

    def controlled_by(self, controls: Mapping[str, "Finding | Growth"]) -> "Finding":
        """Return this finding with controls: what the same check made of false statements.

        The keys say in a few words what each control is. A check that lets one of them pass shows
        nothing, so a finding that held then becomes "inconclusive".

        >>> blind = {"a bound that is too small": Finding("consistent", "It fits too.")}
        >>> Finding("consistent", "It fits.").controlled_by(blind).verdict
        'inconclusive'
        """
        rows = [_control_row(words, outcome) for words, outcome in controls.items()]
        finding = self._extend_evidence("controls", rows)
        not_rejected = [row["control"] for row in rows if row["verdict"] not in FAILING]
        if self.holds and not_rejected:
            doubt = f"But the same check does not reject a control: {'; '.join(not_rejected)}."
            return replace(finding.saying(doubt), verdict=Verdict.INCONCLUSIVE)
        return finding

    def saying(self, sentence: str, **facts: object) -> "Finding":
        """Return this finding with a sentence after its summary, and facts in its evidence."""
        summary = f"{self.summary} {sentence}".strip()
        return replace(self, summary=summary, evidence={**self.evidence, **facts})

    def with_table(self, title: str, rows: Iterable[Mapping[str, object]]) -> "Finding":
        """Return this finding with a table of this title, whose rows are dictionaries."""
        return self._extend_evidence("tables", [{"title": title, "rows": list(rows)}])

    def with_picture(self, picture: Picture | None) -> "Finding":
        """Return this finding with the `picture` of a result, if that has one."""
        return self._extend_evidence("pictures", [picture]) if picture else self

    def with_bounds(
        self,
        inequality: Term,
        parameters: Mapping[Term, Any],
        setting: str,
        times: Iterable[Mapping[str, Any]],
        *,
        theorem: str | None = None,
    ) -> "Finding":
        """Return this finding with rows for the report's table of bound beside measurement.

        `verify` evaluates the bound, and shows it only if this claim is "proved" in the end.

        Args:
            inequality: a conclusion of the claim's `Statement`, with an expected time on its left.
                An upper bound is for every start, and a lower bound for the uniform one.
            parameters: the values of the bound's variables other than r.
            setting: a few words on what ran, such as the problem and the rate. Rows of several
                claims are merged if they have the same theorem, setting and size.
            times: each has the size `r`, and the expected `time` from the uniform start. A
                simulated time also has its 95% interval `ci`.
            theorem: the id of the claim that the rows are about, if that is not this one.
        """
        theorem_id = None if theorem is None else str(theorem)
        request = BoundBesideTimes(inequality, parameters, str(setting), list(times), theorem_id)
        return replace(self, requested_bounds=(*self.requested_bounds, request))

    def _extend_evidence(self, key: str, items: Iterable[object]) -> "Finding":
        """Return this finding with the items at the end of the evidence's list of this key."""
        return self.saying("", **{key: [*self.evidence.get(key, ()), *items]})


def _control_row(words: str, outcome: Finding | Growth) -> ControlJson:
    """Return a control's entry in the evidence. A `Growth` is the verdict on a runtime bound."""
    summary = outcome.reason if isinstance(outcome, Growth) else outcome.summary
    return {"control": words, "verdict": outcome.verdict, "summary": summary}


def _merge_evidence(findings: Sequence[Finding], deciding: Finding) -> dict[str, Any]:
    """Return the evidence of `deciding`, with the tables, pictures and controls of all findings.

    `deciding` is the one that gives the verdict. The key "also" lists the others' verdicts and
    summaries.
    """

    def concatenate(key: str) -> list[object]:
        return [item for finding in findings for item in finding.evidence.get(key, ())]

    evidence = dict(deciding.evidence)
    for key in ("tables", "pictures", "controls"):
        if items := concatenate(key):
            evidence[key] = items
    evidence["also"] = concatenate("also") + [
        f"{finding.verdict.capitalize()}: {finding.summary}"
        for finding in findings
        if finding is not deciding
    ]

    # A proof stays even if another finding decides, and the first growth check stands beside it.
    first, *backing = findings
    if "proof" in first.evidence:
        evidence["proof"] = first.evidence["proof"]
        for finding in (deciding, *backing):
            if "growth" in finding.evidence:
                evidence["growth"] = finding.evidence["growth"]
                break
    return evidence
