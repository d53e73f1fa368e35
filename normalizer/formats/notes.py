"""What a reader assumed about a file, and which of its text it did not read.

Every letter and sign of a file's text is either in the document or counted here.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

STRUCK_OUT = "struck-out text"
EXPANDED = "abbreviations that the editor has expanded"
CORRECTED = "errors that the editor has corrected"


class Remark(Struct):
    """A note for an interface that words it in its own language."""

    code: str
    parameters: dict[str, str | int]


class Notes:
    """Iterates over remarks for the user, each without its full stop."""

    def __init__(self) -> None:
        self._remarks: dict[str, Remark] = {}
        self.words: Counter[tuple[str, str]] = Counter()
        self.characters: Counter[tuple[str, str]] = Counter()
        """Both count the text that was set aside, by what it is and its name, but no spaces."""

    def add(self, remark: str, code: str = "", **parameters: str | int) -> None:
        """Whatever is noted in reading a manuscript needs a `code`."""
        self._remarks[remark] = Remark(code, parameters)

    def set_aside(self, what: str, text: str, name: str = "") -> None:
        if words := text.split():
            self.words[what, name] += len(words)
            self.characters[what, name] += sum(map(len, words))

    def __iter__(self) -> Iterator[str]:
        yield from self._remarks
        for what, words in self.words.items():
            size = f"{counted(words, 'word')}, {counted(self.characters[what], 'character')}"
            yield f"set aside: {' '.join(what).strip()} ({size})"

    def coded(self) -> list[Remark]:
        return [
            *self._remarks.values(),
            *(
                Remark("aside", {"what": what, "name": name, "count": count})
                for (what, name), count in self.words.items()
            ),
        ]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def on_lines(numbers: list[int]) -> str:
    """The first few places of something that may occur in thousands."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
