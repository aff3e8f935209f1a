"""The edits that tests/checker/test_edited_claims.py makes to claims, one at a time.

Each spoils a statement, a proof, or something that these rest on. The verdict "refuted" says that
the statement has a counterexample, and "error" that its proof or a check behind the proof fails.
"""

from typing import NamedTuple

from planting import Edit


class ClaimEdit(NamedTuple):
    """An edit of the source, the claims that must notice it, and the verdict that each must get."""

    edit: Edit
    claim_ids: list[str]
    verdict: str


_PAPER = "papers/fww2024"

# Claims whose proofs cite the loss formula without bias, directly or through another claim.
_RESTING_ON_THE_LOSS = [
    "na-needs-bias",
    "unique-optimum",
    "lemma-3.2-corrected",
    "theorem-3.3",
    "theorem-3.4",
]

CLAIM_EDITS = {
    "a gap's mean is 2π/t²": ClaimEdit(
        Edit(
            f"{_PAPER}/gaps/one_gap.py",
            "then=mean_gap(t, k) == 2 * pi / t,",
            "then=mean_gap(t, k) == 2 * pi / t**2,",
        ),
        claim_ids=["gap-mean"],
        verdict="refuted",
    ),
    "Theorem 3.3 loses its logarithm": ClaimEdit(
        Edit(f"{_PAPER}/theorem_3_3/proof.py", "2 * H * (1 + ln(r)) / p", "2 * H / p"),
        claim_ids=["theorem-3.3"],
        verdict="refuted",
    ),
    "Theorem 3.4 has a smaller constant than its proof gives": ClaimEdit(
        Edit(
            f"{_PAPER}/two_phases/without_bias.py",
            "time_in_box = (3 + 2 /",
            "time_in_box = (2 + 2 /",
        ),
        claim_ids=["theorem-3.4", "theorem-3.4-lower-bound"],
        verdict="error",
    ),
    "Theorem 3.4 is weakened by a factor of r": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_3_4/claims.py",
            "TIME <= time_bound(WITHOUT_BIAS)",
            "TIME <= time_bound(WITHOUT_BIAS) + abs(r * ln(r) ** 2)",
        ),
        claim_ids=["theorem-3.4"],
        verdict="error",
    ),
    "Theorem 4.1 is weakened, and its proof still goes through": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_4_1/proof.py",
            "BOUND = r * H / 2 +",
            "BOUND = abs(r**2) + r * H / 2 +",
        ),
        claim_ids=["theorem-4.1"],
        verdict="error",
    ),
    "the words of Theorem 3.3 name a smaller order": ClaimEdit(
        Edit(f"{_PAPER}/theorem_3_3/claims.py", "takes O(log² r) on", "takes O(log r) on"),
        claim_ids=["theorem-3.3"],
        verdict="error",
    ),
    "all proofs on BINA assume c ≤ 1/4": ClaimEdit(
        Edit(
            f"{_PAPER}/shared/symbols.py", "c > 0, c <= HALF, p > 0", "c > 0, c <= QUARTER, p > 0"
        ),
        claim_ids=["theorem-3.4", "fixed-bias-runtime"],
        verdict="error",
    ),
    "Theorem 4.1 assumes r ≤ 1000": ClaimEdit(
        Edit(f"{_PAPER}/theorem_4_1/symbols.py", "(r >= 2, p > 0,", "(r >= 2, r <= 1000, p > 0,"),
        claim_ids=["theorem-4.1"],
        verdict="error",
    ),
    "a lower bound assumes r ≤ 1000": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_3_3/lower_bound.py", "(r >= 1, c > 0,", "(r >= 1, r <= 1000, c > 0,"
        ),
        claim_ids=["theorem-3.3-lower-bound"],
        verdict="error",
    ),
    "Theorem 4.1 does not wait for the step across the optimum": ClaimEdit(
        Edit(f"{_PAPER}/theorem_4_1/proof.py", "floor(r / 2), 0, 2 * r)", "floor(r / 2), 0, r)"),
        claim_ids=["theorem-4.1"],
        verdict="error",
    ),
    "the proof of Theorem 3.3 drops the sign's 1/2": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_3_3/proof.py",
            "_DRIFT >= kappa * _HEIGHT",
            "_DRIFT >= p / H * _HEIGHT",
        ),
        claim_ids=["theorem-3.3"],
        verdict="error",
    ),
    "a proof has no step": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_4_2/claims.py",
            "time_to_tolerance, *bounds_on_ln, target_is_wide_enough, asymptotics",
            "asymptotics",
        ),
        claim_ids=["theorem-4.2"],
        verdict="error",
    ),
    "the best bend is wrong for b > 0.9": ClaimEdit(
        Edit(
            "theory/formulas.py",
            "sympy.cos(end) - to_sympy(bias))",
            "sympy.cos(end) - to_sympy(min(bias, Fraction(9, 10))))",
        ),
        claim_ids=["bend-optimum", "optimum-at-any-bias"],
        verdict="error",
    ),
    "the half-width is wrong for b > 0.9": ClaimEdit(
        Edit(
            "theory/formulas.py",
            "sine = to_sympy(bias) *",
            "sine = to_sympy(min(bias, Fraction(9, 10))) *",
        ),
        claim_ids=["loss-formula"],
        verdict="error",
    ),
    "the largest gap's mean is H²/t": ClaimEdit(
        Edit("theory/gaps.py", "harmonic_number(t) / t", "harmonic_number(t) ** 2 / t"),
        claim_ids=["largest-gap"],
        verdict="refuted",
    ),
    "Theorem 4.1 has 4πr √ln r points": ClaimEdit(
        Edit(
            f"{_PAPER}/theorem_4_1/gap_bound.py",
            "r * math.log(r))",
            "r * math.sqrt(math.log(r)))",
        ),
        claim_ids=["theorem-4.1-gap-bound-corrected"],
        verdict="error",
    ),
    "the loss formula without bias breaks": ClaimEdit(
        Edit(f"{_PAPER}/loss_formula/two_arcs.py", "effort.prove(range_of_a())", "effort.prove()"),
        claim_ids=_RESTING_ON_THE_LOSS,
        verdict="error",
    ),
    "the loss formula breaks": ClaimEdit(
        Edit(
            "theory/formulas.py",
            "least(if_overlapping, if_disjoint, if_covering)",
            "least(if_overlapping, if_disjoint)",
        ),
        claim_ids=["fixed-bias-runtime"],
        verdict="error",
    ),
    "the corrected Lemma 3.2 needs a higher fitness": ClaimEdit(
        Edit(
            f"{_PAPER}/lemma_3_2/corrected.py",
            "implies(FITNESS > 1 - c,",
            "implies(FITNESS > 1 - c / 2,",
        ),
        claim_ids=["lemma-3.2-corrected"],
        verdict="error",
    ),
    "a drift is held against another bound than the words name": ClaimEdit(
        Edit(f"{_PAPER}/theorem_3_4/quadratic_potential.py", '"Z/(18H)"', '"Z/(81H)"'),
        claim_ids=["theorem-3.4-potential-corrected", "fixed-bias-potential"],
        verdict="error",
    ),
    "a time is held against another order than the words name": ClaimEdit(
        Edit(f"{_PAPER}/known_runtimes/local_mutation.py", '"Omega(r^2)"', '"Omega(r)"'),
        claim_ids=["local-bina-slow"],
        verdict="error",
    ),
    "a claim on online evaluation runs the standard one": ClaimEdit(
        Edit(
            f"{_PAPER}/outlook/online.py",
            "replace(_BINA, bias=bias) for",
            "Setting(bias=bias, tolerance=_BINA.tolerance) for",
        ),
        claim_ids=["online-bina-bias"],
        verdict="error",
    ),
    "a prose step loses a hypothesis": ClaimEdit(
        Edit(f"{_PAPER}/theorem_4_1_linear/upper_bound.py", "t >= r, t >= _SIGMA]", "t >= r]"),
        claim_ids=["theorem-4.1-linear"],
        verdict="error",
    ),
    "a proof cites an id that does not exist": ClaimEdit(
        Edit(
            f"{_PAPER}/loss_formula/two_arcs.py",
            'cite("loss-formula-without-bias"',
            'cite("loss-formula-without-bais"',
        ),
        claim_ids=_RESTING_ON_THE_LOSS,
        verdict="error",
    ),
}
