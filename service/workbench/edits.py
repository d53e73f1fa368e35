"""What each action does to the words, worked out without changing anything."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from normalizer import InputError, Normalizer
from normalizer.text.keys import spelling_of

from .actions import Accept, Apply, Choice, Choose, Edit, Flag, Join, Recut, Seen, Split, Transcribe
from .capitals import Capitals
from .conflicts import as_seen
from .documents import StoredDocument
from .records import Change, Status, Word
from .scope import Located, Scope
from .words import CHECKED, SPELLED, UNDECIDED

ACCEPTABLE = f"{UNDECIDED} AND note IS NULL AND confidence >= :confidence"

_READ_AT_ONCE = 5_000

type Changes = Mapping[int, Iterable[Change]]
"""By document. Those of a whole document are worked out as they are read."""


def changes_for(document: StoredDocument, edit: Edit, normalizer: Normalizer) -> Changes:
    if isinstance(edit, Apply):
        return _apply(document, edit, normalizer)
    return {document.id: _within(document, edit)}


def _within(
    document: StoredDocument, edit: Choose | Join | Split | Recut | Flag | Transcribe | Accept
) -> Iterable[Change]:
    match edit:
        case Choose():
            return [
                _one(word, _checked(word, choice.form, edit.annotator, choice.status))
                for word, choice in zip(
                    as_seen(document, edit.words, edit), edit.words, strict=True
                )
                if not _was_decided_alike(word, choice)
            ]
        case Join():
            return [_join(document, as_seen(document, edit.words, edit))]
        case Split():
            return [_split(document, as_seen(document, [edit.word], edit)[0], edit.at)]
        case Recut():
            return _recut(document, edit.start, edit.end)
        case Flag():
            (word,) = as_seen(document, [edit.word], edit)
            return [_one(word, replace(word, note=edit.note))]
        case Transcribe():
            (word,) = as_seen(document, [edit.word], edit)
            return [_one(word, _transcribed(word, edit.original, word.uploaded))]
        case Accept():
            return _accept(document, edit)


def _accept(document: StoredDocument, edit: Accept) -> Iterator[Change]:
    values, condition = (
        {"confidence": edit.confidence, "after": -1},
        f"{ACCEPTABLE} AND start > :after",
    )
    while found := document.scope.select(condition, values, by_entry=False, limit=_READ_AT_ONCE):
        for _, word in found:
            yield _one(word, replace(word, status="automatic", annotator=edit.annotator))
        values["after"] = word.start


def _one(before: Word, after: Word) -> Change:
    return Change((before,), (after,))


def _was_decided_alike(word: Word, choice: Choice) -> bool:
    """Of two who decide the same, the first keeps the credit."""
    is_news = choice.state is not None and choice.state.form != word.normalized
    return is_news and word.is_checked and word.normalized == choice.form


def _checked(word: Word, form: str, annotator: str, status: Status | None = None) -> Word:
    form = unicodedata.normalize("NFC", form.strip())
    if status is None:
        agrees = form == word.normalized and word.status != "edited"
        status = "confirmed" if agrees else "edited"
    return replace(word, normalized=form, status=status, annotator=annotator)


def _apply(document: StoredDocument, edit: Apply, normalizer: Normalizer) -> Changes:
    ticked: dict[int, list[Seen]] = defaultdict(list, {document.id: [edit.word]})
    for one in edit.words or ():
        if (home := one.document or document.id, one.start) != (document.id, edit.word.start):
            ticked[home].append(one)
    found: list[Located] = []
    for home, seen in ticked.items():
        other = StoredDocument(document.connection, home)
        if other.collection != document.collection:
            raise InputError(f"Document {home} is in another collection. Leave its words out.")
        found += (Located(home, word) for word in as_seen(other, seen, edit))
    chosen = found[0].word
    if edit.words is None:
        scope = document.scope
        if edit.scope == "collection":
            scope = Scope(document.connection, document.collection)
        condition = f"{SPELLED} AND NOT {CHECKED} AND note IS NULL"
        others = scope.select(condition, {"spelling": chosen.spelling}, by_entry=True)
        found += (each for each in others if each != found[0])
    capitals, changes = Capitals(normalizer, document, chosen, edit.form), defaultdict(list)
    for home, word in found:
        changes[home].append(_one(word, _checked(word, capitals.fit(word), edit.annotator)))
    return changes


def _transcribed(word: Word, original: str, uploaded: str) -> Word:
    """What was checked was another spelling, so the word waits for a new suggestion."""
    return replace(
        word,
        original=original,
        source=None if original == uploaded else uploaded,
        spelling=spelling_of(original),
        kind="word",
        normalized=original,
        confidence=0.0,
        doubtful=True,
        status="suggested",
        annotator=None,
        alternative=None,
    )


def _recut(document: StoredDocument, start: int, end: int) -> list[Change]:
    first, last = document.words.covering(start), document.words.covering(end - 1)
    if not (first and last and start < end):
        raise InputError(f"The text from {start} to {end} does not begin and end in a word.", "cut")
    if (first.start, first.end) == (start, end):
        return []
    words = document.words.between(first.start, last.end)
    (whole,) = _join(document, words).after
    parts = [_transcribed(whole, whole.uploaded, whole.uploaded)]
    for offset in (start, end):
        if parts[-1].start < offset < parts[-1].end:
            parts[-1:] = _split(document, parts[-1], offset - parts[-1].start).after
    return [Change(tuple(words), tuple(parts))]


def _join(document: StoredDocument, words: list[Word]) -> Change:
    first, *rest = words
    if document.words.select("start >= ?", first.start, limit=len(words)) != words:
        raise InputError(
            "Only neighbouring words can be joined. List them in the text's order.", "cut"
        )
    notes = [word.note for word in words if word.note is not None]
    note = "; ".join(filter(None, notes)) if notes else None
    joined = _transcribed(
        replace(first, end=words[-1].end, note=note),
        first.original + "".join(word.gap + word.original for word in rest),
        first.uploaded + "".join(word.gap + word.uploaded for word in rest),
    )
    return Change(tuple(words), (joined,))


def _split(document: StoredDocument, word: Word, at: int) -> Change:
    left, right = word.original[:at].rstrip(), word.original[at:].lstrip()
    if not left or not right or len(word.uploaded) < 2 or unicodedata.combining(right[0]):
        message = f"The word at {word.start} cannot be split at {at}. Cut between letters."
        raise InputError(message, "cut")
    # A corrected word's source is cut beside the uncorrected part, leaving a letter on each side.
    cut = len(word.uploaded) - len(right) if word.uploaded.endswith(right) else at
    cut = max(1, min(cut, len(word.uploaded) - 1))
    left_source, right_source = word.uploaded[:cut].rstrip(), word.uploaded[cut:].lstrip()
    left_end, right_start = word.start + len(left_source), word.end - len(right_source)
    line = document.line_at(right_start)
    first = replace(word, end=left_end)
    second = replace(
        word,
        start=right_start,
        page=line["page"],
        line=line["number"],
        gap=word.uploaded[left_end - word.start : right_start - word.start],
        note=None,
    )
    parts = (_transcribed(first, left, left_source), _transcribed(second, right, right_source))
    return Change((word,), parts)
