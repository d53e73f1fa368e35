"""What the workbench stores and answers with."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from normalizer.formats.notes import Remark
from normalizer.results import AnalysedWord, Candidate, Kind

from ..errors import Problem

Status = Literal["suggested", "automatic", "confirmed", "edited"]

BARE_FLAG = "⚑"
"""Stands in an export for the note of a flag that has none."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Alternative(Struct, frozen=True, gc=False):
    """The word boundaries that the machine rejected: a join up to `end`, or a split `at`."""

    normalized: str
    confidence: float
    end: int
    at: int | None = None


class Word(Struct, frozen=True, gc=False):
    """A unit of a document, named by its `start`: an offset that no step moves.

    `original` is its transcription, and `source` the uploaded one if that was corrected.
    Only a `suggested` word is ever changed by the machine. A word with a `note` is flagged.
    `revision` is the key of the last step that changed it, and empty before the first.
    """

    start: int
    end: int
    page: int
    line: int
    gap: str
    """The text between the previous word and this one."""
    original: str
    spelling: str
    """What the occurrences in a concordance share."""
    kind: Kind
    normalized: str
    confidence: float
    doubtful: bool
    foreign: bool
    status: Status = "suggested"
    annotator: str | None = None
    note: str | None = None
    source: str | None = None
    revision: str = ""
    alternative: Alternative | None = None
    lemma: str = ""
    """For search: that of each word of `normalized`, divided by spaces."""
    candidates: tuple[Candidate, ...] | None = None
    """Not stored, since every step can change them."""
    words: tuple[AnalysedWord, ...] | None = None
    """The lemmas and tags of `normalized`, whoever chose it. Not stored either."""

    @property
    def is_checked(self) -> bool:
        return self.status in ("confirmed", "edited")

    @property
    def uploaded(self) -> str:
        """The text of its span in the uploaded file."""
        return self.original if self.source is None else self.source

    @property
    def is_left_foreign(self) -> bool:
        return self.foreign and self.normalized == self.original

    @property
    def training_pair(self) -> tuple[str, str] | None:
        """The pair that it teaches. Latin left as it stands says nothing of the scribe's habits."""
        teaches = (
            not self.is_left_foreign if self.kind == "word" else self.normalized != self.original
        )
        if self.is_checked and self.normalized and teaches:
            return self.original, self.normalized
        return None


class Change(Struct, frozen=True, gc=False):
    """The words of one stretch of text before and after a step."""

    before: tuple[Word, ...]
    after: tuple[Word, ...]


class Progress(Struct):
    """Counts of words, without punctuation. `doubtful` ones are among the undecided."""

    words: int
    checked: int
    automatic: int
    doubtful: int
    flagged: int


class Collection(Struct):
    """Documents that learn from each other. The first one's `name` is empty until it is given."""

    id: int
    name: str
    revision: int
    documents: int


class Uploaded(Struct):
    """What became of file `number` of the `total` in an upload: a document or a problem."""

    name: str
    number: int
    total: int
    document: DocumentSummary | None = None
    problem: Problem | None = None


class DocumentSummary(Struct):
    """`revision` is the id of the latest step, so it grows whenever anyone changes a word.
    `collection_revision` grows whenever suggestions may change.
    `notes` say what was assumed in reading the file, and `remarks` say the same with codes."""

    id: int
    collection: int
    name: str
    format: str
    brackets: str
    notes: list[str]
    remarks: list[Remark]
    created: str
    changed: str
    revision: int
    collection_revision: int
    pages: int
    progress: Progress


class PageSummary(Struct):
    number: int
    label: str
    start: int
    lines: int
    progress: Progress


class Page(Struct):
    """`lines` has the labels of the lines, which a word's `line` indexes."""

    number: int
    label: str
    revision: int
    collection_revision: int
    progress: Progress
    lines: list[str]
    words: list[Word]


class Step(Struct):
    """An entry of the history: how many `words` it left changed, and the first of them.
    The history also gives the words of that first place `before` and `after` it."""

    id: int
    key: str
    action: str
    annotator: str
    time: str
    words: int
    start: int | None
    original: str | None
    normalized: str | None
    before: tuple[Word, ...] = ()
    after: tuple[Word, ...] = ()


class Saved(Struct):
    """`step` is null if there was nothing to undo or redo. `skipped` counts the places that an
    undo or redo left alone because someone has changed them since, and `elsewhere` the words that
    the step changed in other documents."""

    step: Step | None
    skipped: int
    elsewhere: int
    document: DocumentSummary
    page: Page | None


class Conflict(Struct):
    """The `word` that now stands at a request's `start`, and who changed it last."""

    start: int
    word: Word
    annotator: str
    document: int
    document_name: str
    page_label: str
    line_label: str


class Conflicts(Problem):
    conflicts: list[Conflict] = []


class Occurrence(Struct):
    """A word with the transcription around it."""

    word: Word
    before: str
    after: str
    page_label: str
    line_label: str
    document: int
    document_name: str


class Found(Struct):
    """`total` and `unchecked` count all the matches, not only those listed.
    If `pending`, some stored suggestions are out of date, and asking to `wait` renews more."""

    total: int
    unchecked: int
    occurrences: list[Occurrence]
    pending: bool


class Place(Struct):
    document: int
    document_name: str
    start: int
    page: int
    page_label: str
    line_label: str
    annotator: str | None


class Spelling(Struct):
    """A `spelling` that stands for a `form` `count` times, and the first places where it does."""

    spelling: str
    form: str
    count: int
    places: list[Place]


class Spellings(Struct):
    """`total` counts the spellings, also those past the limit."""

    total: int
    spellings: list[Spelling]
    pending: bool


class Reading(Struct):
    """A form that a spelling was checked to `count` times: by whom, and the first places."""

    form: str
    count: int
    annotators: list[str]
    places: list[Place]


class Inconsistency(Struct):
    spelling: str
    readings: list[Reading]


class Inconsistencies(Struct):
    total: int
    spellings: list[Inconsistency]


class QueueItem(Occurrence):
    """`gain` is the number of errors that checking this word is expected to remove, and
    `unchecked` the number of undecided words with its spelling."""

    gain: float
    unchecked: int


class Position(Struct):
    start: int
