"""Section 2.2: why the paper leaves local mutation aside."""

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
    half = _slow(effort, Setting(algorithm="na", problem="half"), "2^2..2^10", "Omega(r)")
    sizes = effort.pick("8..64", "8..128", "8..256")
    return half.backed_by(_slow(effort, Setting(algorithm="na", bias="free"), sizes, "Omega(r)"))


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
    return _slow(effort, Setting(), effort.pick("8..256", "8..256", "8..512"), "Omega(r^2)")


def _slow(effort: Effort, setting: Setting, sizes: str, bound: str) -> Finding:
    local = exact(replace(setting, operator="local"), sizes, bound=bound)
    harmonic = exact(setting, sizes, bound=bound)
    pairs = list(zip(local.rows, harmonic.rows, strict=True))
    slow, fast = pairs[-1]
    subject = f"{setting.algorithm.upper()} on {setting.problem}"
    rows = ({"r": own.r, "local": own.mean, "harmonic": other.mean} for own, other in pairs)
    return (
        effort.judge(local)
        .saying(f"At r = {slow.r} it takes {slow.mean / fast.mean:.1f} times the harmonic time.")
        .with_table(f"Exact times of {subject}", rows)
        .controlled_by({f"the same lower bound for the harmonic {subject}": effort.judge(harmonic)})
    )
