"""Jobs in the database. Each function runs inside its caller's transaction."""

from sqlite3 import Connection, Row
from typing import Literal

import msgspec
from fastapi import HTTPException

from normalizer.formats.source import Source
from normalizer.options import Options

from .work import FinishedSection, Pairs, Survey

State = Literal["queued", "running", "done", "failed", "cancelled"]

_UNFINISHED = "state IN ('queued', 'running')"
_SELECT = """
    SELECT jobs.*, count(job) AS sections_done,
        coalesce(sum(words), 0) AS words, coalesce(sum(doubtful), 0) AS doubtful
    FROM jobs LEFT JOIN job_sections ON job = id
"""


class Job(msgspec.Struct):
    """An uploaded manuscript, and how far its normalization has come."""

    id: int
    name: str
    format: str
    options: Options
    notes: list[str]
    created: str
    state: State
    progress: float
    sections: int
    sections_done: int
    words: int
    doubtful: int
    signature: str | None
    error: str | None


def add(
    connection: Connection, source: Source, survey: Survey, options: Options, corrections: Pairs
) -> Job:
    (id,) = connection.execute(
        "INSERT INTO jobs (name, format, sections, options, notes)"
        " VALUES (?, ?, ?, ?, ?) RETURNING id",
        (source.name, survey.format, survey.sections, _json(options), _json(survey.notes)),
    ).fetchone()
    connection.execute(
        "INSERT INTO job_files VALUES (?, ?, ?, ?, ?)",
        (id, source.encoding, source.column, source.data, _json(corrections)),
    )
    return get(connection, id)


def corrections(connection: Connection, id: int) -> Pairs:
    (written,) = connection.execute(
        "SELECT corrections FROM job_files WHERE job = ?", (id,)
    ).fetchone()
    return msgspec.json.decode(written, type=Pairs)


def get(connection: Connection, id: int) -> Job:
    row = connection.execute(f"{_SELECT} WHERE id = ? GROUP BY id", (id,)).fetchone()
    if row is None:
        raise HTTPException(404, f"There is no job {id}. GET /v1/jobs lists them.")
    return _job(row)


def newest(connection: Connection, before: int, count: int) -> list[Job]:
    query = f"{_SELECT} WHERE id < ? GROUP BY id ORDER BY id DESC LIMIT ?"
    return [_job(row) for row in connection.execute(query, (before, count))]


def unfinished(connection: Connection) -> list[int]:
    """In the order of their turns."""
    return [
        id for (id,) in connection.execute(f"SELECT id FROM jobs WHERE {_UNFINISHED} ORDER BY id")
    ]


def source(connection: Connection, job: Job) -> Source:
    row = connection.execute("SELECT * FROM job_files WHERE job = ?", (job.id,)).fetchone()
    return Source(row["data"], job.name, row["encoding"], row["text_column"])


def stored_units(connection: Connection, id: int) -> list[bytes]:
    query = "SELECT units FROM job_sections WHERE job = ? ORDER BY number"
    return [units for (units,) in connection.execute(query, (id,))]


def start(connection: Connection, job: Job, signature: str) -> Job:
    """Sections from before a restart are kept, unless another model or version made them."""
    if signature != job.signature:
        _drop_sections(connection, job.id)
    connection.execute(
        "UPDATE jobs SET state = 'running', signature = ? WHERE id = ?", (signature, job.id)
    )
    return get(connection, job.id)


def add_section(connection: Connection, job: Job, section: FinishedSection) -> bool:
    """False if the job was cancelled or deleted, or another server on this database has it."""
    cursor = connection.execute(
        "INSERT OR IGNORE INTO job_sections SELECT id, ?, ?, ?, ? FROM jobs"
        " WHERE id = ? AND signature = ? AND state = 'running'",
        (*section, job.id, job.signature),
    )
    return cursor.rowcount == 1


def finish(connection: Connection, id: int, state: State, error: str | None = None) -> None:
    """A job ends once: of a cancellation and a completion, the first one stands."""
    cursor = connection.execute(
        f"UPDATE jobs SET state = ?, error = ? WHERE id = ? AND {_UNFINISHED}", (state, error, id)
    )
    if cursor.rowcount and state == "done":  # Another version may have surveyed the file.
        counted = "SELECT count(*) FROM job_sections WHERE job = id"
        connection.execute(f"UPDATE jobs SET sections = max(1, ({counted})) WHERE id = ?", (id,))
    elif cursor.rowcount:
        _drop_sections(connection, id)


def delete(connection: Connection, id: int) -> None:
    connection.execute("DELETE FROM jobs WHERE id = ?", (id,))


def _drop_sections(connection: Connection, id: int) -> None:
    connection.execute("DELETE FROM job_sections WHERE job = ?", (id,))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _job(row: Row) -> Job:
    fields = dict(row)
    fields["options"] = msgspec.json.decode(row["options"])
    fields["notes"] = msgspec.json.decode(row["notes"])
    fields["progress"] = min(1.0, row["sections_done"] / row["sections"])
    return msgspec.convert(fields, Job)
