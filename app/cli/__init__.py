"""The command line as a process: its environment, its exit status and Ctrl-C.

`commands` has the commands, `flags` makes their flags from the declared options, and `printing`
shows their results.
"""

import gc
import io
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Never

from neurodrift.cli.commands import app
from neurodrift.cli.printing import name_options_as_flags
from neurodrift.impl.errors import InputError

_BAD_INPUT = 2
_OUR_FAULT = 70  # EX_SOFTWARE, an internal error


def run(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status.

    That is 0 if all is well, 1 if a check failed, and 2 for bad input or unusable files.
    """
    try:
        app(arguments, prog_name="neurodrift")
    except SystemExit as end:
        return int(end.code or 0)
    except InputError as error:
        _tell_user(f"Error: {name_options_as_flags(str(error))}")
        return _BAD_INPUT
    except OSError as error:  # such as a full disk behind standard output
        place = error.filename or "The output"
        _tell_user(f"Error: {place} cannot be used: {error.strerror or error}.")
        return _BAD_INPUT
    return 0


def main() -> None:
    """Run the command that the process was started with, and exit with its status."""
    _set_up_process()
    try:
        status = _run_in_second_thread()
    except KeyboardInterrupt:
        _exit_interrupted()
    try:
        print(end="", flush=True)
        print(end="", file=sys.stderr, flush=True)
    except OSError:
        os._exit(status)  # on a normal exit, Python would flush once more, and complain
    gc.freeze()  # or the interpreter walks all objects once more on its way out
    sys.exit(status)


def _set_up_process() -> None:
    """Set the streams' encoding, the log's format, and what makes the libraries run well."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a code page may lack Ω and Θ
            stream.reconfigure(encoding="utf-8", errors="replace")

    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    logging.getLogger("neurodrift").addHandler(handler)

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more gain little, and thrash under load
    if os.environ.pop("NUMBA_DISABLE_JIT", "0") not in ("0", ""):
        _tell_user(
            "Note: NUMBA_DISABLE_JIT is ignored, since neurodrift's loops run only compiled."
        )
    gc.set_threshold(200_000)  # the default spends a fifth of the time on imports' objects


def _run_in_second_thread() -> int:
    """Return the command's exit status.

    The main thread only waits, so that it can answer Ctrl-C even while LLVM or LAPACK is busy.
    """
    status = _OUR_FAULT  # unless the command ends without a traceback

    def run_command() -> None:
        nonlocal status
        status = run()

    worker = threading.Thread(target=run_command, daemon=True)
    worker.start()
    while worker.is_alive():
        worker.join(0.1)
    if status == _OUR_FAULT:
        _tell_user("Error: this is a bug in neurodrift. Please report it with the lines above.")
    return status


def _exit_interrupted() -> Never:
    """End the process at once. That is safe, as stored runs and files are written atomically."""
    show_cursor = "\x1b[?25h" if sys.stderr.isatty() else ""  # a progress bar hides it
    message = "Interrupted. Simulated runs that reached a results folder will be used again."
    standard_error = 2  # its file descriptor
    os.write(standard_error, f"{show_cursor}\n{message}\n".encode())
    os._exit(128 + signal.SIGINT)


def _tell_user(message: str) -> None:
    """Print a message on standard error, if that can still be written."""
    with suppress(OSError):
        print(message, file=sys.stderr)
