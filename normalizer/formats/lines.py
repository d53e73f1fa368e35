"""Building a document from lines."""

from normalizer.formats.document import Document, Place
from normalizer.formats.source import Source
from normalizer.text.marks import BREAK_SIGNS


def ends_in_broken_word(line: str) -> bool:
    return len(line) > 1 and line[-1] in BREAK_SIGNS and line[-2] not in " -="


class Lines:
    """Collects lines of text, and numbers them within each page."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._places: list[Place] = []
        self._length = 0
        self._page = ""
        self._number = 0
        self._block_ended = False

    def start_page(self, label: str) -> None:
        self._page, self._number = label, 0

    def add(self, line: str) -> None:
        if self._block_ended:
            self._append("")
        self._block_ended = False
        self._number += 1
        self._places.append(Place.of_line(self._length, self._page, self._number))
        self._append(line)

    def end_block(self) -> None:
        """Leave a blank line after a column or a region, unless a word goes on in the next."""
        last = self._lines[-1] if self._lines else ""
        self._block_ended = bool(last) and not ends_in_broken_word(last)

    def document(self, source: Source, format: str) -> Document:
        text = "".join(line + "\n" for line in self._lines)
        return Document(source, format, text, self._places)

    def _append(self, line: str) -> None:
        self._lines.append(line)
        self._length += len(line) + 1
