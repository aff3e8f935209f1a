"""What users define: found in a file as FILE.py:NAME:beta=1.5, and given its parameters."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from neurodrift.impl.errors import InputError
from neurodrift.model.text import files, values

_IN_A_FILE = re.compile(r"(.+?\.py)(?::([^:]*))?(?::(.*))?")
_WORDS = {"True": True, "true": True, "False": False, "false": False, "None": None}


class Definition(NamedTuple):
    value: Any
    parameters: Mapping[str, Any] = {}
    label: str = ""  # its name in the file, with the parameters
    made_with: Mapping[str, Any] = {}  # the arguments of the function that returned it


def names_a_file(given: object) -> bool:
    return file_of(given) is not None


def file_of(given: object) -> str | None:
    match = _IN_A_FILE.fullmatch(given.strip()) if isinstance(given, str) else None
    return match[1] if match else None


def load(text: str, what: str, kinds: Any) -> Definition:
    """Run the file as it is now. A function or class of the parameters alone is called."""
    match = _IN_A_FILE.fullmatch(text.strip())
    assert match
    path, name, arguments = Path(match[1]), match[2], match[3]
    module = files.run_python(path, f"{what} file")[0]
    ready = [key for key, value in vars(module).items() if isinstance(value, kinds)]
    own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == module.__name__]
    defined = list(dict.fromkeys(ready + own))
    if not name:
        example = f"{path}:{defined[0] if defined else 'NAME'}"
        raise InputError(f"The {what} {path} names a file but nothing in it. Write {example}.")
    if not hasattr(module, name):
        raise values.unknown(name, f"{what} in {path}:", defined)
    found, label = getattr(module, name), f"{name}:{arguments}" if arguments else name
    parameters = _parameters(arguments) if arguments else {}
    is_maker = (inspect.isfunction(found) or inspect.isclass(found)) and accepts(
        found, **parameters
    )
    if not is_maker or list(inspect.signature(found).parameters)[1:2] == ["r"]:  # that is a weight
        return Definition(found, parameters, label)
    call = inspect.signature(found).bind(**parameters)
    call.apply_defaults()
    try:
        return Definition(found(**parameters), {}, label, call.arguments | parameters)
    except Exception as error:
        raise InputError(
            f"The {what} {label} raised {type(error).__name__}: {str(error).rstrip('.')}. "
            "Correct it."
        ) from error


def written(parameters: Mapping[str, Any]) -> str:
    """As they follow FILE.py:NAME."""
    return "".join(f":{name}={values.written(value)}" for name, value in parameters.items())


def with_parameters(
    subject: str, functions: Mapping[str, tuple[Any, str]], parameters: Mapping[str, Any]
) -> dict[str, Callable[..., Any]]:
    """Bind to each function, which comes with its usual arguments, the parameters it takes."""
    result: dict[str, Callable[..., Any]] = {}
    unused = set(parameters)
    for role, (function, usual) in functions.items():
        arguments = usual.split(", ")
        own = {k: v for k, v in parameters.items() if _takes(function, len(arguments), k)}
        if twice := own.keys() & bound_by_partial(function).keys():
            name = min(twice)
            raise InputError(
                f"The {subject} has {name} = {bound_by_partial(function)[name]} bound in its "
                f"{role}, and {name} is given again, by name or by `sweep`. Drop one of them."
            )
        if not accepts(function, *arguments, **own):
            raise InputError(
                f"The {subject} has no usable {role}. It must be a function {role}({usual}), and "
                "further parameters need a value: give them defaults, or write "
                "FILE.py:NAME:beta=1.5."
            )
        result[role], unused = partial(function, **own), unused - own.keys()
    if unused:
        known = {
            name
            for function, usual in functions.values()
            for name in list(inspect.signature(function).parameters)[len(usual.split(", ")) :]
        }
        raise InputError(
            f"The {subject} has no parameter {min(unused)!r}. "
            f"It has {', '.join(sorted(known)) or 'none'}."
        )
    return result


def bound_by_partial(function: Any) -> dict[str, Any]:
    """The keyword arguments that `functools.partial` gives this function."""
    if not isinstance(function, partial):
        return {}
    return bound_by_partial(function.func) | function.keywords


def accepts(function: Any, /, *args: Any, **keywords: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **keywords)
    except (TypeError, ValueError):
        return False
    return True


def _takes(function: Any, positional: int, keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(*[0] * positional, **{keyword: 0})
    except (TypeError, ValueError):
        return False
    return True


def _parameters(text: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in map(_parameter, re.split("[,:]", text)):
        if found.setdefault(name, value) != value:
            raise InputError(
                f"{values.shown(text)} gives {name} two values. Give one, or compare them with "
                "`sweep`."
            )
    return found


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name.isidentifier()):
        raise InputError(f"The parameter {values.shown(text)} has no name. Write it like beta=1.5.")
    try:
        exact = values.number(value, name)
    except InputError:
        return name, _WORDS.get(value, value)
    return name, int(exact) if re.fullmatch(r"[+-]?\d+", value) else float(exact)
