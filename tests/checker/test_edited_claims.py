"""An edit to a statement, a proof or their grounds takes the verdict of every claim above it."""

import pytest
from planting import outcomes_with

PAPER, LOOP = "papers/fww2024/", "impl/simulator/loop.py"
THEOREMS = f"{PAPER}section_3_main_theorems.py"
ON_THE_LOSS = [
    "na-needs-bias",
    "unique-optimum",
    "lemma-3.2-corrected",
    "theorem-3.3",
    "theorem-3.4",
]
SEVEN_EIGHTHS = (
    "impl/simulator/seen.py",
    "streams.below(stream, grid.circle)",
    "streams.below(stream, grid.circle // 8 * 7)",
)
ONLINE_HALF = [
    "theorem-4.1-linear",
    "theorem-4.1-drift",
    "theorem-4.2",
    "theorem-4.2-drift-corrected",
]

# name: the file, its text, the faulty text, the claims that must notice, and their verdict
EDITS = {
    "a gap's mean is 2π/t²": (
        f"{PAPER}section_4_gaps.py",
        "then=mean_gap(t, k) == 2 * pi / t,",
        "then=mean_gap(t, k) == 2 * pi / t**2,",
        ["gap-mean"],
        "refuted",
    ),
    "Theorem 3.3 loses its logarithm": (
        THEOREMS,
        "2 * H * (1 + ln(r)) / p",
        "2 * H / p",
        ["theorem-3.3"],
        "refuted",
    ),
    "Theorem 3.4 has a smaller constant than its proof gives": (
        THEOREMS,
        "4 * H**2",
        "3 * H**2",
        ["theorem-3.4", "theorem-3.4-lower-bound"],
        "error",
    ),
    "the proof of Theorem 3.3 drops the sign's 1/2": (
        f"{PAPER}proofs/fixed_angle.py",
        "falls >= kappa * _HEIGHT",
        "falls >= p / H * _HEIGHT",
        ["theorem-3.3"],
        "error",
    ),
    "a proof has no step": (
        f"{PAPER}section_4_online_harmonic.py",
        "effort.prove(general, *logarithm, is_in_range)",
        "effort.prove()",
        ["theorem-4.2"],
        "error",
    ),
    "the best bend is wrong for b > 0.9": (
        "theory/formulas.py",
        "sympy.cos(end) - symbolic(bias))",
        "sympy.cos(end) - symbolic(min(bias, Fraction(9, 10))))",
        ["bend-optimum", "optimum-at-any-bias"],
        "error",
    ),
    "the half-width is wrong for b > 0.9": (
        "theory/formulas.py",
        "sine = symbolic(bias) *",
        "sine = symbolic(min(bias, Fraction(9, 10))) *",
        ["loss-formula"],
        "error",
    ),
    "the largest gap's mean is H²/t": (
        "theory/gaps.py",
        "harmonic_number(t) / t",
        "harmonic_number(t) ** 2 / t",
        ["largest-gap"],
        "refuted",
    ),
    "Theorem 4.1 has 4πr √ln r points": (
        f"{PAPER}samples.py",
        "r * math.log(r))",
        "r * math.sqrt(math.log(r)))",
        ["theorem-4.1-gap-bound-corrected"],
        "error",
    ),
    "the loss formula without bias breaks": (
        f"{PAPER}section_3_loss.py",
        "effort.prove(range_of_a())",
        "effort.prove()",
        ON_THE_LOSS,
        "error",
    ),
    "the loss formula breaks": (
        "theory/formulas.py",
        "width + c, 2 - width - c)",
        "width + c)",
        ["fixed-bias-runtime"],
        "error",
    ),
    "a proof cites an id that does not exist": (
        f"{PAPER}proofs/symbols.py",
        'cite("loss-formula-without-bias"',
        'cite("loss-formula-without-bais"',
        ON_THE_LOSS,
        "error",
    ),
    "online selection is removed": (
        LOOP,
        "= wrong_after <= wrong,",
        "= wrong_after >= 0,",
        ["theorem-4.2", "theorem-4.2-sharper"],
        "error",
    ),
    "online points come from 7/8 of the circle": (*SEVEN_EIGHTHS, ONLINE_HALF, "error"),
    "and that reaches Theorem 4.1": (*SEVEN_EIGHTHS, ["theorem-4.1"], "error"),
}


@pytest.mark.parametrize("name", EDITS)
def test_verdicts_fall(name, tmp_path):
    *edit, ids, verdict = EDITS[name]
    outcomes = outcomes_with(edit, ids, tmp_path)
    assert {each["id"]: each["verdict"] for each in outcomes} == dict.fromkeys(ids, verdict)
    assert not any("The check raised" in each["summary"] for each in outcomes)
