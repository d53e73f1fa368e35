"""The stored documents, with their pages and each annotator's place in them."""

from collections.abc import Iterable
from sqlite3 import Connection, Row

import msgspec

from ..errors import NotFoundError
from .collections import scope_of
from .records import DocumentSummary, Page, PageSummary, Progress
from .scope import Scope
from .words import Words

_COUNTS = Progress.__struct_fields__
_COLLECTION_REVISION = """(
    SELECT revision FROM collections WHERE collections.id = collection
) AS collection_revision"""


def _progress(row: Row) -> Progress:
    return Progress(*(row[name] for name in _COUNTS))


def _select(connection: Connection, condition: str, *values: object) -> list[DocumentSummary]:
    sums = ", ".join(f"sum({name}) AS {name}" for name in _COUNTS)
    rows = connection.execute(
        f"SELECT documents.*, count(*) AS pages, {sums}, {_COLLECTION_REVISION},"
        " (SELECT format FROM sources WHERE sources.document = id) AS format"
        f" FROM documents JOIN pages ON document = id WHERE {condition}"
        " GROUP BY id ORDER BY changed DESC, id DESC",
        values,
    )
    return [
        msgspec.convert(
            {**row, "progress": _progress(row)}
            | {name: msgspec.json.decode(row[name]) for name in ("notes", "remarks")},
            DocumentSummary,
        )
        for row in rows
    ]


def all_documents(
    connection: Connection, *, deleted: bool = False, collection: int | None = None
) -> list[DocumentSummary]:
    condition = "state = ? AND collection = coalesce(?, collection)"
    return _select(connection, condition, "deleted" if deleted else "present", collection)


def update_document(
    connection: Connection,
    document: int,
    *,
    name: str | None = None,
    deleted: bool | None = None,
    collection: int | None = None,
) -> DocumentSummary:
    if collection is not None:
        scope_of(connection, collection)
    state = None if deleted is None else "deleted" if deleted else "present"
    changed = connection.execute(
        "UPDATE documents SET name = coalesce(?1, name), state = coalesce(?2, state),"
        " collection = coalesce(?3, collection), key = iif(coalesce(?2, ?3) IS NULL, key, NULL)"
        " WHERE id = ?4 AND state != 'importing'",
        (name, state, collection, document),
    )
    if not changed.rowcount:
        raise NotFoundError(f"There is no document {document}.", "missing")
    return _select(connection, "id = ?", document)[0]


class StoredDocument:
    """A document that exists and is not deleted, as one transaction sees it."""

    def __init__(self, connection: Connection, document: int) -> None:
        row = connection.execute(
            f"SELECT *, {_COLLECTION_REVISION} FROM documents"
            " WHERE id = ? AND state != 'importing'",
            (document,),
        ).fetchone()
        if row is None:
            raise NotFoundError(f"There is no document {document}.", "missing")
        if row["state"] == "deleted":
            message = f"Document {document} has been deleted. Restore it to go on."
            raise NotFoundError(message, "deleted")
        self.connection = connection
        self.id = document
        self.name: str = row["name"]
        self.collection: int = row["collection"]
        self.revision: int = row["revision"]
        self.collection_revision: int = row["collection_revision"]
        self.brackets = row["brackets"]
        self.words = Words(connection, document)
        self.scope = Scope(connection, self.collection, document)

    def summary(self) -> DocumentSummary:
        return _select(self.connection, "id = ?", self.id)[0]

    def size(self) -> int:
        """That of its file or of its text, whichever is larger."""
        query = """SELECT max(length(content), (SELECT max(start) FROM words WHERE document = ?1))
            FROM sources WHERE document = ?1"""
        return int(self.connection.execute(query, (self.id,)).fetchone()[0] or 0)

    def outline(self) -> list[PageSummary]:
        rows = self.connection.execute("SELECT * FROM pages WHERE document = ?", (self.id,))
        return [
            PageSummary(row["number"], row["label"], row["start"], row["lines"], _progress(row))
            for row in rows
        ]

    def page(self, number: int) -> Page:
        row = self.connection.execute(
            "SELECT * FROM pages WHERE document = ? AND number = ?", (self.id, number)
        ).fetchone()
        if row is None:
            raise NotFoundError(f"Document {self.id} has no page {number}.", "missing")
        labels = self.connection.execute(
            "SELECT label FROM lines WHERE document = ? AND start >= ? ORDER BY start LIMIT ?",
            (self.id, row["start"], row["lines"]),
        )
        lines = [label for (label,) in labels]
        words = self.words.on_page(number)
        revisions = self.revision, self.collection_revision
        return Page(number, row["label"], *revisions, _progress(row), lines, words)

    def line_at(self, offset: int) -> Row:
        """The `page`, `number`, `label` and `page_label` of the line that holds an offset."""
        return self.connection.execute(
            "SELECT page, lines.number, lines.label, pages.label AS page_label FROM lines"
            " JOIN pages ON pages.document = lines.document AND pages.number = page"
            " WHERE lines.document = ? AND lines.start <= ? ORDER BY lines.start DESC LIMIT 1",
            (self.id, offset),
        ).fetchone()

    def stale_pages(self, signature: str) -> list[int]:
        """The pages whose stored suggestions may be out of date, the oldest first."""
        rows = self.connection.execute(
            "SELECT number FROM pages WHERE document = ? AND (scored_by != ? OR scored_at < ?)"
            " AND (checked + automatic < words OR scored_by = '')"
            " ORDER BY scored_by = ?, scored_at, number",
            (self.id, signature, self.collection_revision, signature),
        )
        return [number for (number,) in rows]

    def mark_scored(self, pages: Iterable[int], signature: str, revision: int) -> None:
        self.connection.executemany(
            "UPDATE pages SET scored_by = ?1, scored_at = ?2 WHERE document = ?3 AND number = ?4"
            " AND (scored_by != ?1 OR scored_at < ?2)",
            ((signature, revision, self.id, number) for number in pages),
        )

    def position(self, annotator: str) -> int:
        row = self.connection.execute(
            "SELECT start FROM positions WHERE document = ? AND annotator = ?", (self.id, annotator)
        ).fetchone()
        return row["start"] if row else 0

    def set_position(self, annotator: str, start: int) -> None:
        self.connection.execute(
            "INSERT OR REPLACE INTO positions VALUES (?, ?, ?)", (self.id, annotator, start)
        )
