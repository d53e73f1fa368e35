"""What a job computes. Its processes import neither the web nor the database."""

import tempfile
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, cast

import msgspec

from normalizer.bulk.sections import Pending, start_section
from normalizer.errors import InputError, ModelError
from normalizer.formats import readers, writers
from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.options import Options
from normalizer.results import Unit
from normalizer.text.sections import Section, sections
lazy from normalizer import Adaptation, Normalizer

Pairs = list[tuple[str, str]]
Loader = Callable[[], "Normalizer"]

_BLOCK_BYTES = 2**20


class Survey(NamedTuple):
    format: str
    sections: int
    notes: list[str]


class Task(NamedTuple):
    source: Source
    format: str
    options: Options
    corrections: Pairs
    signature: str
    first_section: int


class FinishedSection(NamedTuple):
    number: int
    words: int
    doubtful: int
    units: bytes


def survey(source: Source, format: str | None) -> Iterator[Survey]:
    """Read an upload once, so that a bad file is refused while its sender is listening."""
    document = readers.read(source, format)
    yield Survey(document.format, sum(1 for _ in sections(document.content)), list(source.notes))


def adapted(normalizer: Normalizer, corrections: Pairs) -> Adaptation | None:
    if not corrections:
        return None
    adaptation = normalizer.adaptation()
    adaptation.confirm_all(corrections)
    return adaptation


def normalize(load: Loader, task: Task) -> Iterator[FinishedSection]:
    normalizer, options = load(), asdict(task.options)
    options["adaptation"] = adapted(normalizer, task.corrections)
    if normalizer.signature(**options) != task.signature:
        raise ModelError(
            "The model or the program has changed since the service started. Restart it."
        )
    document = readers.read(task.source, task.format)

    def submit(section: Section) -> Pending:
        return partial(normalizer.normalize_section, section, **options)

    tag = normalizer.tag if task.options.tags else None
    for number, section in islice(
        enumerate(sections(document.content, document.names)), task.first_section, None
    ):
        units, tally = start_section(document, section, submit, tag)()
        packed = zstd.compress(msgspec.msgpack.encode(units), 1)
        yield FinishedSection(number, tally.words, tally.doubtful, packed)


def export(
    source: Source, format: str, stored: list[bytes], output: str, load_tagger: Loader | None
) -> Iterator[bytes]:
    """`load_tagger` is given if the output needs tags that the job did not ask for."""
    decode = msgspec.msgpack.Decoder(list[Unit]).decode

    def parts() -> Iterator[list[Unit]]:
        return (decode(zstd.decompress(section)) for section in stored)

    document = _document(source, format, lambda: chain.from_iterable(parts()))
    final = map(partial(load_tagger().tag, document.text), parts()) if load_tagger else parts()
    with tempfile.SpooledTemporaryFile(32 * _BLOCK_BYTES) as content:
        writers.write(document, chain.from_iterable(final), output, cast(BinaryIO, content))
        content.seek(0)
        yield from iter(partial(content.read, _BLOCK_BYTES), b"")


def _document(source: Source, format: str, units: Callable[[], Iterator[Unit]]) -> Document:
    """The upload read again. If another version of its reader gave the units, they may belong to
    another text, which is then put together from them."""
    with suppress(InputError):
        document = readers.read(source, format)
        if all(document.text.startswith(unit.original, unit.start) for unit in units()):
            return document
    pieces: list[str] = []
    end = 0
    for unit in units():
        gap = unit.start - end
        pieces += ("\n" * min(gap, 2) + " " * (gap - 2) if gap > 1 else " " * gap, unit.original)
        end = unit.end
    return Document(source, "text", "".join(pieces))
