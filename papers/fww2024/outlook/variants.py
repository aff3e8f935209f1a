"""Beyond the paper: BINA with one mutated gene in each iteration, and with four offspring.

BINA itself mutates each gene independently, and makes one offspring. Each variant is compared with
it by the mean time on Quarter without bias. r is the resolution.
"""

import numpy as np
from numpy.typing import NDArray

from neurodrift import Draw, Effort, Finding, Process, Setting, claim, mutation

from ..shared.ratios import check_ratios, format_ratios, format_span, pair_rows

_Genes = NDArray[np.int64]

_BINA = Setting()
_SIZES = "2^8,2^20,2^60"
_OFFSPRING = 4


@mutation
def one_gene(genes: _Genes, draw: Draw, r: int) -> _Genes:
    """Move one uniformly chosen gene by a harmonic step."""
    genes[draw.below(len(genes))] += draw.sign() * draw.harmonic(r)
    return genes


@claim(
    "one-gene-faster",
    source="ours, after Section 2.2",
    expected="open",
    formula=r"E[T_{\mathrm{one\ gene}}] < E[T_{\mathrm{BINA}}]",
)
def one_gene_faster(effort: Effort) -> Finding:
    """On Quarter without bias, mutating exactly one gene in each iteration beats BINA's mutation.

    At the printed rate, 4/9 of BINA's iterations mutate no gene. The summary also compares the two
    with those left out.
    """
    bina_rows = effort.simulate(_BINA, _SIZES).rows
    one_gene_rows = effort.simulate(Setting(operator=one_gene), _SIZES).rows
    pairs = pair_rows("BINA / one gene", bina_rows, one_gene_rows)
    ratios_without_idling = [pair.ratio * 5 / 9 for pair in pairs]
    return check_ratios(effort, pairs, low=1).saying(
        f"BINA takes {format_ratios(pairs)} times as long, and without its idle "
        f"iterations {format_span(ratios_without_idling)} times."
    )


def _generation(parent: _Genes, draw: Draw, r: int) -> _Genes:
    """Return the best of the offspring if it is no worse than the parent, and else the parent.

    `compare` is negative if its first argument has the smaller loss.
    """
    best = _BINA.mutate(parent, draw, r)
    for _ in range(_OFFSPRING - 1):
        offspring = _BINA.mutate(parent, draw, r)
        if _BINA.compare(offspring, best, r) < 0:
            best = offspring
    return best if _BINA.compare(best, parent, r) <= 0 else parent


@claim(
    "one-plus-lambda-faster",
    source="Section 2.3, future work",
    expected="open",
    formula=r"\lambda\, E[T_{(1+\lambda)}] < E[T_{\mathrm{BINA}}], \quad \lambda = 4",
)
def one_plus_lambda_faster(effort: Effort) -> Finding:
    """On Quarter without bias, a (1+4) BINA needs fewer evaluations than BINA.

    The paper only names populations as future work. This question is ours. A generation makes four
    offspring, and the best of them replaces the parent if it is no worse.
    """
    process = Process(_BINA.start, _generation, _BINA.done, name="(1+4) BINA")
    bina_rows = effort.simulate(_BINA, _SIZES).rows
    generations = effort.simulate(process, _SIZES).rows
    evaluations = [effort.summarise(row.r, _OFFSPRING * row.times) for row in generations]
    label = "BINA / (1+4) BINA"
    finding = check_ratios(effort, pair_rows(label, bina_rows, evaluations), low=1)
    speedups = format_ratios(pair_rows(label, bina_rows, generations))
    return finding.saying(f"In generations, it is {speedups} times as fast.")
