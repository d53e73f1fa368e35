"""What the workbench stores and answers with."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

from normalizer.results import AnalysedWord, Candidate, Kind

Status = Literal["suggested", "automatic", "confirmed", "edited"]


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


class DocumentSummary(Struct):
    """`revision` is the id of the latest step, so it grows whenever anyone changes a word.
    `notes` say what was assumed in reading the file."""

    id: int
    name: str
    format: str
    brackets: str
    notes: list[str]
    created: str
    changed: str
    revision: int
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
    progress: Progress
    lines: list[str]
    words: list[Word]


class Step(Struct):
    """An entry of the history: how many `words` it left changed, and the first of them."""

    id: int
    key: str
    action: str
    annotator: str
    time: str
    words: int
    start: int | None
    original: str | None
    normalized: str | None


class Saved(Struct):
    """`step` is null if there was nothing to undo or redo. `skipped` counts the places that an
    undo or redo left alone because someone has changed them since."""

    step: Step | None
    skipped: int
    document: DocumentSummary
    page: Page | None


class Conflict(Struct):
    """The `word` that now stands at a request's `start`, and who changed it last."""

    start: int
    word: Word
    annotator: str


class Conflicts(Struct):
    detail: str
    conflicts: list[Conflict] = []


class Occurrence(Struct):
    """A word with the transcription around it."""

    word: Word
    before: str
    after: str
    page_label: str
    line_label: str


class Found(Struct):
    """`total` and `unchecked` count all the matches, not only those listed."""

    total: int
    unchecked: int
    occurrences: list[Occurrence]


class QueueItem(Occurrence):
    """`gain` is the number of errors that checking this word is expected to remove, and
    `unchecked` the number of undecided words with its spelling."""

    gain: float
    unchecked: int


class Position(Struct):
    start: int
