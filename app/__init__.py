"""Checks the runtime analysis of neuroevolution: exact solvers, fast simulation, reports.

>>> import neurodrift
>>> setting = neurodrift.Setting(algorithm="na", problem="half")
>>> print(neurodrift.exact(setting, r=4, rational=True).rows[0].exact)
225/44
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurodrift.api import (
        check_bound,
        check_operator,
        claims,
        drift,
        exact,
        fitness,
        report,
        simulate,
        trace,
        verify,
    )  # fmt: skip
    from neurodrift.checks.claims.effort import Effort
    from neurodrift.checks.claims.finding import Finding
    from neurodrift.checks.claims.reasoning import for_all
    from neurodrift.checks.claims.registry import claim
    from neurodrift.checks.setting import Setting
    from neurodrift.impl.errors import InputError
    from neurodrift.impl.operators import AdaptiveOperator, Operator
    from neurodrift.testing import operator_tests

__all__ = [
    "AdaptiveOperator", "Effort", "Finding", "InputError", "Operator", "Setting", "check_bound",
    "check_operator", "claim", "claims", "drift", "exact", "fitness", "for_all", "operator_tests",
    "report", "simulate", "trace", "verify",
]  # fmt: skip

# Loaded on first use, so that `--help` need not wait for numba and sympy.
_HOMES = {
    "AdaptiveOperator": "impl.operators",
    "Effort": "checks.claims.effort",
    "Finding": "checks.claims.finding",
    "InputError": "impl.errors",
    "Operator": "impl.operators",
    "Setting": "checks.setting",
    "claim": "checks.claims.registry",
    "for_all": "checks.claims.reasoning",
    "operator_tests": "testing",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'neurodrift' has no attribute {name!r}")
    return getattr(import_module(f"neurodrift.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
