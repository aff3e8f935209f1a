"""Section 3.2: the conjectures on a free bias and on two neurons."""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, claim, exact

from .orders import Order, order_claim

_SOURCE = "Section 3.2, a conjecture"
_CONSTANT_CHANCE = r"P(T = O(\log^2 r)) \geq 1/8"
_TWO = Setting(problem="two-quarters", neurons=2, tolerance="4/r")
_SIZES, _CAP = "2^7..2^28:3", 10_000


@order_claim("free-bias-runtime", Order("log^2 r", too_small="log r"), source=_SOURCE)
def free_bias_runtime(effort: Effort, order: Order) -> Finding:
    """On Half, BINA with a free bias reaches a loss of at most 2/r in O(log² r).

    The tolerance matters. The grid holds very few exact optima, and hitting one takes polynomial
    time.
    """
    setting = Setting(problem="half", bias="free", tolerance="2/r")
    solved = exact(replace(setting, tolerance=None), "8,16,32").rows
    rows = [{"r": row.r, "optima": int((row.times == 0).sum()), "mean": row.mean} for row in solved]
    finding = order.check(effort, [setting], "2^8..2^32:2")
    return finding.with_table("Without a tolerance: the exact time to f = 1", rows)


@claim("two-neurons", source=_SOURCE, formula=_CONSTANT_CHANCE)
def two_neurons(effort: Effort) -> Finding:
    """Two neurons solve TwoQuarters quickly with constant probability.

    Read as: without bias, an eighth of the runs reach a loss of at most 4/r within O(log² r)
    iterations. So the bound is on that quantile of T, whatever the other runs take.
    """
    return _succeeds(effort, _TWO, effort.pick(600, 2000, 20_000))


@claim("two-neurons-bias", source=_SOURCE, formula=_CONSTANT_CHANCE)
def two_neurons_with_bias(effort: Effort) -> Finding:
    """Two neurons solve TwoQuarters quickly with constant probability at the bias 1/2, and with a
    free bias.

    The paper expects this at any fixed or free bias. It is read as in two-neurons.
    """
    runs = effort.pick(400, 1000, 10_000)
    fixed = _succeeds(effort, replace(_TWO, bias="1/2"), runs)
    return fixed.backed_by(_succeeds(effort, replace(_TWO, bias="free"), runs))


def _succeeds(effort: Effort, setting: Setting, runs: int) -> Finding:
    measured = effort.simulate(
        setting, _SIZES, bound="log^2 r", quantile=1 / 8, runs=runs, cap=_CAP
    )
    shares = [1 - row.censored / row.runs for row in measured.rows]
    return effort.judge(measured, control="log r").saying(
        f"Within {_CAP} iterations, {min(shares):.0%} to {max(shares):.0%} of the runs succeed."
    )
