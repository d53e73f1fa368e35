"""Search and the concordance: words from all over a document or a collection, in context."""

import json
from collections.abc import Sequence

from .actions import MAX_FORM_LENGTH
from .records import Found, Occurrence
from .scope import PLACE, Located, Scope
from .search import Query, Search
from .suggestions import Workbench
from .words import CHECKED

_CONTEXT_WORDS = 7
_PIECE = f"SELECT substr(gap, 1, 1) || substr(original, 1, {MAX_FORM_LENGTH}) AS piece"
_NEAR = "FROM words AS near WHERE near.document = words.document AND near.start"
_CONTEXTS = f"""SELECT (
    SELECT group_concat(piece, char(1)) FROM (
        {_PIECE} {_NEAR} < words.start ORDER BY start DESC LIMIT {_CONTEXT_WORDS})
), (
    SELECT group_concat(piece, '') FROM (
        {_PIECE} {_NEAR} > words.start ORDER BY start LIMIT {_CONTEXT_WORDS})
), {PLACE} FROM (
    SELECT json_extract(value, '$[0]') AS document, json_extract(value, '$[1]') AS start,
        json_extract(value, '$[2]') AS page FROM json_each(?)
) AS words"""


def find(workbench: Workbench, id: int, search: Search, *, in_document: bool) -> Found:
    query = Query(search)
    is_concordance = search.spelling is not None and search.form is None
    pending = False
    with workbench.scope(id, of_document=in_document) as scope:
        if not is_concordance and search.layer != "note" and search.state != "flagged":
            wait = search.wait or in_document
            pending = workbench.catch_up(scope, query.entries, query.values, wait=wait)
        if search.layer == "lemma":
            pending |= workbench.find_lemmas(scope)
    with workbench.scope(id, of_document=in_document) as scope:
        total, checked = _count(scope, query)
        found = scope.select(
            f"{query.condition} AND (+document, +start) > (:document, :start)",
            query.values
            | {"document": scope.document or search.after_document, "start": search.after},
            by_entry=bool(query.entries),
            limit=search.limit,
        )
        if is_concordance:
            found = workbench.scattered(scope, found)
        return Found(total, total - checked, in_context(scope, found), pending)


def _count(scope: Scope, query: Query) -> tuple[int, int]:
    if scope.document is None and not query.on_words:
        statement = f"""SELECT total(total), total(checked) FROM counts
            WHERE collection = {scope.collection:d} AND {query.condition}"""
    else:
        matches = scope.where(query.condition, by_entry=bool(query.entries))
        statement = f"SELECT count(*), total({CHECKED}) {matches}"
    total, checked = scope.connection.execute(statement, query.values).fetchone()
    return int(total), int(checked)


def in_context(scope: Scope, found: Sequence[Located]) -> list[Occurrence]:
    places = json.dumps([(home, word.start, word.page) for home, word in found])
    rows = scope.connection.execute(_CONTEXTS, (places,))
    return [
        Occurrence(
            word,
            " ".join("".join(reversed((before or "").split("\1"))).split()),
            " ".join((after or "").split()),
            page_label,
            line_label,
            home,
            name,
        )
        for (home, word), (before, after, name, page_label, line_label) in zip(
            found, rows, strict=True
        )
    ]
