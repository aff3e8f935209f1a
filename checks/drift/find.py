"""The combination of some terms with the best multiplicative drift, or why there is none."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from neurodrift.checks import replay
from neurodrift.checks.drift import obstruction
from neurodrift.checks.drift.exhaustive import ExactDrift
from neurodrift.checks.drift.question import Question, on_states
from neurodrift.checks.drift.rows import DriftRow
from neurodrift.checks.drift.weights import Weights
from neurodrift.impl.arrays import Floats
from neurodrift.impl.chain.chain import Chain
from neurodrift.impl.errors import InputError
from neurodrift.model.instance import Instance
from neurodrift.model.text import precise, values
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.precise import Precise

_MOST_TERMS, _MOST_CHARACTERS = 12, 200  # so that their combination is not too long an expression
_MOST_ROUNDS = 200


def terms_of(given: object, instance: Instance) -> list[Expression]:
    texts = values.items(given)
    if not 0 < len(texts) <= _MOST_TERMS or sum(len(str(t)) for t in texts) > _MOST_CHARACTERS:
        raise InputError(
            f"`find` takes 1 to {_MOST_TERMS} terms, with {_MOST_CHARACTERS} characters in all. "
            "Write them like 'X, Y, max(X, Y)'."
        )
    terms = [on_states(instance, text, "In `find`, the term") for text in texts]
    return list({term.text: term for term in terms}.values())


class Outcome(NamedTuple):
    """Fields of a `Drift`."""

    potential: str | None = None
    is_best: bool | None = None
    obstruction: list[dict[str, Any]] | None = None
    obstruction_sums: dict[str, float] | None = None


class Search:
    """Over the admitted states of all sizes together."""

    def __init__(
        self,
        instances: list[Instance],
        chains: list[Chain],
        terms: list[Expression],
        question: Question,
    ) -> None:
        self._terms = terms
        self._exact = [
            [ExactDrift(instance, chain, question._replace(potential=term)) for term in terms]
            for instance, chain in zip(instances, chains, strict=True)
        ]
        self._places = [
            (size, index)
            for size, own in enumerate(self._exact)
            for index in np.flatnonzero(own[0].admitted).tolist()
        ]
        if not self._places:
            raise InputError("No state off the target meets `where`. Widen the region.")
        drifts = self._table(lambda each: np.where(abs(each.drifts) > each.errors, each.drifts, 0))
        self._weights = Weights(self._table(lambda each: each.potential.value), drifts)

    def outcome(self) -> Outcome:
        redone: set[int] = set()
        for _ in range(_MOST_ROUNDS):
            weights, blocking, _ = self._weights.reaching(0)
            if weights is not None:
                whole, is_best = self._weights.simplest(weights)
                parts = zip(whole, self._terms, strict=True)
                text = " + ".join(_multiple(weight, term) for weight, term in parts if weight)
                return Outcome(text, is_best)
            rows = {row: self._precise(row) for row in blocking}
            found = rows and obstruction.confirmed(list(rows.values()), list(blocking.values()))
            if found:
                return self._obstructed(rows, *found)
            # A drift that floats could not tell from 0 may be what was in the way.
            if not (new := {row for row in rows if row < len(self._places)} - redone):
                break
            for row in new:
                self._weights.drifts[row] = [float(precise.middle(each)) for each in rows[row]]
            redone |= new
        return Outcome()

    def rows_without_a_potential(self) -> tuple[DriftRow, ...]:
        return tuple(
            DriftRow(r=own[0].instance.r, states=int(own[0].admitted.sum()), negative=None)
            for own in self._exact
        )

    def _table(self, column: Callable[[ExactDrift], Floats]) -> Floats:
        return np.vstack(
            [np.column_stack([column(each)[each.admitted] for each in own]) for own in self._exact]
        )

    def _precise(self, row: int) -> list[Precise]:
        is_value, place = divmod(row, len(self._places))
        size, index = self._places[place]
        return [
            each.formulas.precise_potential(index) if is_value else each.precise_drift(index)
            for each in self._exact[size]
        ]

    def _obstructed(
        self, rows: dict[int, list[Precise]], weights: list[Fraction], sums: list[Precise]
    ) -> Outcome:
        states = []
        for (row, numbers), weight in zip(rows.items(), weights, strict=True):
            is_value, place = divmod(row, len(self._places))
            size, index = self._places[place]
            exact = self._exact[size][0]
            shown = int(weight) if weight.denominator == 1 else float(weight)
            facts = {"weight": shown, "of": "value" if is_value else "drift"}
            state = replay.witness(exact.instance, exact.chain.states[index], **facts)
            states += [state | {"terms": self._by_term(numbers)}] if weight else []
        return Outcome(obstruction=states, obstruction_sums=self._by_term(sums))

    def _by_term(self, numbers: list[Precise]) -> dict[str, float]:
        floats = (float(precise.middle(each)) if precise.sign(each) else 0.0 for each in numbers)
        return {term.text: each for term, each in zip(self._terms, floats, strict=True)}


def _multiple(weight: int, term: Expression) -> str:
    if term.text == "1":
        return str(weight)
    is_bare = term.tree.operation not in ("+", "-") and (weight == 1 or term.text[0].isalpha())
    factor = term.text if is_bare else f"({term.text})"
    return factor if weight == 1 else f"{weight} {factor}"
