"""Lets long work say how far it is, without knowing who listens. By default nobody does.

A listener is called with a task's description and its total amount of work, or None if that is
unknown. It returns a context that lasts as long as the task, and that yields an `Advance`.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[int], None]  # to be called with the amount of work that was just done
Listener = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _ignore_task(description: str, total: int | None) -> Iterator[Advance]:
    yield lambda amount: None


listener: ContextVar[Listener] = ContextVar("listener", default=_ignore_task)


def task(description: str, total: int | None) -> AbstractContextManager[Advance]:
    """Announce a task to the listener, and return the context in which to do the work."""
    return listener.get()(description, total)


def has_listener() -> bool:
    """Return whether a listener has been set."""
    return listener.get() is not _ignore_task
