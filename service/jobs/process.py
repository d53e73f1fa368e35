"""Runs long work in a process of its own.

A thread would share the GIL with interactive requests and could not be stopped. A process also
gives its memory back when it ends.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Generic, ParamSpec, Self, TypeVar

from normalizer.errors import NormalizerError

from ..faults import log_fault

_Arguments = ParamSpec("_Arguments")
_Item = TypeVar("_Item")

_NICENESS = 10


class CrashError(NormalizerError):
    """The process ended before its work did."""


class Background(Generic[_Item]):
    """Iterates over what a generator yields in another process, and raises what it raises.

    The process only computes: whatever is kept, the server stores. If the server dies, the pipe
    breaks, and the process ends at its next item.
    """

    def __init__(
        self,
        work: Callable[_Arguments, Iterator[_Item]],
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> None:
        # Forking a process that has threads can copy a lock that is held.
        context = multiprocessing.get_context("spawn")
        self._pipe, sender = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_send_items, args=(sender, work, args, kwargs), daemon=True
        )
        with sender:
            self._process.start()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _Item:
        try:
            message: _Item | Exception = self._pipe.recv()
        except (EOFError, OSError):
            raise CrashError(
                "The work ended unexpectedly. If the service's log does not say where, "
                "it ran out of memory: try a smaller file."
            ) from None
        if isinstance(message, Exception):
            raise message
        return message

    def stop(self) -> None:
        """May be called from any thread; the iterating one then gets `CrashError`."""
        self._process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._process.join()
        self._pipe.close()


def _send_items(
    pipe: Connection,
    work: Callable[..., Iterator[object]],
    args: tuple[object, ...],
    kwargs: dict[str, object],
) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    # Ctrl-C and systemd signal the whole group. The server decides what becomes of the work.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        try:
            for item in work(*args, **kwargs):
                pipe.send(item)
            pipe.send(StopIteration())
        except NormalizerError as error:
            pipe.send(NormalizerError(str(error)))
    except BrokenPipeError:
        pass
    except Exception as error:
        log_fault(error)
