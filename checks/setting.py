"""Which algorithm runs on which problem: everything about an experiment but its size."""

import shlex
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from neurodrift.checks.inputs import operators, problems, values
from neurodrift.checks.inputs.expressions import Expression
from neurodrift.checks.inputs.operators import OperatorLike
from neurodrift.checks.inputs.values import Number
from neurodrift.impl.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The options of the same names on the command line. Numbers may be text, such as "1/3".

    >>> Setting(algorithm="na", bias="free", tolerance="2/r").to_dict()["rate"]
    '1/2'
    """

    algorithm: str = "bina"
    problem: str = "quarter"
    neurons: int = 1
    dimension: int = 2
    bias: Number = 0
    angle: str = "free"
    operator: OperatorLike = "harmonic"
    rate: Number | None = None
    tolerance: Number | None = None
    evaluation: str = "standard"
    batch: int | None = None
    errors: int | None = None

    def __post_init__(self) -> None:
        evaluation = values.choice(self.evaluation, "evaluation", ("standard", "online", "rounds"))
        checked = {
            "algorithm": values.choice(self.algorithm, "algorithm", ("bina", "na")),
            "problem": str(self.problem).strip().lower(),
            "neurons": values.whole(self.neurons, "--neurons", 1, 32),
            "dimension": values.whole(self.dimension, "--dimension", 2, 16),
            "bias": _bias(self.bias),
            "angle": values.choice(self.angle, "angle", ("free", "optimal")),
            "rate": None if self.rate is None else _rate(self.rate),
            "tolerance": None if self.tolerance is None else _tolerance(self.tolerance),
            "evaluation": evaluation,
            "batch": _only_under("online", evaluation, "--batch", self.batch, least=1),
            "errors": _only_under("rounds", evaluation, "--errors", self.errors, least=0),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._require_coherent()

    def _require_coherent(self) -> None:
        arcs = len(problems.arcs_of(self.problem))
        if not (isinstance(self.operator, str) and ".py" in self.operator):
            operators.resolve(self.operator)  # a file is run only when it is needed
        if self.tolerance is not None and self.evaluation == "rounds":
            raise InputError(
                "--tolerance does not apply to rounds, which end by --errors. Drop it."
            )
        if self.angle == "optimal" and self.neurons < arcs:
            raise InputError(
                f"--angle optimal centres a neuron on each arc, and {self.problem} has {arcs}. "
                f"Use --neurons {arcs}, or --angle free."
            )
        if self.angle == "optimal" and self.algorithm == "na" and self.bias != "free":
            raise InputError(
                "The NA with --angle optimal and a fixed bias has no gene left to mutate. "
                "Use --bias free, or --angle free."
            )
        if self.dimension > 2 and self.evaluation != "standard":
            raise InputError(
                f"--evaluation {self.evaluation} applies to the plane only. "
                "Use --dimension 2, or standard evaluation."
            )

    def to_dict(self) -> dict[str, Any]:
        """Exact numbers become text, and the rate is the one in force."""
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        name = (
            self.operator
            if isinstance(self.operator, str)
            else operators.resolve(self.operator).name
        )
        return plain | {"bias": str(self.bias), "operator": name, "rate": str(rate_of(self))}


def required(given: object) -> Setting:
    if not isinstance(given, Setting):
        raise InputError(f"{values.shown(given)} is not a setting. Pass Setting(problem=..., ...).")
    return given


def rate_of(setting: Setting) -> Fraction:
    """By default, 1 over the number of genes, fixed ones included."""
    printed = Fraction(1, setting.neurons * (setting.dimension + (setting.algorithm == "bina")))
    return printed if setting.rate is None else Fraction(setting.rate)


def flags_of(setting: Setting) -> str:
    """The options that select this setting in a shell."""
    changed = (f.name for f in fields(setting) if getattr(setting, f.name) != f.default)
    plain = setting.to_dict()
    return shlex.join(word for name in changed for word in (f"--{name}", str(plain[name])))


def _bias(value: Number) -> Fraction | str:
    text = str(value).strip().lower()
    if text == "free":
        return text
    if text[:1].isalpha() or abs(bias := values.number(value, "--bias")) > 1:
        raise InputError(
            f"--bias {values.shown(value)} is out of range. Give a number from -1 to 1, or 'free'."
        )
    return bias


def _tolerance(value: Number) -> str:
    return Expression(value, "The tolerance", ["r"]).text


def _rate(value: Number) -> Fraction:
    rate = values.number(value, "--rate")
    if not 0 < rate <= 1:
        raise InputError(f"--rate {values.shown(value)} is no probability. Give 0 < rate ≤ 1.")
    return rate


def _only_under(
    wanted: str, evaluation: str, flag: str, value: int | None, least: int
) -> int | None:
    if evaluation == wanted:
        return values.whole(1 if value is None else value, flag, least, 2**30)
    if value is not None:
        raise InputError(
            f"{flag} {value} does not apply to {evaluation} evaluation. "
            f"Add --evaluation {wanted}, or drop {flag}."
        )
    return None
