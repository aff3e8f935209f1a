"""Checks the runtime analysis of neuroevolution: exact solvers, fast simulation, reports.

>>> import neurodrift
>>> setting = neurodrift.Setting(algorithm="na", problem="half")
>>> print(neurodrift.exact(setting, r=4, rational=True).rows[0].exact)
225/44
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from neurodrift.checking import check_operator, claims, report, verify
    from neurodrift.checks.claims.effort import Effort
    from neurodrift.checks.claims.finding import Finding
    from neurodrift.checks.claims.reasoning import for_all
    from neurodrift.checks.claims.registry import claim
    from neurodrift.conforming import conform
    from neurodrift.drifting import drift
    from neurodrift.impl.errors import InputError
    from neurodrift.impl.operators import AdaptiveOperator, Operator
    from neurodrift.impl.usercode.draw import Draw
    from neurodrift.measured import check_bound
    from neurodrift.model.operators import mutation
    from neurodrift.model.process import Process
    from neurodrift.model.setting import Setting
    from neurodrift.questions import exact, fitness, simulate, trace
    from neurodrift.testing import implementation_tests, operator_tests

__all__ = [
    "AdaptiveOperator", "Draw", "Effort", "Finding", "InputError", "Operator", "Process", "Setting",
    "check_bound", "check_operator", "claim", "claims", "conform", "drift", "exact", "fitness",
    "for_all", "implementation_tests", "mutation", "operator_tests", "report", "simulate", "trace",
    "verify",
]  # fmt: skip

# Loaded on first use, so that `--help` need not wait for numba and sympy.
_HOMES = {
    **dict.fromkeys(["check_operator", "claims", "report", "verify"], "checking"),
    **dict.fromkeys(["exact", "fitness", "simulate", "trace"], "questions"),
    "AdaptiveOperator": "impl.operators",
    "Draw": "impl.usercode.draw",
    "Effort": "checks.claims.effort",
    "Finding": "checks.claims.finding",
    "InputError": "impl.errors",
    "Operator": "impl.operators",
    "Process": "model.process",
    "Setting": "model.setting",
    "check_bound": "measured",
    "claim": "checks.claims.registry",
    "conform": "conforming",
    "drift": "drifting",
    "for_all": "checks.claims.reasoning",
    "implementation_tests": "testing",
    "mutation": "model.operators",
    "operator_tests": "testing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'neurodrift' has no attribute {name!r}")
    return getattr(import_module(f"neurodrift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
