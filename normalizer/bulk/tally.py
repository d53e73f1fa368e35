"""The counts in a run's summary."""

from collections.abc import Sequence

from msgspec import Struct

from normalizer.results import Unit
from normalizer.text.marks import BRACKET


class Tally(Struct):
    words: int = 0
    doubtful: int = 0
    bracketed: int = 0
    """The doubtful words that have brackets, or stand just inside one."""

    def add(self, other: Tally) -> None:
        self.words += other.words
        self.doubtful += other.doubtful
        self.bracketed += other.bracketed

    @classmethod
    def of(cls, text: str, units: Sequence[Unit]) -> Tally:
        """A doubtful unit counts as a word, even if it passes through."""
        doubtful = [unit for unit in units if unit.doubtful]
        sure = sum(unit.kind == "word" and not unit.doubtful for unit in units)
        around = (BRACKET.search(text, max(0, unit.start - 1), unit.end + 1) for unit in doubtful)
        return cls(sure + len(doubtful), len(doubtful), sum(map(bool, around)))
