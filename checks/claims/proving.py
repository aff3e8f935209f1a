"""Findings for formal statements: their test on numbers, and their derivation by the kernel."""

import hashlib
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from neurodrift.checks.claims.finding import VERDICTS, Finding
from neurodrift.checks.claims.reasoning import shown
from neurodrift.reports.verdicts import counted
from neurodrift.theory.kernel import rules, solver
from neurodrift.theory.kernel.rules import Theorem
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import RELATIONS, Refused, Term, as_term
from neurodrift.theory.proving import glossary, numbers, times, transcript, typeset

_FRAMEWORK = (str(Path(__file__).parent), str(Path(rules.__file__).parents[1]))
_tried = lru_cache(maxsize=64)(numbers.tried)


class Derivation(NamedTuple):
    theorem: Theorem
    order: tuple[Theorem, ...]  # the lemmas that a report shows first


def settled(statement: Statement | None, finding: Finding) -> Finding:
    """What a claim's function found, as far as the kernel and the statement's cases bear it out.

    A finding is plain data that anyone can change. So the grounds of a proof are read anew from
    the kernel's theorem.
    """
    if statement is None:
        return replace(_without_statement(finding), derivation=None)
    try:
        finding = _held_against_numbers(statement, _grounded(statement, finding))
    except Refused as error:
        return Finding("error", str(error))
    shown_formula = transcript.typeset_formula(statement.formula, set())
    return replace(finding.saying("", statement=shown_formula), derivation=None)


def _without_statement(finding: Finding) -> Finding:
    if finding.derivation:
        return Finding("error", "It returns a proof of another statement.")
    if finding.verdict == "proved":
        reason = "Only the kernel can make a claim proved, and that needs a Statement."
        return replace(finding.saying(reason), verdict="argued")
    return finding


def _grounded(statement: Statement, finding: Finding) -> Finding:
    """With the grounds of its derivation, and a verdict that is no better than those."""
    if finding.derivation is None:
        if finding.verdict not in ("proved", "argued"):
            return finding
        return Finding("error", f"It says {finding.verdict}, but does not return `effort.prove`.")
    if finding.derivation.theorem.formula is not statement.formula:
        return Finding("error", "It returns a proof of another statement.")
    proof = _finding_of(statement, finding.derivation)
    if not proof.holds:
        return proof
    verdict = max(proof.verdict, finding.verdict, key=VERDICTS.index)
    if verdict == "refuted":  # what fails may be our own code, and need not be the statement
        verdict = "error"
        reason = "That is a check beside the proof, and no counterexample to the statement."
        finding = finding.saying(reason)
    return replace(
        finding,
        verdict=verdict,
        evidence={**finding.evidence, "proof": proof.evidence["proof"]},
        uses=tuple(dict.fromkeys([*proof.uses, *finding.uses])),
        assumes=tuple(dict.fromkeys([*proof.assumes, *finding.assumes])),
        argued=tuple(dict.fromkeys([*proof.argued, *finding.argued])),
        queries=tuple(dict.fromkeys([*proof.queries, *finding.queries])),
    )


def _held_against_numbers(statement: Statement, finding: Finding) -> Finding:
    """Whatever a claim's function found, the statement's own cases have the last word."""
    if found := objection(statement):
        has_its_own_witness = found.verdict == finding.verdict == "refuted"
        return finding if has_its_own_witness else found
    if finding.verdict != "proved" and (doubt := _doubt(statement)):
        verdict = "inconclusive" if finding.holds else finding.verdict
        return replace(finding.saying(doubt), verdict=verdict)
    return finding


def objection(statement: Statement) -> Finding | None:
    """What the test on numbers has against the statement, if anything."""
    if clashes := glossary.clashes(statement.formula):
        summary = f"Its formula would mislead, as {clashes[0]} stands for two different things."
        return Finding("error", summary)
    trial = _tried(statement)
    if trial.witness is None:
        summary = "None of its cases meets the hypotheses, so they may contradict each other."
        return Finding("inconclusive", summary)
    if trial.unmet is not None:
        return Finding(
            "inconclusive",
            f"None of its cases meets the hypotheses {trial.unmet!r} within its conclusion, so "
            "they may contradict each other.",
        )
    if trial.counterexample is None or trial.false_part is None:
        return None
    place = _by_name(trial.counterexample)
    sides = _sides(trial.false_part, trial.counterexample)
    summary = f"It fails at {_listed(trial.counterexample)}."
    if sides:
        summary += f" There the left side is {sides['left']}, and the right side {sides['right']}."
    if sides and sides["left"] == sides["right"]:
        left, right = trial.false_part.args
        difference = numbers.value(abs(left - right), trial.counterexample)
        summary += f" They differ by {shown(difference)}." if difference else ""
    is_sampled = numbers.relative_error(statement.formula) == times.SAMPLING_ERROR
    verdict = "contradicted" if is_sampled else "refuted"
    return Finding(verdict, summary, witness=place | sides)


def _doubt(statement: Statement) -> str | None:
    """A sentence on a case that seems to fail, but is no sure counterexample."""
    if (suspect := _tried(statement).suspect) is None:
        return None
    return f"It seems to fail at {_listed(suspect)}, but rounding could be why."


def _by_name(case: numbers.Case) -> dict[str, Any]:
    return {typeset.plain(variable): value for variable, value in case.items()}


def _listed(case: numbers.Case) -> str:
    return ", ".join(f"{name} = {shown(value)}" for name, value in _by_name(case).items())


def refusal(error: Refused) -> Finding:
    """It shows a fault of the proof, and not of the statement."""
    titles = getattr(error, "__notes__", ())
    place = f"the lemma “{titles[0]}”" if titles else "a step"
    frames = traceback.extract_tb(error.__traceback__)
    if own := [frame for frame in frames if not frame.filename.startswith(_FRAMEWORK)]:
        place += f", in line {own[-1].lineno} of {Path(own[-1].filename).name}"
    return Finding("error", f"The kernel refuses {place}. {error}")


def derived(statement: Statement, facts: Sequence[Theorem]) -> Theorem:
    """The last step of every proof. Its goal is the claim's own statement."""
    try:
        return rules.labelled("The statement", "", rules.follows(statement.formula, *facts))
    except Refused as error:
        error.add_note("The statement")
        raise


def proved(statement: Statement, facts: Sequence[Theorem], order: Sequence[Theorem]) -> Finding:
    if found := objection(statement):
        return found
    return _finding_of(statement, Derivation(derived(statement, facts), tuple(order)))


@lru_cache(maxsize=8)
def _finding_of(statement: Statement, derivation: Derivation) -> Finding:
    steps = transcript.steps_of(*derivation)
    titles = {
        kind: tuple(dict.fromkeys(step.note.title for step in steps if step.note.kind == kind))
        for kind in ("claim", "textbook", "prose")
    }
    queries = tuple(query for step in steps for query in step.queries)
    for note in (step.note for step in steps if step.note.kind == "prose"):
        assert note.statement
        found = objection(note.statement)
        if fault := found.summary if found else _doubt(note.statement):
            return Finding("error", f"The prose step “{note.title}” is at fault. {fault}")

    trial = _tried(statement)
    explained = set(glossary.symbols([statement.formula]))
    proof = {
        "witness": [
            f"{typeset.latex(variable)} = {_number(value)}"
            for variable, value in (trial.witness or {}).items()
        ],
        "digest": digest(statement),
        "cases": trial.cases,
        "queries": len(queries),
        "steps": [_step(number, step, explained) for number, step in enumerate(steps, start=1)],
    }
    called_on = [name for step in steps for name in step.note.assumes]
    prose = sum(step.note.kind == "prose" for step in steps)
    among = f", {prose} of them in prose" if prose else ""
    return Finding(
        "argued" if prose else "proved",
        f"The proof has {counted(len(steps), 'step')}{among}. The statement also holds in "
        f"{counted(trial.cases, 'case')} on numbers.",
        {"proof": proof, **_in_first_form(steps)},
        uses=titles["claim"],
        assumes=tuple(dict.fromkeys([*titles["textbook"], *called_on])),
        argued=titles["prose"],
        queries=queries,
        derivation=derivation,
    )


def digest(statement: Statement) -> str:
    """Of what a reader and the solver see of it, so that processes can compare statements."""
    formula = statement.formula
    views = typeset.latex(formula), glossary.symbols([formula]), solver.Query([formula], True).text
    return hashlib.sha256(repr(views).encode()).hexdigest()[:16]


def _step(number: int, step: transcript.Step, explained: set[glossary.Symbol]) -> dict[str, Any]:
    kind, title, words, statement, assumes = step.note
    return {
        "number": number,
        "kind": kind,
        "title": title,
        "words": words,
        **transcript.typeset_formula(step.formula, explained),
        "assumes": assumes,
        "from": step.rests_on,
        "claim": title if kind == "claim" else None,
        "digest": digest(statement) if statement and kind == "claim" else None,
        "queries": [name for name, _ in step.queries],
        "cases": _tried(statement).cases if statement and kind == "prose" else None,
    }


def _in_first_form(steps: Sequence[transcript.Step]) -> dict[str, Any]:
    """The keys `steps` and `rests_on`, which programs written for the first release read."""
    return {
        "steps": [
            {
                "says": step.note.title,
                "tool": "z3",
                "query": typeset.in_one_line(step.formula),
                "holds": True,
                "counterexample": None,
            }
            for step in steps
            if step.note.kind == "lemma"
        ],
        "rests_on": [step.note.title for step in steps if step.note.kind != "lemma"],
    }


def _number(value: Any) -> str:
    return typeset.latex(as_term(value)) if len(str(value)) <= 9 else shown(value)


def _sides(part: Term, case: Mapping[Term, Any]) -> dict[str, str]:
    if part.op not in RELATIONS:
        return {}
    left, right = (shown(numbers.value(side, case)) for side in part.args)
    return {"left": left, "relation": part.op, "right": right}
