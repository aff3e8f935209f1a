"""Reading users' files: text in any usual encoding, and Python code."""

import importlib
import json
import pkgutil
import sys
import threading
import traceback
import types
from pathlib import Path
from typing import Any

from neurodrift.impl.errors import InputError

_RUNNING = threading.RLock()  # running a file changes sys.path and sys.modules for a while
_packages: dict[str, types.ModuleType] = {}  # that lay beside the files run so far


def read_bytes(path: Path, what: str) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise InputError(
            f"The {what} {path} cannot be read: {error.strerror}. Check the path."
        ) from None


def read_text(path: Path, what: str) -> str:
    return decoded(read_bytes(path, what))


def decoded(content: bytes) -> str:
    from bs4 import UnicodeDammit  # it is slow to import, and most commands read no text

    if not content:  # the library would log that it replaced characters
        return ""
    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_json(path: Path, what: str, newest_format: int | None = None) -> dict[str, Any]:
    return parse_json(read_text(path, what), path, what, newest_format)


def parse_json(
    text: str, path: Path, what: str, newest_format: int | None = None
) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise damaged(path, what, f"it is not JSON ({error})") from None
    if not isinstance(content, dict):
        raise damaged(path, what, "it is not a JSON object")
    if newest_format is not None:
        if not isinstance(content.get("format"), int):
            raise damaged(path, what, 'it has no "format" number')
        if content["format"] > newest_format:
            raise InputError(
                f"The {what} {path} has format {content['format']}, and this neurodrift reads up "
                f"to {newest_format}. It is left as it is. Upgrade neurodrift."
            )
    return content


def damaged(path: Path, what: str, cause: str) -> InputError:
    return InputError(
        f"The {what} {path} cannot be used: {cause}. It is left as it is. "
        "Restore it, or move it away and make it again."
    )


def run_python(path: Path, what: str) -> list[types.ModuleType]:
    """Run a file as it is now, or a package and then its modules in the order of their names.

    Importing it could use stale bytecode after a quick edit.
    """
    with _RUNNING:
        return _run_python(path, what)


def _run_python(path: Path, what: str) -> list[types.ModuleType]:
    module, is_package = types.ModuleType(f"_neurodrift_user_{path.stem}"), path.is_dir()
    main = path / "__init__.py" if is_package else path
    source = read_bytes(main, what)  # Python itself heeds a line that names the encoding
    folder = main.expanduser().resolve().parent
    module.__file__ = str(folder / main.name)
    if is_package:
        module.__path__ = [str(folder)]
    for name, package in _packages.items():
        if sys.modules.get(name) is package:
            del sys.modules[name]
    before = set(sys.modules)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
        members = pkgutil.iter_modules(getattr(module, "__path__", []), f"{module.__name__}.")
        return [module, *(importlib.import_module(member.name) for member in members)]
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [
            f
            for f in frames
            if f.filename == module.__file__ or (is_package and folder in Path(f.filename).parents)
        ]
        place = f" in line {own[-1].lineno}" if own else ""
        place += f" of {Path(own[-1].filename).name}" if own and is_package else ""
        raise InputError(
            f"The {what} {path} raised {type(error).__name__}{place}: {str(error).rstrip('.')}. "
            "Correct the file."
        ) from error
    finally:
        sys.dont_write_bytecode = bytecode
        _forget_neighbours(set(sys.modules) - before, module.__name__, folder)
        sys.path.remove(str(folder))


def _forget_neighbours(loaded: set[str], main: str, folder: Path) -> None:
    """So that edits to them take effect too.

    A package is only hidden while the next file runs, since a function may import from it later.
    """
    own = [name for name in loaded if _is_neighbour(name, main, folder)]
    for name, module in {name: sys.modules.pop(name) for name in own}.items():
        if (folder / name.partition(".")[0]).is_dir():
            _packages[name] = module
    sys.modules.update(_packages | sys.modules)


def _is_neighbour(name: str, main: str, folder: Path) -> bool:
    """Whether this module lies in the folder, or in a package there."""
    if name.partition(".")[0] == main:
        return True
    place = folder.joinpath(*name.split("."))
    file = getattr(sys.modules[name], "__file__", None)
    if file:
        return Path(file).parent in (place, place.parent)
    return place.is_dir() and str(place) in getattr(sys.modules[name], "__path__", ())
