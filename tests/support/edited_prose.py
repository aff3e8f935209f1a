"""The edits that tests/checker/test_edited_prose.py makes to prose steps, one at a time.

Each adds to a step's conclusion a part that is false, but only from some size on. The step then
says more than before, so the kernel still accepts the proof, and only the step's cases can object.
"""

from typing import NamedTuple

from planting import Edit


class ProseStep(NamedTuple):
    """A prose step, with a false formula to plant in it."""

    claim_id: str  # a claim whose proof has the step
    title: str
    file: str  # within the paper's package
    conclusion: str  # as the source has it, after "then="
    size: str  # the variable from whose value on the planted formula applies
    false_part: str


class ProseEdit(NamedTuple):
    """An edit that makes a step false from the size `first_false` on."""

    edit: Edit
    step: ProseStep
    first_false: int


def false_from(first_false, step):
    """Return the edit that adds the step's `false_part` to its conclusion, from this size on."""
    planted = f"({step.size} < {first_false}) | ({step.false_part})"
    edit = Edit(
        f"papers/fww2024/{step.file}",
        f"then={step.conclusion},",
        f"then=({step.conclusion}) & ({planted}),",
    )
    return ProseEdit(edit, step, first_false)


_STEPS = {
    "a gap's mean depends on its place": ProseStep(
        "gap-mean",
        "The gaps are alike",
        "gaps/one_gap.py",
        conclusion="mean_gap(t, k) == first_gap",
        size="t",
        false_part="mean_gap(t, k) == first_gap / k",
    ),
    "a new point never falls into a gap": ProseStep(
        "gap-law-corrected",
        "One more point",
        "gaps/one_gap.py",
        conclusion="recurrence",
        size="t",
        false_part="gap_tail(t + 1, size) == gap_tail(t, size)",
    ),
    "an angle errs on the points within one step less": ProseStep(
        "theorem-4.1-linear",
        "Folding the circle",
        "online_half/points.py",
        conclusion="_mistakes(omega, r, t, phi) == points_within(t, xi)",
        size="r",
        false_part="_mistakes(omega, r, t, phi) == points_within(t, xi - 1)",
    ),
    "the time with the points fixed is halved": ProseStep(
        "theorem-4.1-linear",
        "The time with the points fixed",
        "theorem_4_1_linear/upper_bound.py",
        conclusion="_TIME_LEFT <= 2 * POTENTIAL / p",
        size="r",
        false_part="_TIME_LEFT <= POTENTIAL / p",
    ),
    "no step is refused if r is 3 modulo 4": ProseStep(
        "theorem-4.1-linear",
        "Refusals are visits of a walk",
        "theorem_4_1_linear/upper_bound.py",
        conclusion="_MEAN_SIGMA <= last_visit(1, up, down).at(_WALK)",
        size="r",
        # DEPTHS is ⌊r/2⌋, so twice applied it is ⌊r/4⌋.
        false_part="(4 * DEPTHS.at({r: DEPTHS}) != r - 3) | (_MEAN_SIGMA <= 0)",
    ),
    "the runs of empty cells count on one side only": ProseStep(
        "theorem-4.1-linear",
        "Runs of empty cells are short",
        "theorem_4_1_linear/upper_bound.py",
        conclusion="_MEAN_GAMMA <= DEPTHS + 2 * DEPTHS * _SERIES",
        size="r",
        false_part="_MEAN_GAMMA <= DEPTHS + DEPTHS * _SERIES",
    ),
    "local steps take a third of the time of the potential": ProseStep(
        "theorem-4.1-linear",
        "The mean over the points",
        "theorem_4_1_linear/upper_bound.py",
        conclusion="TIME_IS_FINITE & (TIME <= r + _MEAN_SIGMA + 2 * _MEAN_GAMMA / p)",
        size="r",
        false_part="TIME <= 2 * _MEAN_GAMMA / (3 * p)",
    ),
    "the time of harmonic steps has 1/2 for the factor 13": ProseStep(
        "theorem-4.2-sharper",
        "The time with the points fixed",
        "theorem_4_2_sharper/upper_bound.py",
        conclusion="_TIME_LEFT <= _TIME_AFTER_SIGMA",
        size="r",
        false_part="_TIME_LEFT <= _TIME_AFTER_SIGMA / 26",
    ),
}

PROSE_EDITS = {
    f"{fault}, from {step.size} = {first_false} on": false_from(first_false, step)
    for fault, step in _STEPS.items()
    for first_false in (17, 200)
}
