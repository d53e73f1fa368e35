"""Each open document's adaptation, kept in step with its history."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from normalizer import Adaptation, Normalizer, Unit

from .documents import StoredDocument
from .history import pairs_since
from .uploads import marked_names
from .words import CHECKED

MAX_ADAPTED_DOCUMENTS = 8
"""Documents whose adaptation stays in memory. Another one is learned again when it is opened."""

CANDIDATES = 9
"""One for each digit key."""

_WORDS_OBSERVED = 30_000


class Learner:
    """The adaptation follows the committed history, never a request: a step that fails teaches
    nothing, and an undo unlearns by the same path by which a choice teaches."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        self._lock = threading.Lock()
        self._adaptation: Adaptation | None = None
        self._revision = 0

    def normalize(
        self, document: StoredDocument, tokens: Sequence[str], *, explain: bool = False
    ) -> list[Unit]:
        with self._lock:
            return self._normalizer.normalize_tokens(
                tokens,
                adaptation=self._caught_up(document),
                n=CANDIDATES,
                brackets=document.brackets,
                explain=explain,
            ).units

    def _caught_up(self, document: StoredDocument) -> Adaptation:
        # Taken out meanwhile, so that a failure halfway leaves nothing half taught.
        adaptation, self._adaptation = self._adaptation, None
        if adaptation is None:
            adaptation = self._learn_all(document)
            self._revision = document.revision
        elif document.revision > self._revision:
            pairs = pairs_since(document, self._revision)
            for pair in (-pairs).elements():
                adaptation.retract(*pair)
            adaptation.confirm_all(list(pairs.elements()))
            self._revision = document.revision
        self._adaptation = adaptation
        return adaptation

    def _learn_all(self, document: StoredDocument) -> Adaptation:
        adaptation = self._normalizer.adaptation()
        opening = document.words.select("TRUE", limit=_WORDS_OBSERVED)
        adaptation.observe((word.original for word in opening), marked_names(document))
        checked = document.words.select(CHECKED)
        adaptation.confirm_all([word.training_pair for word in checked if word.training_pair])
        return adaptation


class Learners:
    def __init__(self, normalizer: Normalizer) -> None:
        self.of = lru_cache(MAX_ADAPTED_DOCUMENTS)(lambda document_id: Learner(normalizer))
