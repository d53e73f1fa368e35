"""The database's schema, as the list of steps that build it.

A database's version (`PRAGMA user_version`) is the number of steps that it has taken. A released
step never changes: a change to any table is a new step.
"""

from collections.abc import Callable

from .jobs.tables import TABLES as JOB_TABLES
from .jobs.tables import WITH_CORRECTIONS
from .workbench.keys import fits, plain_key, search_term
from .workbench.migrations import COLLECTIONS, NAMED_HISTORY
from .workbench.tables import TABLES as WORKBENCH_TABLES

MIGRATIONS: tuple[str, ...] = (
    JOB_TABLES + WORKBENCH_TABLES,
    NAMED_HISTORY,
    WITH_CORRECTIONS,
    COLLECTIONS,
)

FUNCTIONS: dict[str, Callable[..., str | bool]] = {
    "search_term": search_term,
    "plain_key": plain_key,
    "fits": fits,
}
"""For statements only. No table, index or trigger needs them, so any SQLite can use the file."""

APPLICATION_ID = int.from_bytes(b"OHun")
"""Tells our files from other programs' (`PRAGMA application_id`)."""
