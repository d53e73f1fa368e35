"""Taking a step: the words change and the history grows in one transaction."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from .actions import Action, Revert
from .documents import NotFoundError, StoredDocument
from .edits import ConflictError, changes_for
from .records import Change, Step, Word, now

_STEP_COLUMNS = ", ".join(Step.__struct_fields__)
_read_words = msgspec.json.Decoder(tuple[Word, ...], strict=False).decode
"""A field that a stored word lacks takes its default. SQLite has written truth as 0 and 1."""


def take_step(document: StoredDocument, action: Action) -> tuple[Step | None, int]:
    """The step taken, if there was one to take, and the places that a revert had to skip."""
    if repeated := _steps(document, "key = ?", action.key):
        return repeated[0], 0
    if isinstance(action, Revert):
        return _revert(document, action)
    step = _record(document, action, changes_for(document, action))
    if step.words:
        document.connection.execute(
            "DELETE FROM stacks WHERE document = ? AND annotator = ? AND stack = 'redo'",
            (document.id, action.annotator),
        )
        _push(document, step, "undo")
    return step, 0


def steps_before(document: StoredDocument, before: int, limit: int) -> list[Step]:
    return _steps(document, "id < ? ORDER BY id DESC LIMIT ?", before, limit)


def changes_of(document: StoredDocument, step: int) -> list[Change]:
    if not _steps(document, "id = ?", step):
        raise NotFoundError(f"Document {document.id} has no step {step}.")
    return _changes(document, "id = ?", step)


def pairs_since(document: StoredDocument, revision: int) -> Counter[tuple[str, str]]:
    """How many times each pair has been taught, or if negative withdrawn, after a revision."""
    pairs: Counter[tuple[str, str]] = Counter()
    for change in _changes(document, "id > ? AND action != 'accept'", revision):
        pairs.update(word.training_pair for word in change.after if word.training_pair)
        pairs.subtract(word.training_pair for word in change.before if word.training_pair)
    return pairs


def _steps(document: StoredDocument, condition: str, *values: object) -> list[Step]:
    rows = document.connection.execute(
        f"SELECT {_STEP_COLUMNS} FROM steps WHERE document = ? AND {condition}",
        (document.id, *values),
    )
    return [Step(*row) for row in rows]


def _changes(document: StoredDocument, condition: str, *values: object) -> list[Change]:
    rows = document.connection.execute(
        "SELECT before, after FROM steps JOIN changes ON step = id"
        f" WHERE document = ? AND {condition} ORDER BY id, number",
        (document.id, *values),
    )
    return [Change(_read_words(before), _read_words(after)) for before, after in rows]


def _revert(document: StoredDocument, action: Revert) -> tuple[Step | None, int]:
    """Reverts what still is as the step left it, so nobody's later work is lost."""
    popped = _pop(document, action)
    if popped is None:
        return None, 0
    reversals = []
    changes = changes_of(document, popped)
    for change in changes:
        present = document.words.between(change.after[0].start, change.after[-1].end)
        if list(map(_human_part, present)) == list(map(_human_part, change.after)):
            reversals.append(Change(tuple(present), change.before))
    step = _record(document, action, reversals)
    _push(document, step, "redo" if action.action == "undo" else "undo")
    return step, len(changes) - len(reversals)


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


def _record(document: StoredDocument, action: Action, changes: Sequence[Change]) -> Step:
    connection = document.connection
    changes = [
        Change(change.before, tuple(replace(word, revision=action.key) for word in change.after))
        for change in changes
    ]
    old = [word for change in changes for word in change.before]
    new = [word for change in changes for word in change.after]
    first = (new[0].start, new[0].original, new[0].normalized) if new else (None, None, None)
    row = connection.execute(
        f"INSERT INTO steps (document, {_STEP_COLUMNS})"
        f" VALUES (?, NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING {_STEP_COLUMNS}",
        (document.id, action.key, action.action, action.annotator, now(), len(new), *first),
    ).fetchone()
    step = Step(*row)
    connection.executemany(
        "INSERT INTO changes VALUES (?, ?, ?, ?)",
        (
            (step.id, number, _json(change.before), _json(change.after))
            for number, change in enumerate(changes)
        ),
    )
    connection.execute(
        "UPDATE documents SET revision = ?, changed = ? WHERE id = ?",
        (step.id, step.time, document.id),
    )
    document.revision = step.id

    # Repeating a correction, as with every `es`, changes too little to rescore its occurrences for.
    stale = {word.spelling for word in old if word.training_pair}
    stale.update(word.spelling for word in new if word.status == "suggested")
    stale.update(
        word.spelling for word in new if word.training_pair and not document.words.teaches(word)
    )
    connection.executemany(
        "INSERT OR REPLACE INTO stale_spellings (document, spelling) VALUES (?, ?)",
        ((document.id, spelling) for spelling in stale),
    )
    document.words.replace(old, new)
    return step


def _json(words: tuple[Word, ...]) -> str:
    return msgspec.json.encode([replace(word, candidates=None) for word in words]).decode()
