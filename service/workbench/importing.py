"""An uploaded manuscript becomes a stored document."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from sqlite3 import Connection
from typing import Any, NamedTuple, cast
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from normalizer import Adaptation, Unit
from normalizer.formats import readers
from normalizer.formats.document import CHECKED, Decision, Document
from normalizer.formats.settled import overrule
from normalizer.formats.source import Source
from normalizer.text.keys import spelling_of
from normalizer.text.sections import sections

from ..database import StorageError
from ..files import is_small
from ..options import Brackets
from ..process import Background
from .collections import scope_of
from .documents import StoredDocument
from .layout import Line, pages_of
from .lemmas import lemma_of, tagged
from .records import BARE_FLAG, Alternative, DocumentSummary, Status, Word, now
from .sizes import MAX_READING_BYTES, check_size
from .stale import mark_stale
from .suggestions import CANDIDATES, Workbench
from .words import CHECKED as CHECKED_WORDS
from .words import Words

_PAGES_PER_TRANSACTION = 20
"""Short transactions let other annotators save while a codex comes in."""


_COPIED_FROM = 20_000
"""A text of so many characters is read with a copy of the adaptation, so as not to hold it."""

_uploads: WeakValueDictionary[tuple[int, str], Any] = WeakValueDictionary()
"""A lock for the key of each upload in progress."""
_uploads_lock = threading.Lock()


class Reading(NamedTuple):
    """Where a manuscript goes, and how it is read."""

    collection: int
    format: str | None
    brackets: Brackets


def import_document(
    workbench: Workbench, source: Source, reading: Reading, key: str
) -> DocumentSummary:
    """If the key has been used, its document is the answer, once it has come in."""
    with _uploads_lock:
        lock = _uploads.setdefault((reading.collection, key), threading.Lock())
    with lock:
        with workbench.database.read() as connection:
            scope_of(connection, reading.collection)
            row = connection.execute(
                "SELECT id FROM documents WHERE collection = ? AND key = ? AND state = 'present'",
                (reading.collection, key),
            ).fetchone()
            if row:
                return StoredDocument(connection, *row).summary()
        return _import(workbench, source, reading, key)


def _import(workbench: Workbench, source: Source, reading: Reading, key: str) -> DocumentSummary:
    """The document stays hidden until its last page is stored."""
    if not is_small(source):
        # Only a file that a capped process can read is read here, where nothing caps it.
        with Background(check_size, source, reading.format, memory=MAX_READING_BYTES) as checks:
            next(checks)
    manuscript = readers.read(source, reading.format)
    if not manuscript.text.strip():
        raise source.error("has no text to annotate", code="file.empty")
    with workbench.database.write() as connection:
        document = _create(connection, manuscript, reading, key)
    try:
        pages = _pages(workbench, manuscript, reading)
        while batch := list(islice(pages, _PAGES_PER_TRANSACTION)):
            with workbench.database.write() as connection:
                for lines, words in batch:
                    _store_page(connection, document, workbench.signature, lines, words)
        with workbench.database.write() as connection:
            connection.execute("UPDATE documents SET state = 'present' WHERE id = ?", (document,))
            stored = StoredDocument(connection, document)
            checked = stored.words.select(CHECKED_WORDS)
            mark_stale(connection, reading.collection, {w.spelling: w.normalized for w in checked})
            summary = stored.summary()
    except Exception:
        with suppress(StorageError), workbench.database.write() as connection:
            connection.execute("DELETE FROM documents WHERE id = ?", (document,))
        raise
    # Learning the scribe's habits takes a moment, which is better spent now than at the first key.
    with workbench.reading(document) as stored:
        workbench.page(stored, 1)
    return summary


def _create(connection: Connection, manuscript: Document, reading: Reading, key: str) -> int:
    # What a killed server left half imported; nothing that is still coming in is this old.
    connection.execute(
        "DELETE FROM documents WHERE state = 'importing'"
        " AND (created < date('now', '-1 day') OR (collection, key) = (?, ?))",
        (reading.collection, key),
    )
    source = manuscript.source
    notes = (msgspec.json.encode(each).decode() for each in ([*source.notes], source.notes.coded()))
    (document,) = connection.execute(
        "INSERT INTO documents (collection, key, name, brackets, notes, remarks, created, changed)"
        " VALUES (?, ?, ?, ?, ?, ?, ?7, ?7) RETURNING id",
        (reading.collection, key, source.name, reading.brackets, *notes, now()),
    ).fetchone()
    connection.execute(
        "INSERT INTO sources (document, file_name, format, encoding, text_column, content)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (document, source.name, manuscript.format, source.encoding, source.column, source.data),
    )
    return int(document)


def _units(workbench: Workbench, manuscript: Document, reading: Reading) -> Iterator[Unit]:
    """As the collection and the file's own checked words have taught to read them."""
    normalizer, checked = workbench.normalizer, _checked_pairs(manuscript)

    def read(adaptation: Adaptation) -> Iterator[Unit]:
        for section in sections(manuscript.content, manuscript.names):
            yield from normalizer.normalize_section(
                section,
                adaptation=adaptation,
                n=CANDIDATES if manuscript.settled else 1,
                brackets=reading.brackets,
                tags=normalizer.has_tags,
            )

    with workbench.learners.of(reading.collection).adaptation() as shared:
        if len(manuscript.text) < _COPIED_FROM and not checked:
            return iter(list(read(shared)))
        adaptation = shared.copy()
    adaptation.confirm_all(checked)
    return read(adaptation)


def _pages(
    workbench: Workbench, manuscript: Document, reading: Reading
) -> Iterator[tuple[list[Line], list[Word]]]:
    returned = {unit.start: unit for unit in manuscript.settled}
    guesses: dict[tuple[int, int], list[str]] = {}

    def units() -> Iterator[Unit]:
        for unit in _units(workbench, manuscript, reading):
            for each in (unit, *unit.alternative):
                if each.start in returned:
                    guesses[each.start, each.end] = [one.form for one in each.candidates]
            yield unit

    previous_end = 0
    for page, lines in enumerate(pages_of(manuscript, overrule(manuscript, units())), 1):
        words = []
        for number, line in enumerate(lines):
            for unit in line.units:
                word = _word(unit, page, number, manuscript.text[previous_end : unit.start])
                if unit.start in returned:
                    decision = manuscript.decisions.get(unit.start)
                    listed = guesses.pop((unit.start, unit.end), [])
                    word = _returned(word, returned[unit.start], decision, listed)
                words.append(word)
                previous_end = unit.end
        # The forms that the file gives have no lemmas yet.
        yield lines, tagged(workbench.normalizer, [words])[0] if returned else words


def _checked_pairs(manuscript: Document) -> list[tuple[str, str]]:
    return [
        (decision.transcription or unit.original, unit.normalized)
        for unit in manuscript.settled
        if (decision := manuscript.decisions.get(unit.start)) and decision.status in CHECKED
    ]


def _returned(word: Word, unit: Unit, decision: Decision | None, guesses: list[str]) -> Word:
    """A word to which the file gives a form. `guesses` are the machine's for it now.

    A suggested word changes as the annotator teaches. So a form that may be a person's, because it
    is certain or the machine would not have given it, comes in as automatic, and stays.
    """
    status = decision.status if decision else "suggested"
    if status == "suggested" and unit.kind != "punctuation":
        listed = guesses if decision else guesses[: len(unit.candidates)]
        is_guess = unit.normalized in listed or unit.normalized == unit.original
        # Other word boundaries or a corrected transcription leave nothing to compare with.
        if decision and (not guesses or decision.transcription):
            is_guess = True
        if not is_guess or (unit.confidence == 1 and not decision and unit.kind == "word"):
            status = "automatic"
    if decision and decision.transcription:
        original = decision.transcription
        word = replace(
            word,
            original=original,
            source=word.original,
            spelling=spelling_of(original),
            kind="word",
        )
    note = decision.note if decision else ""
    return replace(
        word,
        status=cast(Status, status),
        annotator=decision and decision.annotator or None,
        note="" if note == BARE_FLAG else note or None,
    )


def _word(unit: Unit, page: int, line: int, gap: str) -> Word:
    return Word(
        start=unit.start,
        end=unit.end,
        page=page,
        line=line,
        gap=gap,
        original=unit.original,
        spelling=spelling_of(unit.original),
        # A deleted passage is known by its brackets, which may lie on another page: never rescore.
        kind=unit.kind if unit.normalized else "verbatim",
        normalized=unit.normalized,
        confidence=round(unit.confidence, 3),
        doubtful=unit.doubtful,
        foreign=unit.foreign,
        alternative=_alternative(unit),
        lemma=lemma_of(unit.words),
    )


def _alternative(unit: Unit) -> Alternative | None:
    if not unit.alternative:
        return None
    first, *rest = unit.alternative
    return Alternative(
        normalized=" ".join(part.normalized for part in unit.alternative),
        confidence=round(min(part.confidence for part in unit.alternative), 3),
        end=unit.alternative[-1].end,
        at=first.end - unit.start if rest else None,
    )


def _store_page(
    connection: Connection, document: int, signature: str, lines: list[Line], words: Sequence[Word]
) -> None:
    page = words[0].page
    connection.execute(
        "INSERT INTO pages (document, number, label, start, lines, scored_by)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (document, page, lines[0].page, words[0].start, len(lines), signature),
    )
    connection.executemany(
        "INSERT INTO lines VALUES (?, ?, ?, ?, ?)",
        (
            (document, line.units[0].start, page, number, line.label)
            for number, line in enumerate(lines)
        ),
    )
    Words(connection, document).replace((), words)
