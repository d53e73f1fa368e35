"""Lets whoever runs long work in a thread stop it between two batches of words."""

from contextvars import ContextVar
from threading import Event

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""Once it is set, the work of this context ends at its next checkpoint."""


class AbandonedError(Exception):
    """Nobody waits for the result any more."""


def checkpoint() -> None:
    if (event := abandoned.get()) and event.is_set():
        raise AbandonedError
