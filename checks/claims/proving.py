"""Decides the verdict of a claim that has a formal statement, from the kernel's theorem.

The kernel is the proof checker, and only its rules can make a `Theorem`. A claim's function calls
`effort.prove`, and returns a `Finding` whose `derivation` carries the theorem. A finding is plain
data that anyone can change, so afterwards it is settled: the verdict, and what the proof takes on
trust, are read anew from the theorem.

The statement's cases, which are test values for its variables, have the last word. They can raise
an objection, such as a counterexample or hypotheses that no case meets, which overrides a proof.
"""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from neurodrift import theory
from neurodrift.checks.claims.finding import Derivation, Finding, ordered_union, severity
from neurodrift.checks.claims.objections import cached_trial, objection, rounding_doubt
from neurodrift.checks.claims.orders import derive_side_goals
from neurodrift.checks.claims.proof_evidence import describe_proof, describe_statement
from neurodrift.checks.claims.proved_bounds import contributions
from neurodrift.reports.phrases import count_with_noun
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.display.transcript import Step, list_steps
from neurodrift.theory.kernel.rules import Note, NoteKind, Theorem, follows, label
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import Refused

_LAST_STEP_TITLE = "The statement"
_OTHER_STATEMENT = "It returns a proof of another statement."
# A refusal is blamed on the innermost line outside of these places, which is a line of the proof.
# "<string>" is the file name of the generated `__init__` of a dataclass, such as `Statement`.
_FRAMEWORK_PATHS = (str(Path(__file__).parent), str(Path(theory.__file__).parent), "<string>")


def prove_statement(
    statement: Statement,
    facts: Sequence[Theorem],
    order: Sequence[Theorem],
    asymptotics: Sequence[Theorem],
) -> Finding:
    """Return the finding for a proof of the statement from the facts, or an objection to it.

    `order` has the lemmas that a report shows first. Raise `Refused` if the statement does not
    follow from the facts, or if its range and its orders of growth do not from `asymptotics`.
    """
    if finding := objection(statement):
        return finding
    theorem = derive_statement(statement, [*facts, *derive_side_goals(statement, asymptotics)])
    return _proof_finding(statement, Derivation(theorem, tuple(order)))


def derive_statement(statement: Statement, facts: Sequence[Theorem]) -> Theorem:
    """Derive the claim's own statement from the facts, which is the last step of every proof."""
    try:
        return label(_LAST_STEP_TITLE, words="", theorem=follows(statement.formula, *facts))
    except Refused as error:
        error.add_note(_LAST_STEP_TITLE)
        raise


def refusal_finding(error: Refused) -> Finding:
    """Return the finding for a step that the kernel refused, with its lemma and its line.

    It is an "error", since it shows a fault of the proof, and not of the statement.
    """
    lemma_titles = getattr(error, "__notes__", ())  # the innermost comes first
    place = f"the lemma “{lemma_titles[0]}”" if lemma_titles else "a step"
    frames = traceback.extract_tb(error.__traceback__)
    proof_frames = [frame for frame in frames if not frame.filename.startswith(_FRAMEWORK_PATHS)]
    if proof_frames:
        innermost = proof_frames[-1]
        place += f", in line {innermost.lineno} of {Path(innermost.filename).name}"
    return Finding(Verdict.ERROR, f"The kernel refuses {place}. {error}")


def settle_finding(statement: Statement | None, finding: Finding) -> Finding:
    """Return what a claim's function found, as far as the kernel and the cases bear it out.

    `statement` is the claim's formal statement, if it has one. The result has no `derivation`,
    and its `bounds` are computed from the statement.
    """
    try:
        bounds = [
            row for request in finding.requested_bounds for row in contributions(statement, request)
        ]
        finding = replace(finding, requested_bounds=(), bounds=tuple(bounds))
        if statement is None:
            return _settle_without_statement(finding)
        finding = _hold_against_theorem(statement, finding)
        finding = _hold_against_cases(statement, finding)
    except Refused as error:
        return Finding(Verdict.ERROR, str(error))
    statement_json = describe_statement(statement, has_proof=finding.derivation is not None)
    # `saying` appends a sentence to the summary, here none, and adds its keywords to the evidence.
    return replace(finding.saying("", statement=statement_json), derivation=None)


def _settle_without_statement(finding: Finding) -> Finding:
    """Return the finding of a claim that has no formal statement, and so is at best "argued"."""
    if finding.derivation:
        return Finding(Verdict.ERROR, _OTHER_STATEMENT)
    if finding.verdict == Verdict.PROVED:
        reason = "Only the kernel can make a claim proved, and that needs a Statement."
        finding = replace(finding.saying(reason), verdict=Verdict.ARGUED)
    return replace(finding, derivation=None)


def _hold_against_theorem(statement: Statement, finding: Finding) -> Finding:
    """Return the finding, no better than its theorem allows, and with all that the proof rests on.

    It is an "error" to claim a proof without a theorem, or with a theorem of another statement. So
    is a finding that says "refuted" although it has a proof.
    """
    if finding.derivation is None:
        if finding.verdict in (Verdict.PROVED, Verdict.ARGUED):
            summary = f"It says {finding.verdict}, but does not return `effort.prove`."
            return Finding(Verdict.ERROR, summary)
        return finding
    if finding.derivation.theorem.formula is not statement.formula:
        return Finding(Verdict.ERROR, _OTHER_STATEMENT)
    proof = _proof_finding(statement, finding.derivation)
    if not proof.holds:
        return proof

    verdict = max(proof.verdict, finding.verdict, key=severity)
    if verdict == Verdict.REFUTED:  # what fails may be our own code, and need not be the statement
        verdict = Verdict.ERROR
        reason = "That is a check beside the proof, and no counterexample to the statement."
        finding = finding.saying(reason)
    return replace(
        finding,
        verdict=verdict,
        evidence={**finding.evidence, "proof": proof.evidence["proof"]},
        uses=ordered_union(proof.uses, finding.uses),
        assumes=ordered_union(proof.assumes, finding.assumes),
        argued=ordered_union(proof.argued, finding.argued),
        queries=ordered_union(proof.queries, finding.queries),
    )


def _hold_against_cases(statement: Statement, finding: Finding) -> Finding:
    """Return an objection to the statement if there is one, and else the finding.

    If the objection and the finding are both "refuted", the finding stays, with its own witness.
    If a case seems to fail, though rounding could be why, a finding that is not "proved" says so.
    If it held, it becomes "inconclusive".
    """
    if objecting := objection(statement):
        has_its_own_witness = objecting.verdict == finding.verdict == Verdict.REFUTED
        return finding if has_its_own_witness else objecting
    doubt = rounding_doubt(statement)
    if doubt is None or finding.verdict == Verdict.PROVED:
        return finding
    verdict = Verdict.INCONCLUSIVE if finding.holds else finding.verdict
    return replace(finding.saying(doubt), verdict=verdict)


@lru_cache(maxsize=8)  # it is asked by `effort.prove`, and again when the finding is settled
def _proof_finding(statement: Statement, derivation: Derivation) -> Finding:
    """Return "proved", or "argued" if a step is prose, or "error" if such a step fails its test."""
    steps = list_steps(derivation.theorem, derivation.order)
    if not set(statement.side_goals) <= {step.formula for step in steps}:
        return Finding(Verdict.ERROR, _OTHER_STATEMENT)
    prose_notes = [step.note for step in steps if step.note.kind == "prose"]
    for note in prose_notes:
        if fault := _fault_of_prose_step(note):
            return Finding(Verdict.ERROR, f"The prose step “{note.title}” is at fault. {fault}")

    summary = f"The proof has {count_with_noun(len(steps), 'step')}"
    if prose_notes:
        summary += f", {len(prose_notes)} of them in prose"
    cases = count_with_noun(cached_trial(statement).cases, "case")
    summary += f". The statement also holds in {cases} on numbers."
    return Finding(
        Verdict.ARGUED if prose_notes else Verdict.PROVED,
        summary,
        describe_proof(statement, steps),
        uses=_titles(steps, "claim"),
        assumes=ordered_union(_titles(steps, "textbook"), *(note.assumes for note in prose_notes)),
        argued=_titles(steps, "prose"),
        queries=tuple(query for step in steps for query in step.queries),
        derivation=derivation,
    )


def _fault_of_prose_step(note: Note) -> str | None:
    """Return a sentence on how the step's statement fails on numbers, or None if it does not."""
    assert note.statement
    finding = objection(note.statement)
    return finding.summary if finding else rounding_doubt(note.statement)


def _titles(steps: Sequence[Step], kind: NoteKind) -> tuple[str, ...]:
    """Return the distinct titles of the steps of this kind. A cited claim's title is its id."""
    return ordered_union(step.note.title for step in steps if step.note.kind == kind)
