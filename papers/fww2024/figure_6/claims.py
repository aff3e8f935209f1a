"""Section 5.1: what the paper reads from Figure 6, held against our runs.

The figure compares two (1+1) EAs that train a neuron whose genes have the values 0..r. The NA
evolves its angle, and BINA its bend too. A *variant* is one of them with no bias, a fixed one, or a
*free* one that evolves. `FIXED_BINAS` have the bias 0 or 1/2, and `ALL_BINAS` add the free one. The
`PROBLEMS` Half and Quarter label that share of the circle positive. The *printed rates* of mutation
are 1/2 for the NA and 1/3 for BINA.

Each claim pairs the median times of two variants at several r, and `check_ratios` checks that all
ratios lie from `low` to `high`. So `low=1` says that the numerator is the slower variant.
"""

from neurodrift import Effort, Finding, claim

from ..shared.ratios import RowPair, check_ratios, format_ratios, pair_rows
from .runs import (
    ALL_BINAS, FIXED_BINAS, FREE_BINA, FREE_NA, PROBLEMS, SIZES, UNBIASED_NA, VARIANTS,
    pair_medians, tabulate_panel, with_median_as_mean,
)  # fmt: skip

_SOURCE = "Section 5.1, Figure 6"
_NOT_REPRODUCED = "an experiment not reproduced"


@claim(
    "figure-6-na-fastest",
    source=_SOURCE,
    formula=r"\mathrm{median}(T_{\mathrm{other}}) > \mathrm{median}(T_{\mathrm{NA},\ b = 0})",
)
def na_fastest(effort: Effort) -> Finding:
    """On Half, the NA without bias is the fastest.

    The figure plots medians, so those are compared. The paper does not state its stopping rule.
    Every run here ends at a loss of at most 2/r.
    """
    pairs = pair_medians(
        effort, ["half"], numerators=[FREE_NA, *ALL_BINAS], denominators=[UNBIASED_NA]
    )
    finding = check_ratios(effort, pairs, low=1, statistic="median")
    panels = {problem: tabulate_panel(effort, problem) for problem in PROBLEMS}
    for problem, rows in panels.items():
        finding = finding.with_table(f"Figure 6, redone: {problem}", rows)
    title = "Figure 6, redone: medians and quartiles of the time to a loss of at most 2/r"
    return finding.with_picture({"kind": "quartiles", "title": title, "panels": panels})


@claim(
    "figure-6-free-bias",
    source=_SOURCE,
    formula=r"2/3 \leq \mathrm{median}(T_{\mathrm{free}}) / \mathrm{median}(T_{\mathrm{fixed}})"
    r" \leq 3/2",
)
def free_bias_is_as_fast(effort: Effort) -> Finding:
    """BINA with a free bias is about as fast as with a fixed one.

    Read as: its median time to a loss of at most 2/r is within a factor of 3/2.
    """
    pairs = pair_medians(effort, PROBLEMS, numerators=[FREE_BINA], denominators=FIXED_BINAS)
    return check_ratios(effort, pairs, low=2 / 3, high=3 / 2, statistic="median")


@claim(
    "figure-6-free-bias-faster",
    source=_SOURCE,
    expected="open",
    fault=_NOT_REPRODUCED,
    effect="The paper's rates and stopping rule may differ from ours. No theorem depends on it.",
    formula=r"r \geq 3600:\quad \mathrm{median}(T_{\mathrm{fixed}})"
    r" > \mathrm{median}(T_{\mathrm{free}})",
)
def free_bias_faster(effort: Effort) -> Finding:
    """At larger resolutions on Quarter, BINA is faster with a free bias than with a fixed one.

    Read as: at r = 3600 and 12000, by the median time to a loss of at most 2/r, at the printed
    rate 1/3. The difference is small, so this takes more runs than the rest of the figure.
    """
    runs = effort.pick(quick=6000, standard=20_000, deep=100_000)
    medians = {}
    for variant in ALL_BINAS:
        simulation = effort.simulate(VARIANTS[variant], SIZES[-2:], runs=runs)  # on Quarter
        # `check_ratios` compares means, so each row's median takes the place of its mean.
        medians[variant] = [with_median_as_mean(row) for row in simulation.rows]
    pairs = []
    for variant in FIXED_BINAS:
        pairs += pair_rows(f"({variant}) / ({FREE_BINA})", medians[variant], medians[FREE_BINA])
    finding = check_ratios(effort, pairs, low=1, statistic="median")
    return finding.saying(f"A fixed bias takes {format_ratios(pairs)} times as long.")


@claim(
    "figure-6-na-slowest",
    source=_SOURCE,
    expected="open",
    fault=_NOT_REPRODUCED,
    effect="The order depends on the mutation rates, which the experiment may have set otherwise. "
    "No theorem depends on it.",
    formula=r"\mathrm{median}(T_{\mathrm{NA,\ free\ bias}}) > \mathrm{median}(T_{\mathrm{BINA}})",
)
def na_slowest(effort: Effort) -> Finding:
    """The NA with a free bias is slower than every BINA.

    The figure plots medians, so those are compared, at the printed rates and to a loss of at most
    2/r. The paper's experiment may differ from this one, so two other readings are tried on
    Quarter: a tolerance of 1/r, and a rate of 1 over the free genes, which is 1/2 for BINA with a
    fixed bias. The claim fails only if it fails under all three.
    """
    # The NA's medians over those of BINA, under each reading of the experiment.
    as_printed = pair_medians(effort, PROBLEMS, [FREE_NA], ALL_BINAS)
    tighter = pair_medians(effort, ["quarter"], [FREE_NA], ALL_BINAS, tolerance="1/r")
    fixed_bias = pair_medians(effort, ["quarter"], [FREE_NA], FIXED_BINAS, rate="1/2")
    # With a free bias, the printed rates already are 1 over the number of genes that mutate.
    free_bias = pair_medians(effort, ["quarter"], [FREE_NA], [FREE_BINA])
    readings = {
        "as printed": as_printed,
        "with the tolerance 1/r": tighter,
        "at 1 over the free genes": fixed_bias + free_bias,
    }
    findings = []
    tables = []
    for reading, pairs in readings.items():
        labelled = [
            RowPair(f"{pair.label} {reading}", pair.numerator, pair.denominator) for pair in pairs
        ]
        finding = check_ratios(effort, labelled, low=1, statistic="median")
        findings.append(finding)
        tables += finding.evidence["tables"]

    # A reading that holds is the kindest to the paper, and then one that is inconclusive.
    kindest = max(findings, key=lambda finding: (finding.holds, finding.verdict == "inconclusive"))
    return kindest.saying(
        f"The NA's median over BINA's is {format_ratios(as_printed)} as printed, and "
        f"{format_ratios(tighter)} with the tolerance 1/r. At 1 over the free genes, it is "
        f"{format_ratios(fixed_bias)} if BINA's bias is fixed, and {format_ratios(free_bias)} "
        "if it is free.",
        tables=tables,
    )
