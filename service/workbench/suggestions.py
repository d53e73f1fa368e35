"""Suggestions that follow what the annotator has taught.

Any step may change any suggestion, and rescoring a codex takes seconds. So words are rescored
when they are shown, at a cost that does not depend on the document's length, and the best form
and its confidence are stored for what looks at the whole: search, progress and the review queue.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from msgspec.structs import replace

from normalizer import Unit
from normalizer.context.modernity import OBSERVED_REACH
from normalizer.context.tagging import REACH as TAGGING_REACH
from normalizer.results import DOUBTFUL_BELOW

from ..database import StorageError
from ..state import Service
from .documents import NotFoundError, StoredDocument
from .learning import Learners
from .records import Page, Word
from .spellings import search_key
from .words import UNDECIDED

_PAGES_PER_BATCH = 25
_CATCH_UP_WORDS = 1_000
_SETTLED_CONFIDENCE = 0.95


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


def _stored_part(word: Word) -> tuple[object, ...]:
    return word.kind, word.normalized, word.confidence, word.doubtful, word.foreign


class Workbench:
    """Opens documents for the routes, and rescores their words."""

    def __init__(self, service: Service) -> None:
        self.database = service.database
        self.normalizer = service.normalizer
        self.signature = service.normalizer.signature()
        self._learners = Learners(service.normalizer)

    @contextmanager
    def reading(self, document: int) -> Iterator[StoredDocument]:
        with self.database.read() as connection:
            yield StoredDocument(connection, document)

    @contextmanager
    def writing(self, document: int) -> Iterator[StoredDocument]:
        with self.database.write() as connection:
            yield StoredDocument(connection, document)

    def page(self, document: StoredDocument, number: int) -> Page:
        return next(self.pages(document, [number]))

    def pages(self, document: StoredDocument, numbers: Sequence[int]) -> Iterator[Page]:
        """Rescored pages with their candidates. Others get their turn between the batches."""
        remaining = iter(numbers)
        while batch := list(islice(remaining, _PAGES_PER_BATCH)):
            pages = [document.page(number) for number in batch]
            old = [word for page in pages for word in page.words]
            rescored = self._tagged(self._rescore(document, [page.words for page in pages]))
            self._store(document, old, [word for words in rescored for word in words], batch)
            for page, words in zip(pages, rescored, strict=True):
                page.words = words
                page.progress.doubtful = sum(
                    word.doubtful and word.status == "suggested" for word in words
                )
                yield page

    def scattered(self, document: StoredDocument, words: Sequence[Word]) -> list[Word]:
        """Words from all over a document, each rescored as on its page."""
        contexts = [document.words.context(word, OBSERVED_REACH) for word in words]
        runs = [[*left, word, *right] for word, (left, right) in zip(words, contexts, strict=True)]
        rescored = [
            # So few neighbours cannot show that a passage is in another language.
            replace(word, candidates=()) if word.foreign else run[len(left)]
            for word, (left, _), run in zip(
                words, contexts, self._rescore(document, runs), strict=True
            )
        ]
        self._store(document, words, rescored)
        return rescored

    def explained(self, document: StoredDocument, start: int) -> Word:
        word = document.words.covering(start)
        if word is None or word.start != start:
            raise NotFoundError(f"No word of document {document.id} starts at {start}.")
        before, after = document.words.context(word, OBSERVED_REACH + TAGGING_REACH)
        (run,) = self._tagged(self._rescore(document, [[*before, word, *after]], explain=True))
        return (
            replace(word, candidates=run[len(before)].candidates)
            if word.foreign
            else run[len(before)]
        )

    def refresh(self, document_id: int, most_pages: int | None = None) -> None:
        """Bring the stored suggestions up to date."""
        with self.reading(document_id) as document:
            for _ in self.pages(document, document.stale_pages(self.signature)[:most_pages]):
                pass

    def catch_up(self, document_id: int) -> None:
        """A bounded part of `refresh`: the spellings just taught, which change most."""
        with self.reading(document_id) as document:
            words, unfinished, finished = _stale_words(document)
            self.scattered(document, words)
        with suppress(StorageError), self.writing(document_id) as present:
            # After a newer step the marks stay, since it may have taught these spellings again.
            if present.revision == document.revision:
                _advance_stale(present, unfinished, finished)

    def _rescore(
        self, document: StoredDocument, runs: Sequence[Sequence[Word]], *, explain: bool = False
    ) -> list[list[Word]]:
        tokens = [token for run in runs for token in (*(word.original for word in run), "")]
        if not any(tokens):
            return [[] for _ in runs]
        units = iter(self._learners.of(document.id).normalize(document, tokens, explain=explain))
        return [[with_suggestion(word, next(units)) for word in run] for run in runs]

    def _tagged(self, runs: list[list[Word]]) -> list[list[Word]]:
        """With the tags of the forms that they have now, be they suggested or typed."""
        if not self.normalizer.has_tags:
            return runs
        # The text only has to show where one run ends and the next begins.
        units = [
            Unit(
                "", word.normalized, 1, (), 2 * number, 2 * number, word.kind, word.is_left_foreign
            )
            for number, run in enumerate(runs)
            for word in run
        ]
        tagged = iter(self.normalizer.tag("\n\n" * len(runs), units))
        return [[replace(word, words=next(tagged).words) for word in run] for run in runs]

    def _store(
        self,
        document: StoredDocument,
        old: Sequence[Word],
        new: Sequence[Word],
        pages: Sequence[int] = (),
    ) -> None:
        changed = [
            word
            for was, word in zip(old, new, strict=True)
            if _stored_part(was) != _stored_part(word)
        ]
        # Suggestions can be worked out again, so a full disk need not stop anyone from reading.
        with suppress(StorageError, NotFoundError), self.writing(document.id) as present:
            present.words.store_suggestions(changed)
            present.mark_scored(pages, self.signature, document.revision)


def _stale_words(document: StoredDocument) -> tuple[list[Word], Word | None, list[str]]:
    """The next words to rescore, the last one if its spelling has more, and the spellings done."""
    words: list[Word] = []
    finished: list[str] = []
    rows = document.connection.execute(
        "SELECT spelling, rescored_to FROM stale_spellings WHERE document = ?"
        " ORDER BY rescored_to, length(spelling) DESC LIMIT ?",
        (document.id, _CATCH_UP_WORDS),
    )
    for spelling, done in rows.fetchall():
        room = _CATCH_UP_WORDS - len(words)
        # Most choices only confirm a common word's suggestion, and its thousands can then wait.
        forms = set(map(search_key, document.words.checked_forms(spelling)))
        sole_form = forms.pop() if len(forms) == 1 else None
        condition = f"{UNDECIDED} AND start > ? AND (search_normalized IS NOT ? OR confidence < ?)"
        words += document.words.spelled(
            spelling, condition, done, sole_form, _SETTLED_CONFIDENCE, limit=room
        )
        if len(words) == _CATCH_UP_WORDS:
            return words, words[-1], finished
        finished.append(spelling)
    return words, None, finished


def _advance_stale(document: StoredDocument, unfinished: Word | None, finished: list[str]) -> None:
    document.connection.executemany(
        "DELETE FROM stale_spellings WHERE document = ? AND spelling = ?",
        ((document.id, spelling) for spelling in finished),
    )
    if unfinished:
        document.connection.execute(
            "UPDATE stale_spellings SET rescored_to = ? WHERE document = ? AND spelling = ?",
            (unfinished.start, document.id, unfinished.spelling),
        )
