"""Checks the runtime analysis of neuroevolution: exact solvers, fast simulation, reports.

>>> import neurodrift
>>> setting = neurodrift.Setting(algorithm="na", problem="half")
>>> print(neurodrift.exact(setting, r=4, rational=True).rows[0].exact)
225/44
"""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported at its first use, so that the
# command line's help need not wait for numba and sympy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
