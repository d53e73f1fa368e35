"""A document with its decisions, written in an output format."""

import dataclasses
from collections.abc import Iterator
from io import BytesIO
from pathlib import PureWindowsPath

from fastapi import Response

from normalizer import Candidate, Unit
from normalizer.formats import readers, writers
from normalizer.formats.document import Decision, Document, Place
from normalizer.formats.pairs import write_pairs
from normalizer.formats.source import Source

from ..files import download, download_output
from .documents import StoredDocument
from .records import Word
from .suggestions import Workbench


def export(workbench: Workbench, document: StoredDocument, format: str) -> Response:
    name = document.summary().name
    output = BytesIO()
    if format == "pairs":
        write_pairs(_checked_pairs(document), output)
        pairs_name = f"{PureWindowsPath(name).stem}.pairs.tsv"
        return download(output.getvalue(), pairs_name, writers.writer("tsv").MEDIA_TYPE)

    numbers = [page.number for page in document.outline()]
    text: list[str] = []
    decisions = {}
    as_uploaded = set()
    for number in numbers:
        for word in document.words.on_page(number):
            text += (word.gap, word.uploaded)
            decisions[word.start] = _decision(word)
            if word.status == "automatic" and not word.revision:
                as_uploaded.add(word.start)
    manuscript = _manuscript(document, "".join(text))
    # What the file had settled would overrule the annotators, so only the untouched part stays so.
    settled = [unit for unit in manuscript.settled if unit.start in as_uploaded]
    units = (_unit(word) for page in workbench.pages(document, numbers) for word in page.words)
    writers.write(
        dataclasses.replace(manuscript, settled=settled), units, format, output, decisions
    )
    return download_output(output.getvalue(), name, format)


def _checked_pairs(document: StoredDocument) -> Iterator[tuple[str, str] | None]:
    """With a break wherever words are left out, so that training sees no false neighbours."""
    in_run = False
    for page in document.outline():
        for word in document.words.on_page(page.number):
            if word.lesson:
                yield word.lesson
                in_run = True
            elif in_run and word.kind == "punctuation":
                yield word.original, word.normalized
            elif in_run:
                yield None
                in_run = False


def _manuscript(document: StoredDocument, text: str) -> Document:
    """The upload read again, for the markup and the columns around its `text`."""
    row = document.connection.execute(
        "SELECT * FROM sources WHERE document = ?", (document.id,)
    ).fetchone()
    source = Source(row["content"], row["file_name"], row["encoding"], row["text_column"])
    manuscript = readers.read(source, row["format"])
    if manuscript.text.startswith(text):
        return manuscript
    # A later version may read the file differently. The decisions belong to the stored text.
    lines = document.connection.execute(
        "SELECT lines.start, pages.label, lines.label FROM lines JOIN pages"
        " ON pages.document = lines.document AND pages.number = page"
        " WHERE lines.document = ? ORDER BY lines.start",
        (document.id,),
    )
    first, *rest = (Place.of_line(*line) for line in lines)
    return Document(source, "text", text, [Place.of_line(0, first.page, first.line), *rest])


def _decision(word: Word) -> Decision:
    corrected = "" if word.source is None else word.original
    return Decision(word.status, word.annotator or "", word.note or "", corrected)


def _unit(word: Word) -> Unit:
    """The decided form comes first among the candidates, and is certain if it was checked."""
    confidence = 1.0 if word.is_checked else word.confidence
    offered = {candidate.form: candidate for candidate in word.candidates or ()}
    chosen = offered.pop(word.normalized, Candidate(word.normalized, confidence, 0.0, 0.0))
    return Unit(
        original=word.uploaded,
        normalized=word.normalized,
        confidence=confidence,
        candidates=(chosen, *offered.values()),
        start=word.start,
        end=word.end,
        kind=word.kind,
        foreign=word.foreign and word.normalized == word.original,
        doubtful=word.doubtful and not word.is_checked,
    )
