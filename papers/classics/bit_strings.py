"""The (1+1) EA on strings of n bits: its known runtimes on OneMax, LeadingOnes and Jump.

Each bit flips at the mutation rate p, and the offspring replaces the parent if it is no worse. A
`Process` describes the algorithm by its start, its step and its target, with all randomness from
`draw`. `exact` computes the expected time from those three functions. It returns a row for each
size, whose `r` is n and whose `mean` is the time. Sizes such as "25..200" double from one to the
next. `for_all` checks a comparison at each listed value. A *control* is a false statement, which
the same check must reject.
"""

import math
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from neurodrift import Draw, Effort, Finding, Process, claim, exact, for_all

_Bits = NDArray[np.int64]
_Rate = TypeVar("_Rate", float, Fraction)
_Comparison = tuple[Any, str, Any]  # for `for_all`: the left side, a relation and the right side


def _ea_on_jump(gap: int) -> Process:
    """Return the EA at the rate 1/n on Jump, which with the gap 1 is OneMax.

    Jump is OneMax with a valley: the strings with 1 to gap − 1 zeros are the worst. The fitness
    depends only on the number of ones, so that number is the state.
    """

    def fitness(ones: int, n: int) -> int:
        is_in_gap = n - gap < ones < n
        return n - ones if is_in_gap else gap + ones

    def step(ones: int, draw: Draw, n: int) -> int:
        lost = draw.binomial(ones, 1 / n)
        gained = draw.binomial(n - ones, 1 / n)
        offspring = ones - lost + gained
        return offspring if fitness(offspring, n) >= fitness(ones, n) else ones

    problem = "OneMax" if gap == 1 else f"Jump with gap {gap}"
    return Process(
        start=lambda draw, n: draw.binomial(n, 1 / 2),
        step=step,
        done=lambda ones, n: ones == n,
        name=f"(1+1) EA on {problem}",
    )


_CONSTANT_TERM = 0.5978  # of the expansion of the time on OneMax


@dataclass(frozen=True)
class _ExpansionRow:
    """The exact time on OneMax at one size, and how far it is above the expansion."""

    n: int
    exact: float
    error: float
    allowed: float  # the largest absolute error that fits the claim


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
    sizes = effort.pick(quick="25..200", standard="25..400", deep="25..800")
    times = exact(_ea_on_jump(gap=1), sizes)
    rows = [_compare_with_expansion(row.r, row.mean) for row in times.rows]
    control = _check_errors(rows, dropped_term=_CONSTANT_TERM)
    finding = _check_errors(rows, dropped_term=0).controlled_by(
        {"the expansion without its constant term": control}
    )
    return finding.with_table("Exact times beside the expansion", [asdict(row) for row in rows])


def _compare_with_expansion(n: int, exact_time: float) -> _ExpansionRow:
    """Return the error of the expansion at this size, and the error that the claim allows."""
    ln_n = math.log(n)
    expansion = math.e * n * ln_n - 1.8925 * n + math.e / 2 * ln_n + _CONSTANT_TERM
    allowed = 4 * ln_n / n + (n + 1) / 10**4
    return _ExpansionRow(n, exact_time, exact_time - expansion, allowed)


def _check_errors(rows: list[_ExpansionRow], dropped_term: float) -> Finding:
    """Check that the expansion, less `dropped_term`, is within the allowed error at every size."""
    errors = [abs(row.error + dropped_term) for row in rows]
    fits = all(error <= row.allowed for error, row in zip(errors, rows, strict=True))
    summary = (
        f"From n = {rows[0].n} to {rows[-1].n}, the expansion is off by at most "
        f"{max(errors):.3f} iterations."
    )
    return Finding("consistent" if fits else "contradicted", summary)


def _count_leading_ones(bits: _Bits) -> int:
    count = 0
    while count < len(bits) and bits[count]:
        count += 1
    return count


def _draw_uniform_bits(draw: Draw, n: int) -> _Bits:
    bits = np.zeros(n, np.int64)
    for place in range(n):
        bits[place] = draw.below(2)
    return bits


def _step_on_bits(parent: _Bits, draw: Draw, n: int) -> _Bits:
    """Make one iteration on LeadingOnes at the rate 1/n, with the whole string as the state."""
    offspring = parent.copy()
    for place in range(n):
        offspring[place] ^= draw.chance(1 / n)
    return offspring if _count_leading_ones(offspring) >= _count_leading_ones(parent) else parent


def _add_free_riders(leading: int, draw: Draw, n: int) -> int:
    """Draw the number of leading ones of a string with `leading` ones and then uniform bits."""
    while leading < n and draw.chance(1 / 2):
        leading += 1
    return leading


def _ea_on_leading_ones(chi: float) -> Process:
    """Return the EA at the rate χ/n on LeadingOnes.

    The state is the number of leading ones, since the bits after the first zero stay uniform.
    """

    def step(leading: int, draw: Draw, n: int) -> int:
        # The first zero must flip, and none of the ones before it.
        improves = draw.chance(chi / n) and draw.binomial(leading, chi / n) == 0
        return _add_free_riders(leading + 1, draw, n) if improves else leading

    return Process(
        start=lambda draw, n: _add_free_riders(0, draw, n),
        step=step,
        done=lambda leading, n: leading == n,
    )


def _leading_ones_time(n: int, p: _Rate) -> _Rate:
    """Return the expected time on LeadingOnes, by the formula of Böttcher, Doerr and Neumann."""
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
    on_bits = Process(
        start=_draw_uniform_bits,
        step=_step_on_bits,
        done=lambda bits, n: _count_leading_ones(bits) == n,
    )
    sizes = range(2, effort.pick(quick=5, standard=6, deep=7) + 1)
    # With `rational`, a row's `exact` is its time as a fraction.
    rational_times = {row.r: row.exact for row in exact(on_bits, sizes, rational=True).rows}
    float_times = {row.r: row.mean for row in exact(_ea_on_leading_ones(1.59), "10,50,200").rows}

    def holds_exactly(n: int) -> _Comparison:
        return rational_times[n], "==", _leading_ones_time(n, Fraction(1, n))

    def holds_to_nine_digits(n: int) -> _Comparison:
        relative_error = abs(float_times[n] / _leading_ones_time(n, 1.59 / n) - 1)
        return relative_error, "<=", 1e-9

    finding = for_all(holds_exactly, n=rational_times)
    return finding.backed_by(for_all(holds_to_nine_digits, n=float_times))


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
    times = {chi: exact(_ea_on_leading_ones(chi), 200).rows[0].mean for chi in (1.5, 1.59, 1.7)}
    # The column n_p is n times the rate.
    table = [{"n_p": chi, "exact": time} for chi, time in times.items()]
    return (
        for_all(lambda n: (abs(_best_chi(n) - 1.59), "<", 0.005), n=[10**3, 10**4, 10**6])
        .backed_by(for_all(lambda chi: (times[1.59], "<", times[chi]), chi=[1.5, 1.7]))
        .saying(f"At n = 10^6 the best rate is {_best_chi(10**6):.4f}/n.")
        .with_table("Exact times at n = 200", table)
    )


def _best_chi(n: int) -> float:
    """Return the χ from 1 to 3 whose rate χ/n minimises the formula for LeadingOnes."""
    search = optimize.minimize_scalar(lambda chi: _leading_ones_time(n, chi / n), bounds=(1, 3))
    return float(search.x)


@claim("jump", source="Droste, Jansen and Wegener (2002)", formula=r"E[T] = \Theta(n^k)")
def jump(effort: Effort) -> Finding:
    """At the rate 1/n, the (1+1) EA takes Θ(n^k) iterations on Jump with a gap k ≥ 2."""
    sizes = effort.pick(quick="16..256", standard="16..256", deep="16..512")
    findings = []
    for gap in effort.pick(quick=[2], standard=[2, 3], deep=[2, 3, 4, 6]):
        times = exact(_ea_on_jump(gap), sizes, bound=f"Theta(n^{gap})")
        findings.append(effort.judge(times, control=[f"n^{gap - 1}", f"Omega(n^{gap + 1})"]))
    return findings[0].backed_by(*findings[1:])
