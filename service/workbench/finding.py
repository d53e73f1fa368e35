"""Search, the concordance and the review queue: words from all over a document, in context."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import astuple
from pydantic import BaseModel, ConfigDict, Field

from normalizer.text.keys import spelling_of

from ..messages import LARGEST_INTEGER
from .actions import MAX_FORM_LENGTH
from .documents import StoredDocument
from .edits import ACCEPTABLE
from .records import Found, Occurrence, QueueItem, Status, Word
from .spellings import search_term
from .suggestions import Workbench
from .words import BY_SPELLING, CHECKED, UNDECIDED

MAX_LISTED = 500
"""Occurrences, queue items or steps in one answer."""

_CONTEXT_WORDS = 7
_STATES = {"doubtful": f"doubtful AND {UNDECIDED}", "flagged": "note IS NOT NULL"}


class Search(BaseModel):
    """A word is found if it meets every condition given."""

    model_config = ConfigDict(extra="forbid")

    q: str | None = Field(
        None,
        max_length=MAX_FORM_LENGTH,
        description="Part of a word, or parts of consecutive words, in any case. "
        "Written without accents, it finds accented letters too.",
    )
    layer: Literal["both", "original", "normalized"] = Field("both", description="Where `q` looks.")
    spelling: str | None = Field(
        None, max_length=MAX_FORM_LENGTH, description="A whole written word: the concordance."
    )
    state: Status | Literal["doubtful", "flagged"] | None = None
    acceptable_at: float | None = Field(
        None, ge=0, le=1, description="The words that `accept` would take at this confidence."
    )
    after: int = Field(-1, ge=-1, le=LARGEST_INTEGER, description="List from after this `start`.")
    limit: int = Field(50, ge=0, le=MAX_LISTED)


def find(workbench: Workbench, document: StoredDocument, search: Search) -> Found:
    condition, values = _condition(search)
    index = "" if search.spelling is None else BY_SPELLING
    total, checked = document.connection.execute(
        f"SELECT count(*), total({CHECKED}) FROM words {index} WHERE document = ?1 AND {condition}",
        (document.id, *values),
    ).fetchone()
    words = document.words.select(
        f"{condition} AND start > ?", *values, search.after, limit=search.limit, index=index
    )
    if search.spelling is not None:
        words = workbench.scattered(document, words)
    return Found(total, total - int(checked), [_in_context(document, word) for word in words])


def _condition(search: Search) -> tuple[str, list[object]]:
    conditions = ["kind != 'punctuation'"] if search.q is search.spelling is search.state else []
    values: list[object] = []
    if search.spelling is not None:
        conditions.append("spelling = ?")
        values.append(spelling_of(search.spelling))
    if search.state is not None:
        conditions.append(_STATES.get(search.state) or f"status = '{search.state}'")
    if search.acceptable_at is not None:
        conditions.append(ACCEPTABLE)
        values.append(search.acceptable_at)
    if search.q is not None:
        terms = search_term(search.q).split() or [""]
        layers = ("original", "normalized") if search.layer == "both" else (search.layer,)
        conditions.append(f"({' OR '.join(_phrase(layer, len(terms)) for layer in layers)})")
        values += [" ".join(terms), *terms] * len(layers)
    return " AND ".join(conditions), values


def _phrase(layer: str, terms: int) -> str:
    """Takes the whole phrase, which one unit may hold, and then its terms, a unit each."""
    following = (
        f" AND instr((SELECT search_{layer} FROM words AS later WHERE later.document = ?1"
        f" AND later.start > words.start ORDER BY later.start LIMIT 1 OFFSET {distance}), ?)"
        for distance in range(terms - 1)
    )
    return f"instr(search_{layer}, ?) OR instr(search_{layer}, ?){''.join(following)}"


def review_queue(workbench: Workbench, document: StoredDocument, limit: int) -> list[QueueItem]:
    """One word of each spelling, those first whose checking removes the most expected errors.

    The first check of a spelling teaches all its occurrences, so it gains their summed chances
    of error. What doubt remains after that lies in the context, and a check gains only its own.
    """
    rows = document.connection.execute(
        f"""WITH open AS (
            SELECT spelling, start, count(*) AS unchecked, total(1 - confidence) AS summed,
                max(1 - confidence) AS worst  -- which makes `start` that of the worst one
            FROM words WHERE document = ?1 AND {UNDECIDED} AND note IS NULL GROUP BY +spelling
        )
        SELECT start, unchecked, iif(EXISTS (
            SELECT 1 FROM words INDEXED BY checked_words
            WHERE document = ?1 AND spelling = open.spelling AND {CHECKED}
        ), worst, summed) AS gain FROM open ORDER BY gain DESC, start LIMIT ?2""",
        (document.id, 2 * limit),
    ).fetchall()
    stored = [document.words.select("start = ?", row["start"])[0] for row in rows]
    # Twice the number were taken, because some will have been learned since they were scored.
    ranked = sorted(
        (
            (round(row["gain"] + old.confidence - word.confidence, 3), row["unchecked"], word)
            for row, old, word in zip(
                rows, stored, workbench.scattered(document, stored), strict=True
            )
        ),
        key=lambda item: -item[0],
    )
    return [
        QueueItem(*astuple(_in_context(document, word)), gain, unchecked)  # type: ignore[call-arg]
        for gain, unchecked, word in ranked[:limit]
    ]


def _in_context(document: StoredDocument, word: Word) -> Occurrence:
    before, after = document.words.around(word, _CONTEXT_WORDS)
    line = document.line_at(word.start)
    return Occurrence(word, _running(before), _running(after), line["page_label"], line["label"])


def _running(words: Sequence[Word]) -> str:
    text = "".join(word.gap[:1] + word.original[:MAX_FORM_LENGTH] for word in words)
    return " ".join(text.split())
