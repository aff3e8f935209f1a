"""Hypothesis strategies that aim at the hard places, and the error rate of statistical tests."""

from fractions import Fraction

from hypothesis import strategies as st

from neurodrift import Setting
from neurodrift.checks.stats.summary import z_score
from neurodrift.model.algorithms import parse_setting_instance

# The chance that one statistical comparison fails for a fresh seed although the code is right.
ERROR_RATE = 1e-6
Z = z_score(ERROR_RATE / 2)  # how many standard errors a two-sided comparison then allows


def _problem_of_arcs(arcs):
    """Return the name of the problem whose arcs are these pairs (start, length), in degrees."""
    return "arcs:" + ",".join(f"{start}-{(start + length) % 360}" for start, length in arcs)


# Few distinct degrees, so that arcs often touch, nest and wrap around.
_starts = st.integers(0, 11).map(lambda twelfth: 30 * twelfth) | st.integers(0, 359)
_lengths = st.sampled_from([1, 7, 30, 60, 90])
_arcs = st.lists(st.tuples(_starts, _lengths), min_size=1, max_size=3)
_shares = st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50)
one_arc = st.sampled_from(["half", "quarter"]) | _shares.map("fraction:{}".format)
problems = one_arc | st.just("two-quarters") | _arcs.map(_problem_of_arcs)

_special_biases = st.sampled_from([0, 1, -1, Fraction(1, 2), Fraction(-1, 2)])
biases = _special_biases | st.fractions(-1, 1, max_denominator=1000)
_any_bias = biases | st.just("free")
operators = st.sampled_from(["harmonic", "local", "uniform", "power-law:2"])


@st.composite
def settings(draw, neurons=(1,), bias=_any_bias, **strategies):
    """Draw a `Setting` with one of these numbers of neurons, and other options by `strategies`.

    A quarter of those that can have a fixed optimal angle get one.
    """
    options = {
        "algorithm": draw(st.sampled_from(["bina", "na"])),
        "problem": draw(problems),
        "neurons": draw(st.sampled_from(neurons)),
        "bias": draw(bias),
    }
    options |= {name: draw(strategy) for name, strategy in strategies.items()}
    has_another_gene = options["algorithm"] == "bina" or options["bias"] == "free"
    arc_count = len(parse_setting_instance(Setting(**options), 2).space.arcs)
    if has_another_gene and arc_count <= options["neurons"] and draw(st.integers(0, 3)) == 0:
        options["angle"] = "optimal"
    return Setting(**options)


@st.composite
def states(draw, instance):
    """Draw the genes of an instance, often near simple shares of r, where edges coincide."""
    r = instance.r
    landmarks = st.sampled_from([0, r // 8, r // 4, r // 3, r // 2, 3 * r // 4, r])
    near_landmarks = st.builds(
        lambda landmark, shift: min(max(landmark + shift, 0), r), landmarks, st.integers(-2, 2)
    )
    genes = near_landmarks | st.integers(0, r)
    return tuple(draw(genes) % modulus for modulus in instance.space.moduli)


@st.composite
def small_instances(draw, most_states, **options):
    """Draw a setting at a size r at which it has at most `most_states` states, or else at r = 2."""
    setting = draw(settings(**options))
    gene_count = len(parse_setting_instance(setting, 2).space.moduli)
    largest_r = max(2, int(most_states ** (1 / gene_count)) - 1)
    return parse_setting_instance(setting, draw(st.integers(2, largest_r)))
