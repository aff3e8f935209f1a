"""All that relies on numba's private classes. No other package imports them.

After a change here, or to admit a newer numba, run `tox -e oldest,newest,generated`.
"""

import numba

from neurodrift.impl.errors import InputError


class InsidesChangedError(InputError):
    """The installed numba does not work as this package expects."""

    def __init__(self, symptom: str) -> None:
        super().__init__(
            f"numba {numba.__version__} is not built as neurodrift expects: {symptom}. Compiled "
            "code could be wrong, so none is run. Install neurodrift again, which brings a numba "
            "that it was tested with."
        )


def require_members(private_class: type, *names: str) -> None:
    """Raise unless numba's class has these members. Overriding a missing one would do nothing."""
    for name in names:
        if not hasattr(private_class, name):
            raise InsidesChangedError(f"its {private_class.__name__} has no {name}")
