"""What a reader assumed about a file, and which of its text it did not read.

Every letter and sign of a file's text is either in the document or counted here.
"""

from collections import Counter
from collections.abc import Iterator

STRUCK_OUT = "struck-out text"
EXPANDED = "abbreviations that the editor has expanded"
CORRECTED = "errors that the editor has corrected"


class Notes:
    """Iterates over remarks for the user, each without its full stop."""

    def __init__(self) -> None:
        self._remarks: dict[str, None] = {}
        self.words: Counter[str] = Counter()
        self.characters: Counter[str] = Counter()
        """Both count the text that was set aside, by what it is. White space does not count."""

    def add(self, remark: str) -> None:
        self._remarks[remark] = None

    def set_aside(self, what: str, text: str) -> None:
        if words := text.split():
            self.words[what] += len(words)
            self.characters[what] += sum(map(len, words))

    def __iter__(self) -> Iterator[str]:
        yield from self._remarks
        for what, words in self.words.items():
            size = f"{counted(words, 'word')}, {counted(self.characters[what], 'character')}"
            yield f"set aside: {what} ({size})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def on_lines(numbers: list[int]) -> str:
    """The first few places of something that may occur in thousands."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
