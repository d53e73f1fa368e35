"""Reading, normalizing and writing a list of files, with the workers kept busy across them."""

import hashlib
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import astuple, dataclass, field
from functools import cache
from itertools import chain, groupby
from operator import itemgetter
from typing import BinaryIO, Protocol

from normalizer.bulk.engine import Engine
from normalizer.bulk.ledger import Ledger, Origin, OutputInUse
from normalizer.bulk.plan import STANDARD_STREAM, Job
from normalizer.bulk.sections import Started, Tag, start_section
from normalizer.bulk.tally import Tally
from normalizer.bulk.workers import StartWorkers, Workers, WorkersLost
from normalizer.errors import NormalizerError
from normalizer.formats import writers
from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.results import Unit
from normalizer.text.sections import SECTION_LENGTH, Section, sections

_WORTH_A_WORKER = SECTION_LENGTH // 8
"""Fewer characters than this are normalized sooner than a process is started for them."""


@dataclass(frozen=True)
class Formats:
    """How files are read and written."""

    output: str
    input: str | None = None
    encoding: str | None = None
    column: str | None = None


@dataclass(eq=False)
class Outcome:
    job: Job
    tally: Tally = field(default_factory=Tally)
    notes: Iterable[str] = ()
    up_to_date: bool = False
    failure: str = ""


class Progress(Protocol):
    def advance(self, job: Job, share: float) -> None:
        """This much of the job's text is normalized."""

    def finish(self, outcome: Outcome) -> None:
        """Called once for each job."""


@dataclass(eq=False)
class _Work:
    job: Job
    document: Document
    origin: Origin
    stamp: str


_Task = tuple[_Work, Section]


class Runner:
    def __init__(self, engine: Engine, formats: Formats, progress: Progress) -> None:
        self._engine = engine
        self._formats = formats
        self._progress = progress
        self._ledger = cache(Ledger)
        self._claims: dict[Job, ExitStack] = {}

    def run(self, jobs: Iterable[Job], start_workers: StartWorkers, processes: int) -> None:
        """A file that fails is reported to the progress, and the others go on."""
        try:
            self._run(jobs, start_workers, processes)
        finally:
            for claim in self._claims.values():
                claim.close()

    def _run(self, jobs: Iterable[Job], start_workers: StartWorkers, processes: int) -> None:
        useful, tasks = _measure(self._tasks(jobs), processes)
        if not useful:
            return
        with start_workers(self._engine, useful) as workers:
            engine = self._engine
            tag = engine.normalizer.tag if engine.options.get("tags") else None
            for work, group in groupby(_submitted(tasks, workers, tag), key=itemgetter(0)):
                outcome = Outcome(work.job, notes=work.document.source.notes)
                try:
                    self._write(work, group, outcome.tally)
                except WorkersLost, OutputInUse, BrokenPipeError:
                    raise
                except (NormalizerError, OSError) as error:
                    outcome = _failed(work.job, error)
                self._finish(outcome)

    def _finish(self, outcome: Outcome) -> None:
        self._claims.pop(outcome.job, ExitStack()).close()
        self._progress.finish(outcome)

    def _tasks(self, jobs: Iterable[Job]) -> Iterator[_Task]:
        for job in jobs:
            try:
                prepared = self._prepare(job)
            except OutputInUse:
                raise
            except (NormalizerError, OSError) as error:
                prepared = _failed(job, error)
            if isinstance(prepared, Outcome):
                self._finish(prepared)
            else:
                parts = sections(prepared.document.content, prepared.document.names)
                yield from ((prepared, section) for section in parts)

    def _prepare(self, job: Job) -> _Work | Outcome:
        if job.refusal:
            raise NormalizerError(job.refusal + ".")
        formats = self._formats
        if job.input == STANDARD_STREAM:
            source = Source.from_stream(sys.stdin.buffer, "stdin", formats.encoding, formats.column)
        else:
            source = Source.from_path(job.input, formats.encoding, formats.column)
        origin = Origin(_path_from_output(job), hashlib.sha256(source.data).hexdigest())
        settings = job.input.name, astuple(formats), self._engine.signature, origin.sha256
        stamp = hashlib.sha256(ascii(settings).encode()).hexdigest()
        if not _is_stream(job):
            ledger = self._ledger(job.output.parent)
            self._claims.setdefault(job, ExitStack()).enter_context(ledger.claiming(job.output))
            for entry in ledger.current(job.output, origin):
                if entry.stamp == stamp:
                    return Outcome(job, entry.tally, entry.notes, up_to_date=True)
        return _Work(job, writers.read_for(source, formats.input, formats.output), origin, stamp)

    def _write(
        self, work: _Work, parts: Iterable[tuple[_Work, Section, Started]], tally: Tally
    ) -> None:
        text = work.document.text

        def normalized() -> Iterator[list[Unit]]:
            for _, section, finish in parts:
                self._progress.advance(work.job, section.offset / max(1, len(text)))
                units, counts = finish()
                tally.add(counts)
                yield units

        units = chain.from_iterable(normalized())
        with self._open(work, tally) as stream:
            writers.write_settled(work.document, units, self._formats.output, stream)
            stream.flush()

    def _open(self, work: _Work, tally: Tally) -> AbstractContextManager[BinaryIO]:
        output = work.job.output
        if output == STANDARD_STREAM:
            return nullcontext(sys.stdout.buffer)
        if _is_stream(work.job):
            return output.open("wb")
        notes = work.document.source.notes
        return self._ledger(output.parent).writing(output, work.origin, work.stamp, tally, notes)


def _path_from_output(job: Job) -> bytes:
    path = os.path.realpath(job.input)
    if job.input == STANDARD_STREAM or not job.input.is_file():  # A pipe's name says nothing.
        return b"-"
    with suppress(ValueError):  # There is no relative path to another drive.
        path = os.path.relpath(path, os.path.realpath(job.output.parent))
    return os.fsencode(path)


def _is_stream(job: Job) -> bool:
    return job.output == STANDARD_STREAM or job.output.is_char_device() or job.output.is_fifo()


def _failed(job: Job, error: Exception) -> Outcome:
    if isinstance(error, OSError):
        cause = f"cannot write {job.output}: {error.strerror or error}."
    else:
        cause = str(error)
    named = cause.startswith((str(job.input), "stdin"))
    return Outcome(job, failure=cause if named else f"{job.input}: {cause}")


def _measure(tasks: Iterator[_Task], most: int) -> tuple[int, Iterator[_Task]]:
    """How many workers, up to `most`, the tasks can keep busy. Reads only as far as needed."""
    seen: deque[_Task] = deque()
    characters = useful = 0
    for work, section in tasks:
        seen.append((work, section))
        characters += len(work.document.text) if section.offset == 0 else 0
        useful = min(len(seen), 1 + characters // _WORTH_A_WORKER)
        if useful >= most:
            break
    return useful, chain((seen.popleft() for _ in range(len(seen))), tasks)


def _submitted(
    tasks: Iterable[_Task], workers: Workers, tag: Tag | None
) -> Iterator[tuple[_Work, Section, Started]]:
    """The tasks in order, each submitted some way ahead. The backlog bounds the memory."""
    ahead: deque[tuple[_Work, Section, Started]] = deque()
    for work, section in tasks:
        ahead.append((work, section, start_section(work.document, section, workers.submit, tag)))
        while len(ahead) > workers.backlog():
            yield ahead.popleft()
    while ahead:
        yield ahead.popleft()
