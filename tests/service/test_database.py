"""Transactions, schema versions and backups."""

import sqlite3
from contextlib import closing

import pytest

from normalizer.errors import InputError
from normalizer.service import database as database_module
from normalizer.service.database import Database, StorageError, back_up
from normalizer.service.schema import MIGRATIONS


@pytest.fixture
def database(tmp_path):
    opened = Database(tmp_path / "new folder" / "db.sqlite")
    with opened.write() as connection:
        connection.execute("CREATE TABLE notes (text)")
        connection.execute("INSERT INTO notes VALUES ('first')")
    yield opened
    opened.close()


def notes(path):
    with closing(Database(path)) as opened, opened.read() as connection:
        return [tuple(row) for row in connection.execute("SELECT * FROM notes")]


def test_a_failed_transaction_changes_nothing(database):
    with pytest.raises(KeyError), database.write() as connection:
        connection.execute("DELETE FROM notes")
        raise KeyError
    assert notes(database.path) == [("first",)]


def test_a_later_version_takes_only_the_new_steps(database, monkeypatch):
    step = "ALTER TABLE notes ADD COLUMN page DEFAULT 7"
    monkeypatch.setattr(database_module, "MIGRATIONS", (*MIGRATIONS, step))
    assert notes(database.path) == notes(database.path) == [("first", 7)]


def test_a_step_that_fails_is_undone_whole(database, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        patch.setattr(database_module, "MIGRATIONS", (*MIGRATIONS, "DELETE FROM notes; NONSENSE"))
        notes(database.path)
    assert notes(database.path) == [("first",)]


@pytest.mark.parametrize(
    ("pragma", "cause"),
    [("user_version = 999", "newer version"), ("application_id = 0", "another program")],
)
def test_a_file_that_is_not_ours_to_change_is_left_alone(database, pragma, cause):
    with database.write() as connection:
        connection.execute(f"PRAGMA {pragma}")
    database.close()
    before = database.path.read_bytes()
    with pytest.raises(StorageError, match=cause):
        notes(database.path)
    assert database.path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    path = tmp_path / "codex.txt"
    path.write_text("Vylag uilaga\n" * 100)
    with pytest.raises(StorageError, match=r"codex\.txt.*--db"):
        notes(path)


def test_a_backup_holds_what_was_committed_and_nothing_else(database, tmp_path):
    target = tmp_path / "copies" / "copy.sqlite"
    with database.write() as connection:
        connection.execute("INSERT INTO notes VALUES ('unfinished')")
        back_up(database.path, target)
    assert list(target.parent.iterdir()) == [target]
    assert notes(target) == [("first",)]


def test_a_backup_overwrites_nothing_and_invents_no_source(database, tmp_path):
    with pytest.raises(InputError, match="exists already"):
        back_up(database.path, database.path)
    with pytest.raises(InputError, match="--db"):
        back_up(tmp_path / "missing.sqlite", tmp_path / "copy.sqlite")
    assert not list(tmp_path.glob("*.sqlite"))
