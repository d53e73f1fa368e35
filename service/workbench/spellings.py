"""Overviews of a collection: how a word is spelled, and where annotators disagree."""

from itertools import groupby
from sqlite3 import Row
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from .actions import MAX_FORM_LENGTH, NotBlank
from .keys import plain_key
from .records import Inconsistencies, Inconsistency, Place, Reading, Spelling, Spellings
from .scope import PLACE, Scope
from .search import MAX_LISTED, Query, Search
from .suggestions import Workbench
from .words import CHECKED

_PLACES_LISTED = 5
_READ_AS = "entry IN (SELECT id FROM entries WHERE spelling = :spelling AND form = :form)"


class Wanted(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: Annotated[str, Field(max_length=MAX_FORM_LENGTH), NotBlank]
    layer: Literal["normalized", "lemma"] = "normalized"
    limit: int = Field(100, ge=0, le=MAX_LISTED)
    offset: int = Field(0, ge=0, description="List from this one on.")


def spellings(workbench: Workbench, id: int, wanted: Wanted, *, in_document: bool) -> Spellings:
    """Those of a whole modern word, or of all forms of a lemma, the commonest first."""
    entries = "SELECT id FROM entries WHERE form_key = :key AND fits(:text, form, TRUE)"
    values = {"key": plain_key(wanted.q), "text": wanted.q}
    if wanted.layer == "lemma":
        query = Query(Search.model_validate({"q": wanted.q, "layer": "lemma"}))
        entries, values = str(query.entries), query.values
    with workbench.scope(id, of_document=in_document) as scope:
        pending = workbench.catch_up(scope, entries, values, wait=in_document)
        pending |= wanted.layer == "lemma" and workbench.find_lemmas(scope)
    with workbench.scope(id, of_document=in_document) as scope:
        rows = _counts(scope, entries, values)
        listed = [
            Spelling(spelling, form, count, _places(scope, _READ_AS, spelling, form))
            for spelling, form, count in rows[wanted.offset :][: wanted.limit]
        ]
    return Spellings(len(rows), listed, pending)


def _counts(scope: Scope, entries: str, values: dict[str, str]) -> list[Row]:
    if scope.document is None:
        counts = f"""SELECT entry, total FROM counts
            WHERE collection = {scope.collection:d} AND entry IN ({entries}) AND total"""
    else:
        counts = f"SELECT entry, 1 AS total {scope.where(f'entry IN ({entries})', by_entry=True)}"
    return scope.connection.execute(
        f"SELECT spelling, form, sum(total) AS count FROM ({counts}) CROSS JOIN entries"
        " ON id = entry GROUP BY spelling, form ORDER BY count DESC, spelling, form",
        values,
    ).fetchall()


def inconsistencies(scope: Scope, limit: int, offset: int) -> Inconsistencies:
    """The spellings that were checked to forms that differ in more than case, the least often
    checked first: what a common spelling means often does depend on its context."""
    rows = scope.connection.execute(
        """SELECT spelling, form, count FROM (
            SELECT spelling, form, sum(checked) AS count, count(*) OVER spelled AS forms,
                sum(sum(checked)) OVER spelled AS checks
            FROM counts CROSS JOIN entries ON id = entry WHERE collection = ? AND checked
            GROUP BY spelling, form WINDOW spelled AS (PARTITION BY spelling)
        ) WHERE forms > 1 ORDER BY checks, spelling, count DESC, form""",
        (scope.collection,),
    )
    groups = [(spelling, list(some)) for spelling, some in groupby(rows, lambda row: row[0])]
    listed = [
        Inconsistency(spelling, [_reading(scope, *row) for row in some])
        for spelling, some in groups[offset:][:limit]
    ]
    return Inconsistencies(len(groups), listed)


def _reading(scope: Scope, spelling: str, form: str, count: int) -> Reading:
    condition = f"{_READ_AS} AND {CHECKED}"
    rows = scope.connection.execute(
        f"SELECT annotator, min(normalized) {scope.where(condition, by_entry=True)}"
        " GROUP BY annotator",
        {"spelling": spelling, "form": form},
    ).fetchall()
    annotators = [name for name, _ in rows if name]
    written = max(normalized for _, normalized in rows)
    return Reading(written, count, annotators, _places(scope, condition, spelling, form))


def _places(scope: Scope, condition: str, spelling: str, form: str) -> list[Place]:
    rows = scope.connection.execute(
        f"""SELECT document, start, page, annotator, {PLACE} FROM (
            SELECT document, start, page, annotator {scope.where(condition, by_entry=True)}
            ORDER BY document, start LIMIT {_PLACES_LISTED}
        ) AS words""",
        {"spelling": spelling, "form": form},
    )
    return [
        Place(document, name, start, page, page_label, line_label, annotator)
        for document, start, page, annotator, name, page_label, line_label in rows
    ]
