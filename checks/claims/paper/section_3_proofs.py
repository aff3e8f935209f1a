"""Section 3.1: the steps of Theorem 3.4's proof, and their corrections."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from neurodrift.checks import markov
from neurodrift.checks.claims.effort import Effort, runner_of
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.measuring import of_drift
from neurodrift.checks.claims.reasoning import Point, Points, for_all, within_bounds
from neurodrift.checks.claims.registry import claim
from neurodrift.checks.claims.wedges import is_case_1
from neurodrift.checks.drift import exhaustive, sampled
from neurodrift.checks.drift.question import Question
from neurodrift.checks.drift.rows import Drift
from neurodrift.checks.instance import Instance
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats.growth import Bound, Known
from neurodrift.theory import steps

_PROOF = "Section 3.1, proof of Theorem 3.4"
_CORRECTED = Question.of("X^2 + Y^2 + 2 max(X, Y)^2", "f > 1 - c", "Z/(18H)")
_CORRECTED_FORMULA = r"Z = X^2 + Y^2 + 2\max(X, Y)^2:\quad E[Z_t - Z_{t+1}] \geq Z_t/(18 H_r)"


@claim(
    "theorem-3.4-angle-drift",
    source=_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="It serves only the potential 2X + Y, which another one replaces.",
    formula=r"\frac{1}{2H_r}\left(2Y - 2X + \sum_{j=1}^{X} \frac{2Y}{Y + j}\right)"
    r" \geq \frac{2Y - X}{2H_r}",
)
def angle_drift(effort: Effort) -> Finding:
    """The second line of the proof's first display is at least its third.

    Checked in states with X > Y > 0, as the display assumes, with both sides multiplied by 2H.
    """

    def errors(p: Point) -> tuple[int, int]:
        return int(abs(p.neuron.bend - p.c) * p.instance.r), int(p.offset * p.instance.r)

    def display(p: Point) -> Any:
        x, y = errors(p)
        return 2 * y - 2 * x + sum(Fraction(2 * y, y + j) for j in range(1, x + 1)), ">=", 2 * y - x

    finding = for_all(
        p=sorted(Points(["half"], [8, 16]), key=lambda p: sum(errors(p))),
        where=lambda p: is_case_1(p) and p.neuron.bend > 0 and errors(p)[0] > errors(p)[1] > 0,
        holds=display,
    )
    if finding.witness is None:
        return finding
    instance = Instance.at(Setting(problem="half"), finding.witness["r"])
    x, y = errors(Point(instance, tuple(finding.witness["genes"][0].values())))
    return finding.saying(f"There X = {x} and Y = {y}.")


@claim(
    "theorem-3.4-potential",
    source=_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="A quadratic potential drifts at every size checked.",
    formula=r"Z = 2X + Y:\quad E[Z_t - Z_{t+1}] \geq Z_t/(4 H_r)",
)
def printed_potential(effort: Effort) -> Finding:
    """Z = 2X + Y has drift at least Z/(4H).

    Checked on the proof's own terms: the rate is 1/2, the bend is at most π/2, Lemma 3.2's formula
    holds, and X > Y.
    """
    setting, region = Setting(problem="half", rate="1/2"), "f > 1 - c and theta <= pi/2"
    assumed = exhaustive.drift(setting, 8, Question.of("2X + Y", f"{region} and X > Y", "Z/(4H)"))
    small, large = exhaustive.drift(setting, "8,32", Question.of("2X + Y", region, None)).rows
    genes = tuple(small.worst["genes"][0].values()) if small.worst else None
    sentence = f"Without X > Y, the least drift is {small.min_drift:.6f}, at {genes}."
    return of_drift(assumed).saying(sentence).with_picture(large.picture)


@claim("theorem-3.4-potential-corrected", source=_PROOF, formula=_CORRECTED_FORMULA)
def corrected_potential(effort: Effort) -> Finding:
    """For c ≤ 1/2, where f > 1 − c and the grid holds the optimum, Z = X² + Y² + 2 max(X, Y)² has
    drift at least Z/(18H) at the printed rate."""
    exact = [_corrected_drift(name, sizes) for name, sizes in _verified_sizes(effort).items()]
    samples = effort.pick(20_000, 100_000, 10**6)
    estimate = sampled.drift(runner_of(effort), Setting(), "64,2^60", _CORRECTED, samples)
    first, *others = map(of_drift, exact)
    picture = next(row.picture for row in exact[0].rows if row.r == 64)
    return first.with_picture(picture).backed_by(*others, of_drift(estimate))


@claim(
    "theorem-3.4-entry",
    source=_PROOF,
    expected="fails",
    fault="a gap in a proof",
    effect="The exact entry times grow as O(log² r) all the same.",
    formula=r"\varphi \in [cr/8, 3cr/8],\ \theta \in [0, r/(2c)] \ \Rightarrow\ \mathrm{case}\ 1",
)
def printed_entry(effort: Effort) -> Finding:
    """From case 2, a jump into the stated box leads to case 1.

    The jump must also be accepted. Read in the weakest way: some point of the box is in case 1 and
    at least as fit. The sides are the box's best fitness and the state's.
    """
    grid = Points(["half"], [8, 16])
    best: dict[int, Fraction] = {}
    for p in grid:
        r, (angle, bend) = p.instance.r, p.genes
        if p.c * r / 8 <= angle <= 3 * p.c * r / 8 and bend <= r / (2 * p.c) and is_case_1(p):
            best[r] = max(best.get(r, Fraction(0)), p.fitness)
    return for_all(
        p=grid,
        where=lambda p: not is_case_1(p),
        holds=lambda p: (best[p.instance.r], ">=", p.fitness),
    )


@claim(
    "theorem-3.4-entry-corrected",
    source=_PROOF,
    formula=r"\max_x E_x[\min\{t : f(x_t) > 1 - c\}] = O(\log^2 r)",
)
def corrected_entry(effort: Effort) -> Finding:
    """From every state, the expected time to reach f > 1 − c is O(log² r)."""
    sizes = effort.pick([16, 32, 64, 128], [16, 32, 64, 128, 256], [16, 32, 64, 128, 256, 512])
    times = {r: _entry_time("quarter", r) for r in sizes}
    growth = Bound("log(r)^2").check([_Worst(r, time) for r, time in times.items()])
    rows = [
        {"r": r, "entry": time, "in_units_of_H2": time / float(steps.harmonic_number(r)) ** 2}
        for r, time in times.items()
    ]
    summary = f"Exact times from the worst state of Quarter, r = 16 to {sizes[-1]}. {growth.reason}"
    return Finding(growth.verdict, summary, {"growth": growth}).with_table("Entry times", rows)


@claim(
    "theorem-3.4-explicit",
    source="ours",
    formula=r"E[T] \leq T_{\mathrm{entry}} + (1 + \ln(Z_{\max}/Z_{\min}))/\delta",
)
def explicit_bound(effort: Effort) -> Finding:
    """At each size checked, BINA's expected time from any state is at most the worst entry time
    plus the multiplicative drift theorem's bound for the corrected potential.

    The theorem's hypotheses are checked at each size, and so is δ, the least drift/Z, which is at
    least 1/(18H). This is not a proof for all r.
    """
    rows = []
    for problem, sizes in _verified_sizes(effort).items():
        for row in _corrected_drift(problem, sizes).rows:
            if not (row.holds and row.bounds):
                return of_drift(_corrected_drift(problem, sizes)).backed_by(
                    Finding("inconclusive", f"At r = {row.r}, {row.no_bound_because}.")
                )
            entry = _entry_time(problem, row.r)
            worst = markov.row_of(Instance.at(Setting(problem=problem), row.r)).times.max()
            bound = entry + row.bounds[0].bound
            rows.append(
                {
                    "problem": problem,
                    "r": row.r,
                    "entry": entry,
                    "bound": bound,
                    "exact_time": worst,
                }
            )
    return within_bounds(rows)


@claim("fixed-bias-potential", source="ours", formula=_CORRECTED_FORMULA)
def fixed_bias_potential(effort: Effort) -> Finding:
    """On Quarter at the biases ±1/2, where f > 1 − c, that potential has drift at least Z/(18H).

    X is now the error of the half-width. The grid holds the optimal angle but no optimal bend, and
    Z is 0 on its best points. Nothing is claimed beyond the sizes checked.
    """
    sizes = effort.pick("64", "16,32,64,128", "16,32,64,128,256")
    positive, negative = (
        exhaustive.drift(Setting(bias=b), sizes, _CORRECTED) for b in ("1/2", "-1/2")
    )
    return of_drift(positive).backed_by(of_drift(negative))


@dataclass
class _Worst(Known):
    r: int
    mean: float


def _verified_sizes(effort: Effort) -> dict[str, tuple[int, ...]]:
    """Every size up to a limit whose grid holds the optimum, and some powers of two."""
    limit, powers = effort.pick((24, [64]), (64, [128]), (128, [256, 512]))
    periods = {"quarter": 8, "half": 4, "fraction:1/3": 6, "fraction:1/8": 16}
    return {
        name: (*range(period, limit + 1, period), *(r for r in powers if r % period == 0))
        for name, period in periods.items()
    }


@cache
def _corrected_drift(problem: str, sizes: tuple[int, ...]) -> Drift:
    return exhaustive.drift(Setting(problem=problem), sizes, _CORRECTED)


@cache
def _entry_time(problem: str, r: int) -> float:
    instance = Instance.at(Setting(problem=problem), r)
    survey = exhaustive.Survey(instance, _CORRECTED)
    return float(survey.chain.times(survey.admitted | survey.chain.on_target).mean.max())
