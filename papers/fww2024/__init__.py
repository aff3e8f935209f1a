"""The claims of Fischer, Warwicker and Witt, in the order of their sections."""

from .proofs.potentials import drift_claim as drift_claim

CITATION = (
    "The paper: P. Fischer, J. A. Warwicker and C. Witt, A Runtime Analysis of Bias-invariant "
    "Neuroevolution and Dynamic Fitness Evaluation, GECCO 2024, doi 10.1145/3638529.3654044. "
    "The proofs and their constants are ours, and are not peer-reviewed. "
    "f is the fitness, c the problem's share of the circle, and H the r-th harmonic number. "
    "X and Y are the errors of the arc's half-width and of the angle, in units of π/r."
)
