"""Says for which algorithms the option `prove` of `drift` has the lemmas to try a proof.

That command tries to prove, at every size, that a potential's drift reaches a given claimed drift.
The lemmas are about the built-in algorithm BINA, which evolves a neuron to cover an arc of the
circle. With three exceptions, they need each option at its default. An instance is the algorithm at
one size, and one without a `landscape` of genes is a user's own process.
"""

from neurodrift.impl.errors import InputError
from neurodrift.impl.operators import is_built_in
from neurodrift.model.instance import Instance
from neurodrift.model.landscape import Landscape
from neurodrift.model.setting import Setting

_COVERED = (
    "`prove` covers BINA with one neuron in the plane, without bias and with a free angle, on "
    "half, quarter or fraction:C with C ≤ 1/2. It needs harmonic steps at a rate below 1, standard "
    "evaluation and no tolerance."
)


def require_provable(instance: Instance, *, has_claimed_drift: bool) -> None:
    """Raise if there is no claimed drift to prove, or if the lemmas do not cover some option."""
    if not has_claimed_drift:
        raise InputError("`prove` needs the drift to prove. Add `at_least`, such as 'Z/(69H)'.")
    if instance.landscape is None:
        raise InputError(f"{_COVERED} This is a process. Drop `prove`.")
    options = instance.algorithm.to_dict()
    defaults = Setting().to_dict()
    is_covered = {name: value == defaults[name] for name, value in options.items()}
    # These three need not be at their defaults.
    is_covered["problem"] = _is_a_fraction_up_to_half(instance.landscape)
    is_covered["operator"] = _has_harmonic_steps(instance)
    is_covered["rate"] = instance.mutation_rate != 1
    for name, value in options.items():
        if not is_covered[name]:
            raise InputError(f"{_COVERED} This has `{name}={value}`. Drop `prove`.")


def _is_a_fraction_up_to_half(landscape: Landscape) -> bool:
    """Return whether the problem labels one arc positive, which starts at 0 and ends by π."""
    (start, end), *further_arcs = landscape.space.arcs  # in units of π
    return start == 0 and end <= 1 and not further_arcs


def _has_harmonic_steps(instance: Instance) -> bool:
    """Return whether the operator is the built-in one that gives a length ℓ the weight 1/ℓ.

    A user's operator of the same name does not count.
    """
    operator = instance.operator
    if operator is None or not is_built_in(operator):
        return False
    return operator.name in ("harmonic", "power-law:1")
