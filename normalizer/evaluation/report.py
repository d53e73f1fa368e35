"""The figures of an evaluation. Shares run from 0 to 1, and are None if nothing was counted."""

from msgspec import Struct


class Mistake(Struct, frozen=True):
    original: str
    expected: str
    got: str
    count: int


class Detection(Struct, frozen=True):
    """How well joins, or splits, were found in running text."""

    precision: float | None
    recall: float | None
    expected: int


class TagScores(Struct, frozen=True):
    """Of each unit's first word, from the original spelling."""

    lemma: float | None
    upos: float | None
    inflection: float | None


class Report(Struct, frozen=True):
    signature: str
    words: int
    top: dict[int, float]
    """The share of units whose normalization is among the first 1, 3, 5 and 10 candidates."""
    character_error_rate: float
    seen_words: int
    seen_accuracy: float | None
    unseen_accuracy: float | None
    running_text_accuracy: float
    joins: Detection
    splits: Detection
    calibration_error: float
    errors_in_least_confident_quarter: float | None
    annotator_accuracy: float
    """Top-1 for an annotator who confirms every word in order."""
    errors: list[Mistake]
    """The commonest first."""
    tags: TagScores | None = None

    def rows(self) -> list[tuple[str, str]]:
        """Labelled figures, for a table."""
        return [
            ("Words", f"{self.words:,}"),
            *((f"Top-{k}", percent(share)) for k, share in self.top.items()),
            ("Character error rate", percent(self.character_error_rate)),
            (f"Top-1 of {self.seen_words:,} seen words", percent(self.seen_accuracy)),
            (
                f"Top-1 of {self.words - self.seen_words:,} unseen words",
                percent(self.unseen_accuracy),
            ),
            ("Running text", percent(self.running_text_accuracy)),
            *(
                (
                    f"{name} ({found.expected:,}): precision / recall",
                    f"{percent(found.precision)} / {percent(found.recall)}",
                )
                for name, found in (("Joins", self.joins), ("Splits", self.splits))
            ),
            ("Expected calibration error", f"{self.calibration_error:.3f}"),
            (
                "Errors in the least confident quarter",
                percent(self.errors_in_least_confident_quarter),
            ),
            ("Simulated annotator, top-1", percent(self.annotator_accuracy)),
            *(
                (
                    ("Lemma", percent(self.tags.lemma)),
                    ("Part of speech", percent(self.tags.upos)),
                    ("Inflection", percent(self.tags.inflection)),
                )
                if self.tags
                else ()
            ),
        ]


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.2%}"
