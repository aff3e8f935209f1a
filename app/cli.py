"""The command line as a process: its environment, its exit status and Ctrl-C."""

import gc
import io
import logging
import os
import signal
import sys
import threading
from contextlib import suppress

import neurodrift
from neurodrift.commands import app, worded

_BAD_INPUT, _OUR_FAULT = 2, 70


def run(arguments: list[str] | None = None) -> int:
    """The exit status: 0 if all is well, 1 if a check failed, and 2 for bad input."""
    try:
        app(arguments, prog_name="neurodrift")
    except SystemExit as end:
        return int(end.code or 0)
    except neurodrift.InputError as error:
        _say(f"Error: {worded(error)}")
        return _BAD_INPUT
    except OSError as error:  # our own files have messages of their own
        place = error.filename or "The output"
        _say(f"Error: {place} cannot be used: {error.strerror or error}.")
        return _BAD_INPUT
    return 0


def main() -> None:
    """Works in a second thread, so that Ctrl-C is answered even while LLVM or LAPACK is busy."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a code page may lack Ω and Θ
            stream.reconfigure(encoding="utf-8", errors="replace")
    _show_logged_notes()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # more gain little, and thrash under load
    if os.environ.pop("NUMBA_DISABLE_JIT", "0") not in ("0", ""):
        _say("Note: NUMBA_DISABLE_JIT is ignored, since neurodrift's loops run only compiled.")
    gc.set_threshold(200_000)  # the default spends a fifth of the time on imports' objects
    status = [_OUR_FAULT]  # it stays if the thread ends in a traceback
    worker = threading.Thread(target=lambda: status.append(run()), daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.1)
    except KeyboardInterrupt:
        show_cursor = "\x1b[?25h" * sys.stderr.isatty()
        message = "Interrupted. Simulated runs that reached a results folder will be used again."
        os.write(2, f"{show_cursor}\n{message}\n".encode())
        os._exit(128 + signal.SIGINT)  # safe: the store and all files are written atomically
    try:
        print(end="", flush=True)
        print(end="", file=sys.stderr, flush=True)
    except OSError:
        os._exit(status[-1])  # Python would try once more, and complain
    gc.freeze()  # or the interpreter walks them all once more on its way out
    sys.exit(status[-1])


def _show_logged_notes() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("Note: %(message)s"))
    logging.getLogger("neurodrift").addHandler(handler)


def _say(message: str) -> None:
    with suppress(OSError):
        print(message, file=sys.stderr)
