"""Sketch Engine's vertical format: a token a line, within `doc`, `page` and `s` structures."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath
from typing import BinaryIO

from msgspec.structs import astuple

from normalizer.formats.document import Decision
from normalizer.formats.edition import Edition, tag_cells, write_strings
from normalizer.formats.safe_xml import escape_attribute, escape_text
from normalizer.formats.sentences import SentenceUnit, sentences
from normalizer.formats.tables.escaping import on_one_line
from normalizer.text.marks import unbroken

EXTENSIONS = (".vert", ".vertical")
MEDIA_TYPE = "text/plain; charset=utf-8"
SHOWS_CANDIDATES = False


def write(edition: Edition, stream: BinaryIO) -> None:
    write_strings(_lines(edition), stream)


def _lines(edition: Edition) -> Iterator[str]:
    """Structures nest, so a sentence that turns a page is two elements with the same `n`."""
    title = edition.document.title or PurePath(edition.document.source.name).stem
    yield f'<doc id="{escape_attribute(title)}">\n'
    page = None
    for number, sentence in enumerate(sentences(edition), 1):
        for label, words in groupby(sentence, lambda word: word.place.page):
            if label != page:
                yield "</page>\n" * (page is not None)
                yield f'<page n="{escape_attribute(label or "1")}">\n'
                page = label
            yield f'<s n="{number}">\n'
            yield from (_token(edition, word) for word in words)
            yield "</s>\n"
    yield "</page>\n" * (page is not None) + "</doc>\n"


def _token(edition: Edition, word: SentenceUnit) -> str:
    unit, place = word.unit, word.place
    cells = [unbroken(unit.original), unit.normalized, edition.confidence(unit), place.locus]
    if edition.decisions is not None:
        cells += astuple(edition.decision(unit) or Decision(""))
    cells += (place.cells[index] for index in edition.document.other_columns)
    cells += tag_cells(unit.words)
    line = "\t".join(escape_text(on_one_line(cell)) or "_" for cell in cells)
    return f"{line}\n" if word.space_after else f"{line}\n<g/>\n"
