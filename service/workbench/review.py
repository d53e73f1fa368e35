"""The review queue."""

from msgspec.structs import astuple

from .finding import in_context
from .records import QueueItem
from .scope import Located, Scope
from .suggestions import Workbench
from .words import UNDECIDED, Words

_PAGES_RESCORED = 5
"""The stalest ones, so that the scribe's habits reach the whole queue as the work goes on."""


def review_queue(
    workbench: Workbench, id: int, limit: int, *, in_document: bool
) -> list[QueueItem]:
    with workbench.scope(id, of_document=in_document) as scope:
        workbench.catch_up(scope, None, {}, wait=in_document)
        stalest = scope.connection.execute(
            f"SELECT document FROM pages WHERE document {scope.documents}"
            " AND checked + automatic < words ORDER BY scored_at LIMIT 1"
        ).fetchone()
    if stalest:
        workbench.refresh(stalest["document"], _PAGES_RESCORED)
    with workbench.scope(id, of_document=in_document) as scope:
        return _ranked(workbench, scope, limit)


def _ranked(workbench: Workbench, scope: Scope, limit: int) -> list[QueueItem]:
    """One word of each spelling, those first whose checking removes the most expected errors.

    The first check of a spelling teaches all its occurrences, so it gains their summed chances
    of error. What doubt remains after that lies in the context, and a check gains only its own.
    """
    rows = scope.connection.execute(
        f"""WITH open AS (
            SELECT spelling, document, start, count(*) AS unchecked,
                total(1 - confidence) AS summed,
                max(1 - confidence) AS worst  -- which makes `start` that of the worst one
            {scope.where(f"{UNDECIDED} AND note IS NULL", by_entry=False)} GROUP BY +spelling
        )
        SELECT document, start, unchecked, iif(EXISTS (
            SELECT 1 FROM entries CROSS JOIN counts ON entry = id
            WHERE spelling = open.spelling AND collection = ? AND checked
        ), worst, summed) AS gain FROM open ORDER BY gain DESC, document, start LIMIT ?""",
        (scope.collection, 2 * limit),
    ).fetchall()
    stored = [
        Located(home, *Words(scope.connection, home).select("start = ?", start))
        for home, start, *_ in rows
    ]
    # Twice the number were taken, because some will have been learned since they were scored.
    ranked = sorted(
        (
            (
                round(row["gain"] + old.word.confidence - new.word.confidence, 3),
                row["unchecked"],
                new,
            )
            for row, old, new in zip(rows, stored, workbench.scattered(scope, stored), strict=True)
        ),
        key=lambda item: -item[0],
    )[:limit]
    occurrences = in_context(scope, [located for _, _, located in ranked])
    return [
        QueueItem(*astuple(occurrence), gain, unchecked)  # type: ignore[call-arg]
        for occurrence, (gain, unchecked, _) in zip(occurrences, ranked, strict=True)
    ]
