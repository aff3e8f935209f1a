"""The problems, biases and resolutions at which several claims are checked.

In the problem Fraction_c, the positive points form an arc that covers the share c of the circle.
Half is the problem with c = 1/2, and Quarter the one with c = 1/4. NA and BINA are the paper's two
algorithms. They evolve a neuron, whose angle, bias and bend fix the arc that it calls positive.
"""

from fractions import Fraction

HALF = Fraction(1, 2)
QUARTER = Fraction(1, 4)
THIRD = Fraction(1, 3)

PROBLEM_SHARES = [HALF, QUARTER, THIRD, Fraction(1, 10)]
# A bias is the neuron's signed distance from the circle's centre, so it lies between −1 and 1.
BIASES = [Fraction(percent, 100) for percent in (-99, -95, -50, 0, 50, 95, 99)]

# The genes that mutate in the paper's algorithms: the NA without bias, and BINA with a free bias.
NA_GENES = ("angle",)
FREE_BIAS_GENES = ("angle", "bias", "bend")

# Resolutions r for simulations, where a gene has the values 0..r. The number after the colon is the
# step of the exponent.
SIZES_WITHOUT_BIAS = "2^8..2^60:4"
SIZES_WITH_BIAS = "2^8..2^32:2"
