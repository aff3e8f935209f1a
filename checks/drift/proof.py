"""A least drift for every r, proved by the lemmas of the paper's collection."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from neurodrift.checks.claims import registry
from neurodrift.checks.claims.dependencies import Dependencies
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.workers import Workers
from neurodrift.checks.drift.piecewise import NotLinearError, conjuncts, term_of
from neurodrift.checks.drift.question import Formula, Question
from neurodrift.checks.drift.rows import Drift, Proof
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Instance
from neurodrift.model.runs.runner import Runner
from neurodrift.model.setting import Setting, rate_of
from neurodrift.model.text import files, problems
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.grammar import Node
from neurodrift.theory.kernel.rules import follows
from neurodrift.theory.kernel.terms import Refused, Term, all_of, as_term, implies, real

_COVERED = (
    "`prove` covers BINA with one neuron in the plane, without bias and with a free angle, on "
    "half, quarter or fraction:C with C ≤ 1/2. It needs harmonic steps at a rate below 1, standard "
    "evaluation and no tolerance."
)
_LINEAR = "piecewise linear in X and Y: rational multiples, sums, min, max and abs"
_ERRORS = {"X": real("X"), "Y": real("Y")}


def require_covered(instance: Instance, at_least: str | None) -> None:
    if at_least is None:
        raise InputError("`prove` needs the drift to prove. Add `at_least`, such as 'Z/(69H)'.")
    setting = instance.algorithm
    if not isinstance(setting, Setting):
        raise InputError(f"{_COVERED} This is a process. Drop `prove`.")
    (start, end), *others = problems.arcs_of(setting.problem)
    usual, own = Setting().to_dict(), setting.to_dict()
    fits = {"problem": not (start or others) and end <= 1, "rate": rate_of(setting) < 1}
    fits["operator"] = instance.name in ("harmonic", "power-law:1") and not _is_own(setting)
    if wrong := [name for name in own if not fits.get(name, own[name] == usual[name])]:
        raise InputError(f"{_COVERED} This has `{wrong[0]}={own[wrong[0]]}`. Drop `prove`.")


def _is_own(setting: Setting) -> bool:
    """A user's operator may have a built-in one's name."""
    return not isinstance(setting.operator, str) or ".py" in setting.operator


def proof(runner: Runner, result: Drift, question: Question | None, paper: Path) -> Proof:
    """It is never a refutation: only the exact drift can show that a bound is false."""
    assert isinstance(result.setting, Setting)
    if question is None:
        return _inconclusive("There is no potential to prove anything about.")
    share = problems.arcs_of(result.setting.problem)[0][1] / 2
    if broken := [row.r for row in result.rows if row.holds is False]:
        on_grid = any(share * r % 2 == 0 for r in broken)
        why = "" if on_grid else " A proof would cover only the sizes at which cr is even."
        return _inconclusive(f"None was tried, as the bound fails at r = {broken[0]}.{why}")
    where = list(conjuncts(question.where.tree)) if isinstance(question.where, Expression) else []
    if not _is_in_the_box(where, share):
        return _inconclusive("The lemmas need f > 1 - c. Restrict the region to that, or to less.")
    if (potential := _term(question.potential, _ERRORS)) is None:
        return _inconclusive(f"The potential must be text that is {_LINEAR}.")
    if (bound := _term(question.at_least, _ERRORS | {"Z": potential}, power=-1)) is None:
        return _inconclusive(
            f"The least drift must be something over H, as 2Z/(81H) is, that is {_LINEAR}."
        )
    conditions, rate = _linear(where, _ERRORS), rate_of(result.setting)
    finding = _checked(runner, paper, potential, bound, conditions, rate)
    if finding.verdict != "proved":
        return _inconclusive(finding.summary)
    hypotheses = (
        "BINA has one neuron without bias, on Fraction_c with any c ≤ 1/2",
        f"its steps are harmonic, at the rate {rate}",
        "cr is an even integer, so that the grid holds the optimum",
        "the state has f > 1 − c, and is not optimal",
        *(f"it has {condition!r}" for condition in conditions),
    )
    return Proof(
        verdict="proved",
        summary=f"The proof has {len(finding.evidence['proof']['steps'])} steps.",
        hypotheses=hypotheses,
        uncovered=tuple(row.r for row in result.rows if share * row.r % 2),
        statement=finding.evidence["statement"],
        uses=finding.uses,
        assumes=finding.assumes,
        files=finding.queries,
        **{key: finding.evidence["proof"][key] for key in ("steps", "witness", "cases", "queries")},
    )


def _inconclusive(summary: str) -> Proof:
    return Proof(verdict="inconclusive", summary=summary)


def _is_in_the_box(where: list[Node], share: Fraction) -> bool:
    loss = real("loss")
    known = _linear(where, {"loss": loss, "f": 1 - loss, "c": as_term(share)})
    try:
        follows(implies(known, loss < share))
    except Refused:
        return False
    return True


def _linear(conditions: list[Node], variables: dict[str, Term]) -> list[Term]:
    """Leaving out the other conditions only widens the region."""
    terms = []
    for condition in conditions:
        with suppress(NotLinearError):
            terms.append(term_of(condition, variables))
    return terms


def _term(formula: Formula | None, variables: dict[str, Term], power: int = 0) -> Term | None:
    with suppress(NotLinearError):
        if isinstance(formula, Expression):
            return term_of(formula.tree, variables, power)
    return None


def _checked(
    runner: Runner, paper: Path, potential: Term, bound: Term, region: list[Term], rate: Fraction
) -> Finding:
    """As `verify` would check it, with the claims that it cites."""

    def of_errors(term: Term) -> Callable[[Term, Term], Term]:
        return lambda x, y: term.at({_ERRORS["X"]: x, _ERRORS["Y"]: y})

    modules = files.run_python(paper, "claims file")
    within = of_errors(all_of(*region)) if region else None
    claim = modules[0].drift_claim(of_errors(potential), of_errors(bound), within, rate)
    claim = replace(claim, origin=paper.absolute())
    chosen = registry.ClaimList(claims=(claim,), loaded=tuple(registry.claims_of(modules, paper)))
    with Workers(runner, "quick") as workers:
        return Dependencies(chosen, workers.check).result(claim).finding
