"""Mutations and processes as users write them, for many tests to share.

x and y are arrays or tuples of genes: an angle and a bend. Some tests load this file by its path,
and some pin the runs, which depend on the names here and on the order of the draws.
"""

import numpy as np

import neurodrift
from neurodrift import Process, Setting

QUARTER = Setting()


# Mutations


@neurodrift.mutation
def one_gene(x, draw, r):
    """Move exactly one gene, by a harmonic step."""
    x[draw.below(len(x))] += draw.sign() * draw.harmonic(r)
    return x


@neurodrift.mutation
def clamped(x, draw, r):
    """Move one gene, and stop the bend at the ends of its range. It returns a tuple."""
    step = draw.sign() * draw.harmonic(r)
    if draw.chance(1 / 2):
        return x[0] + step, x[1]
    return x[0], min(max(x[1] + step, 0), r)


@neurodrift.mutation
def coupled(x, draw, r):
    """Call another mutation, or move both genes by lengths that depend on each other."""
    if draw.chance(1 / 2):
        return one_gene(x, draw, r)
    length = draw.harmonic(r)
    x[0] += draw.sign() * length
    x[1] += draw.sign() * 2 * length
    return x


@neurodrift.mutation
def every_gene(x, draw, r, rate=1 / 3):
    """Move each gene at this rate, as the paper does."""
    for gene in range(len(x)):
        if draw.chance(rate):
            x[gene] += draw.sign() * draw.harmonic(r)
    return x


as_a_mutation = Setting(operator=every_gene)


# BINA on Quarter, written from scratch


def error(x, r):
    """Return r times the loss on Quarter, where 4 divides r."""
    offset = abs(2 * x[0] - r // 4)
    overlapping = max(min(offset, 2 * r - offset), abs(x[1] - r // 4))
    return min(overlapping, x[1] + r // 4, 2 * r - x[1] - r // 4)


def mutate_gene(gene, draw, r, modulus):
    return (gene + draw.sign() * draw.harmonic(r)) % modulus if draw.chance(1 / 3) else gene


def algorithm_2(x, draw, r):
    """Make one iteration of BINA, which is Algorithm 2 of the paper."""
    y = mutate_gene(x[0], draw, r, r), mutate_gene(x[1], draw, r, r + 1)
    return y if error(y, r) <= error(x, r) else x


bina = Process(
    start=lambda draw, r: (draw.below(r + 1) % r, draw.below(r + 1)),
    step=algorithm_2,
    done=lambda x, r: error(x, r) == 0,
    variables={"error": error},
)


# Processes that are built from a setting's methods


def variant(setting):
    """Return the setting's own algorithm as a process."""

    def step(x, draw, r):
        y = setting.mutate(x, draw, r)
        return y if setting.compare(y, x, r) <= 0 else x

    return Process(setting.start, step, setting.done, {"loss": setting.loss})


from_parts = variant(QUARTER)


def strict_step(x, draw, r):
    """Accept only an offspring that is better."""
    y = QUARTER.mutate(x, draw, r)
    return y if QUARTER.loss(y, r) < QUARTER.loss(x, r) else x


def metropolis_step(x, draw, r):
    """Accept an offspring whose loss is higher by k/r with the chance 4^−k."""
    y = QUARTER.mutate(x, draw, r)
    k = round(r * (QUARTER.loss(y, r) - QUARTER.loss(x, r)))
    return y if k <= 0 or draw.chance(4.0**-k) else x


strict = Process(QUARTER.start, strict_step, QUARTER.done)
metropolis = Process(QUARTER.start, metropolis_step, QUARTER.done)


# The (1+1) EA on bit strings


# One iteration on OneMax at the rate chi/n. The state is the number of ones. A test pins the digest
# of this function's code, which even a docstring would change.
def flip_ones(ones, draw, n, chi=1.0):
    child = ones - draw.binomial(ones, chi / n) + draw.binomial(n - ones, chi / n)
    return max(ones, child)


onemax = Process(
    start=lambda draw, n: draw.binomial(n, 1 / 2),
    step=flip_ones,
    done=lambda ones, n: ones == n,
    variables={"zeros": lambda ones, n: n - ones},
)


def jump_value(ones, n):
    """Return the fitness of Jump with a gap of 3."""
    return 3 + ones if ones <= n - 3 or ones == n else n - ones


def jump_step(ones, draw, n):
    child = ones - draw.binomial(ones, 1 / n) + draw.binomial(n - ones, 1 / n)
    return child if jump_value(child, n) >= jump_value(ones, n) else ones


jump = Process(onemax.start, jump_step, onemax.done)


def flip_bits(bits, draw, n):
    """Make one iteration on OneMax. The state is the whole bit string."""
    child = bits ^ np.array([draw.chance(1 / n) for _ in range(n)])
    return child if child.sum() >= bits.sum() else bits


on_bits = Process(
    start=lambda draw, n: np.array([draw.chance(1 / 2) for _ in range(n)]),
    step=flip_bits,
    done=lambda bits, n: bits.all(),
)


# Fair random walks from 1 to n


def random_walk(after_0):
    """Return the walk that goes from 0 to `after_0`."""

    def step(k, draw, n):
        return k + draw.sign() if k else after_0

    return Process(lambda draw, n: 1, step, lambda k, n: k == n, {"k": lambda k, n: k})


absorbed_walk = random_walk(after_0=0)
reflected_walk = random_walk(after_0=1)
