"""An uploaded manuscript becomes a stored document."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from sqlite3 import Connection
from typing import cast

import msgspec
from msgspec.structs import replace

from normalizer import Unit
from normalizer.formats import readers
from normalizer.formats.document import CHECKED, Decision, Document
from normalizer.formats.settled import overrule
from normalizer.text.keys import spelling_of
from normalizer.text.sections import sections

from ..database import StorageError
from ..files import Upload
from ..options import Brackets
from .documents import StoredDocument
from .layout import Line, pages_of
from .learning import CANDIDATES
from .records import Alternative, DocumentSummary, Status, Word, now
from .suggestions import Workbench
from .words import Words

MAX_DOCUMENT_LENGTH = 10_000_000
"""Characters in a workbench document: about two Bibles."""

_PAGES_PER_TRANSACTION = 20
"""Short transactions let other annotators save while a codex comes in."""


class NewDocument(Upload):
    brackets: Brackets = "undecided"


def import_document(workbench: Workbench, upload: NewDocument) -> DocumentSummary:
    """The document stays hidden until its last page is stored."""
    source = upload.source()
    manuscript = readers.read(source, upload.format)
    if len(manuscript.text) > MAX_DOCUMENT_LENGTH:
        raise source.too_large(f"has more than {MAX_DOCUMENT_LENGTH:,} characters")
    if not manuscript.text.strip():
        raise source.error("has no text to annotate")
    with workbench.database.write() as connection:
        document = _create(connection, manuscript, upload.brackets)
    try:
        pages = _pages(workbench, manuscript, upload.brackets)
        while batch := list(islice(pages, _PAGES_PER_TRANSACTION)):
            with workbench.database.write() as connection:
                for lines, words in batch:
                    _store_page(connection, document, workbench.signature, lines, words)
        with workbench.database.write() as connection:
            connection.execute("UPDATE documents SET state = 'present' WHERE id = ?", (document,))
            summary = StoredDocument(connection, document).summary()
    except Exception:
        with suppress(StorageError), workbench.database.write() as connection:
            connection.execute("DELETE FROM documents WHERE id = ?", (document,))
        raise
    # Learning the scribe's habits takes a moment, which is better spent now than at the first key.
    with workbench.reading(document) as stored:
        workbench.page(stored, 1)
    return summary


def _create(connection: Connection, manuscript: Document, brackets: Brackets) -> int:
    # What a killed server left half imported; nothing that is still coming in is this old.
    connection.execute(
        "DELETE FROM documents WHERE state = 'importing' AND created < date('now', '-1 day')"
    )
    source = manuscript.source
    (document,) = connection.execute(
        "INSERT INTO documents (name, brackets, notes, created, changed)"
        " VALUES (?1, ?2, ?3, ?4, ?4) RETURNING id",
        (source.name, brackets, msgspec.json.encode(list(source.notes)).decode(), now()),
    ).fetchone()
    connection.execute(
        "INSERT INTO sources (document, file_name, format, encoding, text_column, content)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        (document, source.name, manuscript.format, source.encoding, source.column, source.data),
    )
    return int(document)


def _pages(
    workbench: Workbench, manuscript: Document, brackets: Brackets
) -> Iterator[tuple[list[Line], list[Word]]]:
    normalizer, adaptation = workbench.normalizer, None
    returned = {unit.start: unit for unit in manuscript.settled}
    if checked := _checked_pairs(manuscript):
        adaptation = normalizer.adaptation()
        adaptation.confirm_all(checked)
    guesses: dict[tuple[int, int], list[str]] = {}

    def units() -> Iterator[Unit]:
        for section in sections(manuscript.content, manuscript.names):
            for unit in normalizer.normalize_section(
                section, adaptation=adaptation, n=CANDIDATES if returned else 1, brackets=brackets
            ):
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
                if unit is returned.get(unit.start):
                    decision = manuscript.decisions.get(unit.start)
                    word = _returned(word, unit, decision, guesses.pop((unit.start, unit.end), []))
                words.append(word)
                previous_end = unit.end
        yield lines, words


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
    return replace(
        word,
        status=cast(Status, status),
        annotator=decision and decision.annotator or None,
        note=decision and decision.note or None,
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
