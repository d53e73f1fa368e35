"""Suggestions that follow what the annotator has taught.

Any step may change any suggestion, and rescoring a codex takes seconds. So words are rescored
when they are shown, at a cost that does not depend on the document's length, and the best form
and its confidence are stored for what looks at the whole: search, progress and the review queue.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from msgspec.structs import replace

from normalizer import Unit
from normalizer.context.modernity import OBSERVED_REACH
from normalizer.context.tagging import REACH as TAGGING_REACH
from normalizer.results import DOUBTFUL_BELOW

from ..database import StorageError
from ..errors import NotFoundError
from ..state import Service
from .collections import collection_of, scope_of
from .documents import StoredDocument
from .learning import Learners
from .lemmas import tagged
from .records import Page, Word
from .scope import Located, Scope, by_document
from .stale import stale_spellings, stale_words, unmark
from .words import machine_part

CANDIDATES = 9
"""One for each digit key."""

_PAGES_PER_BATCH = 10
_CATCH_UP_WORDS, _CATCH_UP_DOCUMENTS = 1_000, 8
_AT_ONCE_WORDS = 30


def with_suggestion(word: Word, unit: Unit) -> Word:
    if word.status != "suggested" or "word" not in (word.kind, unit.kind):
        return replace(word, candidates=unit.candidates if unit.kind == word.kind else ())
    # The boundaries are given now, but the doubt about them remains.
    ceiling = 1 - word.alternative.confidence if word.alternative else 1
    confidence = round(min(unit.confidence, ceiling), 3)
    return replace(
        word,
        kind=unit.kind,
        normalized=unit.normalized,
        confidence=confidence,
        doubtful=unit.doubtful or confidence < DOUBTFUL_BELOW,
        foreign=unit.foreign,
        candidates=unit.candidates,
    )


class Workbench:
    """Opens documents for the routes, and rescores their words."""

    def __init__(self, service: Service) -> None:
        self.database = service.database
        self.lanes = service.lanes
        self.normalizer = service.normalizer
        self.signature = service.normalizer.signature()
        self.learners = Learners(service.normalizer, service.database)

    @contextmanager
    def reading(self, document: int) -> Iterator[StoredDocument]:
        with self.database.read() as connection:
            yield StoredDocument(connection, document)

    @contextmanager
    def writing(self, document: int, *, wait: bool = True) -> Iterator[StoredDocument]:
        with self.database.write(wait=wait) as connection:
            yield StoredDocument(connection, document)

    @contextmanager
    def scope(self, id: int, *, of_document: bool) -> Iterator[Scope]:
        with self.database.read() as connection:
            yield StoredDocument(connection, id).scope if of_document else scope_of(connection, id)

    def page(self, document: StoredDocument, number: int) -> Page:
        return next(self.pages(document, [number]))

    def pages(
        self, document: StoredDocument, numbers: Sequence[int], *, wait: bool = False
    ) -> Iterator[Page]:
        """Rescored pages with their candidates. Others get their turn between the batches."""
        remaining = iter(numbers)
        while batch := list(islice(remaining, _PAGES_PER_BATCH)):
            pages = [document.page(number) for number in batch]
            rescored = self._rescore(document, [page.words for page in pages])
            changed = [
                word
                for page, words in zip(pages, rescored, strict=True)
                for was, word in zip(page.words, words, strict=True)
                if machine_part(was) != machine_part(word)
            ]
            self._store(document, changed, batch, wait=wait)
            for page, words in zip(pages, rescored, strict=True):
                page.words = words
                page.progress.doubtful = sum(
                    word.doubtful and word.status == "suggested" for word in words
                )
                yield page

    def scattered(self, scope: Scope, found: Sequence[Located]) -> list[Located]:
        """Words from all over a scope, each rescored as on its page."""
        fresh = {}
        for home, words in by_document(found).items():
            document = StoredDocument(scope.connection, home)
            contexts = [document.words.context(word, OBSERVED_REACH) for word in words]
            runs = [[*a, word, *b] for word, (a, b) in zip(words, contexts, strict=True)]
            rescored = [
                # So few neighbours cannot show that a passage is in another language.
                replace(word, candidates=()) if word.foreign else run[len(left)]
                for word, (left, _), run in zip(
                    words, contexts, self._rescore(document, runs), strict=True
                )
            ]
            self._store(document, rescored)
            fresh.update({(home, word.start): word for word in rescored})
        return [Located(home, fresh[home, word.start]) for home, word in found]

    def explained(self, document: StoredDocument, start: int) -> Word:
        word = document.words.covering(start)
        if word is None or word.start != start:
            raise NotFoundError(f"No word of document {document.id} starts at {start}.", "missing")
        before, after = document.words.context(word, OBSERVED_REACH + TAGGING_REACH)
        (run,) = self._rescore(document, [[*before, word, *after]], explain=True)
        rescored = run[len(before)]
        return replace(word, candidates=rescored.candidates) if word.foreign else rescored

    def refresh(self, document_id: int, most_pages: int | None = None) -> None:
        """Bring the stored suggestions up to date: all without fail, or some if nobody writes."""
        with self.reading(document_id) as document:
            numbers = document.stale_pages(self.signature)[:most_pages]
            for _ in self.pages(document, numbers, wait=most_pages is None):
                pass

    def catch_up(
        self, scope: Scope, entries: str | None, values: dict[str, Any], *, wait: bool
    ) -> bool:
        """A bounded part of `refresh`: the spellings just taught, which change most, or those of
        them that have one of the `entries`. Returns whether it had to leave some for later.

        Unless it may `wait`, it does only what it can finish at once.
        """
        spellings = stale_spellings(scope, entries, values)
        if not spellings:
            return False
        most = _CATCH_UP_WORDS if wait else _AT_ONCE_WORDS
        found = stale_words(scope, spellings, most + 1)
        homes = list(by_document(found))[:_CATCH_UP_DOCUMENTS]
        taken = [each for each in found[:most] if each.document in homes]
        is_left = len(taken) < len(found)
        if wait or not is_left:
            self.scattered(scope, taken)
        if not found and scope.document is None:
            revision = collection_of(scope.connection, scope.collection).revision
            with suppress(StorageError), self.database.write(wait=False) as connection:
                unmark(connection, scope.collection, spellings, revision)
        return is_left

    def find_lemmas(self, scope: Scope) -> bool:
        """Pages from before there were lemmas get them, some at a time. Returns whether any did."""
        row = scope.connection.execute(
            "SELECT document FROM pages INDEXED BY pages_never_scored"
            f" WHERE scored_by = '' AND +document {scope.documents}"
        ).fetchone()
        if row:
            self.refresh(row["document"], _PAGES_PER_BATCH)
        return bool(row)

    def _rescore(
        self, document: StoredDocument, runs: Sequence[Sequence[Word]], *, explain: bool = False
    ) -> list[list[Word]]:
        tokens = [token for run in runs for token in (*(word.original for word in run), "")]
        if not any(tokens):
            return [[] for _ in runs]
        observed = self.learners.observation(document)
        with self.learners.of(document.collection).for_document(document.id, observed) as taught:
            result = self.normalizer.normalize_tokens(
                tokens, adaptation=taught, n=CANDIDATES, brackets=document.brackets, explain=explain
            )
        units = iter(result.units)
        rescored = [[with_suggestion(word, next(units)) for word in run] for run in runs]
        return tagged(self.normalizer, rescored)

    def _store(
        self,
        document: StoredDocument,
        words: Sequence[Word],
        pages: Sequence[int] = (),
        *,
        wait: bool = False,
    ) -> None:
        # Suggestions can be worked out again, so no writer or full disk need hold up a reader.
        with suppress(StorageError, NotFoundError), self.writing(document.id, wait=wait) as present:
            present.words.store_suggestions(words, document.collection_revision)
            present.mark_scored(pages, self.signature, document.collection_revision)
