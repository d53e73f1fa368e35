"""Takes the jobs in turn, and stores each section as it is finished."""

import threading
from dataclasses import asdict

from normalizer.errors import InputError, NormalizerError
from normalizer.formats import readers
from normalizer.formats.source import Source

from ..database import StorageError
from ..faults import log_fault
from ..files import is_small
from ..process import Background, Inline, Work
from ..state import Service
from . import store, work

_RETRY_SECONDS = 2
_SHORT_TEXT = 10_000


def is_short(source: Source, format: str) -> bool:
    """Whether normalizing or writing it costs less than starting a process: a few pages at most."""
    try:
        return is_small(source) and len(readers.read(source, format).text) <= _SHORT_TEXT
    except InputError:  # An earlier version accepted it. Whoever reads it next deals with that.
        return True


class Runner:
    """One job at a time, which leaves the other cores to interactive requests.

    The database is the queue, so a job that a stop or a crash interrupted is simply the next one.
    """

    def __init__(self, service: Service) -> None:
        self._service = service
        self._database = service.database
        self._wake = threading.Event()
        self._stopping = False
        self._current: tuple[int, Work[work.FinishedSection]] | None = None
        self._thread = threading.Thread(target=self._run, name="jobs", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def interrupt(self, id: int) -> None:
        """Stop working on a job that is no longer wanted."""
        if (current := self._current) is not None and current[0] == id:
            current[1].stop()
        self.wake()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if (current := self._current) is not None:
            current[1].stop()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping:
            try:
                if not self._run_next():
                    self._wake.wait()
            except StorageError:  # The job keeps its turn until there is room on the disk.
                self._wake.wait(_RETRY_SECONDS)
            except Exception as error:
                log_fault(error)
                self._wake.wait(_RETRY_SECONDS)
            self._wake.clear()

    def _run_next(self) -> bool:
        """False if there is nothing to do until the next `wake`."""
        with self._database.read() as connection:
            if not (waiting := store.unfinished(connection)):
                return False
            job = store.get(connection, waiting[0])
            source, corrections = (
                store.source(connection, job),
                store.corrections(connection, job.id),
            )
        try:
            return self._normalize(job, source, corrections)
        except StorageError:
            raise
        except NormalizerError as error:
            if not self._stopping:
                with self._database.write() as connection:
                    store.finish(connection, job.id, "failed", str(error))
            return True

    def _normalize(self, job: store.Job, source: Source, corrections: work.Pairs) -> bool:
        """False if the job was taken away before its end."""
        normalizer = self._service.normalizer
        adaptation = work.adapted(normalizer, corrections)
        signature = normalizer.signature(adaptation=adaptation, **asdict(job.options))
        with self._database.write() as connection:
            if job.id not in store.unfinished(connection):
                return False
            job = store.start(connection, job, signature)
        task = work.Task(source, job.format, job.options, corrections, signature, job.sections_done)
        with self._begin(task) as sections:
            self._current = (job.id, sections)
            if self._stopping:  # `stop` came before there was a process to end.
                return False
            for section in sections:
                with self._database.write() as connection:
                    if not store.add_section(connection, job, section):
                        return False
        with self._database.write() as connection:
            store.finish(connection, job.id, "done")
        return True

    def _begin(self, task: work.Task) -> Work[work.FinishedSection]:
        if is_short(task.source, task.format):
            return Inline(work.normalize, lambda: self._service.normalizer, task)
        return Background(work.normalize, self._service.load_normalizer, task)
