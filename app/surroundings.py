"""What every command runs in, whatever its caller has set up."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from neurodrift.checks.unfinished import memory_explained
from neurodrift.impl.arrays import usual_errors
from neurodrift.model import progress


@contextmanager
def command() -> Iterator[None]:
    with memory_explained(), usual_errors(), _progress_bars():
        yield


@contextmanager
def _progress_bars() -> Iterator[None]:
    """On standard error, when that is a terminal."""
    if not getattr(sys.stderr, "isatty", bool)() or progress.is_heard():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bars:

        @contextmanager
        def bar(description: str, total: int | None) -> Iterator[progress.Advance]:
            task = bars.add_task(description, total=total)
            try:
                yield partial(bars.advance, task)
            finally:
                bars.remove_task(task)

        token = progress.listener.set(bar)
        try:
            yield
        finally:
            progress.listener.reset(token)
