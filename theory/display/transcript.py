"""A theorem's derivation as a reader sees it: numbered steps, and the solver's queries for each.

A step is a theorem with a note: a lemma, a textbook theorem, a step in prose or a cited claim. The
many theorems without a note are not shown. A query is the text with which the solver confirmed a
theorem. It is listed under the first step that needs that theorem.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from neurodrift.theory.kernel.rules import Note, Theorem
from neurodrift.theory.kernel.terms import Term

_LONGEST_TITLE_IN_FILE_NAME = 40  # characters


class Step(NamedTuple):
    """One numbered step of a proof."""

    note: Note
    formula: Term
    rests_on: tuple[int, ...]  # the numbers of the earlier steps that it uses, from 1
    queries: tuple[tuple[str, str], ...]  # the file name and the text of each


def list_steps(theorem: Theorem, order: Sequence[Theorem] = ()) -> list[Step]:
    """Return the steps behind the theorem, each after those that it rests on.

    The lemmas in `order` come as early as they can, if the theorem needs them at all.
    """
    needed = _with_all_premises(theorem)
    first_lemmas = [lemma for lemma in order if lemma.note and lemma in needed]
    transcript = _Transcript()
    for root in (*first_lemmas, theorem):
        transcript.visit(root, outer_queries=[])
    return transcript.steps


class _Transcript:
    """Collects the steps in a depth-first walk over derivations."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._step_numbers: dict[tuple[str, str, int], int] = {}  # by kind, title and formula's id
        self._nearest_steps: dict[Theorem, set[int]] = {}  # what `visit` returned for each
        self._seen_queries: set[str] = set()

    def visit(self, theorem: Theorem, outer_queries: list[str]) -> set[int]:
        """Record the steps behind the theorem, and return the numbers of the nearest of them.

        The nearest step is the theorem itself if it has a note, and else those of its premises. New
        queries that belong to no step are added to `outer_queries`, the list of the enclosing step.
        """
        if theorem in self._nearest_steps:
            return self._nearest_steps[theorem]
        queries = [] if theorem.note else outer_queries
        nearest: set[int] = set()
        for premise in theorem.premises:
            nearest |= self.visit(premise, queries)
        if theorem.query and theorem.query not in self._seen_queries:
            self._seen_queries.add(theorem.query)
            queries.append(theorem.query)

        note = theorem.note
        if note:
            key = (note.kind, note.title, id(theorem.formula))
            if key in self._step_numbers:  # it was derived twice, and both derivations count
                outer_queries += queries
                nearest.add(self._step_numbers[key])
            else:
                number = len(self.steps) + 1
                files = _name_query_files(number, note.title, queries)
                self.steps.append(Step(note, theorem.formula, tuple(sorted(nearest)), files))
                self._step_numbers[key] = number
                nearest = {number}
        self._nearest_steps[theorem] = nearest
        return nearest


def _name_query_files(
    step_number: int, title: str, queries: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    """Return (file name, text) for each query, with names such as 03-the-box-1.smt2."""
    slug = re.sub("[^a-z0-9]+", "-", title.lower())[:_LONGEST_TITLE_IN_FILE_NAME]
    stem = f"{step_number:02}-{slug}".strip("-")
    return tuple((f"{stem}-{number}.smt2", text) for number, text in enumerate(queries, start=1))


def _with_all_premises(theorem: Theorem) -> set[Theorem]:
    """Return the theorem, and all that it was derived from at any depth."""
    theorems = set()
    waiting = [theorem]
    while waiting:
        current = waiting.pop()
        if current not in theorems:
            theorems.add(current)
            waiting += current.premises
    return theorems
