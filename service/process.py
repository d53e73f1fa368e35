"""Runs long work in a process of its own, and short work in the thread that asks for it.

A thread would share the GIL with interactive requests and could not be stopped. A process also
gives its memory back when it ends.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection
lazy import resource

from normalizer.errors import NormalizerError

from .faults import log_fault
from .limits import MAX_PROCESS_BYTES

_NICENESS = 10


class CrashError(NormalizerError):
    """The work ended in a fault, or its process ended first."""


class Work[Item](Iterator[Item], AbstractContextManager["Work[Item]"]):
    """Iterates over what a generator yields. Whatever goes wrong is a `NormalizerError`."""

    def stop(self) -> None:
        """End it early. May be called from any thread."""

    def __exit__(self, *_: object) -> None:
        self.stop()


class Inline[Item](Work[Item]):
    """For work that is over before a process would have started, and so needs no stopping."""

    def __init__(self, work: Callable[..., Iterator[Item]], *args: object) -> None:
        self._items = work(*args)

    def __next__(self) -> Item:
        try:
            return next(self._items)
        except StopIteration, NormalizerError:
            raise
        except Exception as error:
            log_fault(error)
            raise CrashError("The work failed; the service's log says where.") from None


class Background[Item](Work[Item]):
    """Runs the generator in another process.

    The process only computes: whatever is kept, the server stores. If the server dies, the pipe
    breaks, and the process ends at its next item.
    """

    def __init__(
        self, work: Callable[..., Iterator[Item]], *args: object, memory: int = MAX_PROCESS_BYTES
    ) -> None:
        # Forking a process that has threads can copy a lock that is held.
        context = multiprocessing.get_context("spawn")
        self._pipe, sender = context.Pipe(duplex=False)
        self._process = context.Process(
            target=_send_items, args=(sender, work, args, memory), daemon=True
        )
        with sender:
            self._process.start()

    def __next__(self) -> Item:
        try:
            message: Item | Exception = self._pipe.recv()
        except EOFError, OSError:
            raise CrashError(
                "The work ended unexpectedly. If the service's log does not say where, "
                "it ran out of memory: try a smaller file.",
                "file.large",
            ) from None
        if isinstance(message, Exception):
            raise message
        return message

    def stop(self) -> None:
        """The iterating thread then gets `CrashError`."""
        self._process.kill()

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._process.join()
        self._pipe.close()


def _send_items(
    pipe: Connection, work: Callable[..., Iterator[object]], args: tuple[object, ...], memory: int
) -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
        given, most = resource.getrlimit(resource.RLIMIT_DATA)
        if given == resource.RLIM_INFINITY or given > memory:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, most))
    # Ctrl-C and systemd signal the whole group. The server decides what becomes of the work.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    try:
        try:
            with suppress(MemoryError):
                for item in work(*args):
                    pipe.send(item)
                pipe.send(StopIteration())
                return
            # Only now that the error is gone is the work's memory free again.
            message = f"The file needs over {memory >> 20:,} MiB of memory. Split it up."
            raise NormalizerError(message, "file.large")
        except NormalizerError as error:
            pipe.send(NormalizerError(str(error), error.code, **error.parameters))
    except BrokenPipeError:
        pass
    except Exception as error:
        log_fault(error)
