"""The normalized text in the layout of the original. A table keeps its other columns."""

from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from normalizer.formats.document import Document, TableLayout
from normalizer.formats.edition import Edition, write_strings
from normalizer.formats.pages.line_numbers import LineNumbers
from normalizer.formats.sentences import normalized_text, sentences
from normalizer.formats.tables.escaping import on_one_line
from normalizer.formats.treebank import Treebank
from normalizer.text.render import render

EXTENSIONS = (".txt", ".text")
MEDIA_TYPE = "text/plain; charset=utf-8"
SHOWS_CANDIDATES = False


def write(edition: Edition, stream: BinaryIO) -> None:
    document = edition.document
    if isinstance(document.markup, Treebank):
        lines = (normalized_text(edition, words) + "\n" for words in sentences(edition))
        write_strings(lines, stream)
        return
    text = render(document.text, edition.spaced(edition.units))
    if isinstance(document.markup, LineNumbers):
        stream.write(document.markup.restored(text).encode())
    elif document.table is None:
        stream.write(text.encode())
    else:
        rows = _rows(document, document.table, text)
        write_strings(("\t".join(map(on_one_line, row)) + "\n" for row in rows), stream)


def _rows(document: Document, table: TableLayout, normalized: str) -> Iterator[list[str]]:
    """Rendering keeps the number of lines, so each row takes as many as it gave."""
    yield from table.above
    lines = iter(normalized.split("\n"))
    ends = [place.start - 1 for place in document.places[1:]] + [len(document.text)]
    for place, end in zip(document.places, ends, strict=True):
        count = document.text.count("\n", place.start, end) + 1
        row = list(place.cells)
        row.insert(table.text_column, " ".join(islice(lines, count)).strip())
        yield row
