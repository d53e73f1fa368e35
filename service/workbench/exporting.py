"""A document with its decisions, written in an output format."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import PurePath

from normalizer import Candidate, Unit
from normalizer.formats import writers
from normalizer.formats.document import Decision
from normalizer.formats.pairs import write_pairs

from ..files import Download
from ..spools import spool
from .documents import StoredDocument
from .records import BARE_FLAG, Word
from .suggestions import Workbench
from .uploads import file_name, manuscript_of


def safe_name(title: str) -> str:
    """Without the signs that make a path, or that some system allows in no file's name."""
    return re.sub(r'[/\\:*?"<>|]', "-", title).strip(". ") or "-"


def export(workbench: Workbench, document: StoredDocument, format: str, *, tags: bool) -> Download:
    uploaded_as, output = file_name(document), spool()
    # Only the upload's own extension is one: `Jókai 1. rész` has none.
    title = document.name.removesuffix(PurePath(uploaded_as).suffix)
    stem = safe_name(title)
    if format == "pairs":
        write_pairs(checked_pairs(document), output)
        return Download(output, f"{stem}.pairs.tsv", writers.writer("tsv").MEDIA_TYPE)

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
    renamed = "" if document.name == uploaded_as else title
    manuscript = dataclasses.replace(manuscript, settled=settled, title=renamed)
    writers.write(manuscript, units, format, output, decisions)
    return Download.of_output(output, stem, format)


def checked_pairs(document: StoredDocument) -> Iterator[tuple[str, str] | None]:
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
    note = "" if word.note is None else word.note or BARE_FLAG
    return Decision(word.status, word.annotator or "", note, corrected)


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
