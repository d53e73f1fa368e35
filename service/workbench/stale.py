"""The spellings whose stored suggestions a step has outdated most: those that it taught."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from .documents import StoredDocument
from .keys import search_term
from .records import Word
from .scope import Located, Scope
from .words import UNDECIDED

_IS_BEHIND = """max(scored_at, (
    SELECT scored_at FROM pages WHERE pages.document = words.document AND number = page
)) < (
    SELECT revision FROM stale_spellings AS stale
    WHERE collection = :collection AND stale.spelling = words.spelling
)"""


def mark_stale(connection: Connection, collection: int, forms: Mapping[str, str | None]) -> None:
    """`forms` has the form that each spelling was taught, or None if it has only lost one."""
    connection.executemany(
        "INSERT OR REPLACE INTO stale_spellings"
        " SELECT id, ?, revision, ? FROM collections WHERE id = ?",
        ((spelling, form and search_term(form), collection) for spelling, form in forms.items()),
    )


def is_news(document: StoredDocument, word: Word) -> bool:
    """Repeating a lesson, as with every `es`, changes too little to rescore its occurrences for.
    A correction is news to its own document even if another has had it."""
    if word.status == "edited":
        return not document.words.teaches(word)
    return not document.connection.execute(
        "SELECT 1 FROM entries CROSS JOIN counts ON entry = id"
        " WHERE spelling = ? AND form = ? AND collection = ? AND checked",
        (word.spelling, search_term(word.normalized), document.collection),
    ).fetchone()


def stale_spellings(scope: Scope, entries: str | None, values: dict[str, Any]) -> list[str]:
    """All of them, or those of the `entries` that a query selects."""
    source = "stale_spellings"
    if entries:
        source = f"({entries}) CROSS JOIN entries USING (id) CROSS JOIN {source} USING (spelling)"
    rows = scope.connection.execute(
        f"SELECT DISTINCT spelling FROM {source} WHERE collection = {scope.collection:d}", values
    )
    return [spelling for (spelling,) in rows]


def stale_words(scope: Scope, spellings: list[str], limit: int) -> list[Located]:
    """The undecided words of these spellings that have not been rescored since they were taught."""
    spelled = """entry IN (
        SELECT id FROM stale_spellings AS stale CROSS JOIN entries USING (spelling)
        WHERE collection = :collection AND entries.form IS NOT stale.form
            AND spelling IN (SELECT value FROM json_each(:spellings))
    )"""
    condition = f"{spelled} AND {UNDECIDED} AND {_IS_BEHIND}"
    values = {"collection": scope.collection, "spellings": json.dumps(spellings)}
    return scope.select(condition, values, by_entry=True, limit=limit)


def unmark(connection: Connection, collection: int, spellings: list[str], revision: int) -> None:
    """The mark of a spelling that a step after this revision has taught again stays."""
    connection.executemany(
        "DELETE FROM stale_spellings WHERE collection = ? AND spelling = ? AND revision <= ?",
        ((collection, spelling, revision) for spelling in spellings),
    )
