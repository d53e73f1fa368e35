"""What each action does to the words, worked out without changing anything."""

import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from normalizer.errors import InputError
from normalizer.text.keys import spelling_of

from .actions import Accept, Apply, Choose, Edit, Flag, Join, Seen, Split, Transcribe
from .documents import NotFoundError, StoredDocument
from .records import Change, Conflict, Status, Word
from .spellings import fit_capitals
from .words import CHECKED, UNDECIDED

ACCEPTABLE = f"{UNDECIDED} AND note IS NULL AND confidence >= ?"


class ConflictError(Exception):
    """The step was made on words that have changed since."""

    def __init__(self, message: str, conflicts: Sequence[Conflict] = ()) -> None:
        super().__init__(message)
        self.conflicts = list(conflicts)


def changes_for(document: StoredDocument, edit: Edit) -> list[Change]:
    match edit:
        case Choose():
            return [
                _one(word, _checked(word, choice.form, edit.annotator, choice.status))
                for word, choice in zip(_as_seen(document, edit.words), edit.words, strict=True)
            ]
        case Apply():
            return _apply(document, edit)
        case Join():
            return [_join(document, _as_seen(document, edit.words))]
        case Split():
            return [_split(document, _as_seen(document, [edit.word])[0], edit.at)]
        case Flag():
            (word,) = _as_seen(document, [edit.word])
            return [_one(word, replace(word, note=edit.note))]
        case Transcribe():
            (word,) = _as_seen(document, [edit.word])
            return [_one(word, _transcribed(word, edit.original, word.uploaded))]
        case Accept():
            return [
                _one(word, replace(word, status="automatic", annotator=edit.annotator))
                for word in document.words.select(ACCEPTABLE, edit.confidence)
            ]


def _one(before: Word, after: Word) -> Change:
    return Change((before,), (after,))


def _as_seen(document: StoredDocument, seen: Sequence[Seen]) -> list[Word]:
    """The words named, provided that they still are as the client saw them."""
    if len({one.start for one in seen}) < len(seen):
        raise InputError("The step names a word twice. List each word once.")
    words, conflicts = [], []
    for one in seen:
        word = document.words.covering(one.start)
        if word is None or (word.start != one.start and not word.revision):
            raise NotFoundError(f"No word of document {document.id} starts at {one.start}.")
        if (word.start, word.revision) != (one.start, one.revision):
            conflicts.append(Conflict(one.start, word, _last_annotator(document, word)))
        words.append(word)
    if conflicts:
        raise ConflictError(
            f"The word at {conflicts[0].start} has changed since you read it, so nothing was "
            "saved. To overrule the change, repeat the step with the word's present revision.",
            conflicts,
        )
    return words


def _last_annotator(document: StoredDocument, word: Word) -> str:
    row = document.connection.execute(
        "SELECT annotator FROM steps WHERE document = ? AND key = ?", (document.id, word.revision)
    ).fetchone()
    return row["annotator"] if row else ""


def _checked(word: Word, form: str, annotator: str, status: Status | None = None) -> Word:
    form = unicodedata.normalize("NFC", form.strip())
    if status is None:
        agrees = form == word.normalized and word.status != "edited"
        status = "confirmed" if agrees else "edited"
    return replace(word, normalized=form, status=status, annotator=annotator)


def _apply(document: StoredDocument, edit: Apply) -> list[Change]:
    ticked = [one for one in edit.words or () if one.start != edit.word.start]
    chosen, *others = _as_seen(document, [edit.word, *ticked])
    if edit.words is None:
        condition = f"NOT {CHECKED} AND start != ?"
        others = document.words.spelled(chosen.spelling, condition, chosen.start)
    return [
        _one(word, _checked(word, fit_capitals(edit.form, chosen, word), edit.annotator))
        for word in (chosen, *others)
    ]


def _transcribed(word: Word, original: str, uploaded: str) -> Word:
    """A checked word stays checked. Any other waits for a new suggestion."""
    word = replace(
        word,
        original=original,
        source=None if original == uploaded else uploaded,
        spelling=spelling_of(original),
        kind="word",
        alternative=None,
    )
    if word.is_checked:
        return word
    return replace(
        word, normalized=original, confidence=0.0, doubtful=True, status="suggested", annotator=None
    )


def _join(document: StoredDocument, words: list[Word]) -> Change:
    first, *rest = words
    if document.words.select("start >= ?", first.start, limit=len(words)) != words:
        raise InputError("Only neighbouring words can be joined. List them in the text's order.")
    notes = [word.note for word in words if word.note is not None]
    note = "; ".join(filter(None, notes)) if notes else None
    joined = _transcribed(
        replace(first, end=rest[-1].end, status="suggested", note=note),
        first.original + "".join(word.gap + word.original for word in rest),
        first.uploaded + "".join(word.gap + word.uploaded for word in rest),
    )
    return Change(tuple(words), (joined,))


def _split(document: StoredDocument, word: Word, at: int) -> Change:
    left, right = word.original[:at].rstrip(), word.original[at:].lstrip()
    if not left or not right or len(word.uploaded) < 2 or unicodedata.combining(right[0]):
        raise InputError(f"The word at {word.start} cannot be split at {at}. Cut between letters.")
    # A corrected word's source is cut beside the uncorrected part, leaving a letter on each side.
    cut = len(word.uploaded) - len(right) if word.uploaded.endswith(right) else at
    cut = max(1, min(cut, len(word.uploaded) - 1))
    left_source, right_source = word.uploaded[:cut].rstrip(), word.uploaded[cut:].lstrip()
    left_end, right_start = word.start + len(left_source), word.end - len(right_source)
    line = document.line_at(right_start)
    first = replace(word, status="suggested", end=left_end)
    second = replace(
        word,
        status="suggested",
        start=right_start,
        page=line["page"],
        line=line["number"],
        gap=word.uploaded[left_end - word.start : right_start - word.start],
        note=None,
    )
    parts = (_transcribed(first, left, left_source), _transcribed(second, right, right_source))
    return Change((word,), parts)
