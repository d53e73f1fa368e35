"""The documents that a search, a queue or a step reaches: one, or all of a collection."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any, NamedTuple

from .records import Word
from .words import WORD_COLUMNS, word_of

PLACE = """(SELECT name FROM documents WHERE id = words.document),
    (SELECT label FROM pages WHERE pages.document = words.document AND number = words.page),
    (SELECT label FROM lines WHERE lines.document = words.document AND lines.start <= words.start
        ORDER BY lines.start DESC LIMIT 1)"""
"""The columns of a word's document name, page label and line label."""


class Located(NamedTuple):
    document: int
    word: Word


@dataclass(frozen=True)
class Scope:
    """Conditions are on the table `words`, with named parameters."""

    connection: Connection
    collection: int
    document: int | None = None

    @property
    def documents(self) -> str:
        """What follows a column of documents' ids in a condition."""
        if self.document is not None:
            return f"= {self.document:d}"
        return f"""IN (SELECT id FROM documents
            WHERE collection = {self.collection:d} AND state = 'present')"""

    def where(self, condition: str, *, by_entry: bool) -> str:
        """FROM and WHERE. Without statistics SQLite would scan the documents where the condition
        names entries, or else try each entry in each document."""
        if not by_entry:
            return f"FROM words WHERE words.document {self.documents} AND {condition}"
        if self.document is not None:
            own = f"words.document = {self.document:d}"
        else:
            own = f"""EXISTS (SELECT 1 FROM documents WHERE id = words.document
                AND collection = {self.collection:d} AND state = 'present')"""
        return f"FROM words INDEXED BY words_by_entry WHERE {own} AND {condition}"

    def select(
        self, condition: str, values: dict[str, Any], *, by_entry: bool, limit: int = -1
    ) -> list[Located]:
        """In the order of the documents and their text."""
        rows = self.connection.execute(
            f"""SELECT document, {WORD_COLUMNS} FROM words WHERE (document, start) IN (
                SELECT document, start {self.where(condition, by_entry=by_entry)}
                ORDER BY document, start LIMIT {limit:d}
            ) ORDER BY document, start""",
            values,
        )
        return [Located(document, word_of(fields)) for document, *fields in rows]


def by_document(found: Iterable[Located]) -> dict[int, list[Word]]:
    grouped = defaultdict(list)
    for document, word in found:
        grouped[document].append(word)
    return grouped
