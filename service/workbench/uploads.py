"""A document's uploaded file, read again for the markup and the columns around its words.

The words belong to the text that the file gave when it was uploaded, and a later version of the
normalizer may read it differently.
"""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Row

from rapidfuzz.distance import Levenshtein

from normalizer import InputError
from normalizer.formats import readers
from normalizer.formats.document import Document, Place
from normalizer.formats.source import Source

from .documents import StoredDocument
from .records import Word

Spans = dict[int, tuple[int, int]]
"""Where each word stands in a manuscript's text, by the word's `start`."""


def _uploaded(document: StoredDocument) -> tuple[Source, Row]:
    row = document.connection.execute(
        "SELECT * FROM sources WHERE document = ?", (document.id,)
    ).fetchone()
    return Source(row["content"], row["file_name"], row["encoding"], row["text_column"]), row


def file_name(document: StoredDocument) -> str:
    query = "SELECT file_name FROM sources WHERE document = ?"
    return str(document.connection.execute(query, (document.id,)).fetchone()[0])


def marked_names(document: StoredDocument) -> tuple[str, ...]:
    source, row = _uploaded(document)
    with suppress(InputError):
        return readers.read(source, "tei").names if row["format"] == "tei" else ()
    return ()


def manuscript_of(document: StoredDocument, words: Sequence[Word]) -> tuple[Document, Spans]:
    source, row = _uploaded(document)
    text = "".join(word.gap + word.uploaded for word in words)
    spans = {word.start: (word.start, word.end) for word in words}
    with suppress(InputError):
        manuscript = readers.read(source, row["format"])
        if manuscript.table and not row["forms_were_read"]:
            table = replace(manuscript.table, own_columns=frozenset())
            manuscript = replace(manuscript, table=table, settled=(), decisions={})
        if manuscript.text.startswith(text):
            return manuscript, spans
        is_worth_keeping = manuscript.format == "tei" or manuscript.table
        if is_worth_keeping and (found := _found_again(words, text, manuscript)):
            return manuscript, found
    lines = document.connection.execute(
        "SELECT lines.start, pages.label, lines.label FROM lines JOIN pages"
        " ON pages.document = lines.document AND pages.number = page"
        " WHERE lines.document = ? ORDER BY lines.start",
        (document.id,),
    )
    first, *rest = (Place.of_line(*line) for line in lines)
    return Document(source, "text", text, [Place.of_line(0, first.page, first.line), *rest]), spans


def _found_again(words: Sequence[Word], text: str, manuscript: Document) -> Spans | None:
    """None if someone's work, or most of the text, has no place in the new reading."""
    blocks = Levenshtein.opcodes(text, manuscript.text, score_hint=64).as_matching_blocks()
    starts = [block.a for block in blocks]

    def moved(offset: int) -> int | None:
        block = blocks[bisect_right(starts, offset) - 1]
        return block.b + offset - block.a if 0 <= offset - block.a < block.size else None

    spans = {}
    for word in words:
        first, last = moved(word.start), moved(word.end - 1)
        if first is not None and last is not None and last - first < 2 * len(word.uploaded) + 8:
            spans[word.start] = first, last + 1
        elif word.revision:
            return None
    return spans if 2 * len(spans) > len(words) else None
