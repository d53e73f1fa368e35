"""The counts in a run's summary."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from normalizer.results import Unit
from normalizer.text.marks import BRACKET


class Tally(Struct):
    words: int = 0
    doubtful: int = 0
    bracketed: int = 0
    """The doubtful words that have brackets, or stand just inside one."""

    def add(self, other: "Tally") -> None:
        self.words += other.words
        self.doubtful += other.doubtful
        self.bracketed += other.bracketed

    def counting(self, text: str, units: Iterable[Unit]) -> Iterator[Unit]:
        """Pass the units on, and count them."""
        for unit in units:
            if unit.doubtful:
                self.words += 1
                self.doubtful += 1
                self.bracketed += bool(BRACKET.search(text, max(0, unit.start - 1), unit.end + 1))
            elif unit.kind == "word":
                self.words += 1
            yield unit
