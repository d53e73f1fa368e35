"""The service's one SQLite file: connections, transactions, migrations and backups."""

import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from normalizer.atomic import replacing
from normalizer.errors import InputError, NormalizerError

from .schema import APPLICATION_ID, FUNCTIONS, MIGRATIONS

_BUSY_SECONDS = 30
_LOG_BYTES_KEPT = 16 * 2**20

# Failures of the file or the disk. Any other SQLite error is a fault in a statement.
_STORAGE_FAILURES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}


class StorageError(NormalizerError):
    """The database cannot be opened, read or written. The transaction has changed nothing."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The database {path} cannot be used: {cause}. "
            "Give --db a writable file on a disk with free space.",
            "storage",
        )


class Database:
    """Lends connections to any thread. Nothing is opened until a transaction needs it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._migrated = False
        # SQLite makes a second writer poll; this lock wakes it as soon as the first is done.
        self._writing = threading.RLock()

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        """A consistent snapshot, which writers do not block."""
        return self._transaction("BEGIN")

    @contextmanager
    def write(self, *, wait: bool = True) -> Iterator[sqlite3.Connection]:
        """A transaction that is on the disk when the block ends, or is rolled back if it raises.

        Unless it may `wait` for another writer, it raises `StorageError` at once.
        """
        if not self._writing.acquire(blocking=wait):
            raise StorageError(self.path, "it is busy")
        try:
            with self._transaction("BEGIN IMMEDIATE", _BUSY_SECONDS * wait) as connection:
                yield connection
        finally:
            self._writing.release()

    def close(self) -> None:
        """Closing the last connection folds the write-ahead log into the file."""
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _transaction(
        self, begin: str, patience: int = _BUSY_SECONDS
    ) -> Iterator[sqlite3.Connection]:
        with _reporting_failures(self.path):
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                with connection:
                    connection.execute(f"PRAGMA busy_timeout = {1000 * patience}")
                    connection.execute(begin)
                    yield connection
            finally:
                self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(self.path, error.strerror) from error
        connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES_KEPT}")
            for name, function in FUNCTIONS.items():
                connection.create_function(name, -1, function, deterministic=True)
            if not self._migrated:
                with self._writing:
                    self._migrate(connection)
            connection.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            connection.close()
            raise
        connection.row_factory = sqlite3.Row
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        version = _schema_version(connection, self.path)
        if version > len(MIGRATIONS):
            raise StorageError(self.path, "a newer version of the normalizer wrote it, so upgrade")
        connection.execute("PRAGMA journal_mode = WAL")
        for number, step in enumerate(MIGRATIONS[version:], version + 1):
            try:
                connection.executescript(
                    f"BEGIN IMMEDIATE; {step}; PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = {number}; COMMIT"
                )
            except sqlite3.OperationalError:
                connection.rollback()
                if _schema_version(connection, self.path) < number:  # Else another process won.
                    raise
        self._migrated = True


def back_up(source: Path, target: Path) -> None:
    """Copy a consistent snapshot to a new file, which appears only when it is complete."""
    if not source.is_file():
        raise InputError(f"There is no database at {source}. Name the one to copy with --db.")
    if target.exists():
        raise InputError(f"{target} exists already. Name a new file for the backup.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder,
        _reporting_failures(source),
        closing(sqlite3.connect(source, timeout=_BUSY_SECONDS)) as connection,
        replacing(target, Path(folder, target.name)) as partial,
    ):
        _schema_version(connection, source)
        try:
            with closing(sqlite3.connect(partial)) as copy:
                connection.backup(copy)
        except sqlite3.OperationalError as error:
            raise InputError(f"{target} cannot be written: {error}. Try another disk.") from error


def _schema_version(connection: sqlite3.Connection, path: Path) -> int:
    application, version, tables = connection.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION_ID:
        raise StorageError(path, "it belongs to another program")
    return int(version)


@contextmanager
def _reporting_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        # The low byte of an extended result code is the primary one.
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _STORAGE_FAILURES:
            raise StorageError(path, error) from error
        raise
