"""Section 4: Theorems 4.1 and 4.2, the steps of their proofs, and its conjectures."""

import dataclasses
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
import z3

from neurodrift.checks.claims.effort import Effort, runner_of
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.claims.measuring import ERROR_RATE, of_drift, of_growth
from neurodrift.checks.claims.reasoning import Points, for_all, proved
from neurodrift.checks.claims.registry import claim
from neurodrift.checks.claims.samples import long_gap_chance, points_of_4_1, points_of_4_2
from neurodrift.checks.drift import exhaustive, sampled
from neurodrift.checks.drift.question import Question
from neurodrift.checks.instance import Instance
from neurodrift.checks.runs.simulation import Simulation
from neurodrift.checks.setting import Setting
from neurodrift.checks.stats.growth import Bound
from neurodrift.checks.stats.summary import share_interval
from neurodrift.impl import gaps
from neurodrift.theory.proofs import greatest, implies, least

_PERFECT = Setting(algorithm="na", problem="half")
_HARMONIC = dataclasses.replace(_PERFECT, evaluation="online")
_LOCAL = dataclasses.replace(_HARMONIC, operator="local")
_PROOF_1, _PROOF_2 = "Section 4, proof of Theorem 4.1", "Section 4, proof of Theorem 4.2"
_FAR = "Y/2 > 4r/(pi ln r)"  # the paper's distance ξ, or i, is Y/2
_SIZES = "2^8..2^32:4"


@claim(
    "theorem-4.1",
    source="Section 4, Theorem 4.1",
    headline=True,
    formula=r"E[T \mid A] = O(r \log r),\quad P(A) = 1 - O(1/r)",
)
def theorem_4_1(effort: Effort) -> Finding:
    """The local NA without bias takes O(r log r) on online Half, given an event of probability
    1 − O(1/r).

    The event A is that no gap exceeds 2π/r after 4πr ln r points. The means are over all runs,
    which is enough, since E[T | A] ≤ E[T]/P(A).
    """
    sizes = effort.pick("2^5..2^12", "2^6..2^14", "2^6..2^16")
    runs = effort.simulate(_LOCAL, sizes, bound="r log r", runs=effort.pick(300, 1000, 5000))
    event = _event(effort, [16, 64, 256], points_of_4_1, lambda r: 2 * sympy.pi / r)
    return _with_measured_growth(runs, "r").backed_by(event)


@claim(
    "theorem-4.1-distance",
    source=_PROOF_1,
    expected="fails",
    fault="a misprint",
    effect="Harmless: the far side is off by one.",
    formula=r"\xi = \min\{|r/4 - \varphi|,\ 5r/4 - 1 - \varphi\}",
)
def printed_distance(effort: Effort) -> Finding:
    """ξ = min(|r/4 − φ|, 5r/4 − 1 − φ) is the angle's distance from the optimum, wrapped."""
    return _distance_formula([8, 16], off_by=1)


@claim(
    "theorem-4.1-distance-corrected",
    source=_PROOF_1,
    formula=r"\xi = \min\{|r/4 - \varphi|,\ 5r/4 - \varphi\}",
)
def corrected_distance(effort: Effort) -> Finding:
    """ξ = min(|r/4 − φ|, 5r/4 − φ) is the angle's distance from the optimum, wrapped."""
    r, phi = z3.Reals("r phi")
    images = [greatest(r / 4 + k * r - phi, phi - r / 4 - k * r) for k in (-1, 0, 1)]
    formula = least(images[1], 5 * r / 4 - phi)
    step = implies("it is the nearest image", [phi >= 0, phi < r], formula == least(*images))
    return proved(step).backed_by(_distance_formula(list(range(2, 33)), off_by=0))


@claim(
    "theorem-4.1-drift",
    source=_PROOF_1,
    expected="open",
    formula=r"P(\xi_{t+1} = \xi_t - 1) \geq 1/4",
)
def local_drift(effort: Effort) -> Finding:
    """After 4πr ln r points, an iteration reduces ξ with probability at least 1/4.

    Each trial draws a fresh sample. A step towards the optimum is accepted on any sample, so the
    rate and the sign make the chance exactly 1/4. What the proof needs the points for is that a
    step away is rejected, with probability 1 − O(1/r). Both are measured, and decide the verdict. A
    last table has the net drift, which the rare steps away can only lower from 1/4.
    """
    trials, holds = effort.pick(1500, 10_000, 100_000), True
    states = [(r, xi) for r in (16, 64) for xi in (1, 2, r // 4, r // 2 - 1)]
    rows: list[dict[str, Any]] = []
    for r, xi in states:
        job = Instance.at(_LOCAL, r).job(effort.seed, 1, (r // 4 + xi,), purpose=f"from {xi}")
        job = dataclasses.replace(job, batch=points_of_4_1(r))
        moves = runner_of(effort).run(job, trials, store=False).genes[:, 0] - job.start[0]
        closer, further = int((moves == -1).sum()), int((moves == 1).sum())
        error_rate = ERROR_RATE / len(states)
        holds &= share_interval(closer, trials, error_rate)[1] >= 1 / 4
        holds &= share_interval(further, trials, error_rate)[0] <= 1 / r
        shares = {"closer": closer / trials, "ci": share_interval(closer, trials)}
        rows.append({"r": r, "xi": xi, "runs": trials, **shares, "further": further / trials})
    towards, away = ([row[key] for row in rows] for key in ("closer", "further"))
    finding = Finding(
        "consistent" if holds else "contradicted",
        f"In {len(states)} states, {min(towards):.3f} to {max(towards):.3f} of {trials} trials "
        f"reduced ξ, and at most {max(away):.3f} raised it.",
        {"error_rate": ERROR_RATE},
    ).with_table("The share of iterations that move closer, and further away", rows)
    question = Question.of("Y/2", None, "1/4")
    drift = of_drift(sampled.drift(runner_of(effort), _LOCAL, 16, question, trials, "4 pi r ln r"))
    return finding.saying("", tables=[*finding.evidence["tables"], *drift.evidence["tables"]])


@claim(
    "theorem-4.2",
    source="Section 4, Theorem 4.2",
    headline=True,
    formula=r"E[\min\{t : 1 - f(x_t) \leq 2/\ln r\} \mid A] = O(\log^2 r)",
)
def theorem_4_2(effort: Effort) -> Finding:
    """The NA without bias reaches an error of O(1/log r) on online Half in O(log² r), given an
    event of probability 1 − O(1/r).

    The error is read as a loss of at most 2/ln r. The event A is that no gap exceeds 2/ln r after
    6 ln² r points. The means are over all runs, which is enough, since E[T | A] ≤ E[T]/P(A).
    """
    setting = dataclasses.replace(_HARMONIC, tolerance="2/ln r")
    runs = effort.simulate(setting, "2^8..2^60:4", bound="log(r)^2", runs=max(effort.runs, 1000))
    event = _event(effort, [2**8, 2**16, 2**32], points_of_4_2, lambda r: 2 / sympy.log(r))
    return _with_measured_growth(runs, "log r log log r").backed_by(event)


@claim(
    "theorem-4.2-drift",
    source=_PROOF_2,
    expected="fails",
    fault="a gap in a proof",
    effect="It holds with 4H for 2H, so only a constant changes.",
    formula=r"i > \frac{4r}{\pi \ln r}:\quad E[\xi_t - \xi_{t+1}] \geq i/(2 H_r)",
)
def printed_harmonic_drift(effort: Effort) -> Finding:
    """At a distance i > 4r/(π ln r), the drift is at least i/(2H).

    The proof's sum leaves out the factors 1/2 for the sign and the rate. It is checked on a perfect
    sample, that is, under standard evaluation.
    """
    return of_drift(exhaustive.drift(_PERFECT, "64,256", Question.of("Y/2", _FAR, "Z/(2H)")))


@claim(
    "theorem-4.2-drift-corrected",
    source=_PROOF_2,
    formula=r"E[\xi_t - \xi_{t+1}] \geq i/(4 H_r)",
)
def corrected_harmonic_drift(effort: Effort) -> Finding:
    """On a perfect sample, the drift at every distance i is at least i/(4H).

    On finite samples, at i > 4r/(π ln r) and after 6 ln² r points, it is measured and not proved.
    """
    sizes = effort.pick("16,64,256", "2^2..2^12", "2^2..2^14")
    exact = exhaustive.drift(_PERFECT, sizes, Question.of("Y/2", None, "Z/(4H)"))
    finite = sampled.drift(
        runner_of(effort), _HARMONIC, effort.pick("64", "64,2^20", "64,2^20,2^40"),
        Question.of("Y/2", _FAR, "Z/(4H)"), effort.pick(4000, 10_000, 50_000),
    )  # fmt: skip
    return of_drift(exact).backed_by(of_drift(finite))


@claim("online-quarter", source="Section 4, a conjecture", formula=r"E[T] = O(\log^3 r)")
def online_quarter(effort: Effort) -> Simulation:
    """The NA with a free bias reaches a loss of at most 1/ln² r on online Quarter in O(log³ r)."""
    setting = Setting(algorithm="na", bias="free", evaluation="online", tolerance="1/ln(r)^2")
    return effort.simulate(setting, _SIZES, bound="log(r)^3")


@claim(
    "online-bina",
    source="Section 4, a conjecture that we made precise",
    formula=r"E[T] = O(\log^2 r)",
)
def online_bina(effort: Effort) -> Simulation:
    """BINA without bias reaches a loss of at most 1/(2 ln r) on online Quarter in O(log² r)."""
    setting = Setting(evaluation="online", tolerance="1/(2 ln r)")
    return effort.simulate(setting, "2^8..2^60:4", bound="log(r)^2")


def _with_measured_growth(runs: Simulation, tighter: str) -> Finding:
    growth, last = Bound(tighter).check(runs.rows), runs.rows[-1]
    return of_growth(runs).saying(
        f"At the largest size the mean is {last.mean / growth.values[-1]:.2f}·{tighter}, "
        f"and O({tighter}) is {growth.verdict}."
    )


def _event(
    effort: Effort, sizes: list[int], points: Callable[[int], int], longest: Callable[[int], Any]
) -> Finding:
    """Whether the chance of a longer gap is at most 1/r, by its exact law and on real samples."""
    rows, fits = [], True
    for r in sizes:
        t = points(r)
        count = min(effort.pick(2, 10, 100) * 10**6 // t, 100_000)
        largest = 2 * math.pi * gaps.sample_largest(effort.rng(f"event {r}"), t, count)
        hits, exact = (
            int((largest > float(longest(r))).sum()),
            float(long_gap_chance(t, longest(r))),
        )
        low, high = share_interval(hits, count, ERROR_RATE / len(sizes))
        fits &= low <= exact <= min(high, 1 / r)
        rows.append(
            {
                "r": r,
                "t": t,
                "runs": count,
                "share": hits / count,
                "ci": share_interval(hits, count),
                "exact": exact,
                "bound": 1 / r,
            }
        )
    agreement = "below 1/r, and fits the samples" if fits else "above 1/r, or misfits the samples"
    summary = f"The event's exact chance of failing is {agreement}."
    return Finding("consistent" if fits else "contradicted", summary).with_table(
        "How often the event fails", rows
    )


def _distance_formula(sizes: list[int], off_by: int) -> Finding:
    def holds(p: Any) -> Any:
        (phi,), quarter = p.genes, Fraction(p.instance.r, 4)
        return min(abs(quarter - phi), 5 * quarter - off_by - phi), "==", p.offset * 2 * quarter

    return for_all(holds, p=Points(["half"], sizes, algorithm="na"))
