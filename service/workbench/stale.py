"""The spellings whose stored suggestions a step has outdated most: those that it taught."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

from .scope import Located, Scope
from .words import UNDECIDED

_SETTLED_CONFIDENCE = 0.95

# Most choices only confirm a common word's suggestion, and its thousands can then wait.
_IS_SETTLED = f"""confidence >= {_SETTLED_CONFIDENCE} AND (
    SELECT min(form) = max(form) AND min(form) = (SELECT form FROM entries WHERE id = words.entry)
    FROM entries JOIN counts ON counts.entry = id
    WHERE entries.spelling = words.spelling AND collection = :collection AND checked
) IS 1"""
_IS_BEHIND = """max(scored_at, (
    SELECT scored_at FROM pages WHERE pages.document = words.document AND number = page
)) < (
    SELECT revision FROM stale_spellings AS stale
    WHERE collection = :collection AND stale.spelling = words.spelling
)"""


def mark_stale(connection: Connection, collection: int, spellings: Iterable[str]) -> None:
    connection.executemany(
        "INSERT OR REPLACE INTO stale_spellings"
        " SELECT id, ?, revision FROM collections WHERE id = ?",
        ((spelling, collection) for spelling in spellings),
    )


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
        SELECT id FROM entries WHERE spelling IN (SELECT value FROM json_each(:spellings))
    )"""
    condition = f"{spelled} AND {UNDECIDED} AND {_IS_BEHIND} AND NOT ({_IS_SETTLED})"
    values = {"collection": scope.collection, "spellings": json.dumps(spellings)}
    return scope.select(condition, values, by_entry=True, limit=limit)


def unmark(connection: Connection, collection: int, spellings: list[str], revision: int) -> None:
    """The mark of a spelling that a step after this revision has taught again stays."""
    connection.executemany(
        "DELETE FROM stale_spellings WHERE collection = ? AND spelling = ? AND revision <= ?",
        ((collection, spelling, revision) for spelling in spellings),
    )
