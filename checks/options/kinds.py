"""The ways in which an option can appear on the command line.

One of these stands in the `Annotated` type of each field of a command's options.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args


@dataclass(frozen=True)
class Declaration:
    """What an option is for.

    Attributes:
        help: shown by the command line, and in the Python function's docstring.
        in_python: further sentences for the docstring alone.
    """

    help: str
    in_python: str = ""


@dataclass(frozen=True)
class PythonOnly(Declaration):
    """An option that has no flag of its own."""


@dataclass(frozen=True)
class Switch(Declaration):
    """A flag that takes no value, and turns something on."""


@dataclass(frozen=True, kw_only=True)
class Flag(Declaration):
    """A flag that takes a value.

    Attributes:
        placeholder: the word that stands for the value in the help, such as FILE.
        spellings: how the flag is written, if not as the option's name after two dashes.
        is_repeatable: whether it may be given several times, which makes a list.
        is_required: whether the command line insists on it.
    """

    placeholder: str
    spellings: tuple[str, ...] = ()
    is_repeatable: bool = False
    is_required: bool = False


@dataclass(frozen=True, kw_only=True)
class Argument(Flag):
    """A value that is given by its position, with no flag before it."""


def declarations(options_class: Callable[..., object]) -> dict[str, Declaration]:
    """Return the declaration of each option of a command, in the order of the Python signature."""
    parameters = inspect.signature(options_class).parameters
    # Each annotation is `Annotated[type, declaration]`.
    return {name: get_args(parameter.annotation)[1] for name, parameter in parameters.items()}
