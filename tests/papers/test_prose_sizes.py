"""Each prose step of the built-in claims is tested on cases of a large size.

A prose step is taken on trust, so its cases are all that could show it to be false. Only cases that
meet the step's hypotheses count.
"""

import json
from fractions import Fraction

import pytest

import neurodrift
from neurodrift.model.runs.runner import Runner
from neurodrift.papers.fww2024.online_half.numbers import first_points
from neurodrift.papers.fww2024.online_half.points import omega
from neurodrift.papers.fww2024.theorem_4_1_linear.numbers import count_gammas
from neurodrift.papers.fww2024.theorem_4_1_linear.potential import GAMMA
from neurodrift.theory import r, value
from neurodrift.theory.display.transcript import list_steps
from neurodrift.theory.numerics.trials import admissible_cases

LARGE = 200
# The resolution, the number of points, and the factor that slows a walk down, must reach `LARGE`.
SIZES = {"r", "t", "n"}
# A loss must fall to this. It cannot be below 2/r, and one sequence for it takes 8000/ε points.
SMALL_LOSS = Fraction(1, 20)

# The steps that have no size, and why.
WITHOUT_SIZE = {"One point": "it speaks of t = 1 alone"}
# The steps whose resolutions need not have every residue modulo 4, and why.
WITHOUT_RESIDUES = {"No later iteration is bad": "r cancels out of it"}


class ProofReached(Exception):
    """Ends a claim's function at its call of `effort.prove`, and carries the facts of that call."""


def prose_notes(claim):
    """Return the title and the statement of each prose step in the claim's own proof."""

    def stop(effort, *facts, **options):
        raise ProofReached(facts)

    with pytest.MonkeyPatch.context() as patch, Runner(workers=1) as runner:
        patch.setattr(neurodrift.Effort, "prove", stop)
        with pytest.raises(ProofReached) as reached:
            claim.check(neurodrift.Effort("quick", runner, claim.formal))
    steps = [step for fact in reached.value.args[0] for step in list_steps(fact)]
    return [step.note for step in steps if step.note.kind == "prose"]


@pytest.fixture(scope="module")
def tested_values(quick_results):
    """For each prose step, its title, and by name the values that its variables take."""
    results = json.loads((quick_results / "results.json").read_text(encoding="utf-8"))
    argued_ids = {finding["id"] for finding in results["claims"] if finding["argued"]}
    claims = [claim for claim in neurodrift.claims().claims if claim.id in argued_ids]
    notes = [note for claim in claims if claim.formal for note in prose_notes(claim)]
    reported_titles = {title for finding in results["claims"] for title in finding["argued"]}
    assert {note.title for note in notes} == reported_titles

    steps = []
    for note in {note.statement.formula: note for note in notes}.values():
        cases = list(admissible_cases(note.statement))
        values = {repr(name): {case[name] for case in cases} for name in note.statement.cases}
        steps.append((note.title, values))
    return steps


def test_a_step_has_a_size_or_a_reason_for_none(tested_values):
    for title, values in tested_values:
        has_size = bool(values.keys() & {*SIZES, "epsilon"})
        assert has_size != (title in WITHOUT_SIZE), title


def test_every_size_gets_large(tested_values):
    for title, values in tested_values:
        for name in values.keys() & SIZES:
            assert max(values[name]) >= LARGE, (title, name)
        if "epsilon" in values:
            assert min(values["epsilon"]) <= SMALL_LOSS, title


def test_the_resolutions_above_16_have_every_residue_modulo_4(tested_values):
    """The optimum is at r/4, so the residue decides how the angles lie around it."""
    for title, values in tested_values:
        if "r" in values and title not in WITHOUT_RESIDUES:
            assert {size % 4 for size in values["r"] if size > 16} == {0, 1, 2, 3}, title


@pytest.mark.parametrize("size", [2, 3, 17, 18, 19, 20, 61])
def test_counting_gamma_agrees_with_its_definition(size):
    for seed in range(4):
        (counted,) = count_gammas(first_points(seed, size).reshape(1, size))
        assert counted == value(GAMMA, {omega: seed, r: size})
