"""`for_all`: checks a statement by trying it on every case of a finite range.

A case gives one value to each name, from that name's domain. The witness is the first case that
fails, and it comes with a picture if one of its values is a `Point`.

A `Point` is a state of an algorithm that evolves one neuron to classify the points of a circle. It
has the problem's parameter `c`, the size `r`, the names `free` of the evolved genes (angle, bias or
bend), and their values `genes`. A `Grid` is the domain of all points for some c and r.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any

from neurodrift.checks import pictures, replay
from neurodrift.checks.claims.comparison import Decision, decide
from neurodrift.checks.claims.finding import Finding
from neurodrift.checks.results import to_json_data
from neurodrift.model import algorithms
from neurodrift.model.setting import Setting
from neurodrift.model.text.expressions import fits_a_float
from neurodrift.reports.schema.verdict import Verdict
from neurodrift.theory.grid import Grid, Point, problem_name
from neurodrift.theory.reals import mp, to_mpf

_Case = dict[str, object]

_LONGEST_EXACT_IN_TEXT = 9  # characters
_TOO_LONG_FOR_A_WITNESS = 200  # characters
_MOST_LISTED_VALUES = 8
_FAILURE_PHRASES = {  # by the relation that should have held
    "==": "{left_name} is {left}, but {right_name} is {right}",
    "!=": "{left_name} and {right_name} are both {left}",
    "<=": "{left_name} is {left}, which is more than {right_name}, {right}",
    ">=": "{left_name} is {left}, which is less than {right_name}, {right}",
    "<": "{left_name} is {left}, which is not less than {right_name}, {right}",
    ">": "{left_name} is {left}, which is not more than {right_name}, {right}",
}


@dataclass
class _Tally:
    """What the cases that meet the hypothesis have shown so far."""

    cases: int = 0
    failures: int = 0
    doubtful: int = 0  # cases that fail by no more than rounding could
    arithmetics: set[str] = field(default_factory=set)  # how they were decided, such as "exact"
    first_failure: tuple[_Case, Decision] | None = None

    def add(self, case: _Case, decision: Decision) -> None:
        """Count one more case."""
        self.cases += 1
        self.arithmetics.add(decision.arithmetic)
        if decision.holds is None:
            self.doubtful += 1
        elif not decision.holds:
            self.failures += 1
            if self.first_failure is None:
                self.first_failure = (case, decision)


def for_all(
    holds: Callable[..., object],
    where: Callable[..., object] | None = None,
    **domains: Iterable[object],
) -> Finding:
    """Try a statement on every combination of the domains' values for which `where` is true.

    Rationals are compared exactly, and sympy expressions to 100 digits. Floats and rounded values
    that agree to nine digits refute nothing. If only such cases fail, or if `where` admits no case,
    the verdict is "inconclusive".

    Args:
        holds: takes one value of each domain by name. It returns a truth value, or better
            `(left, relation, right)`, so that a witness shows both sides. With
            `(name, left, relation, name, right)`, the summary also calls them by these names.
        where: takes the same, and says whether the case meets the hypothesis.
        domains: the values to try, by name.

    >>> for_all(n=range(1, 6), holds=lambda n: (2**n, ">", n**2)).witness["n"]
    2
    >>> for_all(n=[3], holds=lambda n: ("2^n", 2**n, ">=", "n²", n**2)).summary
    'At n = 3, 2^n is 8, which is less than n², 9.'
    """
    values_by_name = {name: list(domain) for name, domain in domains.items()}
    tally = _Tally()
    for case in _all_cases(values_by_name):
        if where is None or where(**case):
            tally.add(case, decide(holds(**case)))

    scope = " and ".join(
        _describe_domain(name, domain, values_by_name[name]) for name, domain in domains.items()
    )
    arithmetic = ", ".join(sorted(tally.arithmetics))
    evidence = {"range": scope, "cases": tally.cases, "arithmetic": arithmetic}
    if not tally.cases:
        summary = "No case meets the hypothesis. Widen the range."
        return Finding(Verdict.INCONCLUSIVE, summary, evidence)
    if tally.failures:
        return _refutation(tally, evidence | {"failures": tally.failures})
    if tally.doubtful:
        summary = (
            f"In {tally.doubtful} cases it fails by no more than rounding could. Use Fractions."
        )
        return Finding(Verdict.INCONCLUSIVE, summary, evidence)
    summary = f"It holds for {scope}"
    if where is not None:
        summary += ", wherever its hypothesis does"
    if tally.cases > 1:
        summary += f" ({tally.cases} cases)"
    return Finding(Verdict.VERIFIED, f"{summary}.", evidence)


def format_value(value: object) -> str:
    """Return a value for a sentence: a short number exactly, and any other number to six digits."""
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        return str(value)
    exact_text = str(to_json_data(value))
    if len(exact_text) <= _LONGEST_EXACT_IN_TEXT:
        return exact_text
    if isinstance(value, Fraction | int) and not fits_a_float(Fraction(value)):
        return str(mp.nstr(to_mpf(value), 6))
    return f"{float(value):.6g}"


def _all_cases(values_by_name: Mapping[str, Sequence[object]]) -> Iterator[_Case]:
    """Yield every combination of one value for each name."""
    for values in product(*values_by_name.values()):
        yield dict(zip(values_by_name, values, strict=True))


def _refutation(tally: _Tally, evidence: Mapping[str, object]) -> Finding:
    """Return "refuted", with the first case that fails as the witness."""
    assert tally.first_failure
    case, decision = tally.first_failure
    point = next((value for value in case.values() if isinstance(value, Point)), None)
    other_values = {name: value for name, value in case.items() if value is not point}

    sides: dict[str, Any] = {}
    failure = "the statement is false"
    if comparison := decision.comparison:
        left = _shorten(comparison.left)
        right = _shorten(comparison.right)
        sides = {"left": left, "relation": comparison.relation, "right": right}
        failure = _FAILURE_PHRASES[comparison.relation].format(
            left_name=comparison.left_name,
            left=format_value(left),
            right_name=comparison.right_name,
            right=format_value(right),
        )
    summary = f"{_describe_case(point, other_values)}, {failure}."
    if tally.cases > 1:
        summary += f" The statement fails in {tally.failures} of {tally.cases} cases."
    if point is None:
        return Finding(Verdict.REFUTED, summary, evidence, other_values | sides)

    # Name the genes as the other commands do, which takes the algorithm and its problem at size r.
    setting = Setting(problem=problem_name(point.c), **_setting_options(point.free))
    instance = algorithms.parse_setting_instance(setting, point.r)
    witness = replay.witness(instance, point.genes, fitness=point.fitness, **other_values, **sides)
    picture = pictures.circle(instance.space.arcs, [point.neuron], f"The witness: {point}")
    return Finding(Verdict.REFUTED, summary, evidence, witness).with_picture(picture)


def _shorten(side: Any) -> object:
    """Return the side of a comparison as it is, or as a float if it is a very long number."""
    if len(str(to_json_data(side))) < _TOO_LONG_FOR_A_WITNESS:
        return side
    try:
        return float(side)
    except (OverflowError, TypeError, ValueError):  # it is beyond the floats, or no number
        return side


def _setting_options(free_genes: Sequence[str]) -> dict[str, Any]:
    """Return the options of the `Setting` that evolves just these genes.

    The default algorithm evolves the angle and the bend, and "na" evolves no bend.
    """
    options = {}
    if "bend" not in free_genes:
        options["algorithm"] = "na"
    if "bias" in free_genes:
        options["bias"] = "free"
    return options


def _describe_case(point: Point | None, other_values: _Case) -> str:
    """Return the start of a sentence, such as "At n = 3" or "On half at r = 4, with angle = 1"."""
    phrases = [
        f"{name.replace('_', ' ')} = {format_value(value)}" for name, value in other_values.items()
    ]
    if point is None:
        return f"At {' and '.join(phrases)}" if phrases else "Here"
    if len(point.genes) == 1:
        genes = f"{point.free[0]} = {point.genes[0]}"
    else:
        genes = f"({', '.join(point.free)}) = {point.genes}"
    return f"On {problem_name(point.c)} at r = {point.r}, with {' and '.join([genes, *phrases])}"


def _describe_domain(name: str, domain: Iterable[object], values: Sequence[object]) -> str:
    """Return a phrase such as "n = 1, 2, …, 50" or "every state of half at r = 4, 8"."""
    if not isinstance(domain, Grid):
        return f"{name} = {_describe_values(values)}"
    options = [f"{option} {value}" for option, value in _setting_options(domain.free).items()]
    subject = ", ".join([*map(problem_name, domain.shares), *options])
    return f"every state of {subject} at r = {_describe_values(domain.sizes)}"


def _describe_values(values: Sequence[Any]) -> str:
    """Return the values as text, cut short if many. `Point`s show only their problems and sizes."""
    if values and isinstance(values[0], Point):
        grids = (f"{problem_name(point.c)} at r = {point.r}" for point in values)
        return f"states of {', '.join(dict.fromkeys(grids))}"
    if len(values) <= _MOST_LISTED_VALUES:
        return ", ".join(map(format_value, values))
    return f"{format_value(values[0])}, {format_value(values[1])}, …, {format_value(values[-1])}"
