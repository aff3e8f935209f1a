"""Section 2.3: the problem Fraction_c is printed as the arc [0, cπ], and must be [0, 2cπ].

A problem is the arc of the unit circle that it labels positive. The paper says that c = 1/2 gives
the problem Half, the upper half of the circle, and that c = 1/4 gives Quarter, the first quadrant.
ψ is the angle of a point of the circle, in radians.

A neuron without bias calls positive the arc whose centre is its angle and whose half-width is its
bend, both in units of π. Its *fitness* is the share of the circle on which it agrees with the
problem, and its *loss* the rest. A statement's `cases` are values on which it is also tested in
numbers.
"""

from dataclasses import replace
from fractions import Fraction

from neurodrift import Effort, Finding, Setting, claim, fitness, for_all, theory
from neurodrift.theory import Neuron, Statement, all_of, c, cos, define, neuron_loss, pi, real, sin

from ..shared.constants import HALF, QUARTER
from ..shared.refutations import refutation, search_counterexample
from ..shared.sines import signs, symmetries
from ..shared.type_names import Comparison

_PRINTED_ARC = Statement(
    given=[(c == HALF) | (c == QUARTER)],
    # The loss on the true Fraction_c of the neuron with the angle c/2, the bias 0 and the bend c/2.
    then=1 - neuron_loss(c, c / 2, 0, c / 2) == 1,
    cases={c: [HALF, QUARTER]},
)


@refutation(
    "fraction-definition",
    source="Section 2.3",
    fault="a misprint",
    effect="No result changes. The examples and Lemma 3.2 use [0, 2cπ]. Only the entry box in the "
    "proof of Theorem 3.4 is centred on the printed arc.",
    formula=_PRINTED_ARC,
)
def fraction_definition(effort: Effort) -> Finding:
    """The arc [0, cπ] is Half at c = 1/2, and Quarter at c = 1/4.

    That arc is what a neuron without bias calls positive if its angle and its bend are cπ/2. So
    this neuron would have no loss.
    """
    # What a counterexample calls the two sides of the statement's equation.
    sides = (
        "the share of the circle on which [0, cπ] agrees with the problem",
        "that for equal arcs",
    )
    # Try both shares. The lambda gives the statement's variable c its value.
    finding = search_counterexample(_PRINTED_ARC, sides, lambda c: {theory.c: c}, c=[HALF, QUARTER])
    if finding.witness is None:
        return finding

    # The witness has the failing share "c", and the equation's two sides "left" and "right".
    share = finding.witness["c"]
    problem = theory.problem_name(share)
    printed_arc = f"pi*{share / 2},0,pi*{share / 2}"  # a neuron's angle, bias and bend
    command = f"neurodrift fitness --problem {problem} --neuron '{printed_arc}'"
    # JSON would show a Fraction as text, and the equation's right side is a whole number.
    witness = {**finding.witness, "right": int(finding.witness["right"]), "replay": command}
    picture = fitness(Setting(problem=problem), neuron=printed_arc).picture or {}
    finding = replace(finding, witness=witness)
    return finding.with_picture({**picture, "title": "The printed arc, as a neuron"})


_psi = real(r"\psi", "the angle of the point (cos ψ, sin ψ)")
_IN_FRACTION = define(
    r"\mathrm{Fraction}_{<c>}(<\psi>)", "the point lies on the arc [0, 2cπ]", _psi <= 2 * c * pi
)
_HALF_AND_QUARTER = Statement(
    given=[_psi >= 0, _psi < 2 * pi],
    then=all_of(
        _IN_FRACTION.at({c: HALF}) == (sin(_psi) >= 0),
        _IN_FRACTION.at({c: QUARTER}) == ((cos(_psi) >= 0) & (sin(_psi) >= 0)),
    ),
    cases={_psi: [k * pi / 12 for k in range(-1, 26)]},
)


@claim("fraction-definition-corrected", source="Section 2.3", formula=_HALF_AND_QUARTER)
def fraction_definition_corrected(effort: Effort) -> Finding:
    """The arc [0, 2cπ] is Half at c = 1/2, and Quarter at c = 1/4."""
    # Where sine and cosine are positive on [−π, π], and the symmetries that carry this up to 2π.
    sign_of_sine_and_cosine = [signs(_psi), signs(pi - _psi), symmetries(_psi)]
    return effort.prove(*sign_of_sine_and_cosine).backed_by(
        for_all(_corrected_arc_is_perfect, c=[HALF, QUARTER])
    )


def _corrected_arc_is_perfect(c: Fraction) -> Comparison:
    """Return the equation that the neuron whose arc is [0, 2cπ] has the fitness 1 on Fraction_c."""
    neuron = Neuron(angle=c, bias=Fraction(0), bend=c)
    return Fraction(theory.fitness(theory.fraction_arcs(c), [neuron])), "==", 1
