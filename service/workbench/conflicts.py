"""Whether the words of a step still are as its annotator saw them."""

from collections.abc import Sequence

from normalizer.errors import InputError

from ..errors import NotFoundError
from .actions import Choice, Edit, Seen, State
from .documents import StoredDocument
from .records import Conflict, Word


class ConflictError(Exception):
    """The step was made on words that have changed since."""

    def __init__(self, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(message)
        self.conflicts = list(conflicts)


def as_seen(document: StoredDocument, seen: Sequence[Seen], edit: Edit) -> list[Word]:
    """The words named, provided that the edit overrules nothing that its annotator has not seen."""
    if len({one.start for one in seen}) < len(seen):
        raise InputError("The step names a word twice. List each word once.")
    words, conflicts = [], []
    for one in seen:
        word = document.words.covering(one.start)
        if word is None or (word.start != one.start and not word.revision):
            message = f"No word of document {document.id} starts at {one.start}."
            raise NotFoundError(message, "missing")
        form = one.form if isinstance(one, Choice) else getattr(edit, "form", None)
        stands = (
            _stands(word, one.state, edit, form) if one.state else word.revision == one.revision
        )
        if word.start != one.start or not stands:
            conflicts.append(_conflict(document, one.start, word))
        words.append(word)
    if conflicts:
        raise ConflictError(
            f"The word at {conflicts[0].start} has changed since you read it, so nothing was "
            "saved. To overrule the change, repeat the step with the word's present revision.",
            conflicts,
        )
    return words


def _stands(word: Word, seen: State, edit: Edit, form: str | None) -> bool:
    """A flag and a choice don't touch each other, and who agrees overrules nobody."""
    if word.end != seen.end:
        return False
    if edit.action == "flag":
        return word.note in (seen.note, edit.note)
    return word.original == seen.original and (
        not word.is_checked or word.normalized in (seen.form, form)
    )


def _conflict(document: StoredDocument, start: int, word: Word) -> Conflict:
    row = document.connection.execute(
        "SELECT annotator FROM steps WHERE document = ? AND key = ?", (document.id, word.revision)
    ).fetchone()
    line = document.line_at(word.start)
    place = document.id, document.name, line["page_label"], line["label"]
    return Conflict(start, word, row["annotator"] if row else "", *place)
