"""A document with its decisions, written in an output format."""

import dataclasses
from collections.abc import Iterator
from io import BytesIO
from pathlib import PureWindowsPath

from fastapi import Response

from normalizer import Candidate, Unit
from normalizer.formats import writers
from normalizer.formats.document import Decision
from normalizer.formats.pairs import write_pairs

from ..files import download, download_output
from .documents import StoredDocument
from .records import Word
from .suggestions import Workbench
from .uploads import manuscript_of


def export(workbench: Workbench, document: StoredDocument, format: str, *, tags: bool) -> Response:
    name = document.summary().name
    output = BytesIO()
    if format == "pairs":
        write_pairs(_checked_pairs(document), output)
        pairs_name = f"{PureWindowsPath(name).stem}.pairs.tsv"
        return download(output.getvalue(), pairs_name, writers.writer("tsv").MEDIA_TYPE)

    numbers = [page.number for page in document.outline()]
    words = [word for number in numbers for word in document.words.on_page(number)]
    manuscript, spans = manuscript_of(document, words)
    placed = {spans[word.start][0]: word for word in words if word.start in spans}
    decisions = {start: _decision(word) for start, word in placed.items()}
    # What the file had settled would overrule the annotators, so only the untouched part stays so.
    untouched = {
        start for start, word in placed.items() if word.status != "suggested" and not word.revision
    }
    settled = [unit for unit in manuscript.settled if unit.start in untouched]
    tags |= format in writers.ALWAYS_TAGGED
    units = (
        _unit(word, manuscript.text, *spans[word.start], tags=tags)
        for page in workbench.pages(document, numbers)
        for word in page.words
        if word.start in spans
    )
    writers.write(
        dataclasses.replace(manuscript, settled=settled), units, format, output, decisions
    )
    return download_output(output.getvalue(), name, format)


def _checked_pairs(document: StoredDocument) -> Iterator[tuple[str, str] | None]:
    """With a break wherever words are left out, so that training sees no false neighbours."""
    in_run = False
    for page in document.outline():
        for word in document.words.on_page(page.number):
            if word.training_pair:
                yield word.training_pair
                in_run = True
            elif in_run and word.kind == "punctuation":
                yield word.original, word.normalized
            elif in_run:
                yield None
                in_run = False


def _decision(word: Word) -> Decision:
    corrected = "" if word.source is None else word.original
    return Decision(word.status, word.annotator or "", word.note or "", corrected)


def _unit(word: Word, text: str, start: int, end: int, *, tags: bool) -> Unit:
    """The decided form comes first among the candidates, and is certain if it was checked."""
    confidence = 1.0 if word.is_checked else word.confidence
    offered = {candidate.form: candidate for candidate in word.candidates or ()}
    chosen = offered.pop(word.normalized, Candidate(word.normalized, confidence, 0.0, 0.0))
    return Unit(
        original=text[start:end],
        normalized=word.normalized,
        confidence=confidence,
        candidates=(chosen, *offered.values()),
        start=start,
        end=end,
        kind=word.kind,
        foreign=word.is_left_foreign,
        doubtful=word.doubtful and not word.is_checked,
        words=word.words if tags else None,
    )
