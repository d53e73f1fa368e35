"""Taking a step: the words change and the history grows in one transaction."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched
from sqlite3 import Connection
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from normalizer import Normalizer

from ..errors import NotFoundError
from .actions import Action, Recut, Revert
from .conflicts import ConflictError
from .documents import StoredDocument
from .edits import Changes, changes_for
from .lemmas import with_lemmas
from .records import Change, Step, Word, now
from .stale import is_news, mark_stale
from .words import Words

_STEP_COLUMNS = "id, key, action, annotator, time, words, start, original, normalized"
_CHANGES_AT_ONCE = 5_000
"""Accepting a whole codex is one step, and must not be in memory all at once."""
_read_words = msgspec.json.Decoder(tuple[Word, ...], strict=False).decode
"""A field that a stored word lacks takes its default. SQLite has written truth as 0 and 1."""


class Taken(NamedTuple):
    step: Step | None
    skipped: int = 0
    elsewhere: int = 0


def take_step(document: StoredDocument, action: Action, normalizer: Normalizer) -> Taken:
    if repeated := _steps(document, "key = ?", action.key):
        return Taken(repeated[0], 0, _words_elsewhere(document, repeated[0]))
    if isinstance(action, Revert):
        return _revert(document, action, normalizer)
    changes = changes_for(document, action, normalizer)
    if isinstance(action, Recut) and not changes[document.id]:
        return Taken(None)
    step = _record_all(document, action, changes, normalizer)
    if step.words or action.action == "choose":
        document.connection.execute(
            "DELETE FROM stacks WHERE document = ? AND annotator = ? AND stack = 'redo'",
            (document.id, action.annotator),
        )
        _push(document, step, "undo")
    return Taken(step, 0, _words_elsewhere(document, step))


def steps_before(document: StoredDocument, before: int, limit: int) -> list[Step]:
    steps = _steps(document, "id < ? ORDER BY id DESC LIMIT ?", before, limit)
    for step in steps:
        for change in _changes(document.connection, "id = ? AND number = 0", step.id):
            step.before, step.after = change.before, change.after
    return steps


def changes_of(document: StoredDocument, step: int) -> Iterator[Change]:
    if not _steps(document, "id = ?", step):
        raise NotFoundError(f"Document {document.id} has no step {step}.", "missing")
    return _changes(document.connection, "id = ?", step)


def pairs_since(connection: Connection, document: int, revision: int) -> Counter[tuple[str, str]]:
    """How many times each pair has been taught, or if negative withdrawn, after a revision."""
    pairs: Counter[tuple[str, str]] = Counter()
    condition = "document = ? AND id > ? AND action != 'accept'"
    for change in _changes(connection, condition, document, revision):
        pairs.update(word.training_pair for word in change.after if word.training_pair)
        pairs.subtract(word.training_pair for word in change.before if word.training_pair)
    return pairs


def _steps(document: StoredDocument, condition: str, *values: object) -> list[Step]:
    rows = document.connection.execute(
        f"SELECT {_STEP_COLUMNS} FROM steps WHERE document = ? AND {condition}",
        (document.id, *values),
    )
    return [Step(*row) for row in rows]


def _words_elsewhere(document: StoredDocument, step: Step) -> int:
    row = document.connection.execute("SELECT total(words) FROM steps WHERE origin = ?", (step.id,))
    return int(row.fetchone()[0])


def _changes(connection: Connection, condition: str, *values: object) -> Iterator[Change]:
    rows = connection.execute(
        "SELECT before, after FROM steps JOIN changes ON step = id"
        f" WHERE {condition} ORDER BY id, number",
        values,
    )
    return (Change(_read_words(before), _read_words(after)) for before, after in rows)


def _revert(document: StoredDocument, action: Revert, normalizer: Normalizer) -> Taken:
    """Reverts what still is as the step left it, so nobody's later work is lost."""
    popped, connection = _pop(document, action), document.connection
    if popped is None:
        return Taken(None)
    skipped = 0

    def reversals(part: int, home: int) -> Iterator[Change]:
        nonlocal skipped
        words = Words(connection, home)
        for change in _changes(connection, "id = ?", part):
            present = words.between(change.after[0].start, change.after[-1].end)
            if list(map(_human_part, present)) == list(map(_human_part, change.after)):
                yield Change(tuple(present), change.before)
            else:
                skipped += 1

    # A document that has been deleted since stays as it was.
    parts = connection.execute(
        "SELECT steps.id, document FROM steps JOIN documents ON documents.id = document"
        " WHERE (steps.id = ?1 OR origin = ?1) AND state = 'present'",
        (popped,),
    )
    changes: Changes = {home: reversals(part, home) for part, home in parts.fetchall()}
    step = _record_all(document, action, changes, normalizer)
    _push(document, step, "redo" if action.action == "undo" else "undo")
    return Taken(step, skipped, _words_elsewhere(document, step))


def _human_part(word: Word) -> tuple[object, ...]:
    form = None if word.status == "suggested" else word.normalized
    return word.start, word.end, word.original, word.status, form, word.annotator, word.note


def _push(document: StoredDocument, step: Step, stack: str) -> None:
    document.connection.execute(
        "INSERT INTO stacks VALUES (?, ?, ?, ?)", (document.id, step.annotator, stack, step.id)
    )


def _pop(document: StoredDocument, action: Revert) -> int | None:
    owner = "stacks.document = ? AND stacks.annotator = ? AND stack = ?"
    values = (document.id, action.annotator, action.action)
    row = document.connection.execute(
        f"SELECT step FROM stacks JOIN steps ON id = step WHERE {owner}"
        " AND key = coalesce(?, key) ORDER BY step DESC LIMIT 1",
        (*values, action.step),
    ).fetchone()
    if row is None:
        if action.step is None:
            return None
        raise ConflictError(f"Step {action.step} is not on this annotator's {action.action} stack.")
    document.connection.execute(f"DELETE FROM stacks WHERE {owner} AND step = ?", (*values, *row))
    return int(row["step"])


def _record_all(
    document: StoredDocument, action: Action, changes: Changes, normalizer: Normalizer
) -> Step:
    """Only the step in the annotator's own document goes on a stack. The others follow it."""
    step = _record(document, action, changes[document.id], normalizer)
    for home in sorted(changes.keys() - {document.id}):
        other = StoredDocument(document.connection, home)
        _record(other, action, changes[home], normalizer, step.id)
    return step


def _record(
    document: StoredDocument,
    action: Action,
    changes: Iterable[Change],
    normalizer: Normalizer,
    origin: int | None = None,
) -> Step:
    connection = document.connection
    (id,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM steps").fetchone()
    # A key is unique only within its own document, and no client can give one with an @.
    key = action.key if origin is None else f"{action.key}@{origin}"
    step = Step(id, key, action.action, action.annotator, now(), 0, None, None, None)
    connection.execute(
        "UPDATE documents SET revision = ?, changed = ? WHERE id = ?", (id, step.time, document.id)
    )
    document.revision = id
    # The step's own row comes last, since it counts the words and can never be changed.
    connection.execute("PRAGMA defer_foreign_keys = ON")
    for index, some in enumerate(batched(changes, _CHANGES_AT_ONCE, strict=False)):
        made = [
            Change(change.before, tuple(replace(word, revision=key) for word in change.after))
            for change in with_lemmas(normalizer, some)
        ]
        connection.executemany(
            "INSERT INTO changes VALUES (?, ?, ?, ?)",
            (
                (id, number, _json(change.before), _json(change.after))
                for number, change in enumerate(made, index * _CHANGES_AT_ONCE)
            ),
        )
        old = [word for change in made for word in change.before]
        new = [word for change in made for word in change.after]
        _replace(document, old, new)
        step.words += len(new)
        if not index:
            step.start, step.original, step.normalized = (
                new[0].start,
                new[0].original,
                new[0].normalized,
            )
    connection.execute(
        f"INSERT INTO steps (document, origin, {_STEP_COLUMNS}) VALUES (?, ?{', ?' * 9})",
        (document.id, origin, *astuple(step)[:9]),
    )
    return step


def _replace(document: StoredDocument, old: list[Word], new: list[Word]) -> None:
    stale: dict[str, str | None] = {word.spelling: None for word in old if word.training_pair}
    stale |= {word.spelling: None for word in new if word.status == "suggested"}
    stale |= {w.spelling: w.normalized for w in new if w.training_pair and is_news(document, w)}
    mark_stale(document.connection, document.collection, stale)
    document.words.replace(old, new)


def _json(words: tuple[Word, ...]) -> str:
    return msgspec.json.encode(words).decode()
