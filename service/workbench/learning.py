"""Each open collection's adaptation, kept in step with the history of its documents."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from sqlite3 import Connection

from cachetools import LRUCache

from normalizer import Adaptation, Normalizer
from normalizer.adaptation.choices import Choices
from normalizer.adaptation.observation import OBSERVED_UNITS, Observation
from normalizer.adaptation.saved import Counted

from ..database import Database, StorageError
from .documents import StoredDocument
from .history import pairs_since
from .uploads import marked_names
from .words import Words

MAX_ADAPTED_COLLECTIONS = 8
"""Collections whose adaptation stays in memory. Another one is learned again when it is opened."""

_DOCUMENTS_KEPT = 8

Pairs = Counter[tuple[str, str]]


def _counted(pairs: Pairs) -> Counted:
    return [(*pair, count) for pair, count in pairs.items() if count > 0]


class Learner:
    """The adaptation follows what is committed, never a request: a step that fails teaches
    nothing, and an undo or a deletion unlearns by the same path by which a choice teaches."""

    def __init__(self, normalizer: Normalizer, database: Database, collection: int) -> None:
        self._normalizer, self._database, self._collection = normalizer, database, collection
        self._lock = threading.Lock()
        self._adaptation: Adaptation | None = None
        self._revision = -1
        self._learned: dict[int, int] = {}
        """The revision of each document that the adaptation has followed it to."""
        self._own: LRUCache[int, Choices] = LRUCache(_DOCUMENTS_KEPT)

    @contextmanager
    def adaptation(self) -> Iterator[Adaptation]:
        """Nothing changes it during the block, and the block must not teach it."""
        with self._lock, self._database.read() as connection:
            yield self._caught_up(connection)

    @contextmanager
    def for_document(self, document: int, observed: Observation) -> Iterator[Adaptation]:
        with self._lock, self._database.read() as connection:
            adaptation = self._caught_up(connection)
            own = self._own.get(document)
            if own is None:
                own = Choices(adaptation.search)
                own.count(_counted(Words(connection, document).checked_pairs()), 1)
                if document in self._learned:
                    self._own[document] = own
            yield adaptation.for_document(observed, own)

    def _caught_up(self, connection: Connection) -> Adaptation:
        (revision,) = connection.execute(
            "SELECT revision FROM collections WHERE id = ?", (self._collection,)
        ).fetchone()
        # Taken out meanwhile, so that a failure halfway leaves nothing half taught.
        adaptation, self._adaptation = self._adaptation, None
        if adaptation is None:
            adaptation, self._learned, self._revision = self._normalizer.adaptation(), {}, -1
            self._own.clear()
        if revision != self._revision:
            pairs = self._news(connection)
            adaptation.retract_counted(_counted(-pairs))
            adaptation.confirm_counted(_counted(pairs))
        self._adaptation, self._revision = adaptation, revision
        return adaptation

    def _news(self, connection: Connection) -> Pairs:
        rows = connection.execute(
            "SELECT id, revision FROM documents WHERE collection = ? AND state = 'present'",
            (self._collection,),
        )
        present: dict[int, int] = dict(map(tuple, rows))
        pairs: Pairs = Counter()
        for document in {document for document, _ in present.items() ^ self._learned.items()}:
            if document not in self._learned:
                pairs.update(Words(connection, document).checked_pairs())
                continue
            since = pairs_since(connection, document, self._learned[document])
            pairs.update(since)
            if document not in present:
                pairs.subtract(Words(connection, document).checked_pairs())
                self._own.pop(document, None)
            elif own := self._own.get(document):
                own.count(_counted(-since), -1)
                own.count(_counted(since), 1)
        self._learned = present
        return pairs


class Learners:
    def __init__(self, normalizer: Normalizer, database: Database) -> None:
        self._normalizer, self._database = normalizer, database
        self._signature = normalizer.signature()
        self.of = lru_cache(MAX_ADAPTED_COLLECTIONS)(
            lambda collection: Learner(normalizer, database, collection)
        )
        self._observed: LRUCache[int, Observation] = LRUCache(_DOCUMENTS_KEPT)
        self._lock = threading.Lock()

    def observation(self, document: StoredDocument) -> Observation:
        """It is stored, so that going from one document to the next costs next to nothing."""
        with self._lock:
            observed = self._observed.get(document.id)
        if observed is None:
            row = document.connection.execute(
                "SELECT content FROM observations WHERE document = ? AND signature = ?",
                (document.id, self._signature),
            ).fetchone()
            observed = Observation.unpacked(*row) if row else self._observe(document)
            with self._lock:
                self._observed[document.id] = observed
        return observed

    def _observe(self, document: StoredDocument) -> Observation:
        adaptation = self._normalizer.adaptation()
        opening = document.words.select("TRUE", limit=OBSERVED_UNITS)
        adaptation.observe((word.original for word in opening), marked_names(document))
        assert adaptation.observed
        row = document.id, self._signature, adaptation.observed.packed()
        with suppress(StorageError), self._database.write(wait=False) as connection:
            connection.execute("INSERT OR REPLACE INTO observations VALUES (?, ?, ?)", row)
        return adaptation.observed
