"""`draw`, as users' code sees it. Compiled and interpreted code draw the same numbers."""

import functools
import operator
from collections.abc import Callable, Sequence
from inspect import isfunction
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload_method

from neurodrift.impl.jit import INNER
from neurodrift.impl.usercode import laws

_PROBABILITY, _COUNT = "a probability from 0 to 1", "an integer from 1 to 2^62"
_word: Any = np.int64


class BadDrawError(Exception):
    """The message says what the draw needs."""


class Draw(NamedTuple):
    """The only source of randomness for a mutation or a process. It is passed in as `draw`.

    >>> import neurodrift
    >>> def step(heads: int, draw: neurodrift.Draw, n: int) -> int:
    ...     return heads + draw.chance(1 / 2)
    >>> coin = neurodrift.Process(lambda draw, n: 0, step, lambda heads, n: heads == n)
    >>> neurodrift.exact(coin, 3).rows[0].mean
    6.0
    """

    tape: int

    def chance(self, p: float) -> bool:
        """True with probability p."""
        try:
            return laws.chance(self.tape, float(p))
        except (ValueError, TypeError):
            raise _bad("chance", [p], _PROBABILITY) from None

    def below(self, n: int) -> int:
        """One of 0..n − 1, uniformly."""
        try:
            return laws.below(self.tape, _whole(n))
        except (ValueError, TypeError):
            raise _bad("below", [n], _COUNT) from None

    def sign(self) -> int:
        """−1 or 1."""
        return laws.sign(self.tape)

    def binomial(self, n: int, p: float) -> int:
        """The number of successes in n trials, each of which has the probability p."""
        try:
            return laws.binomial(self.tape, _whole(n), float(p))
        except (ValueError, TypeError):
            raise _bad("binomial", [n, p], f"an integer from 0 up, and {_PROBABILITY}") from None

    def harmonic(self, r: int) -> int:
        """A length ℓ in 1..r, with the weight 1/ℓ."""
        try:
            return laws.harmonic(self.tape, _whole(r))
        except (ValueError, TypeError):
            raise _bad("harmonic", [r], _COUNT) from None

    def power_law(self, r: int, beta: float) -> int:
        """A length ℓ in 1..r, with the weight ℓ^−beta."""
        try:
            return laws.power_law(self.tape, _whole(r), float(beta))
        except (ValueError, TypeError):
            needs = f"{_COUNT}, and an exponent from 0 to {laws.STEEPEST}"
            raise _bad("power_law", [r, beta], needs) from None

    def choice(self, weights: Sequence[float]) -> int:
        """An index into `weights`, with a chance in proportion to its weight."""
        try:
            return laws.choice(self.tape, np.fromiter(weights, float))
        except (ValueError, TypeError):
            needs = "finite weights, none of them negative and not all 0"
            raise _bad("choice", [weights], needs) from None


DRAWS = [name for name, member in vars(Draw).items() if isfunction(member) and name[0] != "_"]


def _whole(n: int) -> int:
    if abs(n := operator.index(n)) > laws.LARGEST:
        raise ValueError
    return n


def _bad(name: str, arguments: list[Any], needs: str) -> BadDrawError:
    return BadDrawError(f"draw.{name}({', '.join(map(str, arguments))[:80]}) needs {needs}")


def _compiled(name: str, method: Callable[..., Any], takes_integer: bool = True) -> None:
    """A float in place of an integer does not compile, so that Python gets to explain it."""

    @functools.wraps(method)  # numba reads the signature
    def typed(draw: Any, *arguments: Any, **keywords: Any) -> Any:
        first = next(iter([*arguments, *keywords.values()]), None)
        fits = not takes_integer or isinstance(first, types.Integer)
        return method if draw.instance_class is Draw and fits else None

    options = {"forceinline": True, **INNER}
    overload_method(types.BaseNamedTuple, name, strict=False, jit_options=options)(typed)


_compiled("chance", lambda draw, p: laws.chance(draw.tape, 1.0 * p), takes_integer=False)
_compiled("below", lambda draw, n: laws.below(draw.tape, _word(n | 0)))
_compiled("sign", lambda draw: laws.sign(draw.tape), takes_integer=False)
_compiled("binomial", lambda draw, n, p: laws.binomial(draw.tape, _word(n | 0), 1.0 * p))
_compiled("harmonic", lambda draw, r: laws.harmonic(draw.tape, _word(r | 0)))
_compiled("power_law", lambda draw, r, beta: laws.power_law(draw.tape, _word(r | 0), 1.0 * beta))
_compiled(
    "choice",
    lambda draw, weights: laws.choice(draw.tape, np.asarray(weights).astype(np.float64)),
    takes_integer=False,
)
