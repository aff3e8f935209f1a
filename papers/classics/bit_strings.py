"""The (1+1) EA on bit strings: bits flip at some rate, and the offspring stays if no worse."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import optimize

from neurodrift import Draw, Effort, Finding, Process, claim, exact, for_all


def _on_jump(gap: int) -> Process:
    """The state is the number of ones. With the gap 1, Jump is OneMax."""

    def value(ones: int, n: int) -> int:
        return gap + ones if ones <= n - gap or ones == n else n - ones

    def step(ones: int, draw: Draw, n: int) -> int:
        child = ones - draw.binomial(ones, 1 / n) + draw.binomial(n - ones, 1 / n)
        return child if value(child, n) >= value(ones, n) else ones

    name = "(1+1) EA on " + ("OneMax" if gap == 1 else f"Jump with gap {gap}")
    return Process(
        lambda draw, n: draw.binomial(n, 1 / 2), step, lambda ones, n: ones == n, name=name
    )


@claim(
    "onemax",
    source="Hwang, Panholzer, Rolin, Tsai and Chen (2018)",
    formula=r"E[T] = e n \ln n - 1.8925\,n + \frac{e}{2} \ln n + 0.5978 + O(\log n / n)",
)
def onemax(effort: Effort) -> Finding:
    """At the rate 1/n, the (1+1) EA takes e n ln n − 1.8925 n + (e/2) ln n + 0.5978 iterations on
    OneMax, up to O(log n / n).

    The two constants are cut after four decimals, which adds up to (n + 1)/10^4 to the error. For
    the O(·), 4 ln n / n is allowed. As a control, the same check must reject the expansion without
    its constant term.
    """
    sizes = effort.pick("25..200", "25..400", "25..800")
    rows = []
    for row in exact(_on_jump(1), sizes).rows:
        n, log = row.r, math.log(row.r)
        expansion = math.e * n * log - 1.8925 * n + math.e / 2 * log + 0.5978
        allowed = 4 * log / n + (n + 1) / 10**4
        rows.append({"n": n, "exact": row.mean, "error": row.mean - expansion, "allowed": allowed})

    def fits(dropped: float) -> Finding:
        errors = [abs(row["error"] + dropped) for row in rows]
        within = all(error <= row["allowed"] for error, row in zip(errors, rows, strict=True))
        summary = (
            f"From n = {rows[0]['n']} to {rows[-1]['n']}, the expansion is off by at most "
            f"{max(errors):.3f} iterations."
        )
        return Finding("consistent" if within else "contradicted", summary)

    finding = fits(0).controlled_by({"the expansion without its constant term": fits(0.5978)})
    return finding.with_table("Exact times beside the expansion", rows)


def _leading_ones(bits: Any) -> int:
    count = 0
    while count < len(bits) and bits[count]:
        count += 1
    return count


def _flip_bits(bits: Any, draw: Draw, n: int) -> Any:
    child = bits.copy()
    for place in range(n):
        child[place] ^= draw.chance(1 / n)
    return child if _leading_ones(child) >= _leading_ones(bits) else bits


def _uniform_bits(draw: Draw, n: int) -> Any:
    bits = np.zeros(n, np.int64)
    for place in range(n):
        bits[place] = draw.below(2)
    return bits


def _with_free_riders(leading: int, draw: Draw, n: int) -> int:
    while leading < n and draw.chance(1 / 2):
        leading += 1
    return leading


def _on_leading_ones(chi: float) -> Process:
    """The state is the number of leading ones, since the bits after the first zero stay uniform."""

    def step(leading: int, draw: Draw, n: int) -> int:
        improves = draw.chance(chi / n) and draw.binomial(leading, chi / n) == 0
        return _with_free_riders(leading + 1, draw, n) if improves else leading

    return Process(lambda draw, n: _with_free_riders(0, draw, n), step, lambda k, n: k == n)


def _leading_ones_time(n: int, p: Any) -> Any:
    return ((1 - p) ** (1 - n) - (1 - p)) / (2 * p**2)


@claim(
    "leading-ones",
    source="Böttcher, Doerr and Neumann (2010)",
    formula=r"E[T] = \frac{(1 - p)^{1 - n} - (1 - p)}{2p^2}",
)
def leading_ones(effort: Effort) -> Finding:
    """At the rate p, the (1+1) EA takes ((1 − p)^(1 − n) − (1 − p))/(2p²) iterations on
    LeadingOnes.

    It is checked in fractions on whole bit strings at the rate 1/n, and to nine digits on the
    number of leading ones at the rate 1.59/n.
    """
    literal = Process(_uniform_bits, _flip_bits, lambda bits, n: _leading_ones(bits) == n)
    sizes = range(2, effort.pick(5, 6, 7) + 1)
    fractions = {row.r: row.exact for row in exact(literal, sizes, rational=True).rows}
    floats = {row.r: row.mean for row in exact(_on_leading_ones(1.59), "10,50,200").rows}

    def exactly(n: int) -> Any:
        return fractions[n], "==", _leading_ones_time(n, Fraction(1, n))

    def closely(n: int) -> Any:
        return abs(floats[n] / _leading_ones_time(n, 1.59 / n) - 1), "<=", 1e-9

    return for_all(exactly, n=fractions).backed_by(for_all(closely, n=floats))


@claim(
    "leading-ones-best-rate",
    source="Böttcher, Doerr and Neumann (2010)",
    formula=r"\mathrm{argmin}_p\ E[T] \approx 1.59/n",
)
def best_rate(effort: Effort) -> Finding:
    """For large n, the time on LeadingOnes is least near the rate 1.59/n.

    The least point of the formula in leading-ones must round to 1.59. At n = 200, the exact chain
    must be faster there than at 1.5/n and 1.7/n.
    """

    def best(n: int) -> float:
        search = optimize.minimize_scalar(lambda chi: _leading_ones_time(n, chi / n), bounds=(1, 3))
        return float(search.x)

    times = {chi: exact(_on_leading_ones(chi), 200).rows[0].mean for chi in (1.5, 1.59, 1.7)}
    return (
        for_all(n=[10**3, 10**4, 10**6], holds=lambda n: (abs(best(n) - 1.59), "<", 0.005))
        .backed_by(for_all(chi=[1.5, 1.7], holds=lambda chi: (times[1.59], "<", times[chi])))
        .saying(f"At n = 10^6 the best rate is {best(10**6):.4f}/n.")
        .with_table("Exact times at n = 200", ({"n_p": c, "exact": t} for c, t in times.items()))
    )


@claim("jump", source="Droste, Jansen and Wegener (2002)", formula=r"E[T] = \Theta(n^k)")
def jump(effort: Effort) -> Finding:
    """At the rate 1/n, the (1+1) EA takes Θ(n^k) iterations on Jump with a gap k ≥ 2."""
    sizes = effort.pick("16..256", "16..256", "16..512")
    first, *others = (
        effort.judge(
            exact(_on_jump(k), sizes, bound=f"Theta(n^{k})"),
            control=[f"n^{k - 1}", f"Omega(n^{k + 1})"],
        )
        for k in effort.pick([2], [2, 3], [2, 3, 4, 6])
    )
    return first.backed_by(*others)
