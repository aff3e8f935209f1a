"""Section 2.2: why the paper leaves local mutation aside.

Local mutation moves a gene by ±1. Harmonic mutation moves it by ±ℓ, with a chance proportional to
1/ℓ. r is the resolution, and a `Setting` is BINA without bias on Quarter unless it says otherwise.
"""

from dataclasses import replace

from neurodrift import Effort, Finding, Setting, claim, exact

_SOURCE = "Section 2.2"


@claim(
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
    sizes = effort.pick("8..64", "8..128", "8..256")
    finding = _check_local_is_slow(effort, on_half, "2^2..2^10", "Omega(r)")
    return finding.backed_by(_check_local_is_slow(effort, on_quarter, sizes, "Omega(r)"))


@claim(
    "local-bina-slow",
    source=f"{_SOURCE}, a conjecture",
    formula=r"E[T_{\mathrm{local}}] = \Omega(r^2)",
)
def local_bina_slow(effort: Effort) -> Finding:
    """Local mutation is not effective for BINA.

    Read as: without bias it takes Ω(r²) on Quarter. Wherever the neuron's arc misses the problem's,
    the loss does not depend on the angle, which then walks at random. All times here are exact.
    """
    sizes = effort.pick("8..256", "8..256", "8..512")
    return _check_local_is_slow(effort, Setting(), sizes, "Omega(r^2)")


def _check_local_is_slow(effort: Effort, setting: Setting, sizes: str, bound: str) -> Finding:
    """Check that local steps meet this lower bound on the exact time, and harmonic steps do not."""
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
