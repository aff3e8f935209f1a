"""Beyond the paper: BINA with one mutated gene in each iteration, and with four offspring.

BINA is the paper's (1+1) EA on a neuron's angle and bend, two genes with the values 0..r. It makes
one offspring, in which each gene takes a harmonic step with the chance 1/3, the *printed rate*. The
problem Quarter labels a quarter of the circle positive. Each variant is compared with BINA by the
mean time to the best neuron, in simulations with one row of runs for each r.

`check_ratios(…, low=1)` checks that BINA's mean over the variant's is at least 1 in every row.
"""

import numpy as np
from numpy.typing import NDArray

from neurodrift import Draw, Effort, Finding, Process, Setting, claim, mutation

from ..shared.ratios import check_ratios, format_ratios, format_span, pair_rows

_Genes = NDArray[np.int64]

_BINA = Setting()  # the default: BINA on Quarter, with the bias fixed at 0
_SIZES = "2^8,2^20,2^60"
_OFFSPRING = 4


# The simulator wraps the genes that a `mutation` returns back into their range.
@mutation
def one_gene(genes: _Genes, draw: Draw, r: int) -> _Genes:
    """Move one uniformly chosen gene by ±ℓ, where ℓ in 1..r has a chance proportional to 1/ℓ."""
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
    # An iteration mutates neither gene with the chance (2/3)² = 4/9, so 5/9 of them are not idle.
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


ONE_PLUS_FOUR = Process(start=_BINA.start, step=_generation, done=_BINA.done, name="(1+4) BINA")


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
    bina_rows = effort.simulate(_BINA, _SIZES).rows
    generations = effort.simulate(ONE_PLUS_FOUR, _SIZES).rows
    evaluations = [effort.summarise(row.r, _OFFSPRING * row.times) for row in generations]
    label = "BINA / (1+4) BINA"
    finding = check_ratios(effort, pair_rows(label, bina_rows, evaluations), low=1)
    speedups = format_ratios(pair_rows(label, bina_rows, generations))
    return finding.saying(f"In generations, it is {speedups} times as fast.")
