"""The rules of inference. Nothing else can make a `Theorem`.

Each rule's docstring gives its premises, the conditions under which it applies, and its conclusion.
"⊢ A" says that the formula A holds for all values of its variables, and A[x := t] is A with t in
the place of x. Where a rule takes theorems `by`, its premises must follow from those by `follows`.
A rule whose premises or conditions are not met raises `Refused`.

A model is a (1+1) algorithm whose state is its genes, each from 0 to r. `model.on_grid` says that
they are in that range, and `model.domain` that the model's parameters make sense. T is the number
of iterations until a target holds. In code, `term.at({x: t})` is term[x := t], and `&`, `~` and
`==` build formulas.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Never

from neurodrift.theory.kernel.functions import TEXTBOOK
from neurodrift.theory.kernel.models import MODELS, ONLINE_LOCAL_NA, H, Model, r
from neurodrift.theory.kernel.operators import SUM, expand_operator
from neurodrift.theory.kernel.query import write_query
from neurodrift.theory.kernel.settling import Crossing, once_settled
from neurodrift.theory.kernel.solver import ask_z3
from neurodrift.theory.kernel.statement import Statement
from neurodrift.theory.kernel.terms import (
    Refused, Term, TermLike, all_of, as_term, expand_outer_names, free_variables, implies, require,
)  # fmt: skip

NoteKind = Literal["lemma", "textbook", "prose", "claim"]

_KERNEL_KEY = object()  # `Theorem` asks for it, and only this module has it
# A made-up operator could have a contradictory definition, so only these can be unfolded.
_KERNEL_OPERATORS = {
    SUM,
    *(gene.operator for model in MODELS for gene in model.genes),
    *(model.next_operator for model in MODELS),
    *(model.best_operator for model in MODELS),
}


class Note(NamedTuple):
    """A mark on a theorem, which a report shows as a numbered step of the proof."""

    kind: NoteKind  # a "lemma" is only a label, and the other kinds are taken on trust
    title: str  # for a cited claim, its id
    words: str = ""
    statement: Statement | None = None  # that of a prose step, or of a cited claim
    assumes: tuple[str, ...] = ()  # the textbook theorems that a prose step calls on


class Theorem:
    """A formula that holds for all values of its variables, if the notes behind it are right.

    Attributes:
        formula: what holds.
        note: its title in a report and whether it is taken on trust, or None for an inner step.
        premises: the theorems that it was derived from.
        query: the text that z3 found unsatisfiable, if `follows` derived it.
    """

    __slots__ = ("formula", "note", "premises", "query")
    formula: Term
    note: Note | None
    premises: tuple["Theorem", ...]
    query: str | None

    # `fields` are the values of the attributes, in the order of `__slots__`.
    def __init__(self, key: object, *fields: object) -> None:
        require(key is _KERNEL_KEY, "Only the kernel's rules make theorems.")
        for name, value in zip(self.__slots__, fields, strict=True):
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> Never:
        raise Refused("A theorem cannot be changed.")

    def __repr__(self) -> str:
        return f"⊢ {self.formula!r}"

    @property
    def then(self) -> Term:
        """The conclusion if the formula is an implication, and else the whole formula."""
        return _conclusion(self.formula)

    def at(self, values: Mapping[Term, TermLike]) -> "Theorem":
        """Instantiate the theorem: what holds for all values holds for these.

        Premise:     ⊢ A
        Condition:   each x is a variable, and an integer x gets an integer term t
        Conclusion:  ⊢ A[x₁ := t₁, ..., xₖ := tₖ]
        """
        require(all(old.op == "variable" for old in values), "Only a variable can take a value.")
        return _make_theorem(self.formula.at(values), self)


def _conclusion(formula: Term) -> Term:
    """Return B for an implication A ⇒ B, and any other formula as it is."""
    return formula.args[1] if formula.op == "implies" else formula


def _require_well_formed(formula: Term, premises: Sequence[Theorem]) -> None:
    require(type(formula) is Term and formula.sort == "bool", "A theorem must be a formula.")
    require(all(type(premise) is Theorem for premise in premises), "A premise must be a theorem.")


def _make_theorem(
    formula: Term, *premises: Theorem, note: Note | None = None, query: str | None = None
) -> Theorem:
    """Return the formula as a theorem. The rule that calls this answers for its truth."""
    _require_well_formed(formula, premises)
    return Theorem(_KERNEL_KEY, formula, note, premises, query)


def follows(goal: Term, *by: Theorem, linear: bool = True) -> Theorem:
    """Derive a goal by arithmetic and logic.

    Premises:    ⊢ P₁, ..., ⊢ Pₖ, the theorems `by`
    Condition:   z3 finds no values at which P₁ ∧ ... ∧ Pₖ ∧ ¬goal holds
    Conclusion:  ⊢ goal

    If `linear`, z3 sees each product of unknowns as a new unknown.
    """
    _require_well_formed(goal, by)
    premises = [theorem.formula for theorem in by]
    query = write_query([*premises, ~goal], is_linear=linear)
    answer = ask_z3(query)
    if answer == "unsat":
        return _make_theorem(goal, *by, query=query)
    cause = "This does not follow from the facts given" if answer == "sat" else "z3 cannot decide"
    raise Refused(f"{cause}: {_conclusion(goal)!r}.")


def rewrite(term: Term, parts: Mapping[Term, TermLike]) -> Theorem:
    """State that a term keeps its value if parts of it are replaced by their equals.

    Premises:    none
    Condition:   each new part v fits the sort of the old part u
    Conclusion:  ⊢ u₁ = v₁ ∧ ... ∧ uₖ = vₖ ⇒ term = term[u₁ := v₁, ..., uₖ := vₖ]
    """
    new_parts = {old: as_term(new) for old, new in parts.items()}
    equations = [old == new for old, new in new_parts.items()]
    return _make_theorem(implies(equations, term == term.at(new_parts)))


def unfold(term: Term) -> Theorem:
    """State the definition of a sum or of a mean. A sum is its last summand plus the others.

    Premises:    none
    Condition:   the term, or what it is a name for, is a sum or a mean of a built-in model
    Conclusion:  ⊢ term = its operator's definition
    """
    term = expand_outer_names(term)
    has_definition = term.op == "bound" and term.data.operator in _KERNEL_OPERATORS
    require(has_definition, "That has no definition.")
    return _make_theorem(term == expand_operator(term))


def induction(n: Term, start: TermLike, formula: Term, *by: Theorem) -> Theorem:
    """Derive a formula A for all integers from `start` on.

    Premises:    ⊢ A[n := start]
                 ⊢ n ≥ start ∧ A ⇒ A[n := n + 1]
    Condition:   n is an integer variable, and `start` an integer term without n
    Conclusion:  ⊢ n ≥ start ⇒ A
    """
    require(n.op == "variable" and n.sort == "int", "Induction runs over an integer variable.")
    start = as_term(start)
    require(n not in start.variables, "The start must not depend on that variable.")
    step = implies([n >= start, formula], formula.at({n: n + 1}))
    base_case = formula.at({n: start})
    premise = follows(base_case & step, *by)
    return _make_theorem(implies(n >= start, formula), premise)


def textbook(title: str) -> Theorem:
    """State a fact about the elementary functions, in the variables x, y and z.

    Premises:    none
    Condition:   the title is in the closed list `functions.TEXTBOOK`
    Conclusion:  ⊢ the formula of that title, marked as taken from a textbook
    """
    require(title in TEXTBOOK, f"{title!r} is none of {', '.join(map(repr, TEXTBOOK))}.")
    return _make_theorem(TEXTBOOK[title], note=Note("textbook", title))


def time_at_most(model: Model, given: Term, target: Term, potential: Term, *by: Theorem) -> Theorem:
    """Bound the expected time E[T] until the target from above, by the additive drift theorem.

    Premise:     ⊢ given ∧ on_grid ⇒ domain ∧ V ≥ 0 ∧ (¬target ⇒ next(V) ≤ V − 1)
    Condition:   the model is a built-in one, and `given` has no gene variable
    Conclusion:  ⊢ given ∧ on_grid ⇒ E[T] < ∞ ∧ E[T] ≤ V

    V is the potential. `on_grid`, `domain` and `next`, the mean after one iteration, are the
    model's.
    """
    falls_fast = implies(~target, model.next(potential) <= potential - 1)
    time_bound = model.is_finite(target) & (model.time(target) <= potential)
    drift_condition = (potential >= 0) & falls_fast
    words = (
        "A potential that is never negative, and that falls by at least 1 in expectation in every "
        "state off the target, bounds the expected time from above (after He and Yao)."
    )
    return _additive_drift(model, given, drift_condition, time_bound, words, by)


def time_at_least(
    model: Model, given: Term, target: Term, potential: Term, *by: Theorem
) -> Theorem:
    """Bound the expected time E[T] until the target from below, by the additive drift theorem.

    Premise:     ⊢ given ∧ on_grid ⇒ domain ∧ (target ⇒ V ≤ 0) ∧ (¬target ⇒ best_next(V) ≥ V − 1)
    Condition:   the model is a built-in one, and `given` has no gene variable
    Conclusion:  ⊢ given ∧ on_grid ⇒ (E[T] < ∞ ⇒ E[T] ≥ V)

    V is the potential. `on_grid`, `domain` and `best_next`, the mean after one iteration in the
    best case, are the model's.
    """
    falls_slowly = implies(~target, model.best_next(potential) >= potential - 1)
    time_bound = implies(model.is_finite(target), model.time(target) >= potential)
    drift_condition = implies(target, potential <= 0) & falls_slowly
    words = (
        "A potential that is at most 0 on the target, and that falls by at most 1 in expectation "
        "in every other state, bounds the expected time from below (after He and Yao)."
    )
    return _additive_drift(model, given, drift_condition, time_bound, words, by)


def _additive_drift(
    model: Model,
    given: Term,
    drift_condition: Term,
    time_bound: Term,
    words: str,
    by: tuple[Theorem, ...],
) -> Theorem:
    """Conclude the time bound, if the drift condition follows from `by` in every state.

    `words` is how a report states this direction of the additive drift theorem.
    """
    require(any(model is built_in for built_in in MODELS), "The kernel does not know this model.")
    require(given.variables.isdisjoint(model.state), "The hypothesis must hold in every state.")
    in_any_state = all_of(given, model.on_grid)
    premise = follows(implies(in_any_state, model.domain & drift_condition), *by)
    note = Note("textbook", "The additive drift theorem", words)
    return _make_theorem(implies(in_any_state, time_bound), premise, note=note)


def time_once_settled(
    given: Term, target: Term, potential: TermLike, *by: Theorem, top: TermLike, crossing: Crossing
) -> Theorem:
    """Bound the expected time of `ONLINE_LOCAL_NA`, by waiting until the points settle its moves.

    Premise:     ⊢ given ∧ on_grid ⇒ domain ∧ w ≥ 0 ∧ 0 ≤ V ≤ top ∧ (¬target ⇒ V⁺ ≤ V − 1)
    Condition:   `given`, `top` and the crossing have neither the angle φ nor the offspring's φ′,
                 and V and the target have no φ′
    Conclusion:  ⊢ given ∧ on_grid ⇒ E[T] < ∞ ∧ E[T] ≤ rH/2 + w + top

    V is the potential, V⁺ the mean of `once_settled(V, crossing)` over a local step, and w the
    crossing's `wait`. `settling.py` defines them, and proves this rule.
    """
    model = ONLINE_LOCAL_NA
    (gene,) = model.genes
    require(type(crossing) is Crossing, "Give the move across the optimum as a Crossing.")
    # Each number is read once, so that the premise and the conclusion have the same one.
    potential = as_term(potential)
    top = as_term(top)
    parent, child, wait = map(as_term, crossing)
    crossing = Crossing(parent, child, wait)
    constants = free_variables([given, top, parent, child, wait])
    require(constants.isdisjoint([gene.value, gene.child]), "Only V and the target may have φ.")
    require(gene.child not in free_variables([potential, target]), "A state has no offspring.")

    in_any_state = all_of(given, model.on_grid)
    in_range = all_of(wait >= 0, potential >= 0, potential <= top)
    falls_fast = implies(~target, gene.mean(once_settled(potential, crossing)) <= potential - 1)
    premise = follows(implies(in_any_state, model.domain & in_range & falls_fast), *by)
    time_bound = model.is_finite(target) & (model.time(target) <= r * H / 2 + wait + top)
    words = (
        "One point bars a move for ever, and all such moves are barred within rH/2 iterations in "
        "expectation, as for a coupon collector. By Ville's inequality, the expected last refusal "
        "of the crossing is at most its wait. The mutations are independent of the points, so from "
        "then on the additive drift theorem applies, from the largest value of the potential."
    )
    note = Note(
        "textbook", "Drift once the moves are settled (our own rule, proved on paper)", words
    )
    return _make_theorem(implies(in_any_state, time_bound), premise, note=note)


def label(title: str, words: str, theorem: Theorem) -> Theorem:
    """Give a theorem a title and words, so that a report shows it as a numbered lemma.

    Premise:     ⊢ A
    Conclusion:  ⊢ A
    """
    require(type(theorem) is Theorem, "A lemma must return a theorem.")
    return _make_theorem(theorem.formula, theorem, note=Note("lemma", title, words))


def argue(
    title: str, words: str, statement: Statement, *after: Theorem, assumes: Sequence[str] = ()
) -> Theorem:
    """Take a step in prose on trust. What rests on it is at best `argued`.

    Premises:    none that the kernel checks
    Conclusion:  ⊢ the statement, marked as prose

    `after` are the steps, and `assumes` the textbook theorems, that the words call on. `verify`
    tests the statement on its cases.
    """
    note = Note("prose", title, words, statement, tuple(assumes))
    return _make_theorem(statement.formula, *after, note=note)


def cite(id: str, statement: Statement) -> Theorem:
    """Take the statement of another claim on trust. What rests on it is no stronger than that.

    Premises:    none that the kernel checks
    Conclusion:  ⊢ the statement, marked with the claim's id

    `verify` checks that claim too, and that this is its statement.
    """
    return _make_theorem(statement.formula, note=Note("claim", id, statement=statement))
