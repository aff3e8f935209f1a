"""Which algorithm runs on which problem: everything about an experiment but its size."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from neurodrift.impl.arrays import Ints
from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import AnyOperator, Mutation, PowerLaw, functions_of, is_built_in
from neurodrift.impl.threads import shared_property
from neurodrift.impl.usercode.draw import Draw
from neurodrift.impl.usercode.references import Toolbox
from neurodrift.model import definitions, operators
from neurodrift.model.operators import OperatorLike
from neurodrift.model.text import problems, values
from neurodrift.model.text.expressions import Expression
from neurodrift.model.text.values import Number

if TYPE_CHECKING:
    from neurodrift.model.parts import Parts

# Seeds and baselines depend on these options, in this order. A later one may join them only where
# it is not at its default.
_FROZEN_OPTIONS = (
    "algorithm", "problem", "neurons", "dimension", "bias", "angle", "operator", "rate",
    "tolerance", "evaluation", "batch", "errors",
)  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Setting(Toolbox):
    """One of the paper's algorithms on one problem. Numbers may be text, such as "1/3".

    Its methods are the algorithm's parts, from which a `Process` can build a variant.

    Args:
        algorithm: "bina" or "na".
        problem: "half", "quarter", "two-quarters", "fraction:1/3" or "arcs:0-60,120-180".
        neurons: how many the network has.
        dimension: that of the space in which the points lie.
        bias: a number from −1 to 1, or "free".
        angle: "free", or "optimal" for one that is fixed at the arc's centre.
        operator: a built-in one's name, "FILE.py:NAME", a weight function, or an operator.
        rate: each gene's chance to mutate. By default, as printed in the paper.
        tolerance: a run ends at this loss, such as "2/r" or "best_loss + 1/r". By default, at the
            best grid point.
        evaluation: "standard", "online" or "rounds".
        batch: under online evaluation, the new points in each iteration.
        errors: in rounds, how many wrong points are allowed.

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
            "neurons": values.whole(self.neurons, "`neurons`", 1, 32),
            "dimension": values.whole(self.dimension, "`dimension`", 2, 16),
            "bias": _bias(self.bias),
            "angle": values.choice(self.angle, "angle", ("free", "optimal")),
            "rate": None if self.rate is None else _rate(self.rate),
            "tolerance": None if self.tolerance is None else parsed_tolerance(self.tolerance).text,
            "evaluation": evaluation,
            "batch": _only_under("online", evaluation, "batch", self.batch, least=1),
            "errors": _only_under("rounds", evaluation, "errors", self.errors, least=0),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._require_coherent()

    def _require_coherent(self) -> None:
        arcs = len(problems.arcs_of(self.problem))
        if isinstance(self.operator, Mutation) and self.rate is not None:
            raise InputError("`rate` does not apply to a mutation, which has its own. Drop it.")
        if not definitions.names_a_file(self.operator):
            operators.resolve(self.operator)  # a file is run only when it is needed
        if self.tolerance is not None and self.evaluation == "rounds":
            raise InputError(
                "`tolerance` does not apply to rounds, which end by `errors`. Drop it."
            )
        if self.angle == "optimal" and self.neurons < arcs:
            raise InputError(
                f"`angle=optimal` centres a neuron on each arc, and {self.problem} has {arcs}. "
                f"Use `neurons={arcs}`, or `angle=free`."
            )
        if self.angle == "optimal" and self.algorithm == "na" and self.bias != "free":
            raise InputError(
                "The NA with `angle=optimal` and a fixed bias has no gene left to mutate. "
                "Use `bias=free`, or `angle=free`."
            )
        if self.dimension > 2 and self.evaluation != "standard":
            raise InputError(
                f"`evaluation={self.evaluation}` applies to the plane only. "
                "Use `dimension=2`, or standard evaluation."
            )

    def to_dict(self) -> dict[str, Any]:
        """Exact numbers become text, and the rate is the one in force."""
        operator = self.operator
        if isinstance(operator, Mutation):
            name = operator.source or operators.resolve(operator).name
            return frozen_options(self, name) | {"rate": None}
        name = operator if isinstance(operator, str) else operators.resolve(operator).name
        return frozen_options(self, name)

    def start(self, draw: Draw, r: int) -> Ints:
        """The free genes with which a run begins at the resolution r, drawn from `draw`."""
        return self._parts.start(draw, r)  # type: ignore[no-any-return]

    def mutate(self, x: Any, draw: Draw, r: int) -> Ints:
        """An offspring of the genes x at the resolution r, drawn from `draw`. x stays as it is."""
        return self._parts.mutate(x, draw, r)  # type: ignore[no-any-return]

    def loss(self, x: Any, r: int) -> float:
        """The loss of the genes x at the resolution r, as a share of the circle.

        >>> Setting(problem="quarter").loss((2, 6), 16)
        0.125
        """
        return float(self._parts.loss(np.asarray(x), r))

    def compare(self, x: Any, y: Any, r: int) -> int:
        """The sign of loss(x) − loss(y) at the resolution r, with ties as selection sees them.

        Floats would miss a tie with a bias, and see false ones above r = 2^50.

        >>> Setting(problem="quarter").compare((2, 6), (2, 2), 16)
        0
        """
        return int(self._parts.compare(np.asarray(x), np.asarray(y), r))

    def done(self, x: Any, r: int) -> bool:
        """Whether the genes x meet the target at the resolution r.

        >>> Setting(problem="quarter").done((2, 4), 16)
        True
        """
        return bool(self._parts.done(np.asarray(x), r))

    @shared_property
    def _parts(self) -> "Parts":
        from neurodrift.model.parts import Parts  # which builds on this module

        return Parts(replace(self, operator="harmonic"), self._operator)

    @shared_property
    def _operator(self) -> AnyOperator:
        return operators.resolve(self.operator)

    def __getstate__(self) -> dict[str, Any]:
        """Its options alone, without what its methods have built."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def _plain_function(self, name: str) -> Callable[..., Any] | None:
        return getattr(self._parts, name, None)

    def _definition(self) -> list[Any]:
        operator = self._operator
        exponent = str(operator.exponent) if isinstance(operator, PowerLaw) else None
        code = [] if is_built_in(operator) else list(functions_of(operator).values())
        return [frozen_options(self, operator.name), exponent, code]

    def _forget_files(self) -> None:
        if definitions.names_a_file(self.operator):
            vars(self).pop("_operator", None)
            vars(self).pop("_parts", None)


def frozen_options(setting: Setting, operator: str) -> dict[str, Any]:
    options = {name: getattr(setting, name) for name in _FROZEN_OPTIONS}
    return options | {
        "bias": str(setting.bias),
        "operator": operator,
        "rate": str(rate_of(setting)),
    }


def rate_of(setting: Setting) -> Fraction:
    """By default, 1 over the number of genes, fixed ones included."""
    printed = Fraction(1, setting.neurons * (setting.dimension + (setting.algorithm == "bina")))
    return printed if setting.rate is None else Fraction(setting.rate)


def parsed_tolerance(value: Number) -> Expression:
    return Expression(value, "The tolerance", ["r", "n", "best_loss"])


def _bias(value: Number) -> Fraction | str:
    text = str(value).strip().lower()
    if text == "free":
        return text
    if text[:1].isalpha() or abs(bias := values.number(value, "`bias`")) > 1:
        raise InputError(
            f"`bias` {values.shown(value)} is out of range. Give a number from -1 to 1, or 'free'."
        )
    return bias


def _rate(value: Number) -> Fraction:
    rate = values.number(value, "`rate`")
    if not 0 < rate <= 1:
        raise InputError(f"`rate` {values.shown(value)} is no probability. Give 0 < rate ≤ 1.")
    return rate


def _only_under(
    wanted: str, evaluation: str, option: str, value: int | None, least: int
) -> int | None:
    if evaluation == wanted:
        return values.whole(1 if value is None else value, f"`{option}`", least, 2**30)
    if value is not None:
        raise InputError(
            f"`{option}={value}` does not apply to {evaluation} evaluation. "
            f"Add `evaluation={wanted}`, or drop `{option}`."
        )
    return None
