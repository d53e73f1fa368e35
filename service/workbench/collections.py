"""The stored collections."""

from sqlite3 import Connection

from ..errors import NotFoundError
from .records import Collection
from .scope import Scope

FIRST = 1
"""It always exists, and takes the documents that are uploaded without one."""

_SELECT = """SELECT id, name, revision, (
    SELECT count(*) FROM documents WHERE collection = collections.id AND state = 'present'
) FROM collections"""


def all_collections(connection: Connection) -> list[Collection]:
    return [Collection(*row) for row in connection.execute(f"{_SELECT} ORDER BY id")]


def scope_of(connection: Connection, id: int) -> Scope:
    if not connection.execute("SELECT 1 FROM collections WHERE id = ?", (id,)).fetchone():
        raise NotFoundError(f"There is no collection {id}.", "missing")
    return Scope(connection, id)


def collection_of(connection: Connection, id: int) -> Collection:
    scope_of(connection, id)
    return Collection(*connection.execute(f"{_SELECT} WHERE id = ?", (id,)).fetchone())


def add_collection(connection: Connection, name: str) -> Collection:
    row = connection.execute("INSERT INTO collections (name) VALUES (?) RETURNING id", (name,))
    return collection_of(connection, *row.fetchone())


def rename_collection(connection: Connection, id: int, name: str) -> Collection:
    connection.execute("UPDATE collections SET name = ? WHERE id = ?", (name, id))
    return collection_of(connection, id)
