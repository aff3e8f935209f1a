"""Reading users' files: text in any usual encoding, and Python code."""

import codecs
import json
import sys
import traceback
import types
from pathlib import Path
from typing import Any

from neurodrift.impl.errors import InputError


def read_bytes(path: Path, what: str) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise InputError(
            f"The {what} {path} cannot be read: {error.strerror}. Check the path."
        ) from None


def read_text(path: Path, what: str) -> str:
    data = read_bytes(path, what)
    encoding = "utf-8-sig"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data[:200].count(0) > len(data[:200]) // 3:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def read_json(path: Path, what: str, newest_format: int | None = None) -> dict[str, Any]:
    try:
        content = json.loads(read_text(path, what))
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


def run_python(path: Path, what: str) -> types.ModuleType:
    """Run a file as it is now. Importing it could use stale bytecode after a quick edit."""
    source = read_text(path, what)
    folder = path.expanduser().resolve().parent
    module = types.ModuleType(f"_neurodrift_user_{path.stem}")
    module.__file__ = str(folder / path.name)
    before = set(sys.modules)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == module.__file__]
        place = f" in line {lines[-1]}" if lines else ""
        raise InputError(
            f"The {what} {path} raised {type(error).__name__}{place}: {str(error).rstrip('.')}. "
            "Correct the file."
        ) from error
    finally:
        sys.dont_write_bytecode = bytecode
        sys.path.remove(str(folder))
        for name in set(sys.modules) - before:  # so that edits to its neighbours take effect too
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]
    return module
