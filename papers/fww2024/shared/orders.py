"""Claims that a simulated expected time grows with the resolution r at most like some bound."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, NamedTuple

from neurodrift import Effort, Finding, Setting

from .words import measured_claim


class Order(NamedTuple):
    """An upper bound such as "log^2 r", with a smaller one that the same runs must contradict.

    The smaller bound is the control: it shows that the check is able to reject a false bound.
    """

    bound: str
    too_small: str

    @property
    def formula(self) -> str:
        """The claim in LaTeX."""
        latex = self.bound.replace("log", r"\log")
        return f"E[T] = O({latex})"

    def check(
        self, effort: Effort, settings: Iterable[Setting], sizes: str, runs: int | None = None
    ) -> Finding:
        """Simulate each setting, an algorithm on a problem, and judge its mean times by the bound.

        `sizes` are the resolutions, such as "2^8..2^32:4". Without `runs`, the effort's profile
        sets the number of runs at each.
        """
        simulations = [
            effort.simulate(setting, sizes, bound=self.bound, runs=runs) for setting in settings
        ]
        return effort.judge(*simulations, control=self.too_small)


_Check = Callable[[Effort, Order], Finding]


def order_claim(id: str, order: Order, **options: Any) -> Callable[[_Check], object]:
    """Return a decorator like `measured_claim`, for a function that also takes the order to check.

    The claim's formula is made from the same order, so the report shows what was checked.
    """

    def decorate(function: _Check) -> object:
        @wraps(function)
        def check(effort: Effort) -> Finding:
            return function(effort, order)

        return measured_claim(id, formula=order.formula, **options)(check)

    return decorate
