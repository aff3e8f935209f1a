"""Section 2.2: why the paper leaves local mutation aside.

The NA and BINA are (1+1) algorithms that fit a neuron to an arc of a circle: a half of it on Half,
and a quarter on Quarter. The NA evolves the neuron's angle, and BINA also its bend. A *free* bias
evolves too. Each gene is in 0..r, for the resolution r.

Local mutation moves a gene by ±1. Harmonic mutation moves it by ±ℓ, with a chance proportional to
1/ℓ. A `Setting` is harmonic BINA without bias on Quarter unless it says otherwise. `exact` solves
its Markov chain for the expected time at each size. Sizes such as "8..64" double: 8, 16, 32, 64.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, exact

from ..shared.words import measured_claim

_SOURCE = "Section 2.2"


@measured_claim(
    "local-na-slow",
    source=f"{_SOURCE}, after Fischer, Larsen and Witt (FOGA 2023)",
    formula=r"E[T_{\mathrm{local}}] = \Omega(r)",
)
def local_na_slow(effort: Effort) -> Finding:
    """The NA is less efficient with local mutation than with harmonic mutation.

    Read as: it takes Ω(r) on Half without bias, and on Quarter with a free bias. The harmonic NA's
    time is polylogarithmic on both (na-half-harmonic and na-quarter). All times here are exact.
    """
    on_half = Setting(algorithm="na", problem="half")
    on_quarter = Setting(algorithm="na", problem="quarter", bias="free")
    sizes = effort.pick(quick="8..64", standard="8..128", deep="8..256")
    finding = _check_local_is_slow(effort, on_half, sizes="2^2..2^10", bound="Omega(r)")
    return finding.backed_by(_check_local_is_slow(effort, on_quarter, sizes, bound="Omega(r)"))


@measured_claim(
    "local-bina-slow",
    source=f"{_SOURCE}, a conjecture",
    formula=r"E[T_{\mathrm{local}}] = \Omega(r^2)",
)
def local_bina_slow(effort: Effort) -> Finding:
    """Local mutation is not effective for BINA.

    Read as: without bias it takes Ω(r²) on Quarter. Wherever the neuron's arc misses the problem's,
    the loss does not depend on the angle, which then walks at random. All times here are exact.
    """
    sizes = effort.pick(quick="8..256", standard="8..256", deep="8..512")
    return _check_local_is_slow(effort, Setting(), sizes, bound="Omega(r^2)")


def _check_local_is_slow(effort: Effort, setting: Setting, sizes: str, bound: str) -> Finding:
    """Check that the exact time grows like this lower bound or faster with local steps.

    The harmonic steps of `setting` are the control: unless the same check rejects the bound for
    them, the finding is inconclusive.
    """
    local = exact(replace(setting, operator="local"), sizes, bound=bound)
    harmonic = exact(setting, sizes, bound=bound)
    table = [
        {"r": local_row.r, "local": local_row.mean, "harmonic": harmonic_row.mean}
        for local_row, harmonic_row in zip(local.rows, harmonic.rows, strict=True)
    ]
    largest_size = local.rows[-1].r
    slowdown = local.rows[-1].mean / harmonic.rows[-1].mean
    subject = f"{setting.algorithm.upper()} on {setting.problem}"
    return (
        effort.judge(local)
        .saying(f"At r = {largest_size} it takes {slowdown:.1f} times the harmonic time.")
        .with_table(f"Exact times of {subject}", table)
        .controlled_by({f"the same lower bound for the harmonic {subject}": effort.judge(harmonic)})
    )
