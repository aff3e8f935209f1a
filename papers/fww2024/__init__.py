"""The claims of Fischer, Warwicker and Witt (GECCO 2024), with one package for each result.

The paper studies two (1+1) evolutionary algorithms that train a neuron to classify the points of
the unit circle. The *NA* evolves the neuron's angle and bias. *BINA* also evolves a bend, which
turns the neuron's half-plane into a wedge. Each gene has the values 0..r, for a resolution r.

Each package's docstring outlines its result and its proof, and lists its files in reading order.
The comment above a lemma says what it states. Its docstring argues why, and reports print that.

    neuron_model          Section 2: the V-neuron, the problems, and the arc that a neuron covers
    loss_formula          the loss of one neuron in closed form, on which the theorems rest
    lemma_3_1             the chance of a range of harmonic steps
    lemma_3_2             the fitness as the larger of two errors
    two_phases            the proof of O(log² r) that Theorem 3.4 and a fixed bias share
    harmonic_distance     the argument that the lower bounds on harmonic steps share
    theorem_3_3           BINA takes Θ(log² r) with the angle fixed
    theorem_3_4           BINA takes Θ(log² r) without bias
    fixed_bias            Section 3.2: BINA takes O(log² r) at any fixed bias
    known_runtimes        the runtimes that the paper recalls, and local mutation
    gaps                  Section 4: the gaps between uniform points on the circle
    online_half           Section 4: which moves a sample of points accepts
    theorem_4_1           local steps take O(r log r) online
    theorem_4_1_linear    they even take Θ(r)
    theorem_4_2           harmonic steps reach the error 1/log r online in O(log² r)
    theorem_4_2_sharper   they even reach the error 1/log² r
    figure_6              the experiment under standard evaluation
    table_1               the experiment in rounds
    outlook               conjectures and future work
    engines               the simulator, the exact solver and the kernel's models agree
    shared                the symbols, lemmas and checks that several results use

The imports below are the list of the claims, and reports keep their order. A new claim must be
added to them, and a test fails until it is. Its name must differ from those of the packages.
"""

# ruff: noqa: F401

# Section 2: the model.
from .neuron_model.fraction import fraction_definition
from .neuron_model.straight_bend import straight_bend_preference
from .known_runtimes.local_mutation import local_na_slow
from .known_runtimes.local_mutation import local_bina_slow
from .neuron_model.fraction import fraction_definition_corrected
from .neuron_model.network import relu_network
from .neuron_model.network import bina_contains_na
from .neuron_model.best_bend import optimum_at_any_bias
from .loss_formula.fitness import na_needs_bias

# Section 3: the lemmas.
from .lemma_3_1.claims import remark_on_lemma_3_1
from .lemma_3_2.as_printed import printed_lemma_3_2
from .outlook.bias_move import bias_move
from .lemma_3_1.claims import chance_of_a_stretch
from .loss_formula.fitness import unique_optimum
from .lemma_3_2.corrected import corrected_lemma_3_2
from .loss_formula.with_bias import loss_with_bias
from .neuron_model.best_bend import bend_optimum
from .neuron_model.far_bias import two_quarters_far_bias
from .loss_formula.two_arcs import loss_without_bias

# Section 3.1: the theorems, and the steps of the printed proof.
from .theorem_3_3.claims import fixed_angle_runtime
from .theorem_3_3.lower_bound import fixed_angle_lower_bound
from .theorem_3_4.claims import bina_runtime
from .theorem_3_4.lower_bound import bina_lower_bound
from .theorem_3_4.claims import corrected_entry
from .theorem_3_4.linear_potentials import linear_potential
from .theorem_3_4.printed_drift import printed_angle_drift
from .theorem_3_4.printed_drift import printed_bend_drift
from .theorem_3_4.bend_drift import corrected_bend_drift
from .theorem_3_4.printed_drift import printed_potential
from .theorem_3_4.linear_potentials import no_linear_potential
from .theorem_3_4.printed_entry import printed_entry
from .theorem_3_4.quadratic_potential import corrected_potential
from .theorem_3_4.quadratic_potential import explicit_bound

# Sections 3.1 and 3.2: a bias, two neurons, and the NA.
from .fixed_bias.claims import fixed_bias_potential
from .outlook.free_bias import free_bias_runtime
from .outlook.free_bias import time_to_exact_optimum
from .outlook.two_neurons import two_neurons_without_bias
from .outlook.two_neurons import two_neurons_with_bias
from .known_runtimes.na import na_half_harmonic
from .known_runtimes.na import na_half_local
from .known_runtimes.na import na_quarter
from .known_runtimes.na import na_fraction
from .known_runtimes.na import na_local_optimum
from .fixed_bias.claims import fixed_bias_runtime

# Section 4: online evaluation.
from .gaps.one_gap import printed_gap_law
from .theorem_4_1.gap_bound import printed_gap_bound
from .online_half.distance import printed_distance
from .gaps.one_gap import gap_mean
from .gaps.one_gap import corrected_gap_law
from .gaps.largest_gap import size_of_largest_gap
from .theorem_4_1.gap_bound import corrected_gap_bound
from .theorem_4_2.gap_bound import polylog_gap_bound
from .theorem_4_1.claims import local_online_runtime
from .theorem_4_1.lower_bound import local_online_lower_bound
from .theorem_4_1_linear.claims import local_online_is_linear
from .online_half.distance import corrected_distance
from .theorem_4_1.printed_drift import chance_to_move_closer
from .theorem_4_2.printed_drift import printed_harmonic_drift
from .theorem_4_2.printed_drift import corrected_harmonic_drift
from .theorem_4_2.printed_drift import printed_target
from .theorem_4_2.claims import harmonic_online_runtime
from .theorem_4_2.lower_bound import harmonic_online_lower_bound
from .outlook.online import online_quarter
from .outlook.online import online_fraction
from .outlook.online import online_bina
from .outlook.online import online_bina_with_bias
from .theorem_4_2_sharper.claims import sharper_online_runtime

# Section 5: the experiments.
from .figure_6.claims import na_fastest
from .figure_6.claims import free_bias_is_as_fast
from .figure_6.claims import free_bias_faster
from .figure_6.claims import na_slowest
from .table_1.claims import stated_protocol_reproduces
from .table_1.claims import quality_reproduces
from .table_1.claims import mean_times_reproduce
from .table_1.claims import deviations_reproduce
from .table_1.claims import bina_is_faster_in_rounds

# Section 6, and beyond the paper.
from .outlook.self_adjusting import self_adjusting_runtime
from .outlook.three_dimensions import three_dimensions_runtime
from .outlook.parameters import best_rate
from .outlook.parameters import best_exponent
from .outlook.variants import one_gene_faster
from .outlook.variants import one_plus_lambda_faster
from .outlook.two_neurons import two_neurons_restarts
from .outlook.evolving_topology import evolving_topology_runtime

# What the measurements rest on. It takes longest, so it stands last, where a worker begins.
from .engines.claims import engines_agree

# No claim itself: `drift --prove` calls this function to make one.
from .theorem_3_4.any_potential import drift_claim

# Each claim whose verdict comes from measurement uses the claim of this id.
MEASUREMENTS_USE = "engines-agree"

CITATION = (
    "The paper: P. Fischer, J. A. Warwicker and C. Witt, A Runtime Analysis of Bias-invariant "
    "Neuroevolution and Dynamic Fitness Evaluation, GECCO 2024, doi 10.1145/3638529.3654044. "
    "The proofs and their constants are ours, and are not peer-reviewed. "
    "f is the fitness, c the problem's share of the circle, and H the r-th harmonic number. "
    "X and Y are the errors of the arc's half-width and of the angle, in units of π/r."
)
