"""Who normalizes the sections on this machine: the process itself, or a pool of processes."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple
lazy import multiprocessing
lazy from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
lazy from multiprocessing import parent_process

from normalizer.bulk.engine import Engine, EngineSettings, unpack
from normalizer.bulk.sections import Pending
from normalizer.errors import NormalizerError
from normalizer.text.sections import Section


class Workers(NamedTuple):
    submit: Callable[[Section], Pending]
    backlog: Callable[[], int]
    """How many sections to submit ahead of the one that is awaited."""


StartWorkers = Callable[[Engine, int], AbstractContextManager[Workers]]
"""Takes the client's engine, and the number of local processes that are worth starting."""


class WorkersLost(NormalizerError):
    """No further file can be normalized."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Finished files are kept; the same command does the rest.")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def local_workers(engine: Engine, count: int) -> Iterator[Workers]:
    if count <= 1:
        yield Workers(lambda section: partial(engine.normalize, section), lambda: 0)
        return

    # A forked worker shares the loaded model and kernels. Elsewhere each loads its own, from the
    # cache that this call fills.
    engine.normalizer.warm_up()
    fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if fork else "spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, context, _start, (engine if fork else engine.settings,))

    def submit(section: Section) -> Pending:
        future = pool.submit(_normalize, section)
        return lambda: unpack(future.result())

    try:
        yield Workers(submit, lambda: 2 * count)
    except BrokenExecutor as error:
        raise WorkersLost("A worker process died; if memory ran out, lower --jobs.") from error
    finally:
        # Whatever is still running has no reader, and Ctrl-C should not wait for it.
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


_engine: Engine


def _start(given: Engine | EngineSettings) -> None:
    global _engine
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _engine = given if isinstance(given, Engine) else Engine(given)


def _exit_with_parent() -> None:
    """A pool's workers would wait forever for a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _normalize(section: Section) -> bytes:
    return _engine.packed(section)
